"""Asks only for what changed since the last run."""

from scrapy import Request
from scrapy.http import Response

from sitecrawl.crawler.failures import FetchError

VALIDATORS = "sitecrawl_validators"
"""Request meta: the ETag and Last-Modified headers of the stored copy, by name."""
TRUSTED = "sitecrawl_trusted"
"""Request meta: the stored copy is taken to stand. robots.txt has had its say by now."""
KNOWN_TO_FAIL = "sitecrawl_known_to_fail"
"""Request meta: why asking again would be no use."""

CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class RevalidationMiddleware:
    def process_request(self, request: Request) -> Response | None:
        if why := request.meta.get(KNOWN_TO_FAIL):
            raise FetchError.failed(why, "")
        if request.meta.get(TRUSTED):
            return Response(request.url, status=304)
        for name, value in request.meta.get(VALIDATORS, {}).items():
            request.headers[CONDITIONS[name]] = value.encode("latin-1")
        return None
