"""Which text of a page is its own, and which it only shows from other pages.

A *view* is a page that shows what others hold: a list of teasers, a filtered list, a page for printing.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, partial
from itertools import islice, takewhile
from typing import NamedTuple

from sitecrawl.models import Outcome
from sitecrawl.rules.dates import is_a_date
from sitecrawl.rules.novelty import Block, Novelty, blocks_of, novelty, start_of
from sitecrawl.snapshot.run import Run, StoredPage
from sitecrawl.snapshot.suspects import headings, letters_at
from sitecrawl.text.markdown import link_targets
from sitecrawl.text.plain import letters_of
from sitecrawl.text.sentences import is_more_than_a_label
from sitecrawl.web.urls import origin_of

MUCH_IN_LINKS = 0.25
WORDS_ON_A_BLANK = 15
_PLACES_IN_AN_INDEX = 3

_PAGES_CACHED = 256
_URLS_CACHED = 20 * _PAGES_CACHED
_LINKS_BEFORE_A_BLOCK = 4
_BLOCKS_BEFORE_A_LINK = 2
_OTHER_VIEWS_COMPARED = 8
_FOLDERS_ABOVE_COMPARED = 2
_SLASHES_IN_AN_ORIGIN = 2
_SHARE_OF_LINKS_IN_A_LIST = 0.15
_LINKS_IN_A_LIST = 5


class _Listed(NamedTuple):
    """A page's link targets, and how much the page looks like a list."""

    urls: frozenset[str]
    entered: tuple[str, ...]
    """For each place inside another page that it links to, in order, that page's URL."""
    places_in: Counter[str]
    """How often each URL is in `entered`."""
    generality: tuple[bool, int, int, int, str]
    """A sort key: greater for a page that is more like a list. It ends in the URL, so there are no ties."""
    may_be_a_view: bool


def may_be_a_view(page: StoredPage) -> bool:
    """A cheap test, which spares most pages the comparison with others."""
    facts = page.facts
    return "?" in page.url or facts.teasers > 0 or facts.link_share >= MUCH_IN_LINKS or facts.words < WORDS_ON_A_BLANK


class OwnText:
    """Finds a page's own text. For speed, a page is compared only with its likely sources, not the whole site."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._published = lru_cache(_URLS_CACHED)(run.published_url_for)
        self._record = lru_cache(_URLS_CACHED)(run.record)
        self._home = run.home
        self._letters = lru_cache(_PAGES_CACHED)(partial(letters_at, run))
        self._listed = lru_cache(_PAGES_CACHED)(self._load_listed)
        self._last: _Comparison | None = None

    def novelty_of(self, page: StoredPage) -> Novelty:
        comparison = self._comparison_of(page)
        return novelty(comparison.blocks, comparison.is_elsewhere)

    def own_sentences(self, page: StoredPage) -> dict[str, list[str]]:
        """The page's own sentences, by the link of the headline above them ("" before the first headline)."""
        comparison = self._comparison_of(page)
        sentences: dict[str, list[str]] = {"": []}
        headline = ""
        for number, block in enumerate(comparison.blocks):
            if block.is_a_heading and block.target:
                headline = block.target
                sentences.setdefault(headline, [])
            elif is_more_than_a_label(block.text) and not comparison.is_elsewhere(number):
                sentences[headline].append(block.text)
        return sentences

    def introduction_of(self, page: StoredPage) -> str:
        """The page's own sentences before its first link, reduced to letters for comparison."""
        comparison = self._comparison_of(page)
        before = enumerate(takewhile(lambda block: not block.target, comparison.blocks))
        own = (block for number, block in before if block.is_a_sentence and not comparison.is_elsewhere(number))
        return "".join(letters_of(block.text) for block in own)

    def headlines_of(self, page: StoredPage) -> set[str]:
        """The other pages that this page's headings link to."""
        blocks = self._comparison_of(page).blocks
        targets = {self._published(block.target) for block in blocks if block.target and block.is_a_heading}
        return {url for url in targets if url and url != page.url}

    def listed_by(self, page: StoredPage) -> Iterator[StoredPage]:
        """The other pages that this page's content links to, in order."""
        blocks = self._comparison_of(page).blocks
        targets = dict.fromkeys(self._published(block.target) for block in blocks if block.target)
        return (self._run.page(url) for url in targets if url and url != page.url)

    def entered_by(self, page: StoredPage) -> tuple[str, ...]:
        """For each place inside another page that this page links to, in order, that page's URL."""
        return self._listed(page.url).entered

    def plain_page_of(self, page: StoredPage) -> StoredPage | None:
        """The page at the same address without the query."""
        url = self._published(page.url.partition("?")[0])
        return self._run.page(url) if url and url != page.url else None

    @cached_property
    def by_heading(self) -> dict[str, str]:
        """Each page's URL, by the letters of its h1."""
        return {letters_of(heading): url for heading, url in headings(self._run)}

    def originals_of(self, page: StoredPage) -> Iterator[str]:
        """URLs that `page` may be a view of: its address with another query or none, and its parent folders."""
        address, _, query = page.url.partition("?")
        if query:
            yield address
            yield from _with_one_parameter_less(address, query)
            if page.facts.link_share >= _SHARE_OF_LINKS_IN_A_LIST:
                yield from islice(self._with_a_query[address], _OTHER_VIEWS_COMPARED)
        yield from _folders_above(address)

    def is_a_part_of_another(self, page: StoredPage) -> bool:
        """Whether it repeats the h1 of a page just above it, as the form for reviewing a product does."""
        above = filter(None, map(self._published, _folders_above(page.url.partition("?")[0])))
        return any(self._is_a_part_of(page, self._run.page(url)) for url in above)

    def first_lists_of(self, urls: Iterable[str]) -> list[str]:
        """The start page and the pages on which `urls` were found, which may have the same teasers."""
        records = filter(None, map(self._record, urls))
        referrers = [record.referrer for record in records if record.referrer]
        return [*referrers, self._home] if referrers and self._home else []

    def may_be_a_page(self, url: str) -> bool:
        record = self._record(url)
        return record is None or record.outcome is not Outcome.NOT_HTML

    def is_source_of(self, url: str, letters: str, page: StoredPage) -> bool:
        """Whether the page at `url` contains `letters` and is the original, so that `page` only repeats it."""
        source = self._published(url)
        if source is None or source == page.url or letters not in self._letters(source):
            return False
        return self._is_the_original(source, page)

    def _is_the_original(self, source: str, page: StoredPage) -> bool:
        """Of two pages with the same text, whether the one at `source` is the original and `page` the view."""
        differs_only_in_query = "?" in page.url and source.partition("?")[0] == page.url.partition("?")[0]
        if differs_only_in_query:
            return (len(source), source) < (len(page.url), page.url)
        other = self._run.page(source)
        if self._is_a_part_of(page, other) or self._is_a_part_of(other, page):
            return len(source) < len(page.url)
        theirs = self._listed(source)
        if not theirs.may_be_a_view and page.url not in theirs.urls:
            return True
        ours = self._listed(page.url)
        # An index links to places in its source, which at most links back.
        lead = ours.places_in[source] - theirs.places_in[page.url]
        if abs(lead) >= _PLACES_IN_AN_INDEX:
            return lead > 0
        # Either could be the view. Pick the one more like a list, or both would be left out.
        return theirs.generality < ours.generality

    def _is_a_part_of(self, part: StoredPage, whole: StoredPage) -> bool:
        """Whether `part` is below `whole`'s URL and repeats its h1, like a product's reviews page."""
        if not whole.facts.heading or not part.url.startswith(f"{whole.url.rstrip('/')}/"):
            return False
        return any(heading == whole.facts.heading for heading in (part.facts.heading, *part.facts.topics))

    @cached_property
    def _with_a_query(self) -> dict[str, list[str]]:
        """The URLs that have a query, shortest first, by their address without it."""
        urls = defaultdict[str, list[str]](list)
        for url in sorted((url for _, url in self._run.copies() if "?" in url), key=lambda url: (len(url), url)):
            urls[url.partition("?")[0]].append(url)
        return urls

    def _comparison_of(self, page: StoredPage) -> "_Comparison":
        """Compares the page's blocks without the h1, which even an empty page has. Caches the last page."""
        if self._last is None or self._last.page.url != page.url:
            markdown = self._run.markdown(page.document)
            blocks = blocks_of(markdown.partition("\n")[2] if markdown.startswith("# ") else markdown, page.url)
            self._last = _Comparison(self, page, blocks)
        return self._last

    def _load_listed(self, url: str) -> _Listed:
        page = self._run.page(url)
        site = f"{origin_of(url)}/"
        targets = dict.fromkeys(link_targets(self._run.markdown(page.document)))
        links = [target.partition("#") for target in targets if target.startswith(site)]
        own = {address for address, _, _ in links}
        generality = "?" in url, page.facts.teasers, len(own), len(url), url
        urls = frozenset(filter(None, map(self._published, own)))
        with_a_place = (self._published(address) for address, _, fragment in links if fragment)
        entered = tuple(other for other in with_a_place if other and other != url)
        return _Listed(urls, entered, Counter(entered), generality, may_be_a_view(page) or page.facts.has_form)


def _with_one_parameter_less(address: str, query: str) -> Iterator[str]:
    pairs = query.split("&")
    if len(pairs) > 1:
        for left_out in pairs:
            yield f"{address}?{'&'.join(pair for pair in pairs if pair != left_out)}"


def _folders_above(address: str) -> Iterator[str]:
    """The nearest few parent folders, except the site's root, each without and with a trailing slash."""
    for _ in range(_FOLDERS_ABOVE_COMPARED):
        address = address.rstrip("/").rpartition("/")[0]
        if address.count("/") > _SLASHES_IN_AN_ORIGIN:
            yield from (address, f"{address}/")


class _Comparison:
    """Checks which of one page's blocks are copied from other pages."""

    def __init__(self, site: OwnText, page: StoredPage, blocks: list[Block]) -> None:
        self._site, self.page, self.blocks = site, page, blocks
        self._originals = list(dict.fromkeys(site.originals_of(page)))
        self._is_a_list = (
            len({block.target for block in blocks if block.target}) >= _LINKS_IN_A_LIST or page.facts.teasers > 0
        )

    @cached_property
    def _near(self) -> list[list[str]]:
        """For each block, its likely sources: the page whose h1 was last seen, and the last few link targets."""
        near = []
        links: list[str] = []
        chapter: list[str] = []
        for block in self.blocks:
            if block.target and block.target not in links:
                links = [block.target, *links[: _LINKS_BEFORE_A_BLOCK - 1]]
            elif not block.target and (named := self._page_named_by(block)):
                chapter = [named]
            near.append([*chapter, *links])
        return near

    def is_elsewhere(self, number: int) -> bool:
        """Whether the block with that number only shows what another page holds."""
        block = self.blocks[number]
        if block.is_an_image:
            return self._is_a_list
        if block.target:
            return self._only_names_its_target(block)
        if self._page_named_by(block):
            return True
        # A teaser's date or summary may come before its link.
        ahead = min(number + _BLOCKS_BEFORE_A_LINK, len(self._near) - 1)
        near = dict.fromkeys([*self._near[number], *self._near[ahead]])
        if near and is_a_date(block.text):
            return True
        start, letters = start_of(block), letters_of(block.text)
        if any(self._site.is_source_of(url, start, self.page) for url in near):
            return True
        others = [*self._originals, *self._site.first_lists_of(near)]
        return any(self._site.is_source_of(url, letters, self.page) for url in others)

    def _only_names_its_target(self, link: Block) -> bool:
        """Whether the link adds no text of its own.

        False for a file, or a card with a sentence that its target lacks.
        """
        if not self._site.may_be_a_page(link.target):
            return False
        if not link.is_a_sentence:
            return True
        letters = start_of(link)
        return any(self._site.is_source_of(url, letters, self.page) for url in [link.target, *self._originals])

    def _page_named_by(self, block: Block) -> str | None:
        """The other page whose h1 is this block's text, as with a chapter heading in a print view."""
        url = self._site.by_heading.get(letters_of(block.text))
        return url if url != self.page.url else None
