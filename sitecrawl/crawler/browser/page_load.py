"""One render: load the document that we already have, wait for its content, scroll, click, and read it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from importlib.resources import files
from typing import TYPE_CHECKING

from sitecrawl.crawler.browser.opener import Opener
from sitecrawl.crawler.browser.subresources import Subresources
from sitecrawl.crawler.errors import FetchError
from sitecrawl.models import Document, Outcome
from sitecrawl.rules.same_page import loose_key
from sitecrawl.web.urls import path_of, resolve

if TYPE_CHECKING:
    from playwright.async_api import Page

    from sitecrawl.crawler.browser.chromium import Chromium, OpenPage

_TICK = 0.1
_QUIET_SECONDS = 0.5
_MAX_SECONDS_EMPTY = 5
_MAX_SECONDS_CHANGING = 5
_MAX_SCROLLS = 10
# Each look takes about 0.4 seconds.
_MAX_LOOKS_AT_A_COUNTER = 10
_MAX_RETRIES = 5
_MAX_SECONDS_HELD = 5
_MAX_WORDS_IN_AN_ERROR_MESSAGE = 40
_SCRIPTS = ("page.js", "dom.js", "controls.js", "gather.js", "folds.js", "lists.js", "tabs.js", "parts.js")
_QUIET_SECONDS_AFTER_A_CLICK = 0.2


class PageLoad:
    """One page in the browser, from loading to reading. Its time-out leaves out the waits for the throttle."""

    def __init__(
        self, url: str, subresources: Subresources, read: Callable[[str], Awaitable[Document]], wait_for: str | None
    ) -> None:
        self._url = url
        self._subresources = subresources
        self._read = read
        self._wait_for = wait_for
        self.limits_reached: list[str] = []
        self._has_matched = False
        self._document: Document | None = None
        """The page as far as it has been read. Once set, it is returned in spite of a time-out or a redirect."""
        self._before_a_failure = ""
        """The page's HTML from just before a request that it needed was allowed to fail."""
        self._answered_at = 0.0
        self._looks_at_a_counter = 0
        self._clock = 0.0
        """Seconds spent, less those spent waiting for the throttle."""

    async def run(self, browser: "Chromium", timeout: float) -> Document | str:
        """The page, or the URL that its script redirects to. Raises FetchError or BrowserLostError."""
        work = asyncio.create_task(self._work(browser))
        try:
            while not work.done() and self._clock < timeout and not self._redirect:
                began, is_throttled = time.monotonic(), self._subresources.is_throttled
                await asyncio.wait([work], timeout=_TICK)
                if not is_throttled:
                    self._clock += time.monotonic() - began
                self._unblock()
            if self._redirect:
                return self._redirect
            return work.result() if work.done() else self._after_time_out()
        finally:
            work.cancel()
            self._subresources.close()
            await asyncio.gather(work, return_exceptions=True)

    async def without_error_message(self, document: Document) -> Document:
        """Drops an app's error message: if a failed request added only a few words, returns the page from before it."""
        earlier = await self._read(self._before_a_failure) if self._before_a_failure else None
        if earlier is None or earlier.page.needs_script or not earlier.page.markdown:
            return document
        return earlier if 0 <= document.page.words - earlier.page.words < _MAX_WORDS_IN_AN_ERROR_MESSAGE else document

    @property
    def _redirect(self) -> str | None:
        """Where a script has sent the browser, if it did so before the page had text."""
        return None if self._document else self._subresources.redirect

    def _after_time_out(self) -> Document:
        """The page as far as it has been read. Raises FetchError if it has no text yet."""
        if self._document:
            self.limits_reached.append("--timeout passed while it scrolled or clicked")
            return self._document
        detail = "timed out in the browser"
        if self._wait_for and not self._has_matched:
            detail += f"; nothing matched --wait-for {self._wait_for}"
        raise FetchError(Outcome.FAILED, detail, "raise --timeout")

    def _unblock(self) -> None:
        """Lets the held requests fail after a few seconds, since the page may be unable to load until they end."""
        failures = self._subresources.failures
        if not failures.has_held:
            self._answered_at = self._clock
        elif self._clock - self._answered_at > _MAX_SECONDS_HELD:
            failures.release()

    async def _prepare(self, page: "Page") -> None:
        scripts = (files(__package__).joinpath(name).read_text(encoding="utf-8") for name in _SCRIPTS)
        await page.context.add_init_script("".join(scripts))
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
                    return self._document or now
                document = await self._read(await page.evaluate("__sitecrawl.html()"))
                if document.page.markdown and not document.page.needs_script:
                    document = await self._scrolled(page, document)
                has_waited = self._clock - began > _MAX_SECONDS_EMPTY and not self._subresources.is_loading
                if has_waited or not _is_waiting(document):
                    return await self._opened(page, document)

    async def _scrolled(self, page: "OpenPage", document: Document) -> Document:
        """Scrolls to the end, and again as long as that adds to the page."""
        self._document = document
        await page.evaluate("__sitecrawl.page.gather.begin(), __sitecrawl.page.gather.watchForRowsThatGo()")
        for _ in range(_MAX_SCROLLS):
            self._subresources.expect_more()
            if self.limits_reached or not await page.evaluate("__sitecrawl.scroll()"):
                break
            await self._until_quiet(page)
        else:
            self.limits_reached.append(f"it still grew after {_MAX_SCROLLS} scrolls")
        return await self._read_if_changed(page, document)

    async def _opened(self, page: "OpenPage", document: Document) -> Document:
        """Opens folds, lists and tabs, except in an API viewer, where they only repeat its API description."""
        if document.page.shows_an_api:
            return document
        opener = Opener(page, partial(self._act, page), self.limits_reached)
        if self._document:
            await opener.open_folds_and_lists()
            document = await self._read_if_changed(page, document)
        await opener.open_tabs()
        if not await page.evaluate("__sitecrawl.page.tabs.areAny()"):
            return document
        return await self._read(await page.evaluate("__sitecrawl.page.tabs.html()"))

    async def _act(self, page: "OpenPage", script: str) -> None:
        self._subresources.expect_more()
        await page.evaluate(script)
        await self._until_quiet(page, _QUIET_SECONDS_AFTER_A_CLICK)

    async def _read_if_changed(self, page: "OpenPage", document: Document) -> Document:
        html = await page.evaluate("__sitecrawl.page.gather.htmlIfChanged()")
        self._document = await self._read(html) if html else document
        return self._document

    async def _until_quiet(self, page: "OpenPage", quiet: float = _QUIET_SECONDS) -> None:
        """Waits until the page is still, then lets its held requests fail, and notes whether that changes its text."""
        failures = self._subresources.failures
        state = await self._until_still(page, quiet)
        for _ in range(_MAX_RETRIES):
            if not failures.has_held:
                break
            html, released = await page.evaluate("__sitecrawl.html()"), failures.release()
            before, state = state, await self._until_still(page, _QUIET_SECONDS_AFTER_A_CLICK)
            if state != before:
                failures.needed += released
                self._before_a_failure = self._before_a_failure or html
                state = await self._until_still(page, quiet)
        while self._looks_at_a_counter < _MAX_LOOKS_AT_A_COUNTER and await page.evaluate("__sitecrawl.isCounting()"):
            self._looks_at_a_counter += 1

    async def _until_still(self, page: "OpenPage", quiet: float) -> object:
        """Wait until the text stops changing and nothing is loading. A page that never stops is given a few seconds."""
        last, changed_at, loaded_at = None, self._clock, self._clock
        while self._clock - changed_at < quiet and self._clock - loaded_at < _MAX_SECONDS_CHANGING:
            await asyncio.sleep(_TICK)
            state = await page.evaluate("selector => __sitecrawl.state(selector)", self._wait_for)
            self._has_matched = state is not None
            if self._has_matched:
                self._answered_at = self._clock
            if state is None or self._subresources.is_loading:
                changed_at = loaded_at = self._clock
            elif state != last:
                changed_at = self._clock
            last = state
        return last


def _path_key(url: str) -> str:
    return loose_key(f"https://host{path_of(url.partition('#')[0])}")


def _is_waiting(document: Document) -> bool:
    page = document.page
    return bool(page.needs_script or not page.markdown or (page.unfinished and not page.shows_an_api))
