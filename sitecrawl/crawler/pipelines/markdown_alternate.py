"""With --prefer-markdown, takes a page's text from the site's own Markdown copy of it."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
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


def _added(index: str, url: str) -> str:
    return f"{url}{index}.md" if url.endswith("/") else f"{url}.md"


def _replaced(url: str) -> str:
    """/a/ and /a.html give /a.md."""
    return _added("index", url if path_of(url) == "/" else re.sub(r"(?:/|\.html?)$", "", url))


_SPELLINGS: tuple[Spelling, ...] = (partial(_added, "index"), _replaced, partial(_added, "index.html"))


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
        if not (self._is_wanted and document and item.verdict.outcome is Outcome.PUBLISHED):
            return
        is_not_modified = item.is_cached and item.status != 200
        if is_not_modified or item.unchecked or document.page.kind == PageKind.DOCUMENT:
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
        """On a few pages, before the rest are fetched. A site without copies is then asked for no more."""
        frontier, self._spellings = self.state.frontier, ()
        wave = frontier.next_wave(Wave(0)) if self._is_wanted else None
        urls = [each.url for each in islice(frontier.queued(wave), 100) if _is_plain(each.url)] if wave else []
        for url in urls[:: max(1, len(urls) // _PAGES_TRIED)][:_PAGES_TRIED]:
            for copy, spelling in {spelling(url): spelling for spelling in reversed(_SPELLINGS)}.items():
                with suppress(FetchError):
                    await self._download(copy, url)
                    self._spellings = (spelling,)
                    return

    async def _with_undeclared_copy(self, document: Document, page_url: str) -> Document | None:
        """It must have most of the page's words, since a server may answer anything for a file that it lacks."""
        words = words_of(document.page.markdown)
        for url in dict.fromkeys(spelling(page_url) for spelling in self._spellings):
            with suppress(FetchError):
                copy = await self._with_copy(document, url, page_url)
                if 2 * len(words & words_of(copy.page.markdown)) > len(words):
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
