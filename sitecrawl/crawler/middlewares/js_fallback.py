"""Falls back on the browser for a page that is empty or unfinished until its scripts have run."""

from collections.abc import AsyncIterator
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from sitecrawl.crawler import signals
from sitecrawl.crawler.browser.renderer import Renderer
from sitecrawl.crawler.browser.trials import PAGES_TRIED, LayoutTrials, has_gained, has_links_to_its_site
from sitecrawl.crawler.errors import FetchError
from sitecrawl.crawler.option_settings import options_in
from sitecrawl.crawler.parsing.responses import failed_item, with_document, with_redirect
from sitecrawl.crawler.state import CrawlComponent
from sitecrawl.crawler.turns import Turns
from sitecrawl.events import Notice
from sitecrawl.models import Document, Outcome, Page, PageItem, PageKind
from sitecrawl.options import BrowserOptions, PageOptions
from sitecrawl.rules.url_keys import url_key
from sitecrawl.snapshot.documents import load_document

_UNFINISHED = "Published as it is before its scripts run, so text may be missing"
_NOT_TRIED = (
    f"Not rendered, since {PAGES_TRIED} pages of its layout gained nothing by that, but text may be missing; "
    "--js always renders it"
)


class JsFallbackMiddleware(CrawlComponent):
    """A spider middleware, since only the parsed page shows whether it needs a browser."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        options: object = options_in(crawler.settings)
        if not isinstance(options, BrowserOptions):
            raise NotConfigured
        self._mode = options.js
        self._renderer = Renderer(crawler, options)
        self._trials = LayoutTrials(Turns(crawler))

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for each in result:
            yield await self._rendered_item(each, response) if isinstance(each, PageItem) else each

    async def render_if_needed(self, static: Document, response: Response) -> Document | str:
        """The page, rendered if it needs that, or the URL that its script redirects to. Raises FetchError."""
        page = static.page
        need = "it is a route of a script" if "#" in page.url else page.needs_script
        if page.refresh or not (need or self._mode == "always"):
            return static
        try:
            return await self._render(static, response, "--js always" if self._mode == "always" else need)
        except FetchError as error:
            if error.verdict.outcome is Outcome.NEEDS_JS and not need:
                self._warn_unfinished(page.url, error)
                return static
            raise

    async def _render(self, static: Document, response: Response, reason: str) -> Document | str:
        if self._mode == "never":
            raise FetchError(Outcome.NEEDS_JS, reason, "leave out --no-js")
        cached = self.state.cached(url_key(static.page.url))
        words_before = load_document(self.state.run.db, cached.document).page.words if cached else 0
        rendered = await self._renderer.render(static, response, reason, self.state.parser, words_before)
        if isinstance(rendered, str):
            # A script that only reloads its page adds nothing to it.
            return static if url_key(rendered) == url_key(static.page.url) else rendered
        self.crawler.signals.send_catch_log(signals.page_rendered, page=rendered.page, response=response)
        return rendered

    async def _render_if_it_adds(self, item: PageItem, static: Document, response: Response) -> Document:
        """`static` has text of its own, so it is kept unless the browser adds to it. Raises FetchError."""
        page, cached = static.page, self.state.cached(item.frontier_url.key)
        has_gained_before = cached is not None and cached.origin == "browser"
        async with self._trials.turn(item.frontier_url.key, page) as is_its_turn:
            if not (is_its_turn or has_gained_before):
                signals.warn(self.crawler, Notice(_NOT_TRIED, f"{item.url} ({page.unfinished})"))
                page.unfinished = ""
                return static
            try:
                rendered = await self._render(static, response, page.unfinished)
            except FetchError as error:
                if is_its_turn:
                    self._trials.keep_rendering(page)
                if has_gained_before:
                    raise
                self._warn_unfinished(item.url, error)
                return static
            if isinstance(rendered, Document) and has_gained(page, rendered.page):
                if is_its_turn:
                    self._trials.keep_rendering(page)
                return rendered
        page.unfinished = ""
        return static

    def _warn_unfinished(self, url: str, why: object) -> None:
        """The remedy is added only under --no-js. Otherwise `why` is a failed render, which that would not cure."""
        remedy = "; --js auto or always renders it" if self._mode == "never" else ""
        signals.warn(self.crawler, Notice(_UNFINISHED + remedy, f"{url} ({why})"))

    def _lacks_its_menu(self, item: PageItem, page: Page) -> bool:
        starts_a_crawl = item.frontier_url.wave.depth == 0 and not isinstance(self.state.options, PageOptions)
        if not starts_a_crawl or item.is_cached or page.needs_script:
            return False
        return page.has_scripts and not has_links_to_its_site(page)

    async def _rendered_item(self, item: PageItem, response: Response) -> PageItem:
        document = item.document
        if document is None or not _may_be_rendered(item, document.page):
            return item
        page = document.page
        if self._lacks_its_menu(item, page) and not page.unfinished:
            page.unfinished = "it is the start page, with scripts and no links"
        if item.is_cached:  # An unchanged page is the last run's copy, and after a 304 there is no body to render.
            if self._mode == "never" and self._is_on_trial(item, page):
                self._warn_unfinished(item.url, page.unfinished)
            return item
        return await self._with_rendered_page(item, document, response)

    async def _with_rendered_page(self, item: PageItem, static: Document, response: Response) -> PageItem:
        assert response.request
        result: Document | str
        try:
            if self._is_on_trial(item, static.page):
                result = await self._render_if_it_adds(item, static, response)
            else:
                result = await self.render_if_needed(static, response)
        except FetchError as error:
            return failed_item(response.request, error, response.status)
        if isinstance(result, str):
            return with_redirect(item, result)
        return item if result is static else with_document(item, result, response)

    def _is_on_trial(self, item: PageItem, page: Page) -> bool:
        """Whether rendering is optional: the page only looks unfinished, with no --js always and no hash route."""
        return bool(page.unfinished) and self._mode != "always" and "#" not in item.url


def _may_be_rendered(item: PageItem, page: Page) -> bool:
    return item.may_be_rendered and not page.api_descriptions and page.kind != PageKind.DOCUMENT
