"""Learning from the site which families of URL give nothing, and skipping the rest of each."""

import math
from collections import Counter
from collections.abc import Iterator
from re import Pattern

from sitecrawl.crawler.frontier.sample_judge import SampleJudge
from sitecrawl.crawler.state import CrawlComponent
from sitecrawl.extract.formats.file_formats import DATA, format_of
from sitecrawl.models import IN_SITEMAP, FrontierUrl, Outcome, Verdict, Wave
from sitecrawl.rules.files import sounds_like_an_api
from sitecrawl.rules.shapes import (
    NUMBER,
    Families,
    Family,
    as_in_a_template,
    file_family,
    pattern_of,
    traits_of,
    turns_a_page,
)
from sitecrawl.rules.skips import Skip
from sitecrawl.rules.url_keys import url_key
from sitecrawl.scope import matches
from sitecrawl.snapshot.shapes import FamilyTable, UrlRow
from sitecrawl.switches import is_on

# A family ends when this many of its URLs in a row gave nothing.
_IN_A_ROW = {Skip.FILE_FAMILY: 3, Skip.TOOL: 4, Skip.FILTER: 8, Skip.VIEW: 8, Skip.SERIES: 24}
# Once one of its URLs has given something, it takes more. For a filter or a view, that is a multiple with a cap.
_IN_A_ROW_AFTER_A_PAGE = 24
_FACTOR_AFTER_A_VIEW, _IN_A_ROW_AFTER_A_VIEW = 3, 12
_IN_A_ROW_IF_ENDED_BEFORE = 3
# A family's siblings are the other views of its list, and the views by its parameter on other lists. If many of
# those were barren (gave nothing), it ends sooner.
_IN_A_ROW_LIKE_ITS_SIBLINGS = 2
_BARREN_SIBLINGS, _MANY_BARREN_SIBLINGS = 8, 16
_MAX_ROUND_SIZE = 8
_PAGES_COMPARED = 24
_MAX_REFERRERS_FOLLOWED = 25


class Sampler(CrawlComponent):
    """An extension. It has each family of a wave fetched in small rounds, until it gives pages or has ended.

    The rest of an ended family is skipped, but opened again if a sampled URL turns out to have led to a page.
    All choices go by URL and by what earlier rounds gave, so timing does not matter.
    """

    def on_run_started(self) -> None:
        run = self.state.run
        # A build folder costs no requests and is finite, so only its files are sampled.
        skips = [Skip.FILE_FAMILY] if self.state.options.source_folder else list(_IN_A_ROW)
        self._skips = {skip for skip in skips if is_on(skip.rule)}
        self._table = FamilyTable(run)
        self._judge = SampleJudge(self._table)
        self._previous = FamilyTable(run.previous) if run.previous else None
        earlier = self._previous.families() if self._previous else {}
        self._ended_before = {family for family, has_skips in earlier.items() if has_skips}
        self._barren = Counter(trait for shape in self._table.barren_shapes() for trait in traits_of(shape))
        """For each path and each parameter, how many of the views with it gave nothing."""
        self._families = Families()
        self._families.add(self._table.sorted_links())
        self._open: dict[Family, int] = {}
        """The families of this wave that are still being sampled, with their sizes."""

    def begin(self, wave: Wave) -> None:
        self._families.add((row.url, row.referrer) for row in self._table.unsorted(wave))
        self._table.add((row.key, self._family_of(row), self._runs_waited(row)) for row in self._table.unsorted(wave))
        self._open = self._table.waiting_in(wave)

    def next_round(self, wave: Wave, *, only_files: bool) -> list[FrontierUrl]:
        """Skips the families that have ended, and gives the next sample of the others. Empty when none is left."""
        sample: list[UrlRow] = []
        # A family is also judged by its siblings, so first judge what all have given.
        for family in self._open:
            list(self._results(family, _MAX_ROUND_SIZE))  # This marks and counts the barren ones.
        for family in list(self._open):
            if self._has_ended(family):
                self._skip_the_rest(family, wave)
            elif only_files and family.skip is not Skip.FILE_FAMILY:
                continue
            elif not self._gives_pages(family) and (rows := self._table.choose(family, wave, self._round_size(family))):
                sample += rows
                continue
            del self._open[family]
        return [row.found() for row in sample]

    def reconsider(self) -> bool:
        """Call this when the frontier is empty. Whether it has queued any URL again."""
        families = self._table.families()
        skipped = [family for family, has_skips in families.items() if has_skips]
        useful = self._leading_to_pages([family for family in skipped if family.skip is not Skip.FILE_FAMILY])
        for family in useful:
            self._table.reopen(family)
        if useful:
            return True
        self._withdraw_samples(families)
        return False

    def _withdraw_samples(self, families: dict[Family, bool]) -> None:
        """The sample of an ended family is an arbitrary part of it, so it is not published either.

        `families` says of each whether any of its URLs was skipped.
        """
        self._open = {}
        ended = [family for family in families if self._has_ended(family)]
        sampled = [family for family in ended if families[family] or not _is_a_series_of_names(family)]
        worthless = {family: list(self._worthless_keys_of(family)) for family in sampled}
        for family, keys in worthless.items():
            self._table.skip(keys, _verdict(family))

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
        """`/a?version=1` is a tool of `/a` even if another page, such as a timeline, links to it."""
        if "?" not in row.url or row.hops:
            return None
        plain = self._table.row(url_key(row.url.partition("?")[0]))
        if plain is None or plain.depth >= row.depth:
            return None
        return self._families.tool(row.url, plain.url)

    def _runs_waited(self, row: UrlRow) -> int:
        return self._previous.runs_waited(row.key) if self._previous else 0

    def _results(self, family: Family, most: int) -> Iterator[bool]:
        """For its last URLs, the latest first, whether each gave nothing. Each is compared with those before it."""
        rows = self._table.tried(family, most + _PAGES_COMPARED)
        for number, row in enumerate(rows[:most]):
            # The first URL has none before it, so it is compared with those after it.
            others = rows[number + 1 : number + 1 + _PAGES_COMPARED] or rows[-_PAGES_COMPARED:]
            yield not row.is_settled and self._gave_nothing(row, family, others)

    def _gave_nothing(self, row: UrlRow, family: Family, earlier: list[UrlRow]) -> bool:
        if row.is_barren:
            return True
        if not self._judge.gave_nothing(row, family.skip, earlier):
            return False
        self._table.mark_barren(row.key)
        self._barren.update(traits_of(family.shape))
        return True

    def _has_ended(self, family: Family) -> bool:
        if family.skip is Skip.FILE_FAMILY and self._first_was_a_file(family):
            return True
        return self._count_missing(family) <= 0

    def _count_missing(self, family: Family) -> int:
        """How many more of its URLs must give nothing for it to end. That is more once one has given something."""
        needed, after_a_page = self._in_a_row_needed(family), _IN_A_ROW_AFTER_A_PAGE
        if _is_a_filter_or_a_view(family):
            after_a_page = min(_FACTOR_AFTER_A_VIEW * needed, _IN_A_ROW_AFTER_A_VIEW)
        in_a_row = 0
        for gave_nothing in self._results(family, after_a_page):
            if not gave_nothing:
                return after_a_page - in_a_row
            in_a_row += 1
        return needed - in_a_row

    def _first_was_a_file(self, family: Family) -> bool:
        """Whether only one of its URLs has been tried, and that was a file."""
        outcomes = [row.outcome for row in self._table.tried(family, 2)]
        return outcomes == [Outcome.NOT_HTML]

    def _gives_pages(self, family: Family) -> bool:
        """One page is enough for a tool or a file. Any other family may yet run dry."""
        if family.skip in (Skip.TOOL, Skip.FILE_FAMILY):
            return not all(self._results(family, _IN_A_ROW_AFTER_A_PAGE))
        results = list(self._results(family, _MAX_ROUND_SIZE))
        return len(results) == _MAX_ROUND_SIZE and not any(results)

    def _in_a_row_needed(self, family: Family) -> int:
        usual = _IN_A_ROW[family.skip]
        if family.skip is Skip.SERIES:
            return usual
        barren_siblings = self._count_barren_siblings(family)
        if barren_siblings >= _MANY_BARREN_SIBLINGS and family.skip is Skip.FILTER:
            return 1
        if barren_siblings >= _BARREN_SIBLINGS:
            return _IN_A_ROW_LIKE_ITS_SIBLINGS
        if family in self._ended_before:
            return _IN_A_ROW_IF_ENDED_BEFORE
        if family.skip is Skip.TOOL:
            return min(max(usual, math.isqrt(self._open.get(family, 0))), _IN_A_ROW_AFTER_A_PAGE)
        return usual

    def _count_barren_siblings(self, family: Family) -> int:
        if not _is_a_filter_or_a_view(family):
            return 0
        return max((self._barren[trait] for trait in traits_of(family.shape)), default=0)

    def _round_size(self, family: Family) -> int:
        if family.skip is Skip.FILE_FAMILY or _is_a_filter_or_a_view(family):
            return 1
        return min(self._count_missing(family), _MAX_ROUND_SIZE)

    def _skip_the_rest(self, family: Family, wave: Wave) -> None:
        rows = self._table.waiting(family, wave)
        if family.skip is Skip.SERIES:
            # A link from a page with new text is kept, such as a day in a month that has events.
            others = self._table.tried(family, _PAGES_COMPARED)
            is_new = {referrer: self._is_a_new_page(referrer, others) for referrer in {row.referrer for row in rows}}
            rows = [row for row in rows if not is_new[row.referrer]]
        self._table.skip([row.key for row in rows], _verdict(family))

    def _is_a_new_page(self, url: str | None, others: list[UrlRow]) -> bool:
        row = self._table.row(url_key(url)) if url else None
        return row is not None and self._judge.is_new(row, others)

    def _leading_to_pages(self, families: list[Family]) -> list[Family]:
        """Of these skipped families, those whose sample led to an entry, and the tools with a page in a sitemap."""
        if not families:
            return []
        sampled = self._barren_samples(families)
        tools = {family: pattern_of(family.shape) for family in families if family.skip is Skip.TOOL}
        useful: set[Family] = set()
        for page, own_family in self._table.pages():
            useful |= _tools_listed_by(page, tools)
            leading_here = self._families_leading_to(page, sampled)
            if leading_here and self._is_an_entry(page, own_family, families):
                useful |= leading_here
        return [family for family in families if family in useful]

    def _barren_samples(self, families: list[Family]) -> dict[str, Family]:
        """The key of each of their sampled URLs that gave nothing, with its family."""
        return {
            row.key: family
            for family in families
            for row in self._table.tried(family)
            if row.is_barren and not row.is_settled
        }

    def _families_leading_to(self, page: UrlRow, sampled: dict[str, Family]) -> set[Family]:
        return {sampled[key] for key in self._referrers_of(page) if key in sampled}

    def _is_an_entry(self, page: UrlRow, family: Family | None, ended: list[Family]) -> bool:
        """An entry may have a family too, as `/story?id=7` has."""
        return family is None or (family not in ended and not self._judge.is_a_list(page))

    def _referrers_of(self, page: UrlRow) -> Iterator[str]:
        """The keys of its referrer, of that one's referrer and so on, up to the first that is a page."""
        row = self._table.referrer_of(page)
        for _ in range(_MAX_REFERRERS_FOLLOWED):
            if row is None:
                return
            yield row.key
            row = None if row.document else self._table.referrer_of(row)

    def _worthless_keys_of(self, family: Family) -> Iterator[str]:
        """The keys of its sampled pages that are worth no more than the skipped ones."""
        rows = self._table.tried(family)
        for number, row in enumerate(rows):
            if row.document is None:
                continue
            earlier = rows[number + 1 : number + 1 + _PAGES_COMPARED]
            if not earlier and self._is_the_one_copy(row, family):
                continue
            is_a_view = family.skip is not Skip.SERIES and self._judge.is_a_list(row)
            if is_a_view or not self._judge.is_new(row, earlier or rows[-_PAGES_COMPARED:]):
                yield row.key

    def _is_the_one_copy(self, first: UrlRow, family: Family) -> bool:
        """If all of a family have the same text, such as a licence, the first keeps it. A later run has that page."""
        if family in self._ended_before or self._judge.has_a_form(first) or self._judge.is_a_list(first):
            return False
        return self._judge.novelty_of(first, ()).has_new_prose


def _is_a_filter_or_a_view(family: Family) -> bool:
    """A pager does not count: it needs a larger sample, since only its late pages may lead to new entries."""
    return family.skip in (Skip.FILTER, Skip.VIEW) and not turns_a_page(family.shape)


def _is_a_series_of_names(family: Family) -> bool:
    """Such as the letters of an index. If all were fetched, they are no sample of something endless, as dates are."""
    return family.skip is Skip.SERIES and NUMBER not in family.shape


def _tools_listed_by(page: UrlRow, tools: dict[Family, Pattern[str]]) -> set[Family]:
    """If a sitemap lists the page, the tools whose shape its URL has."""
    if not page.is_listed:
        return set()
    address = as_in_a_template(page.url)
    return {family for family, pattern in tools.items() if pattern.fullmatch(address)}


def _verdict(family: Family) -> Verdict:
    if family.skip is Skip.FILE_FAMILY:
        return family.skip.verdict(family.shape.rpartition(".")[2])
    return family.skip.verdict(f"/{family.shape.partition('/')[2]}")
