"""Learning from the site which shapes of URL give no page, and skipping them."""

import math
import re
from collections.abc import Iterator, Sequence

from sitecrawl.crawler.frontier.sample_judge import SampleJudge
from sitecrawl.crawler.frontier.skipped_shapes import SkippedShapes
from sitecrawl.models import IN_SITEMAP, FrontierUrl, Outcome, Verdict, Wave
from sitecrawl.rules.shapes import Shapes, is_distinctive
from sitecrawl.rules.traps import CHAIN, has_a_date
from sitecrawl.snapshot.run import Run
from sitecrawl.snapshot.shapes import QueuedShape, ShapeTable, UrlRow
from sitecrawl.web.scope import matches

_SMALLEST_SAMPLE = 8
_SAMPLE_OF_A_KNOWN_SHAPE = 3
_SAMPLE_OF_A_LATER_WAVE = 2
# A calendar adds a month in each direction with each wave, so only a limit ends it.
_EMPTY_DATES = 2 * CHAIN


class ShapeSampler:
    """Before a wave is fetched, it samples each unproven shape, and skips those whose samples give no page.

    That holds only until the frontier is empty: a shape that has led to a page by then is fetched whole after all.
    All choices go by URL and by what earlier batches gave, so timing does not matter.
    """

    def __init__(self, run: Run, allowed: Sequence[str]) -> None:
        self._table, self._allowed = ShapeTable(run), allowed
        self._judge = SampleJudge(self._table)
        self._previous = ShapeTable(run.previous) if run.previous else None
        self._shapes = Shapes()
        self._shapes.add(self._table.all_urls())
        self._shapes_with_pages: set[str] = set()
        self._unproven: list[QueuedShape] = []

    def begin(self, wave: Wave) -> None:
        self._shapes.add(row.url for row in self._table.without_a_shape(wave))
        self._table.add((row.key, self._shape_of(row)) for row in self._table.without_a_shape(wave))
        self._unproven = [each for each in self._table.queued_in(wave) if each.shape not in self._shapes_with_pages]

    def probes(self) -> list[FrontierUrl]:
        """One URL of each large shape that is still untried. On most sites that settles it."""
        large = (each for each in self._unproven if each.size > _SMALLEST_SAMPLE and not self._table.tried(each.shape))
        return [row.found() for each in large if (row := self._table.row(each.first_key))]

    def samples(self, wave: Wave) -> list[FrontierUrl]:
        """The URLs to fetch next from each shape that has been tried and has given no page."""
        samples = (self._sample(members, wave) for _, members in self._shapes_without_pages())
        return [row.found() for sample in samples for row in sample if row.outcome is None]

    def skip_the_rest(self, wave: Wave) -> None:
        for shape, members in self._shapes_without_pages():
            if all(row.outcome for row in self._sample(members, wave)):
                self._table.skip(
                    [row.key for row in members if row.outcome is None and row.wave == wave], _verdict(shape)
                )

    def reconsider(self) -> bool:
        """Call this when the frontier is empty. Whether it has changed any outcome."""
        skipped = SkippedShapes(self._table, self._judge, self._shapes_with_pages)
        useful = skipped.leading_to_pages()
        self._shapes_with_pages |= useful
        for shape in useful:
            self._table.requeue(shape)
        # Which of a calendar's days were in the sample is our choice, so none is published.
        for key, shape in () if useful else skipped.filler.items():
            self._table.skip([key], _verdict(shape))
        return bool(useful or skipped.filler)

    def _shape_of(self, row: UrlRow) -> str:
        """Empty for a URL that is never skipped: it was a page in the last run, or --allow-trap matches it."""
        earlier = self._previous.row(row.key) if self._previous else None
        if (earlier and earlier.outcome in IN_SITEMAP) or any(matches(each, row.url) for each in self._allowed):
            return ""
        facets = self._shapes.of_facets(row.url, row.referrer) if row.referrer and not row.hops else None
        if facets and self._judge.is_found_on_a_list(row):
            return facets
        return shape if is_distinctive(shape := self._shapes.of(row.url)) else ""

    def _shapes_without_pages(self) -> Iterator[tuple[str, list[UrlRow]]]:
        for shape in (each.shape for each in self._unproven if each.shape not in self._shapes_with_pages):
            tried = self._table.tried(shape)
            pages = {row.key for row in tried if self._judge.gave_a_page(row)}
            pages -= self._judge.filtered_lists(tried, shape) | self._judge.empty_dates(tried)
            # One day of a calendar has no other to be compared with yet.
            if len(pages) > (len(tried) == 1 and has_a_date(tried[0].url)):
                self._shapes_with_pages.add(shape)
            elif tried:
                yield shape, self._table.members(shape)

    def _sample(self, members: list[UrlRow], wave: Wave) -> list[UrlRow]:
        """Spread from the first of the wave's URLs to the last. Some may have been fetched."""
        rows = sorted((row for row in members if row.wave == wave), key=_natural_order)
        earlier = sum(row.outcome is not None and row.wave != wave for row in members)
        size = max(_SMALLEST_SAMPLE, math.ceil(2 * math.sqrt(earlier + len(rows))))
        if self._previous and sum(self._previous.was_skipped(row.key) for row in rows) > len(rows) / 4:
            size = _SAMPLE_OF_A_KNOWN_SHAPE
        if not rows or (earlier >= _EMPTY_DATES and has_a_date(rows[0].url)):
            return []
        count = min(len(rows), max(size - earlier, _SAMPLE_OF_A_LATER_WAVE))
        return [rows[round(step * (len(rows) - 1) / max(1, count - 1))] for step in range(count)]


def _verdict(shape: str) -> Verdict:
    return Verdict(Outcome.TRAP, f"a sample of the URLs like {shape} gave no page")


def _natural_order(row: UrlRow) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), row.url)
