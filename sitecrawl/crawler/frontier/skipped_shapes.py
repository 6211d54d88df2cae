"""A second look at the shapes that were skipped, once all other URLs have their outcomes."""

from collections.abc import Container, Iterator

from sitecrawl.crawler.frontier.sample_judge import SampleJudge
from sitecrawl.models import Outcome
from sitecrawl.rules.shapes import FACETS, in_shape_order, pattern_of
from sitecrawl.rules.traps import has_a_date
from sitecrawl.snapshot.shapes import ShapeTable, UrlRow
from sitecrawl.web.urls import url_key

_LONGEST_WAY = 25
# Fewer URLs with one text may be the addresses of one real page.
_COPIES_OF_AN_EMPTY_DAY = 8


class SkippedShapes:
    """Finds the shapes that were skipped wrongly, and the sampled pages that should not be published."""

    def __init__(self, table: ShapeTable, judge: SampleJudge, with_pages: Container[str]) -> None:
        self._table, self._judge = table, judge
        self._samples = {shape: table.members(shape) for shape in table.skipped_shapes()}
        self.filler = self._empty_dates(with_pages) | {
            key: shape for shape, rows in self._samples.items() for key in judge.filtered_lists(rows, shape)
        }
        """The key of each filtered list and empty date that was fetched, with its shape."""

    def leading_to_pages(self) -> set[str]:
        """The shapes that a page has, or that hold a URL on the way to one, as a list's noindex pages do."""
        patterns = {shape: pattern_of(shape) for shape in self._samples}
        sampled = {row.key: shape for shape, rows in self._samples.items() for row in rows}
        useful: set[str] = set()
        behind_filters: dict[str, set[str]] = {}
        for page in self._pages() if patterns else ():
            address = in_shape_order(page.url)
            shapes = {shape for shape, pattern in patterns.items() if pattern.fullmatch(address)}
            shapes.update(filter(None, map(sampled.get, self._way_to(page))))
            if shapes <= useful or not self._is_a_real_page(page):
                continue
            filters = {shape for shape in shapes if FACETS in shape and page.key not in sampled}
            useful |= shapes - filters
            behind_filters |= {page.key: filters} if filters else {}
        # A filter is often the shortest way to a product that a later page of the plain list shows too.
        for page in self._pages() if behind_filters else ():
            is_plain = page.key not in behind_filters and FACETS not in self._table.shape_of(page.key)
            for url in self._judge.listed_by(page) if is_plain else ():
                behind_filters.pop(url_key(url), None)
        return useful.union(*behind_filters.values())

    def _empty_dates(self, with_pages: Container[str]) -> dict[str, str]:
        """Of any shape, since a calendar's first pages were found before their shape could be seen."""
        calendars = [shape for shape, rows in self._samples.items() if self._judge.empty_dates(rows)]
        dated = (row for row in self._table.pages() if has_a_date(row.url)) if calendars else ()
        shapes = {row: shape for row in dated if (shape := self._table.shape_of(row.key)) and shape not in with_pages}
        empty = self._judge.empty_dates(shapes, _COPIES_OF_AN_EMPTY_DAY)
        return {
            row.key: each if each in calendars else calendars[0] for row, each in shapes.items() if row.key in empty
        }

    def _pages(self) -> Iterator[UrlRow]:
        return (page for page in self._table.pages() if page.key not in self.filler)

    def _way_to(self, page: UrlRow) -> Iterator[str]:
        """The key of the page, and of each URL before it, back to the last real page."""
        row: UrlRow | None = page
        for _ in range(_LONGEST_WAY):
            if row is None or (row is not page and row.outcome == Outcome.PUBLISHED and row.key not in self.filler):
                return
            yield row.key
            row = self._table.referrer_of(row)

    def _is_a_real_page(self, page: UrlRow) -> bool:
        """A filtered list is not a real page, even if its shape had too few URLs to be skipped."""
        return self._judge.gave_a_page(page) and not self._judge.filtered_lists([page], self._table.shape_of(page.key))
