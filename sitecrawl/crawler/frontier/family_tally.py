"""Whether a family of URLs has ended: enough of its sampled URLs in a row were barren, giving nothing new."""

import math
from collections import Counter
from collections.abc import Iterator

from sitecrawl.crawler.frontier.sample_judge import SampleJudge
from sitecrawl.models import Outcome, Verdict
from sitecrawl.rules.shapes import (
    Family,
    traits_of,
    turns_a_page,
)
from sitecrawl.rules.skips import Skip
from sitecrawl.snapshot.shapes import FamilyTable, UrlRow

# A family ends when this many of its URLs in a row were barren.
IN_A_ROW = {Skip.FILE_FAMILY: 3, Skip.TOOL: 4, Skip.FILTER: 8, Skip.VIEW: 8, Skip.SERIES: 24}
# A family that has given a page needs a longer run: 24, or for a filter or a view 3 times its usual run, up to 12.
_IN_A_ROW_AFTER_A_PAGE = 24
_FACTOR_AFTER_A_VIEW, _IN_A_ROW_AFTER_A_VIEW = 3, 12
_IN_A_ROW_IF_ENDED_BEFORE = 3
# The siblings of `/shop?sort=*` share its path (`/shop?size=*`) or its parameter (`/blog?sort=*`). If many of their
# URLs were barren, the family ends sooner.
_IN_A_ROW_LIKE_ITS_SIBLINGS = 2
_BARREN_SIBLINGS, _MANY_BARREN_SIBLINGS = 8, 16
MAX_ROUND_SIZE = 8
PAGES_COMPARED = 24


class FamilyTally:
    """Counts the barren URLs of each family. A `size` is the number of the family's URLs in the current wave."""

    def __init__(self, table: FamilyTable, judge: SampleJudge, previous: FamilyTable | None) -> None:
        self._table = table
        self._judge = judge
        earlier = previous.families() if previous else {}
        self.ended_before = {family for family, has_skips in earlier.items() if has_skips}
        """The families of which the last run skipped some URLs."""
        self._barren = Counter(trait for shape in table.barren_shapes() for trait in traits_of(shape))
        """For each path and each query parameter, the number of barren URLs in the families that have it."""

    def count_latest(self, family: Family) -> None:
        """Judges the family's last round, so that its barren URLs count against its siblings too."""
        list(self._results(family, MAX_ROUND_SIZE))

    def has_ended(self, family: Family, size: int = 0) -> bool:
        if family.skip is Skip.FILE_FAMILY and self._first_was_a_file(family):
            return True
        return self.count_missing(family, size) <= 0

    def count_missing(self, family: Family, size: int) -> int:
        """How many more URLs in a row must be barren for the family to end."""
        needed, after_a_page = self._in_a_row_needed(family, size), _IN_A_ROW_AFTER_A_PAGE
        if is_a_filter_or_a_view(family):
            after_a_page = min(_FACTOR_AFTER_A_VIEW * needed, _IN_A_ROW_AFTER_A_VIEW)
        in_a_row = 0
        for gave_nothing in self._results(family, after_a_page):
            if not gave_nothing:
                return after_a_page - in_a_row
            in_a_row += 1
        return needed - in_a_row

    def gives_pages(self, family: Family) -> bool:
        """Whether to stop sampling: one page is enough for a tool or a file family, and others need a round of them."""
        if family.skip in (Skip.TOOL, Skip.FILE_FAMILY):
            return not all(self._results(family, _IN_A_ROW_AFTER_A_PAGE))
        results = list(self._results(family, MAX_ROUND_SIZE))
        return len(results) == MAX_ROUND_SIZE and not any(results)

    def _results(self, family: Family, most: int) -> Iterator[bool]:
        """Whether each of the family's last `most` URLs was barren, latest first, compared with the earlier ones."""
        rows = self._table.tried(family, most + PAGES_COMPARED)
        for number, row in enumerate(rows[:most]):
            # The first URL has none before it, so it is compared with those after it.
            others = rows[number + 1 : number + 1 + PAGES_COMPARED] or rows[-PAGES_COMPARED:]
            yield not row.is_settled and self._gave_nothing(row, family, others)

    def _gave_nothing(self, row: UrlRow, family: Family, earlier: list[UrlRow]) -> bool:
        if row.is_barren:
            return True
        if not self._judge.gave_nothing(row, family.skip, earlier):
            return False
        self._table.mark_barren(row.key)
        self._barren.update(traits_of(family.shape))
        return True

    def _first_was_a_file(self, family: Family) -> bool:
        """Whether only one URL of the family has been tried, and its answer was not HTML."""
        outcomes = [row.outcome for row in self._table.tried(family, 2)]
        return outcomes == [Outcome.NOT_HTML]

    def _in_a_row_needed(self, family: Family, size: int) -> int:
        usual = IN_A_ROW[family.skip]
        if family.skip is Skip.SERIES:
            return usual
        barren_siblings = self._count_barren_siblings(family)
        if barren_siblings >= _MANY_BARREN_SIBLINGS and family.skip is Skip.FILTER:
            return 1
        if barren_siblings >= _BARREN_SIBLINGS:
            return _IN_A_ROW_LIKE_ITS_SIBLINGS
        if family in self.ended_before:
            return _IN_A_ROW_IF_ENDED_BEFORE
        if family.skip is Skip.TOOL:
            return min(max(usual, math.isqrt(size)), _IN_A_ROW_AFTER_A_PAGE)
        return usual

    def _count_barren_siblings(self, family: Family) -> int:
        if not is_a_filter_or_a_view(family):
            return 0
        return max((self._barren[trait] for trait in traits_of(family.shape)), default=0)


def is_a_filter_or_a_view(family: Family) -> bool:
    """A pager does not count: it needs a larger sample, since only its late pages may lead to new entries."""
    return family.skip in (Skip.FILTER, Skip.VIEW) and not turns_a_page(family.shape)


def verdict_for(family: Family) -> Verdict:
    """The outcome of the URLs that are skipped because the family has ended."""
    if family.skip is Skip.FILE_FAMILY:
        return family.skip.verdict(family.shape.rpartition(".")[2])
    return family.skip.verdict(f"/{family.shape.partition('/')[2]}")
