"""One render: load the document that we already have, wait for its content to settle, and read it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from importlib.resources import files
from typing import TYPE_CHECKING

from sitecrawl.crawler.browser.subresources import Subresources
from sitecrawl.crawler.errors import FetchError
from sitecrawl.models import Document, Outcome
from sitecrawl.web.urls import loose_key, path_of, resolve

if TYPE_CHECKING:
    from playwright.async_api import Page

    from sitecrawl.crawler.browser.chromium import Chromium

_TICK = 0.1
_QUIET = 0.5
_MAX_SECONDS_EMPTY = 5
_MAX_SECONDS_CHANGING = 5


class PageLoad:
    """One page in the browser, from loading to reading. Its time-out leaves out the waits for the throttle."""

    def __init__(
        self, url: str, subresources: Subresources, read: Callable[[str], Awaitable[Document]], wait_for: str | None
    ) -> None:
        self._url = url
        self._subresources = subresources
        self._read = read
        self._wait_for = wait_for
        self._has_matched = False
        self._clock = 0.0
        """Seconds spent, less those spent waiting for the throttle."""

    async def run(self, browser: "Chromium", timeout: float) -> Document | str:
        """The page, or the URL that a script left it for. Raises FetchError or BrowserLostError."""
        work = asyncio.create_task(self._work(browser))
        try:
            while not work.done() and self._clock < timeout and not self._subresources.redirect:
                began, is_throttled = time.monotonic(), self._subresources.is_throttled
                await asyncio.wait([work], timeout=_TICK)
                self._clock += 0 if is_throttled else time.monotonic() - began
            if self._subresources.redirect:
                return self._subresources.redirect
            if work.done():
                return work.result()
            missing = (
                f"; nothing matched --wait-for {self._wait_for}" if self._wait_for and not self._has_matched else ""
            )
            raise FetchError(Outcome.FAILED, f"timed out in the browser{missing}", "raise --timeout")
        finally:
            work.cancel()
            self._subresources.close()
            await asyncio.gather(work, return_exceptions=True)

    async def _prepare(self, page: "Page") -> None:
        await page.context.add_init_script(files(__package__).joinpath("page.js").read_text(encoding="utf-8"))
        await page.context.route("**", lambda route: route.abort())
        await page.context.route_web_socket("**", lambda socket: None)
        await self._subresources.serve(page)

    async def _work(self, browser: "Chromium") -> Document | str:
        async with browser.page(self._url, self._prepare) as page:
            began = self._clock
            while True:
                await self._until_quiet(page)
                # An app's router can change the URL without any request.
                if (now := resolve(page.url)) and _path_key(now) != _path_key(self._url):
                    return now
                document = await self._read(await page.evaluate("__sitecrawl.html()"))
                is_empty = document.page.needs_script or not document.page.markdown
                if not is_empty or (self._clock - began > _MAX_SECONDS_EMPTY and not self._subresources.is_loading):
                    return document

    async def _until_quiet(self, page: "Page") -> None:
        """Wait until the text stops changing and nothing is loading. A page that never stops is given a few seconds."""
        last, changed_at, loaded_at = None, self._clock, self._clock
        while self._clock - changed_at < _QUIET and self._clock - loaded_at < _MAX_SECONDS_CHANGING:
            await asyncio.sleep(_TICK)
            state = await page.evaluate("selector => __sitecrawl.state(selector)", self._wait_for)
            self._has_matched = state is not None
            if state is None or self._subresources.is_loading:
                changed_at = loaded_at = self._clock
            elif state != last:
                changed_at = self._clock
            last = state


def _path_key(url: str) -> str:
    return loose_key(f"https://host{path_of(url.partition('#')[0])}")
