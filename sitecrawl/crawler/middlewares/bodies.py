"""Stops a download as soon as we know that we will not read it."""

from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers

from sitecrawl.extract.decode import HTML_TYPES, media_type

HTML_ONLY = "sitecrawl_html_only"
"""Request meta: drop the body unless it may be HTML."""
READ_AT_MOST = "sitecrawl_read_at_most"
"""Request meta: keep what has arrived once it is over this many bytes."""

_RECEIVED = "sitecrawl_bytes_received"
# Reading a small body costs the server less than the new connection that hanging up would need.
_WORTH_HANGING_UP = 16 * 1024


class BodiesMiddleware:
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls()
        crawler.signals.connect(middleware.on_headers, signals.headers_received)
        crawler.signals.connect(middleware.on_bytes, signals.bytes_received)
        return middleware

    def on_headers(self, headers: Headers, body_length: object, request: Request) -> None:
        request.meta[_RECEIVED] = 0
        kind = media_type((headers.get("Content-Type") or b"").decode("latin-1"))
        is_small = isinstance(body_length, int) and body_length < _WORTH_HANGING_UP
        if request.meta.get(HTML_ONLY) and kind not in (*HTML_TYPES, "") and not is_small:
            raise StopDownload(fail=False)

    def on_bytes(self, data: bytes, request: Request) -> None:
        if (limit := request.meta.get(READ_AT_MOST)) is not None:
            request.meta[_RECEIVED] += len(data)
            if request.meta[_RECEIVED] > limit:
                raise StopDownload(fail=False)
