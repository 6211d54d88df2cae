"""Fetches the site's style sheets, which tell the extractor what a page hides and how it shows the rest."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from http import HTTPStatus

from scrapy.crawler import Crawler

from sitecrawl.crawler import meta, signals
from sitecrawl.crawler.errors import FetchError
from sitecrawl.crawler.fetch import fetch, header
from sitecrawl.crawler.parsing.reading_again import Reading, read_again
from sitecrawl.crawler.parsing.responses import kept_headers
from sitecrawl.crawler.parsing.tasks import read_sheet
from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.extract.decode import media_type
from sitecrawl.models import Outcome, PageItem, StyleSheet
from sitecrawl.rules.fixed_times import trusted_conditions
from sitecrawl.scope import matches
from sitecrawl.snapshot.style_sheets import save_sheets, stored_sheets, styled_pages
from sitecrawl.web.urls import site_of

MAX_SHEETS = 40
MAX_SHEET_BYTES = 2 * 2**20

# A sheet is widely shared if this share of the pages, and at least this many, link to it.
_MIN_SHARE_OF_PAGES, _MIN_PAGES = 0.1, 2
# If fewer sheets than this are widely shared, rarer ones are fetched too.
_MIN_SHEETS_FETCHED = 10
_MAX_URLS_COUNTED = 10_000


class StyleSheetsPipeline(PagePipeline):
    """Fetches the start page's sheets at once, and between batches those that many pages so far link to.

    At the end it chooses the sheets by their final counts, and parses again the pages that had other sheets. So the
    order of the crawl does not change the files.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._uses, self._pages = Counter[str](), 0
        self._home = ""
        self._fetched: dict[str, StyleSheet | None] = {}
        crawler.signals.connect(self._fetch_provisionally, signals.batch_fetched)
        crawler.signals.connect(self._fetch_finally, signals.pages_fetched)

    def on_run_started(self) -> None:
        run = self.state.run
        self._earlier = stored_sheets(run.previous) if run.previous else {}
        # A resumed run goes on with the sheets that it had fetched.
        self._fetched = dict(stored_sheets(run))
        self._use_what_we_have()

    async def process_page(self, item: PageItem) -> None:
        is_the_start_page = item.frontier_url.wave.depth == 0
        if is_the_start_page:
            self._home = item.url
        page = item.page_to_publish
        if page is None or page.is_from_markdown or not page.style_sheets:
            return
        self._count_uses(page.style_sheets)
        if is_the_start_page:
            await self._fetch(page.style_sheets, MAX_SHEETS)
            await self._read_with_its_sheets(item)

    def _count_uses(self, urls: list[str]) -> None:
        self._pages += 1
        has_room = len(self._uses) < _MAX_URLS_COUNTED
        self._uses.update(url for url in set(urls) if has_room or url in self._uses)

    async def _read_with_its_sheets(self, item: PageItem) -> None:
        assert item.document
        parser, page = self.state.parser, item.document.page
        if item.document.packed_html and parser.has_other_sheets(page.style_sheets, page.styled_by):
            with suppress(FetchError):
                item.document = await parser.again(item.document)

    def text_of(self, url: str) -> bytes | None:
        """The sheet at `url` in UTF-8, or None if this run has not fetched it."""
        sheet = self._fetched.get(url)
        return zlib.decompress(sheet.packed) if sheet else None

    async def _fetch_provisionally(self) -> None:
        if len(self._fetched) < MAX_SHEETS:
            shared = [
                url for url in self._most_shared_first(self._uses) if _is_widely_shared(self._uses[url], self._pages)
            ]
            await self._fetch([url for url in shared if url not in self._fetched], MAX_SHEETS - len(self._fetched))

    async def _fetch_finally(self) -> None:
        run, uses, pages = self.state.run, Counter[str](), 0
        for page in styled_pages(run):
            uses.update(set(page.style_sheets))
            pages += 1
        urls = self._most_shared_first(uses)
        shared = sum(_is_widely_shared(uses[url], pages) for url in urls)
        chosen = await self._fetch(urls[: max(shared, _MIN_SHEETS_FETCHED)], MAX_SHEETS)
        sheets = {url: sheet for url in chosen if (sheet := self._fetched[url])}
        save_sheets(run, sheets)
        self.state.parser.use_sheets(sheets)
        await read_again(self.crawler, self.state, self._read_with_other_sheets())

    def _read_with_other_sheets(self) -> Iterator[Reading]:
        for page in styled_pages(self.state.run):
            if self.state.parser.has_other_sheets(page.style_sheets, page.styled_by):
                yield Reading(page.key, page.document)

    def _most_shared_first(self, uses: Counter[str]) -> list[str]:
        return sorted(filter(self._may_fetch, uses), key=lambda url: (-uses[url], url))

    async def _fetch(self, urls: Iterable[str], most: int) -> list[str]:
        """Fetches up to `most` sheets, counting their @imports, and returns their URLs. None is requested twice."""
        waiting, taken, known = list(urls), list[str](), len(self._fetched)
        while waiting and len(taken) < most:
            url = waiting.pop(0)
            if url in taken or not self._may_fetch(url):
                continue
            taken.append(url)
            if url not in self._fetched:
                self._fetched[url] = await self._download(url)
            if sheet := self._fetched[url]:
                waiting[:0] = sheet.imports
        if len(self._fetched) > known:
            save_sheets(self.state.run, {url: sheet for url, sheet in self._fetched.items() if sheet})
            self._use_what_we_have()
        return taken

    async def _download(self, url: str) -> StyleSheet | None:
        """On a 304 or a failure, returns the last run's copy, unless robots.txt now forbids the sheet."""
        earlier = self._earlier.get(url)
        conditional_headers = trusted_conditions(earlier.headers) if earlier else {}
        request_meta = {meta.IS_A_STYLE_SHEET: True, meta.DOWNLOAD_MAXSIZE: MAX_SHEET_BYTES}
        try:
            response = await fetch(
                self.crawler, url, request_meta, check_hop=self._check_hop, headers=conditional_headers
            )
            content_type = header(response, "Content-Type")
            if response.status != HTTPStatus.OK or media_type(content_type) == "text/html":
                return earlier
            parser = self.state.parser
            return await parser.run(read_sheet, response.body, response.url, content_type, kept_headers(response))
        except FetchError as error:
            return None if error.verdict.outcome is Outcome.ROBOTS else earlier

    def _may_fetch(self, url: str) -> bool:
        filters = self.state.options.filters
        is_ours = site_of(url) == site_of(self._home or self.state.run.home or self.state.options.start_url)
        is_excluded = any(matches(pattern, url) for pattern in filters.exclude)
        return (is_ours or filters.allows_host_of(url)) and not is_excluded

    def _check_hop(self, url: str) -> None:
        if not self._may_fetch(url):
            raise FetchError(Outcome.OUT_OF_SCOPE, "it leads to another host")

    def _use_what_we_have(self) -> None:
        sheets = self._earlier | self._fetched
        self.state.parser.use_sheets({url: sheet for url, sheet in sheets.items() if sheet})


def _is_widely_shared(uses: int, pages: int) -> bool:
    return uses >= max(_MIN_PAGES, _MIN_SHARE_OF_PAGES * pages)
