"""On a repeat run, asks only for what has changed since the last one."""

from scrapy import Request
from scrapy.http import Response

from sitecrawl.crawler import meta
from sitecrawl.crawler.parsing.responses import CONDITIONS
from sitecrawl.crawler.state import CrawlComponent
from sitecrawl.options import CrawlOptions


class RevalidationMiddleware(CrawlComponent):
    """Makes a page's request conditional, or with --trust-lastmod answers it with a 304 itself."""

    def process_request(self, request: Request) -> Response | None:
        url = request.meta.get(meta.FRONTIER_URL)
        cached = self.state.cache.find(url.key) if url and self.state.cache else None
        if cached is None or not isinstance(options := self.state.options, CrawlOptions):
            return None
        if cached.has_same_date and options.trust_lastmod:
            request.meta.update({meta.CACHED_PAGE: cached, meta.DONT_CACHE: True})
            return Response(request.url, status=304)
        # Rendered pages are never revalidated: their HTML can be unchanged while the data it loads is new.
        if cached.is_plain and options.js != "always":
            request.meta.update({meta.CACHED_PAGE: cached, meta.DONT_CACHE: True})
            for name, value in cached.headers:
                if name in CONDITIONS:
                    request.headers[CONDITIONS[name]] = value.encode("latin-1")
        return None
