"""With --prefer-markdown, takes a page's text from the site's own Markdown copy of it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from itertools import islice

from scrapy.crawler import Crawler

from sitecrawl.crawler import signals
from sitecrawl.crawler.errors import FetchError
from sitecrawl.crawler.fetch import header, only_on_site_of
from sitecrawl.crawler.other_files import fetch_to_publish
from sitecrawl.crawler.parsing.tasks import with_markdown
from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.events import Notice
from sitecrawl.extract.decode import HTML_TYPES, MAX_PAGE_BYTES, media_type
from sitecrawl.models import Document, Outcome, PageItem, PageKind, Wave
from sitecrawl.options import CrawlOptions
from sitecrawl.text.plain import words_of
from sitecrawl.web.urls import path_of

Spelling = Callable[[str], str]

_PAGES_TRIED = 3
_URLS_TO_CHOOSE_FROM = 100
_MIN_SHARE_OF_WORDS_IN_A_COPY = 0.5


def with_md_added(url: str, index: str = "index") -> str:
    """/a.html gives /a.html.md, and /a/ gives /a/index.md."""
    return f"{url}{index}.md" if url.endswith("/") else f"{url}.md"


def with_md_as_ending(url: str) -> str:
    """/a/ and /a.html give /a.md."""
    for ending in ("/", ".html", ".htm"):
        if url.endswith(ending) and path_of(url) != "/":
            return with_md_added(url.removesuffix(ending))
    return with_md_added(url)


_SPELLINGS: tuple[Spelling, ...] = (with_md_added, with_md_as_ending, partial(with_md_added, index="index.html"))


class MarkdownAlternatePipeline(PagePipeline):
    """Where a copy is missing, or may not be published, the page's HTML is used."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._spellings = _SPELLINGS
        crawler.signals.connect(self._find_spelling, signals.frontier_seeded)

    @property
    def _is_wanted(self) -> bool:
        return isinstance(self.state.options, CrawlOptions) and self.state.options.prefer_markdown

    async def process_page(self, item: PageItem) -> None:
        document = item.document
        if not (self._is_wanted and document and _is_fresh_html(item)):
            return
        if url := document.page.markdown_url:
            try:
                item.document = await self._with_copy(document, url, item.url)
            except FetchError as error:
                message = "A Markdown alternate could not be used, so the page's HTML was; nothing needs doing"
                signals.warn(self.crawler, Notice(message, f"{url} ({error})"))
        elif _is_plain(item.url):
            item.document = await self._with_undeclared_copy(document, item.url) or document

    async def _find_spelling(self) -> None:
        """Finds how the site names its .md copies by trying a few pages first, so a site with none costs little."""
        self._spellings = ()
        if not self._is_wanted:
            return
        for url in self._pages_to_try():
            # Where two spellings give one URL, the earlier in _SPELLINGS wins.
            by_copy_url = {spelling(url): spelling for spelling in reversed(_SPELLINGS)}
            for copy_url, spelling in by_copy_url.items():
                with suppress(FetchError):
                    await self._download(copy_url, url)
                    self._spellings = (spelling,)
                    return

    def _pages_to_try(self) -> list[str]:
        """A few URLs, spread evenly over the start of the queue."""
        frontier = self.state.frontier
        wave = frontier.next_wave(Wave(0))
        if wave is None:
            return []
        urls = [each.url for each in islice(frontier.queued(wave), _URLS_TO_CHOOSE_FROM) if _is_plain(each.url)]
        step = max(1, len(urls) // _PAGES_TRIED)
        return urls[::step][:_PAGES_TRIED]

    async def _with_undeclared_copy(self, document: Document, page_url: str) -> Document | None:
        """A copy at a guessed URL. It must have most of the page's words, since a server may answer 200 to anything."""
        words = words_of(document.page.markdown)
        for url in dict.fromkeys(spelling(page_url) for spelling in self._spellings):
            with suppress(FetchError):
                copy = await self._with_copy(document, url, page_url)
                if len(words & words_of(copy.page.markdown)) > _MIN_SHARE_OF_WORDS_IN_A_COPY * len(words):
                    return copy
        return None

    async def _with_copy(self, document: Document, url: str, page_url: str) -> Document:
        body, content_type = await self._download(url, page_url)
        parser = self.state.parser
        return await parser.run(with_markdown, document, body, url, content_type, parser.extraction)

    async def _download(self, url: str, page_url: str) -> tuple[bytes, str]:
        check_hop = only_on_site_of(page_url, "it is on another site")
        response, _ = await fetch_to_publish(self.crawler, url, MAX_PAGE_BYTES, check_hop)
        content_type = header(response, "Content-Type")
        if media_type(content_type) in HTML_TYPES or not response.body.strip():
            raise FetchError(Outcome.FAILED, "it is not Markdown")
        return response.body, content_type


def _is_plain(url: str) -> bool:
    return "?" not in url and "#" not in url


def _is_fresh_html(item: PageItem) -> bool:
    """Whether it is a published HTML page whose body the server has sent in this run."""
    page = item.page_to_publish
    if page is None or page.kind == PageKind.DOCUMENT:
        return False
    is_not_modified = item.is_cached and item.status != HTTPStatus.OK
    return not (is_not_modified or item.unchecked)
