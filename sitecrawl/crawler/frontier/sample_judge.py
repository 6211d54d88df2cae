"""Whether a sampled URL gave anything new, as evidence about the rest of its family. In doubt, it did."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from http import HTTPStatus

from sitecrawl.models import Outcome, Page
from sitecrawl.rules.bot_checks import is_login_address
from sitecrawl.rules.novelty import Block, Novelty, blocks_of, novelty, start_of, without_url_words
from sitecrawl.rules.skips import Skip
from sitecrawl.rules.url_keys import url_key
from sitecrawl.snapshot.documents import load_document
from sitecrawl.snapshot.shapes import FamilyTable, UrlRow
from sitecrawl.snapshot.suspects import letters_at
from sitecrawl.text.plain import letters_of
from sitecrawl.web.urls import path_of

_NO_PAGE = (
    Outcome.NOINDEX,
    Outcome.HTTP_ERROR,
    Outcome.SOFT_404,
    Outcome.NOT_HTML,
    Outcome.TRAP,
    Outcome.EMPTY,
    Outcome.OUT_OF_SCOPE,
    Outcome.EXCLUDED,
)
_CACHED_PAGES = 128
_MIN_LINK_SHARE_OF_A_LIST = 0.25
_MIN_TEASERS_OF_A_LIST = 3
_WORDS_IN_A_TEASER = 80
_WORDS_IN_AN_EMPTY_RESULT = 15
_MAX_REDIRECTS_FOLLOWED = 5
# The pages of an endless counter (/n/1, /n/2, ...) differ only in their numbers, but so do those of a price list. No
# real list is this many clicks deep, so past this depth digits do not count as new text.
_DEPTH_OF_A_COUNTER = 500


class SampleJudge:
    """Judges what the sampled URLs of one run gave."""

    def __init__(self, table: FamilyTable) -> None:
        self._table = table
        self._page = lru_cache(maxsize=_CACHED_PAGES)(self._load)
        self._blocks = lru_cache(maxsize=_CACHED_PAGES)(self._read_blocks)
        self._texts = lru_cache(maxsize=_CACHED_PAGES)(self._read_texts)
        self._letters = lru_cache(maxsize=_CACHED_PAGES)(partial(letters_at, table.run))

    def gave_nothing(self, row: UrlRow, skip: Skip, others: Sequence[UrlRow]) -> bool:
        """`others` are URLs of the same family to compare with. A failed request proves nothing, so it gives False."""
        end = self.end_of(row)
        if skip is Skip.FILE_FAMILY:
            return _file_gave_no_page(row, end)
        if end.document is None:
            # A query may pick an entry (`?id=7`) as well as a view (`?sort=date`), and with no text we cannot tell.
            return skip is not Skip.VIEW and _is_no_page(end)
        if skip is Skip.VIEW and not self._leads_to_other_views(end):
            return False
        if skip is Skip.FILTER and self._is_an_empty_result(end):
            return True
        if _may_filter_a_list(row, skip) and self.is_a_list(end):
            # The unfiltered list links to the same entries. If one is linked only from here, SkipReview reopens the
            # family.
            return True
        return not self.novelty_of(row, others).is_new

    def novelty_of(self, row: UrlRow, others: Iterable[UrlRow]) -> Novelty:
        """How new the page at `row` is, compared with its referrer and with `others`."""
        compared = (other for other in (*others, self._table.referrer_of(row)) if other and other.key != row.key)
        documents = [document for other in compared if (document := self.end_of(other).document)]
        end, ignores_digits = self.end_of(row), row.depth > _DEPTH_OF_A_COUNTER
        blocks = self._blocks(end.document, ignores_digits) if end.document else []
        shown = self._shown_from_other_pages(blocks, row.depth) if self.is_a_list(end) else set()

        def is_elsewhere(number: int) -> bool:
            if number in shown:
                return True
            letters = letters_of(blocks[number].text)
            return any(letters in self._texts(document, ignores_digits) for document in documents)

        return novelty(blocks, is_elsewhere)

    def is_new(self, row: UrlRow, others: Sequence[UrlRow]) -> bool:
        return row.document is not None and self.novelty_of(row, others).is_new

    def is_a_list(self, row: UrlRow) -> bool:
        """Whether the page is mostly teasers or links. An article with a few teasers below it is not."""
        if row.document is None:
            return False
        page = self._page(row.document)
        is_mostly_teasers = page.teasers >= _MIN_TEASERS_OF_A_LIST and page.words < page.teasers * _WORDS_IN_A_TEASER
        return is_mostly_teasers or page.link_share >= _MIN_LINK_SHARE_OF_A_LIST

    def has_a_form(self, row: UrlRow) -> bool:
        return row.document is not None and self._page(row.document).has_form

    def end_of(self, row: UrlRow) -> UrlRow:
        """The row at the end of this URL's redirects, or `row` itself if it has none."""
        for _ in range(_MAX_REDIRECTS_FOLLOWED):
            if row.outcome != Outcome.REDIRECT or (target := self._table.row(row.target or "")) is None:
                break
            row = target
        return row

    def _shown_from_other_pages(self, blocks: list[Block], depth: int) -> set[int]:
        """The indexes of a list's teaser blocks: links to known URLs, and excerpts of the page linked just before."""
        shown, source = set(), None
        row_at = cache(lambda url: self._table.row(url_key(url)))  # An index has many links to each page.
        for number, block in enumerate(blocks):
            if block.target:
                source = row_at(block.target)
                is_shown = source is not None and source.depth <= depth
            else:
                # Only an earlier depth is sure to have been fetched.
                is_fetched = source is not None and source.depth < depth
                is_shown = bool(source and is_fetched and start_of(block) in self._letters(source.url))
            if is_shown:
                shown.add(number)
        return shown

    def _is_an_empty_result(self, row: UrlRow) -> bool:
        """Whether the page was linked from a list and has only a few words, like "No products match"."""
        referrer = self._table.referrer_of(row)
        if row.document is None or referrer is None or not self.is_a_list(referrer):
            return False
        return self._page(row.document).words < _WORDS_IN_AN_EMPTY_RESULT

    def _leads_to_other_views(self, row: UrlRow) -> bool:
        assert row.document
        page, address = self._page(row.document), f"{row.url.partition('?')[0]}?"
        return any(link.startswith(address) and link != row.url for link in (*page.links, *page.nofollow_links))

    def _read_blocks(self, document: int, ignores_digits: bool) -> list[Block]:
        page = self._page(document)
        blocks = without_url_words(blocks_of(page.markdown, page.url), page.url, page.language)
        if ignores_digits:
            return [block._replace(text=re.sub(r"\d", "", block.text)) for block in blocks]
        return blocks

    def _read_texts(self, document: int, ignores_digits: bool) -> frozenset[str]:
        return frozenset(letters_of(block.text) for block in self._blocks(document, ignores_digits))

    def _load(self, document: int) -> Page:
        return load_document(self._table.run.db, document).page


def _is_no_page(row: UrlRow) -> bool:
    is_a_login_form = row.outcome == Outcome.BLOCKED and row.status == HTTPStatus.OK
    return row.outcome in _NO_PAGE or is_a_login_form or (row.hops > 0 and is_login_address(row.url))


def _file_gave_no_page(row: UrlRow, end: UrlRow) -> bool:
    """`end` is where the redirects of `row` lead."""
    redirects_to_a_queued_url = end is not row and not end.outcome
    return redirects_to_a_queued_url or end.outcome in (*_NO_PAGE, Outcome.ROBOTS, Outcome.TOO_LARGE)


def _may_filter_a_list(row: UrlRow, skip: Skip) -> bool:
    return skip is Skip.FILTER or (skip is Skip.TOOL and _only_adds_a_query(row))


def _only_adds_a_query(row: UrlRow) -> bool:
    return "?" in row.url and row.referrer is not None and path_of(row.url) == path_of(row.referrer)
