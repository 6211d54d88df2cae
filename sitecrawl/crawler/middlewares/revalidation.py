"""On a repeat run, asks only for what has changed since the last one."""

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
from sitecrawl.rules.volatile import reads_the_same
from sitecrawl.snapshot.previous_run import SPOT_CHECK_TURNS, CachedPage
from sitecrawl.snapshot.stuck_dates import save_stuck_date, stuck_dates
from sitecrawl.web.headers import conditions, plain_validator
from sitecrawl.web.urls import origin_of


class RevalidationMiddleware(CrawlComponent):
    """Makes a page's request conditional, or with --trust-lastmod answers it with a 304 itself."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._trusts_dates = False
        crawler.signals.connect(self._check_dates, signals.frontier_seeded)
        crawler.signals.connect(self._note_stuck_date, signals.page_stored)

    def on_run_started(self) -> None:
        self._stuck_dates = stuck_dates(self.state.run)

    def process_request(self, request: Request) -> Response | None:
        url = request.meta.get(meta.FRONTIER_URL)
        cached = self.state.cached(url.key) if url else None
        if cached is None or not isinstance(options := self.state.options, CrawlOptions):
            return None
        # After a move to https or `www`, the stored page has the old address and links.
        if origin_of(cached.url) != origin_of(request.url) or request.meta.get(meta.IS_UNCONDITIONAL):
            return None
        if cached.has_same_date and self._trusts_dates:
            request.meta.update({meta.CACHED_PAGE: cached, meta.DONT_CACHE: True})
            return Response(request.url, status=304, flags=[ASSUMED])
        # Rendered pages are never revalidated: their HTML can be unchanged while the data it loads is new.
        if cached.origin == "html" and options.js != "always" and not (cached.is_unfinished and options.js == "auto"):
            request.meta.update({meta.CACHED_PAGE: cached, meta.DONT_CACHE: True})
            request.headers.update({name: value.encode("latin-1") for name, value in self._conditions(cached).items()})
        return None

    def process_response(self, request: Request, response: Response) -> Response | Request:
        """A server that compares dates answers 304 for a file that was rolled back to an older one."""
        cached = request.meta.get(meta.CACHED_PAGE)
        if (
            response.status != 304
            or not cached
            or "If-None-Match" in request.headers
            or not _is_another_file(response, cached)
        ):
            return response
        again = request.replace(meta=request.meta | {meta.IS_UNCONDITIONAL: True, meta.CACHED_PAGE: None})
        again.headers.pop("If-Modified-Since", None)
        return again

    def _conditions(self, cached: CachedPage) -> dict[str, str]:
        is_stuck = dict(cached.headers).get("Last-Modified") in self._stuck_dates
        return {} if is_stuck else conditions(cached.headers)

    def _note_stuck_date(self, item: PageItem) -> None:
        """It counts from the next run on, so that the order of this run's answers does not matter."""
        date, page = dict(item.headers).get("Last-Modified"), item.page_to_publish
        if not (date and page) or item.is_cached or item.unchecked:
            return
        cached = self.state.cached(item.frontier_url.key)
        if cached and cached.origin == "html" and dict(cached.headers).get("Last-Modified") == date:
            is_read_alike = item.document and item.document.extractor == cached.extractor
            if is_read_alike and page.markdown != self.state.run.markdown(cached.document):
                save_stuck_date(self.state.run, date)

    async def _check_dates(self) -> None:
        """Spot-checks other pages in each run. If one has changed under its old date, no date is trusted."""
        cache, options = self.state.cache, self.state.options
        if not (cache and isinstance(options, CrawlOptions) and options.trust_lastmod):
            return
        keys = cache.previous.with_same_date()
        share = len(keys) // SPOT_CHECK_TURNS
        start = self.state.run.id * share % max(1, len(keys))
        for cached in filter(None, map(cache.find, [*keys[start : start + share], *keys[:share]][:share])):
            if await self._has_changed(cached, cache, options):
                message = (
                    "The sitemap's dates cannot be trusted, so every page was asked for; leave out --trust-lastmod"
                )
                signals.warn(self.crawler, Notice(message, cached.url))
                return
        self._trusts_dates = True

    async def _has_changed(self, cached: CachedPage, cache: PageCache, options: CrawlOptions) -> bool:
        """A page that cannot be checked says nothing of the others."""
        check_hop = only_on_site_of(cached.url, "it has moved")
        request_meta = {meta.HTML_ONLY: True, meta.DONT_CACHE: True}
        try:
            response = await fetch(
                self.crawler, cached.url, request_meta, check_hop=check_hop, headers=self._conditions(cached)
            )
            if response.status in (401, 403, 404, 410) or response.url != cached.url:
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
