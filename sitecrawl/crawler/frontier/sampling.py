"""Fetches a sample of each family of URLs before the rest, and skips the rest of a family that gives nothing new."""

from sitecrawl.crawler.frontier.family_tally import (
    IN_A_ROW,
    MAX_ROUND_SIZE,
    PAGES_COMPARED,
    FamilyTally,
    is_a_filter_or_a_view,
    verdict_for,
)
from sitecrawl.crawler.frontier.sample_judge import SampleJudge
from sitecrawl.crawler.frontier.skip_review import SkipReview
from sitecrawl.crawler.state import CrawlComponent
from sitecrawl.extract.formats.file_formats import DATA, format_of
from sitecrawl.models import IN_SITEMAP, FrontierUrl, Wave
from sitecrawl.rules.files import sounds_like_an_api
from sitecrawl.rules.shapes import (
    Families,
    Family,
    file_family,
)
from sitecrawl.rules.skips import Skip
from sitecrawl.rules.url_keys import url_key
from sitecrawl.scope import matches
from sitecrawl.snapshot.shapes import FamilyTable, UrlRow
from sitecrawl.switches import is_on


class Sampler(CrawlComponent):
    """An extension. It picks small rounds of URLs from each family in a wave, until the family gives pages or ends.

    Every choice depends only on the URLs and on what earlier rounds gave, so timing does not matter.
    """

    def on_run_started(self) -> None:
        run = self.state.run
        # A build folder costs no requests and is finite, so only its links to files such as images are sampled.
        skips = [Skip.FILE_FAMILY] if self.state.options.source_folder else list(IN_A_ROW)
        self._skips = {skip for skip in skips if is_on(skip.rule)}
        self._table = FamilyTable(run)
        self._judge = SampleJudge(self._table)
        self._previous = FamilyTable(run.previous) if run.previous else None
        self._tally = FamilyTally(self._table, self._judge, self._previous)
        self.review = SkipReview(self._table, self._judge, self._tally)
        self._families = Families()
        self._families.add(self._table.sorted_links())
        self._open: dict[Family, int] = {}
        """The families of this wave that are still being sampled, with their sizes."""

    def begin(self, wave: Wave) -> None:
        """Sorts the wave's URLs into families."""
        self._families.add((row.url, row.referrer) for row in self._table.unsorted(wave))
        self._table.add((row.key, self._family_of(row), self._runs_waited(row)) for row in self._table.unsorted(wave))
        self._open = self._table.waiting_in(wave)

    def next_round(self, wave: Wave, *, only_files: bool) -> list[FrontierUrl]:
        """Skips the families that have ended, and gives the next sample of the others. Empty when none is left."""
        sample: list[UrlRow] = []
        # A family is also judged by its siblings, so first count what all have given.
        for family in self._open:
            self._tally.count_latest(family)
        for family, size in list(self._open.items()):
            if self._tally.has_ended(family, size):
                self._skip_the_rest(family, wave)
                del self._open[family]
            elif only_files and family.skip is not Skip.FILE_FAMILY:
                continue
            elif rows := self._next_sample(family, wave):
                sample += rows
            else:
                del self._open[family]
        return [row.found() for row in sample]

    def _next_sample(self, family: Family, wave: Wave) -> list[UrlRow]:
        """Empty if the family gives pages, or has no URL left in this wave."""
        if self._tally.gives_pages(family):
            return []
        return self._table.choose(family, wave, self._round_size(family))

    def _round_size(self, family: Family) -> int:
        if family.skip is Skip.FILE_FAMILY or is_a_filter_or_a_view(family):
            return 1
        return min(self._tally.count_missing(family, self._open[family]), MAX_ROUND_SIZE)

    def _skip_the_rest(self, family: Family, wave: Wave) -> None:
        rows = self._table.waiting(family, wave)
        if family.skip is Skip.SERIES:
            # A URL whose referrer has new text is still fetched, such as a day linked from a month with events.
            others = self._table.tried(family, PAGES_COMPARED)
            is_new = {referrer: self._is_a_new_page(referrer, others) for referrer in {row.referrer for row in rows}}
            rows = [row for row in rows if not is_new[row.referrer]]
        self._table.skip([row.key for row in rows], verdict_for(family))

    def _is_a_new_page(self, url: str | None, others: list[UrlRow]) -> bool:
        row = self._table.row(url_key(url)) if url else None
        return row is not None and self._judge.is_new(row, others)

    def _family_of(self, row: UrlRow) -> Family | None:
        if self._was_a_page(row) or self._is_exempt(row.url):
            return None
        family = self._tool_by_its_query(row) or file_family(row.url, row.referrer)
        if family is None and row.referrer and not row.hops:
            family = self._families.of(row.url, row.referrer)
        return family if family and family.skip in self._skips else None

    def _was_a_page(self, row: UrlRow) -> bool:
        earlier = self._previous.row(row.key) if self._previous else None
        return earlier is not None and earlier.outcome in IN_SITEMAP

    def _is_exempt(self, url: str) -> bool:
        found = format_of(url)
        is_wanted = found in self.state.parser.formats and (found is not DATA or sounds_like_an_api(url))
        return is_wanted or any(matches(pattern, url) for pattern in self.state.options.allow_trap)

    def _tool_by_its_query(self, row: UrlRow) -> Family | None:
        """`/a?version=1` counts as a per-page tool of `/a` even if another page, such as a timeline, links to it."""
        if "?" not in row.url or row.hops:
            return None
        plain = self._table.row(url_key(row.url.partition("?")[0]))
        if plain is None or plain.depth >= row.depth:
            return None
        return self._families.tool(row.url, plain.url)

    def _runs_waited(self, row: UrlRow) -> int:
        return self._previous.runs_waited(row.key) if self._previous else 0
