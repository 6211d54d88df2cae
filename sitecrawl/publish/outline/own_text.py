"""Which text of a page is its own, and which it only shows from the pages that it lists or is a view of."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, partial
from itertools import islice, takewhile
from typing import NamedTuple

from sitecrawl.models import Outcome
from sitecrawl.rules.dates import is_a_date
from sitecrawl.rules.novelty import Block, Novelty, blocks_of, novelty, start_of
from sitecrawl.snapshot.run import Run, StoredPage
from sitecrawl.snapshot.suspects import headings, letters_at
from sitecrawl.text.markdown import LINK_TARGET
from sitecrawl.text.plain import is_a_sentence, letters_of
from sitecrawl.web.urls import origin_of

MUCH_IN_LINKS = 0.25
WORDS_ON_A_BLANK = 15

_PAGES_KEPT = 256
_LINKS_BEFORE = 4
_OTHER_VIEWS = 8
_FOLDERS_ABOVE = 2
_SHARE_OF_LINKS_IN_A_LIST = 0.15
_CHAPTERS = 3
_LINKS_IN_A_LIST = 5


class _Listed(NamedTuple):
    """What a page links to, and how much of a list that makes it."""

    urls: frozenset[str]
    generality: tuple[bool, int, int, int, str]
    may_be_a_view: bool


def may_be_a_view(page: StoredPage) -> bool:
    """Any other page is spared the comparison."""
    facts = page.facts
    return "?" in page.url or facts.teasers > 0 or facts.link_share >= MUCH_IN_LINKS or facts.words < WORDS_ON_A_BLANK


class OwnText:
    """Compares a page only with those that it could have its text from, so a large site costs little."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._published = lru_cache(20 * _PAGES_KEPT)(run.published_url_for)
        self._record = lru_cache(20 * _PAGES_KEPT)(run.record)
        self._home = run.home
        self._letters = lru_cache(_PAGES_KEPT)(partial(letters_at, run))
        self._listed = lru_cache(_PAGES_KEPT)(self._load_listed)

    def novelty_of(self, page: StoredPage) -> Novelty:
        blocks = self._blocks(page)
        return novelty(blocks, _Comparison(self, page, blocks).is_elsewhere)

    def own_sentences(self, page: StoredPage) -> dict[str, list[str]]:
        """By the target of the headline that they stand under, or by "" before the first."""
        blocks = self._blocks(page)
        comparison = _Comparison(self, page, blocks)
        sentences: dict[str, list[str]] = {"": []}
        headline = ""
        for number, block in enumerate(blocks):
            if block.is_a_heading and block.target:
                headline = block.target
                sentences.setdefault(headline, [])
            elif is_a_sentence(block.text) and not comparison.is_elsewhere(number):
                sentences[headline].append(block.text)
        return sentences

    def introduction_of(self, page: StoredPage) -> str:
        """The letters of its own sentences before its first link."""
        blocks = self._blocks(page)
        comparison = _Comparison(self, page, blocks)
        before = enumerate(takewhile(lambda block: not block.target, blocks))
        own = (block for number, block in before if block.is_a_sentence and not comparison.is_elsewhere(number))
        return "".join(letters_of(block.text) for block in own)

    def headlines_of(self, page: StoredPage) -> set[str]:
        """The other pages that its headings link to."""
        targets = {self._published(block.target) for block in self._blocks(page) if block.target and block.is_a_heading}
        return {url for url in targets if url and url != page.url}

    def listed_by(self, page: StoredPage) -> Iterator[StoredPage]:
        """The other pages that its content links to, in order."""
        targets = dict.fromkeys(self._published(block.target) for block in self._blocks(page) if block.target)
        return (self._run.page(url) for url in targets if url and url != page.url)

    def plain_page_of(self, page: StoredPage) -> StoredPage | None:
        """The page at the same address without the query."""
        url = self._published(page.url.partition("?")[0])
        return self._run.page(url) if url and url != page.url else None

    def has_pages_as_chapters(self, page: StoredPage) -> bool:
        """As a page for printing a whole manual has."""
        return sum(letters_of(topic) in self.by_heading for topic in page.facts.topics) >= _CHAPTERS

    @cached_property
    def by_heading(self) -> dict[str, str]:
        return {letters_of(heading): url for heading, url in headings(self._run)}

    def originals_of(self, page: StoredPage) -> Iterator[str]:
        """The pages that it may be a view of, by its address."""
        address, _, query = page.url.partition("?")
        if query:
            yield address
            pairs = query.split("&")
            for left_out in pairs if len(pairs) > 1 else ():
                yield f"{address}?{'&'.join(pair for pair in pairs if pair != left_out)}"
        if query and page.facts.link_share >= _SHARE_OF_LINKS_IN_A_LIST:
            yield from islice(self._with_a_query[address], _OTHER_VIEWS)
        for _ in range(_FOLDERS_ABOVE):
            address = address.rstrip("/").rpartition("/")[0]
            yield from (address, f"{address}/") if address.count("/") > 2 else ()

    def first_lists_of(self, urls: Iterable[str]) -> list[str]:
        """The start page and the pages on which `urls` were found, which may have the same teasers."""
        records = filter(None, map(self._record, urls))
        referrers = [record.referrer for record in records if record.referrer]
        return [*referrers, self._home] if referrers and self._home else []

    def may_be_a_page(self, url: str) -> bool:
        record = self._record(url)
        return record is None or record.outcome is not Outcome.NOT_HTML

    def lends(self, url: str, letters: str, to: StoredPage) -> bool:
        """Whether the page at `url` has those letters, and is where `to` has them from."""
        source = self._published(url)
        if source is None or source == to.url or letters not in self._letters(source):
            return False
        if "?" in to.url and source.partition("?")[0] == to.url.partition("?")[0]:
            return (len(source), source) < (len(to.url), to.url)
        other = self._run.page(source)
        if self._is_a_part_of(to, other) or self._is_a_part_of(other, to):
            return len(source) < len(to.url)
        theirs = self._listed(source)
        if not theirs.may_be_a_view and to.url not in theirs.urls:
            return True
        # Only the more specific of the two lends. Else each could be left out for the other.
        return theirs.generality < self._listed(to.url).generality

    def _is_a_part_of(self, part: StoredPage, whole: StoredPage) -> bool:
        """It lies below that page and is headed by its name, as the reviews of a product are."""
        if not whole.facts.heading or not part.url.startswith(f"{whole.url.rstrip('/')}/"):
            return False
        return any(heading == whole.facts.heading for heading in (part.facts.heading, *part.facts.topics))

    @cached_property
    def _with_a_query(self) -> dict[str, list[str]]:
        """By the address without it, shortest first."""
        urls = defaultdict[str, list[str]](list)
        for url in sorted((url for _, url in self._run.copies() if "?" in url), key=lambda url: (len(url), url)):
            urls[url.partition("?")[0]].append(url)
        return urls

    def _blocks(self, page: StoredPage) -> list[Block]:
        """Less its h1, which names even an empty page."""
        markdown = self._run.markdown(page.document)
        return blocks_of(markdown.partition("\n")[2] if markdown.startswith("# ") else markdown, page.url)

    def _load_listed(self, url: str) -> _Listed:
        page = self._run.page(url)
        targets = {target[2:-1].partition("#")[0] for target in LINK_TARGET.findall(self._run.markdown(page.document))}
        own = [target for target in targets if target.startswith(f"{origin_of(url)}/")]
        generality = "?" in url, page.facts.teasers, len(own), len(url), url
        urls = frozenset(filter(None, map(self._published, own)))
        return _Listed(urls, generality, may_be_a_view(page) or page.facts.has_form)


class _Comparison:
    """One page's blocks, each beside the pages that it may come from."""

    def __init__(self, site: OwnText, page: StoredPage, blocks: list[Block]) -> None:
        self._site, self._page, self._blocks = site, page, blocks
        self._originals = list(dict.fromkeys(site.originals_of(page)))
        self._is_a_list = (
            len({block.target for block in blocks if block.target}) >= _LINKS_IN_A_LIST or page.facts.teasers > 0
        )
        self._near: list[list[str]] = []
        links: list[str] = []
        chapter: list[str] = []
        for block in blocks:
            if block.target and block.target not in links:
                links = [block.target, *links[: _LINKS_BEFORE - 1]]
            elif not block.target and (named := self._page_named_by(block)):
                chapter = [named]
            self._near.append([*chapter, *links])

    def is_elsewhere(self, number: int) -> bool:
        block = self._blocks[number]
        if block.is_an_image:
            return self._is_a_list
        if block.target:
            return self._only_names_its_target(block)
        if self._page_named_by(block):
            return True
        # A teaser's date or summary may come before its link.
        near = dict.fromkeys([*self._near[number], *self._near[min(number + 2, len(self._near) - 1)]])
        if near and is_a_date(block.text):
            return True
        letters = letters_of(block.text)
        if any(self._site.lends(url, start_of(block), self._page) for url in near):
            return True
        others = [*self._originals, *self._site.first_lists_of(near)]
        return any(self._site.lends(url, letters, self._page) for url in others)

    def _only_names_its_target(self, link: Block) -> bool:
        """A link to a file does not, nor a card that says what its page does not."""
        if not self._site.may_be_a_page(link.target):
            return False
        letters = start_of(link)
        if not link.is_a_sentence:
            return True
        return any(self._site.lends(url, letters, self._page) for url in [link.target, *self._originals])

    def _page_named_by(self, block: Block) -> str | None:
        """A chapter's heading names one. So does a link's label, if the links were left out."""
        url = self._site.by_heading.get(letters_of(block.text))
        return url if url != self._page.url else None
