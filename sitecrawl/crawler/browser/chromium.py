"""One browser for the crawl, through scrapy-playwright's download handler, with a fresh context for each page."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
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

from sitecrawl.crawler import meta, signals
from sitecrawl.crawler.browser.loops import on_browser_loop
from sitecrawl.crawler.browser.provider import ChromiumProvider, NoBrowserError

_SECONDS_TO_CLOSE = 5


class BrowserLostError(Exception):
    """The browser, its driver or one of its pages crashed."""


class OpenPage:
    """A page of the browser, for use on the reactor's loop."""

    def __init__(self, page: Page) -> None:
        self._page = page

    @property
    def url(self) -> str:
        return self._page.url

    async def evaluate(self, expression: str, argument: object = None) -> Any:
        return await on_browser_loop(self._page.evaluate(expression, argument))


class Chromium:
    """Starts the handler on first need, and again after its browser or driver has died."""

    def __init__(self, crawler: Crawler, path: str | None) -> None:
        self._crawler = crawler
        self._path = path
        self._handler: Any = None
        self._starting = asyncio.Lock()
        self._context_names = map(str, count())

    @asynccontextmanager
    async def page(self, url: str, prepare: Callable[[Page], Awaitable[None]]) -> AsyncIterator[OpenPage]:
        """A page that has begun to load `url`. Raises BrowserLostError or NoBrowserError.

        `prepare` is called on the browser's loop.
        """
        async with self._starting:
            handler = self._handler = self._handler or await self._start_handler()
        pages: list[Page] = []

        async def on_new_page(page: Page, request: Request) -> None:
            pages.append(page)
            await prepare(page)

        try:
            try:
                await on_browser_loop(handler.download_request(Request(url, meta=self._meta(on_new_page))))
            except Error:
                # The handler reads the page's content at once, which fails if a script is already navigating away.
                if not (pages and _has_navigated(pages[-1])):
                    raise
            yield OpenPage(pages[-1])
        except Exception as error:
            if not _is_from_playwright(error):
                raise
            if not pages:
                await self._close_handler(handler)
            raise BrowserLostError(str(error).partition("\n")[0]) from error
        finally:
            if not await _closes(_close_context(pages)):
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
        """The handler starts Playwright on `engine_started`, which has fired already. So it gets a copy of the crawler.

        That copy has a signal manager of its own, on which the signal is sent again.
        """
        crawler = copy(self._crawler)
        crawler.signals = SignalManager(crawler)
        crawler.settings = self._crawler.settings.copy()
        crawler.settings.frozen = False
        crawler.settings.setdefault("PLAYWRIGHT_BROWSER_PROVIDER", ChromiumProvider)
        if self._path:
            launch = crawler.settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS") | {"executable_path": self._path}
            crawler.settings.set("PLAYWRIGHT_LAUNCH_OPTIONS", launch, priority="cmdline")
        handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        # We give Playwright a loop ourselves. The handler's threaded loop, used on Windows, passes no cancellation on
        # and cannot restart once closed.
        handler.config.use_threaded_loop = False
        try:
            await on_browser_loop(signals.send_or_raise(crawler, engine_started))
        except Exception as error:
            raise NoBrowserError(f"Playwright did not start ({error})") from error
        return handler

    async def _close_handler(self, handler: Any) -> None:
        if handler and handler is self._handler:
            self._handler = None
            # Not `handler.close()`: that also calls the reactor, to close HTTP connections that we never open.
            if browser := getattr(handler, "browser", None):
                await _closes(browser.close())
            await _closes(handler.browser_provider.close())


def _has_navigated(page: Page) -> bool:
    return not page.is_closed() and page.url != "about:blank"


def _is_from_playwright(error: Exception) -> bool:
    """A dead driver raises plain Exceptions and AttributeErrors."""
    return isinstance(error, Error | AttributeError) or type(error) is Exception


async def _close_context(pages: list[Page]) -> None:
    if pages:
        await pages[-1].context.close()


async def _closes(closing: Coroutine[Any, Any, object]) -> bool:
    """Whether it closed in time. A browser that has crashed or hangs must not hold up the crawl."""
    with suppress(Exception):
        await asyncio.wait_for(on_browser_loop(closing), _SECONDS_TO_CLOSE)
        return True
    return False
