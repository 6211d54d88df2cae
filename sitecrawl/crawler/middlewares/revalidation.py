"""On a repeat run, asks only for what has changed since the last one."""

from http import HTTPStatus

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from sitecrawl.crawler import meta, signals
from sitecrawl.crawler.errors import FetchError
from sitecrawl.crawler.fetch import fetch, header, only_on_site_of
from sitecrawl.crawler.parsing.page_cache import PageCache
from sitecrawl.crawler.parsing.responses import ASSUMED, is_unchanged
from sitecrawl.crawler.state import CrawlComponent
from sitecrawl.events import Notice
from sitecrawl.models import PageItem
from sitecrawl.options import CrawlOptions
from sitecrawl.rules.fixed_times import trusted_conditions
from sitecrawl.rules.volatile import reads_the_same
from sitecrawl.snapshot.previous_run import SPOT_CHECK_TURNS, CachedPage
from sitecrawl.snapshot.site_memory import save_stuck_date, stuck_dates
from sitecrawl.web.headers import plain_validator
from sitecrawl.web.statuses import GONE, NOT_AUTHORIZED
from sitecrawl.web.urls import origin_of


class RevalidationMiddleware(CrawlComponent):
    """Makes a page's request conditional, or with --trust-lastmod answers it with a 304 itself."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._trusts_dates = False
        crawler.signals.connect(self._check_dates, signals.frontier_seeded)

    def on_run_started(self) -> None:
        self._stuck_dates = stuck_dates(self.state.run)
        if self.state.cache:
            self.crawler.signals.connect(self._note_stuck_date, signals.page_stored)

    def process_request(self, request: Request) -> Response | None:
        options = self.state.options if meta.FRONTIER_URL in request.meta else None
        if not isinstance(options, CrawlOptions) or (cached := self._copy_for(request)) is None:
            return None
        if cached.has_same_date and self._trusts_dates:
            request.meta.update({meta.CACHED_PAGE: cached, meta.DONT_CACHE: True})
            return Response(request.url, status=HTTPStatus.NOT_MODIFIED.value, flags=[ASSUMED])
        if not _may_need_the_browser(cached, options):
            request.meta.update({meta.CACHED_PAGE: cached, meta.DONT_CACHE: True})
            request.headers.update({name: value.encode("latin-1") for name, value in self._conditions(cached).items()})
        return None

    def process_response(self, request: Request, response: Response) -> Response | Request:
        """Repeats the request without conditions if a 304's validators differ from those of our copy.

        A server that only compares dates also answers 304 for a file that was rolled back to an older version.
        """
        cached = request.meta.get(meta.CACHED_PAGE)
        if response.status != HTTPStatus.NOT_MODIFIED or not cached:
            return response
        if "If-None-Match" in request.headers or not _is_another_file(response, cached):
            return response
        again = request.replace(meta=request.meta | {meta.IS_UNCONDITIONAL: True, meta.CACHED_PAGE: None})
        again.headers.pop("If-Modified-Since", None)
        return again

    def _copy_for(self, request: Request) -> CachedPage | None:
        """The last run's copy, if it may answer this request for a page."""
        if request.meta.get(meta.IS_UNCONDITIONAL):
            return None
        cached = self.state.cached(request.meta[meta.FRONTIER_URL].key)
        # After a move to https or `www`, the stored page has the old address and links.
        return cached if cached and origin_of(cached.url) == origin_of(request.url) else None

    def _conditions(self, cached: CachedPage) -> dict[str, str]:
        is_stuck = dict(cached.headers).get("Last-Modified") in self._stuck_dates
        return {} if is_stuck else trusted_conditions(cached.headers)

    def _note_stuck_date(self, item: PageItem) -> None:
        """Records a Last-Modified date as stuck if the page's text changed and the date did not.

        The date is distrusted only from the next run on, so that the order of this run's responses does not matter.
        """
        date = dict(item.headers).get("Last-Modified")
        if not date or not item.page_to_publish or item.is_cached or item.unchecked:
            return
        cached = self.state.cached(item.frontier_url.key)
        if cached and dict(cached.headers).get("Last-Modified") == date and self._has_other_text(item, cached):
            save_stuck_date(self.state.run, date)

    def _has_other_text(self, item: PageItem, cached: CachedPage) -> bool:
        """Whether the text differs from the copy's. False if the copy was rendered, or extracted by other rules."""
        assert item.document
        if cached.origin != "html" or item.document.extractor != cached.extractor:
            return False
        return item.document.page.markdown != self.state.run.markdown(cached.document)

    async def _check_dates(self) -> None:
        """For --trust-lastmod, requests a few pages. If one has changed under its old date, no date is trusted."""
        cache, options = self.state.cache, self.state.options
        if not (cache and isinstance(options, CrawlOptions) and options.trust_lastmod):
            return
        keys = _keys_to_spot_check(cache.previous.with_same_date(), self.state.run.id)
        for cached in filter(None, map(cache.find, keys)):
            if await self._has_changed(cached, cache, options):
                message = (
                    "The sitemap's dates cannot be trusted, so every page was asked for; leave out --trust-lastmod"
                )
                signals.warn(self.crawler, Notice(message, cached.url))
                return
        self._trusts_dates = True

    async def _has_changed(self, cached: CachedPage, cache: PageCache, options: CrawlOptions) -> bool:
        """False if the request fails, since that says nothing about the sitemap's dates."""
        check_hop = only_on_site_of(cached.url, "it has moved")
        request_meta = {meta.HTML_ONLY: True, meta.DONT_CACHE: True}
        try:
            response = await fetch(
                self.crawler, cached.url, request_meta, check_hop=check_hop, headers=self._conditions(cached)
            )
            if response.status in (*NOT_AUTHORIZED, *GONE) or response.url != cached.url:
                return True
            if is_unchanged(cached.url, response, cached):
                return False
            documents = await cache.document(cached), await self.state.parser.response(cached.url, response)
        except FetchError:
            return False
        old, new = (each.page.markdown for each in documents)
        return not reads_the_same(old, new, options.ignore_changes)


def _is_another_file(response: Response, cached: CachedPage) -> bool:
    pairs = ((header(response, name), value) for name, value in cached.headers if name in ("ETag", "Last-Modified"))
    return any(now and plain_validator(now) != plain_validator(then) for now, then in pairs)


def _may_need_the_browser(cached: CachedPage, options: CrawlOptions) -> bool:
    """Rendered pages are never revalidated: their HTML can be unchanged while the data it loads is new."""
    if cached.origin != "html" or options.js == "always":
        return True
    return cached.is_unfinished and options.js == "auto"


def _keys_to_spot_check(keys: list[str], run_id: int) -> list[str]:
    """Each run takes the next slice, wrapping around at the end."""
    count = len(keys) // SPOT_CHECK_TURNS
    start = run_id * count % max(1, len(keys))
    return [keys[(start + offset) % len(keys)] for offset in range(count)]
