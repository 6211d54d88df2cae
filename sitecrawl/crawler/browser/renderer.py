"""Renders a page in the browser. Until one needs it, nothing of Playwright's is imported or started."""

import asyncio
import sys
from collections.abc import Awaitable
from dataclasses import replace
from typing import TYPE_CHECKING

from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.signals import spider_closed

from sitecrawl.crawler.browser.page_load import PageLoad
from sitecrawl.crawler.browser.shared_loads import SharedLoads
from sitecrawl.crawler.browser.subresources import Subresources
from sitecrawl.crawler.errors import FetchError
from sitecrawl.crawler.fetch import header
from sitecrawl.crawler.middlewares.url_secrets import UrlSecretsMiddleware
from sitecrawl.crawler.parsing.parser import Parser
from sitecrawl.crawler.signals import warn
from sitecrawl.events import Notice
from sitecrawl.extract.decode import decode_html
from sitecrawl.models import Document, Outcome
from sitecrawl.options import BrowserOptions
from sitecrawl.processes import count_cores

if TYPE_CHECKING:
    from sitecrawl.crawler.browser.chromium import Chromium

_MAX_OPEN_PAGES = 8
# More than one, since a render spends most of its time waiting.
_OPEN_PAGES_PER_CORE = 2
_PARTLY_MISSING = "Published without some data that its scripts asked for, so a part may be missing"
_INSTALL = f"install one with: {sys.executable} -m playwright install chromium"


class Renderer:
    """Bounds how many pages are open at once, and tries a page again if the browser crashed under it."""

    def __init__(self, crawler: Crawler, options: BrowserOptions) -> None:
        self._crawler = crawler
        self._options = options
        self._shared = SharedLoads()
        self._browser: Chromium | None = None
        self._lacks_browser = False
        self._pages = asyncio.Semaphore(min(_MAX_OPEN_PAGES, _OPEN_PAGES_PER_CORE * count_cores()))
        crawler.signals.connect(self._close, spider_closed)

    async def render(
        self, static: Document, response: Response, reason: str, parser: Parser, words_before: int
    ) -> Document | str:
        """The rendered page, or the URL that its script redirects to. Raises FetchError.

        `words_before` is the word count of the last run's copy.
        """
        from sitecrawl.crawler.browser.chromium import BrowserLostError
        from sitecrawl.crawler.browser.provider import NoBrowserError

        async with self._pages:
            has_crashed = False
            while not self._lacks_browser:
                try:
                    return await self._render(static, response, reason, parser, words_before)
                except BrowserLostError as error:
                    # The first time, it may have been another page that brought the browser down.
                    if has_crashed:
                        raise FetchError(Outcome.FAILED, f"it crashed the browser ({error})", "pass --no-js") from error
                    has_crashed = True
                except NoBrowserError as error:
                    self._lacks_browser = True
                    warn(self._crawler, Notice(f"Some pages need a browser, and {error}; {_INSTALL}", urgent=True))
        raise FetchError(Outcome.NEEDS_JS, f"{reason}, and there is no browser", _INSTALL)

    async def _render(
        self, static: Document, response: Response, reason: str, parser: Parser, words_before: int
    ) -> Document | str:
        from sitecrawl.crawler.browser.chromium import Chromium

        if not self._crawler.engine.running:
            raise FetchError.transient("the crawl is stopping")
        self._browser = self._browser or Chromium(self._crawler, self._options.browser)
        url, html = static.page.url, decode_html(response.body, header(response, "Content-Type"))
        subresources = Subresources(self._crawler, self._shared, response, html, self._options.allow_post)
        secrets = self._crawler.get_downloader_middleware(UrlSecretsMiddleware)

        def read(html: str) -> Awaitable[Document]:
            return parser.rendered(secrets.without_token(html.encode(), url) if secrets else html.encode(), url, reason)

        # The browser gets the URL with the start URL's token, since a script may read it from there.
        load = PageLoad(secrets.with_token(url) if secrets else url, subresources, read, self._options.wait_for)
        result = await load.run(self._browser, self._crawler.settings.getfloat("DOWNLOAD_TIMEOUT"))
        if isinstance(result, str):
            return secrets.without_token(result.encode(), url).decode() if secrets else result
        for limit in filter(None, [*load.limits_reached, subresources.limit_reached]):
            message = f"The browser stopped before the end of a page ({limit}); check that its text is whole"
            warn(self._crawler, Notice(message, url))
        if failure := subresources.failures.cause_of_missing_text(result.page, words_before):
            raise failure.as_error()
        if needed := subresources.failures.needed:
            warn(self._crawler, Notice(_PARTLY_MISSING, f"{url} ({needed[0]})"))
            result = await load.without_error_message(result)
        tags = list(dict.fromkeys([*static.page.robots_tags, *result.page.robots_tags]))
        page = replace(result.page, robots_tags=tags, unfinished="")
        page.loaded_descriptions = subresources.api_descriptions() if page.shows_an_api else []
        return replace(result, page=page)

    async def _close(self) -> None:
        if self._browser:
            await self._browser.close()
