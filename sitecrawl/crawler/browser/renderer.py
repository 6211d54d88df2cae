"""The crawl's way to the browser. Until a page needs one, nothing is imported or started."""

import asyncio
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from sitecrawl.crawler.browser.render import Render
from sitecrawl.crawler.browser.traffic import Assets, Traffic
from sitecrawl.crawler.failures import FetchError
from sitecrawl.crawler.fetching import header
from sitecrawl.crawler.notices import warn
from sitecrawl.crawler.reading import Parser
from sitecrawl.events import Notice
from sitecrawl.extract.decode import decode
from sitecrawl.models import Document, Outcome
from sitecrawl.options import BrowserOptions
from sitecrawl.processes import count_cores

if TYPE_CHECKING:
    from sitecrawl.crawler.browser.chromium import Chromium

_MOST_PAGES = 8
_INSTALL = f"install one with: {sys.executable} -m playwright install chromium"


class Renderer:
    def __init__(self, crawler: Crawler, options: BrowserOptions, parser: Parser) -> None:
        self.options = options
        self._crawler = crawler
        self._parser = parser
        self._assets = Assets()
        self._browser: Chromium | None = None
        self._lacks_browser = False
        # A render mostly waits, so two fit on a core.
        self._pages = asyncio.Semaphore(min(_MOST_PAGES, 2 * count_cores()))
        crawler.signals.connect(self._close, signals.spider_closed)

    def reason_for(self, static: Document) -> str:
        if self.options.js == "always":
            return "--js always"
        return "it is a route of a script" if "#" in static.page.url else static.page.needs_script

    async def render(self, static: Document, response: Response) -> Document | str:
        """The rendered page, or the URL that a script left it for. Raises FetchError."""
        if self.options.js == "never":
            raise FetchError(Outcome.NEEDS_JS, self.reason_for(static), "leave out --no-js")
        from sitecrawl.crawler.browser.chromium import BrowserLostError

        async with self._pages:
            try:
                try:
                    return await self._render(static, response)
                except BrowserLostError:
                    # It may have been another page that brought the browser down.
                    return await self._render(static, response)
            except BrowserLostError as error:
                raise FetchError.failed(f"it crashed the browser ({error})", "pass --no-js") from error

    async def _render(self, static: Document, response: Response) -> Document | str:
        browser, url, reason = await self._started(static), static.page.url, self.reason_for(static)
        traffic = Traffic(
            self._crawler, self._assets, response, decode(response.body, header(response, "Content-Type"))
        )
        render = Render(url, traffic, lambda html: self._parser.rendered(html, url, reason), self.options.wait_for)
        result = await render.run(browser, self._crawler.settings.getfloat("DOWNLOAD_TIMEOUT"))
        if isinstance(result, str):
            return result
        if result.page.needs_script and traffic.problems:
            raise FetchError(Outcome.NEEDS_JS, f"it stays empty without {traffic.problems[0]}", "see to that URL")
        tags = list(dict.fromkeys([*static.page.robots_tags, *result.page.robots_tags]))
        return replace(result, page=replace(result.page, robots_tags=tags))

    async def _started(self, static: Document) -> "Chromium":
        from sitecrawl.crawler.browser.chromium import Chromium, NoBrowserError

        if not self._crawler.engine.running:
            raise FetchError.failed("the crawl is stopping")
        self._browser = self._browser or Chromium(self._crawler, self.options.browser)
        try:
            if not self._lacks_browser:
                await self._browser.start()
                return self._browser
        except NoBrowserError as error:
            self._lacks_browser = True
            warn(self._crawler, Notice(f"Some pages need a browser, and {error}; {_INSTALL}", urgent=True))
        raise FetchError(Outcome.NEEDS_JS, f"{self.reason_for(static)}, and there is no browser", _INSTALL)

    async def _close(self) -> None:
        if self._browser:
            await self._browser.close()
