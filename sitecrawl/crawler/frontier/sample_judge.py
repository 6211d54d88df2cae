"""Whether a request gave a page, for judging the other URLs of its shape. In doubt, it did."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from sitecrawl.models import Outcome, Page
from sitecrawl.rules.bot_checks import is_login_address
from sitecrawl.rules.page_digests import without_dates
from sitecrawl.rules.shapes import FACETS, narrows
from sitecrawl.rules.traps import has_a_date, sets_the_page
from sitecrawl.rules.versions import version_of
from sitecrawl.snapshot.documents import load_document
from sitecrawl.snapshot.shapes import ShapeTable, UrlRow
from sitecrawl.web.urls import path_of, segments_of

_NO_PAGE = (Outcome.NOINDEX, Outcome.HTTP_ERROR, Outcome.SOFT_404, Outcome.NOT_HTML, Outcome.TRAP)
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_]\w{2,4})?")
_WORDS_ON_AN_EMPTY_LIST = 30
_WORDS_IN_A_TEASER = 80


class SampleJudge:
    """Judges what the sampled URLs of one run gave."""

    def __init__(self, table: ShapeTable) -> None:
        self._table = table
        self._page = lru_cache(maxsize=64)(self._load)

    def gave_a_page(self, row: UrlRow) -> bool:
        """A failure says nothing, and so counts as a page. Filtered lists and empty dates are judged apart."""
        if row.outcome == Outcome.REDIRECT:
            target = self._table.row(row.target or "")
            return target is None or not (
                is_login_address(target.url) or target.outcome in (Outcome.OUT_OF_SCOPE, Outcome.EXCLUDED)
            )
        if row.outcome == Outcome.PUBLISHED:
            copy = self._table.better_copy_of(row)
            # Most pages of a version or a translation may be the main one's, and a few not.
            return copy is None or _variant_of(copy.url) != _variant_of(row.url)
        is_a_login_form = row.outcome == Outcome.BLOCKED and row.status == 200
        return not (row.outcome in _NO_PAGE or is_a_login_form)

    def filtered_lists(self, rows: Iterable[UrlRow], shape: str) -> set[str]:
        """The keys of those that are only a list, filtered once more."""
        lists = (row for row in rows if row.document and self._filters_a_list(row, shape))
        return {row.key for row in lists if row.document and _is_a_list(self._page(row.document))}

    def empty_dates(self, rows: Iterable[UrlRow], fewest_copies: int = 2) -> set[str]:
        """The keys of those that differ from another only in their dates, or that `fewest_copies` are the same as."""
        alike = defaultdict[int, list[UrlRow]](list)
        for row in rows:
            if row.document and has_a_date(row.url):
                alike[hash(without_dates(self._table.run.markdown(row.document), row.url))].append(row)
        groups = (
            each for each in alike.values() if len(each) >= fewest_copies or len({row.cluster for row in each}) > 1
        )
        return {row.key for group in groups for row in group}

    def is_found_on_a_list(self, row: UrlRow) -> bool:
        referrer = self._table.referrer_of(row)
        if referrer is None or referrer.document is None:
            return referrer is not None and referrer.outcome in (Outcome.NOINDEX, Outcome.TRAP)
        return _is_a_list(self._page(referrer.document))

    def listed_by(self, row: UrlRow) -> list[str]:
        """The links of a page of teasers."""
        page = self._page(row.document) if row.document else None
        return page.links if page and page.teasers else []

    def _filters_a_list(self, row: UrlRow, shape: str) -> bool:
        if FACETS in shape or row.referrer is None:
            return FACETS in shape
        adds_a_parameter = path_of(row.url) == path_of(row.referrer) and narrows(row.url, row.referrer)
        return (
            adds_a_parameter
            and "?" in row.url
            and not sets_the_page(row.url, row.referrer)
            and self._referrer_has_teasers(row)
        )

    def _referrer_has_teasers(self, row: UrlRow) -> bool:
        """Whether the page that `row` was found on has teasers."""
        referrer = self._table.referrer_of(row)
        return bool(referrer and referrer.document and self._page(referrer.document).teasers > 2)

    def _load(self, document: int) -> Page:
        return load_document(self._table.run.db, document).page


def _is_a_list(page: Page) -> bool:
    """An article with a few teasers below it is not a list."""
    is_mostly_teasers = page.teasers > 2 and page.words < page.teasers * _WORDS_IN_A_TEASER
    return is_mostly_teasers or page.link_share >= 0.5 or page.words < _WORDS_ON_AN_EMPTY_LIST


def _variant_of(url: str) -> tuple[str, list[str]]:
    return version_of(url), [segment for segment in segments_of(url)[:-1] if _LANGUAGE.fullmatch(segment)]
