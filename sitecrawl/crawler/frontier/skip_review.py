"""When the frontier is empty: reopens the skipped families that lead to pages, and withdraws the others' samples."""

from collections.abc import Iterator
from re import Pattern

from sitecrawl.crawler.frontier.family_tally import (
    PAGES_COMPARED,
    FamilyTally,
    verdict_for,
)
from sitecrawl.crawler.frontier.sample_judge import SampleJudge
from sitecrawl.rules.shapes import (
    NUMBER,
    Family,
    as_in_a_template,
    pattern_of,
)
from sitecrawl.rules.skips import Skip
from sitecrawl.snapshot.shapes import FamilyTable, UrlRow

_MAX_REFERRERS_FOLLOWED = 25


class SkipReview:
    """A sample of noindex pages looks barren, but may link to real pages, and that shows only in later waves."""

    def __init__(self, table: FamilyTable, judge: SampleJudge, tally: FamilyTally) -> None:
        self._table = table
        self._judge = judge
        self._tally = tally

    def reopen_useful_families(self) -> bool:
        """Returns True if skipped URLs were queued again: fetch those, and then call this once more."""
        skipped = [family for family, has_skips in self._table.families().items() if has_skips]
        useful = self._leading_to_pages([family for family in skipped if family.skip is not Skip.FILE_FAMILY])
        for family in useful:
            self._table.reopen(family)
        return bool(useful)

    def withdraw_samples(self) -> None:
        """The sample of an ended family is an arbitrary part of it, so it is not published either."""
        for family, keys in self._worthless_samples().items():
            self._table.skip(keys, verdict_for(family))

    def doubtful_keys(self) -> list[str]:
        """What `withdraw_samples` would take now, and what it may take if the crawl goes on and more families end."""
        worthless = [key for keys in self._worthless_samples().values() for key in keys]
        return [*worthless, *self._table.barren_keys()]

    def _leading_to_pages(self, families: list[Family]) -> list[Family]:
        """The skipped families whose sample led to an entry, and the tools of which a sitemap lists a page."""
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
        """Maps the key of each barren URL of these families to its family."""
        return {
            row.key: family
            for family in families
            for row in self._table.tried(family)
            if row.is_barren and not row.is_settled
        }

    def _families_leading_to(self, page: UrlRow, sampled: dict[str, Family]) -> set[Family]:
        return {sampled[key] for key in self._referrers_of(page) if key in sampled}

    def _is_an_entry(self, page: UrlRow, family: Family | None, ended: list[Family]) -> bool:
        """An entry is a page that a list leads to. It may have a `family` of its own, as `/story?id=7` has."""
        return family is None or (family not in ended and not self._judge.is_a_list(page))

    def _referrers_of(self, page: UrlRow) -> Iterator[str]:
        """The keys along the page's chain of referrers, up to and including the first that has a stored page."""
        row = self._table.referrer_of(page)
        for _ in range(_MAX_REFERRERS_FOLLOWED):
            if row is None:
                return
            yield row.key
            row = None if row.document else self._table.referrer_of(row)

    def _worthless_samples(self) -> dict[Family, list[str]]:
        families = self._table.families().items()
        sampled = [family for family, has_skips in families if has_skips or not _is_a_series_of_names(family)]
        ended = [family for family in sampled if self._tally.has_ended(family)]
        return {family: list(self._worthless_keys_of(family)) for family in ended}

    def _worthless_keys_of(self, family: Family) -> Iterator[str]:
        """The keys of the family's sampled pages that have nothing new, or that only show a list in another way."""
        rows = self._table.tried(family)
        for number, row in enumerate(rows):
            if row.document is None:
                continue
            earlier = rows[number + 1 : number + 1 + PAGES_COMPARED]
            if not earlier and self._is_the_one_copy(row, family):
                continue
            is_a_view = family.skip is not Skip.SERIES and self._judge.is_a_list(row)
            if is_a_view or not self._judge.is_new(row, earlier or rows[-PAGES_COMPARED:]):
                yield row.key

    def _is_the_one_copy(self, first: UrlRow, family: Family) -> bool:
        """If a family's pages all have one text, such as a licence, the first sampled page is kept to hold it.

        Not if the family ended in the last run: the page that was kept then is fetched outside the family.
        """
        if family in self._tally.ended_before or self._judge.has_a_form(first) or self._judge.is_a_list(first):
            return False
        return self._judge.novelty_of(first, ()).has_new_prose


def _is_a_series_of_names(family: Family) -> bool:
    """Such as `/index/a` to `/index/z`. Unlike dates it is finite, so if none was skipped, all stay published."""
    return family.skip is Skip.SERIES and NUMBER not in family.shape


def _tools_listed_by(page: UrlRow, tools: dict[Family, Pattern[str]]) -> set[Family]:
    """The tool families whose pattern matches the page's URL, provided that a sitemap lists the page."""
    if not page.is_listed:
        return set()
    address = as_in_a_template(page.url)
    return {family for family, pattern in tools.items() if pattern.fullmatch(address)}
