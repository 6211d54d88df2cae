"""One browser for the crawl, through scrapy-playwright, with a fresh context for each page."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import Any

from playwright.async_api import Error, Page
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from sitecrawl.crawler.notices import logger

_INSTALLED = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge", "msedge", "chrome"),
    *(f"/Applications/{app}.app/Contents/MacOS/{app}" for app in ("Chromium", "Google Chrome", "Microsoft Edge")),
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
# The browser can reach no address by itself. Whatever a page loads, the crawler fetches for it.
_NO_NETWORK = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-quic", "--no-pings"]
_SECONDS_TO_CLOSE = 5


class NoBrowserError(Exception):
    """None would start."""


class BrowserLostError(Exception):
    """The browser, its driver or one of its pages crashed."""


class Chromium:
    def __init__(self, crawler: Crawler, path: str | None) -> None:
        self._crawler = crawler
        self._path = path
        self._handler: Any = None
        self._starting = asyncio.Lock()
        self._names = map(str, count())

    async def start(self) -> None:
        """Raises NoBrowserError."""
        async with self._starting:
            if self._handler and not (hasattr(self._handler, "browser") and self._handler.browser.is_connected()):
                await self.close()
            self._handler = self._handler or await self._launch()

    @asynccontextmanager
    async def page(self, url: str, prepare: Callable[[Page], Awaitable[None]]) -> AsyncIterator[Page]:
        """A page that has begun to load `url`. Raises BrowserLostError."""
        handler, name = self._handler, next(self._names)
        context = {"user_agent": self._crawler.settings["USER_AGENT"], "locale": "en-US", "timezone_id": "UTC"}
        meta: dict[str, Any] = {
            "verbatim_url": True,
            "playwright": True,
            "playwright_context": name,
            "playwright_context_kwargs": context
            | {"offline": True, "service_workers": "block", "accept_downloads": False},
            "playwright_include_page": True,
            "playwright_page_goto_kwargs": {"wait_until": "commit", "timeout": 0},
            "playwright_page_init_callback": lambda page, request: prepare(page),
        }
        request = Request(url, meta=meta)
        try:
            try:
                await handler.download_request(request)
            except Error as error:
                # It reads the page at once, which fails if a script is already leaving it.
                if "page is navigating" not in str(error):
                    raise
            yield request.meta["playwright_page"]
        except Exception as error:
            # A dead driver raises plain Exceptions.
            if isinstance(error, Error | AttributeError) or type(error) is Exception:
                raise BrowserLostError(str(error).partition("\n")[0]) from error
            raise
        finally:
            await self._close_context(handler, name)

    async def close(self) -> None:
        handler, self._handler = self._handler, None
        if handler:
            await _quietly(handler.close())
            await _quietly(handler.browser_provider.close())

    async def _close_context(self, handler: Any, name: str) -> None:
        wrapper = handler.context_wrappers.get(name) if handler else None
        if wrapper and not await _quietly(wrapper.context.close()) and handler is self._handler:
            await self.close()

    async def _launch(self) -> Any:
        handler: Any = ScrapyPlaywrightDownloadHandler(self._crawler)
        handler.config.target_closed_max_retries = 0
        handler.config.restart_disconnected_browser = False
        await handler._maybe_launch_in_thread()
        reason = "none is installed"
        for options in self._ways_to_launch():
            handler.config.launch_options = options
            try:
                await handler._maybe_launch_browser()
            except Error as error:
                if options["executable_path"]:
                    reason = f"{options['executable_path']} did not start (-vvv says why)"
                logger.debug("%s", error)
            else:
                return handler
        await _quietly(handler.close())
        raise NoBrowserError(reason)

    def _ways_to_launch(self) -> Iterator[dict[str, object]]:
        paths = [self._path] if self._path else [None, *dict.fromkeys(filter(None, map(shutil.which, _INSTALLED)))]
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for path in paths:
            # Chromium's sandbox does not work for root, or where user namespaces are off.
            for sandbox in [False] if is_root else [True, False]:
                yield {
                    "executable_path": path,
                    "chromium_sandbox": sandbox,
                    "args": _NO_NETWORK,
                    "handle_sigint": False,
                }


async def _quietly(closing: Awaitable[object]) -> bool:
    """Whether it closed. What has crashed or hangs must not hold up the crawl."""
    with suppress(Exception):
        await asyncio.wait_for(closing, _SECONDS_TO_CLOSE)
        return True
    return False
