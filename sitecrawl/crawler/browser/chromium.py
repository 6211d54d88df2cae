"""One browser for the crawl, through scrapy-playwright's download handler, with a fresh context for each page."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from copy import copy
from itertools import count
from typing import Any

from playwright.async_api import Error, Page
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.signalmanager import SignalManager
from scrapy.signals import engine_started
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from sitecrawl.crawler import meta
from sitecrawl.crawler.browser.provider import ChromiumProvider

_SECONDS_TO_CLOSE = 5


class BrowserLostError(Exception):
    """The browser, its driver or one of its pages crashed."""


class Chromium:
    """Starts the handler on first need, and again after its browser or driver has died."""

    def __init__(self, crawler: Crawler, path: str | None) -> None:
        self._crawler = crawler
        self._path = path
        self._handler: Any = None
        self._starting = asyncio.Lock()
        self._context_names = map(str, count())

    @asynccontextmanager
    async def page(self, url: str, prepare: Callable[[Page], Awaitable[None]]) -> AsyncIterator[Page]:
        """A page that has begun to load `url`. Raises BrowserLostError or NoBrowserError."""
        async with self._starting:
            handler = self._handler = self._handler or await self._start_handler()
        pages: list[Page] = []

        async def on_new_page(page: Page, request: Request) -> None:
            pages.append(page)
            await prepare(page)

        try:
            try:
                await handler.download_request(Request(url, meta=self._meta(on_new_page)))
            except Error:
                # The handler reads the page at once, which fails if a script is already leaving it.
                if not pages or pages[-1].is_closed() or pages[-1].url == "about:blank":
                    raise
            yield pages[-1]
        except Exception as error:
            # A dead driver raises plain Exceptions.
            if isinstance(error, Error | AttributeError) or type(error) is Exception:
                if not pages:
                    await self._close_handler(handler)
                raise BrowserLostError(str(error).partition("\n")[0]) from error
            raise
        finally:
            if pages and not await _closes(pages[-1].context.close()):
                await self._close_handler(handler)

    async def close(self) -> None:
        await self._close_handler(self._handler)

    def _meta(self, on_new_page: Callable[[Page, Request], Awaitable[None]]) -> dict[str, Any]:
        context = {"user_agent": self._crawler.settings["USER_AGENT"], "locale": "en-US", "timezone_id": "UTC"}
        offline = {"offline": True, "service_workers": "block", "accept_downloads": False}
        return {
            meta.VERBATIM_URL: True,
            meta.PLAYWRIGHT: True,
            meta.PLAYWRIGHT_CONTEXT: next(self._context_names),
            meta.PLAYWRIGHT_CONTEXT_KWARGS: context | offline,
            meta.PLAYWRIGHT_INCLUDE_PAGE: True,
            meta.PLAYWRIGHT_PAGE_GOTO_KWARGS: {"wait_until": "commit", "timeout": 0},
            meta.PLAYWRIGHT_PAGE_INIT_CALLBACK: on_new_page,
        }

    async def _start_handler(self) -> Any:
        """The handler starts Playwright at `engine_started`, which is long past. So it gets signals of its own."""
        crawler = copy(self._crawler)
        crawler.signals, crawler.settings = SignalManager(crawler), self._crawler.settings.copy()
        crawler.settings.frozen = False
        crawler.settings.setdefault("PLAYWRIGHT_BROWSER_PROVIDER", ChromiumProvider)
        if self._path:
            launch = crawler.settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS") | {"executable_path": self._path}
            crawler.settings.set("PLAYWRIGHT_LAUNCH_OPTIONS", launch, priority="cmdline")
        handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        await crawler.signals.send_catch_log_async(engine_started)
        return handler

    async def _close_handler(self, handler: Any) -> None:
        if handler and handler is self._handler:
            self._handler = None
            if not await _closes(handler.close()):
                await _closes(handler.browser_provider.close())


async def _closes(closing: Awaitable[object]) -> bool:
    """What has crashed or hangs must not hold up the crawl."""
    with suppress(Exception):
        await asyncio.wait_for(closing, _SECONDS_TO_CLOSE)
        return True
    return False
