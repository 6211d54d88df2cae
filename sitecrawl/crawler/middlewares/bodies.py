"""Stops a download as soon as we know that we will not read it, and refuses one that arrived broken."""

import zlib
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response

from sitecrawl.crawler.failures import FetchError
from sitecrawl.extract.decode import HTML_TYPES, media_type
from sitecrawl.web.sitemaps.bodies import MAX_BYTES

HTML_ONLY = "sitecrawl_html_only"
"""Request meta: drop the body unless it may be HTML."""
READ_AT_MOST = "sitecrawl_read_at_most"
"""Request meta: keep what has arrived once it is over this many bytes."""

_RECEIVED = "sitecrawl_bytes_received"
# Reading a small body costs the server less than the new connection that hanging up would need.
_WORTH_HANGING_UP = 16 * 1024


class BodiesMiddleware:
    _crawler: Crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls()
        middleware._crawler = crawler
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

    def process_response(self, request: Request, response: Response) -> Response | Request:
        """Scrapy would pass on the readable half of a broken gzip body as a whole page."""
        encoding = (response.headers.get("Content-Encoding") or b"").lower()
        if encoding not in (b"gzip", b"x-gzip") or "download_stopped" in response.flags:
            return response
        if not response.body or response.status != 200:
            return response if _is_whole_gzip(response.body) else response.replace(body=b"", headers=_plain(response))
        if _is_whole_gzip(response.body):
            return response
        spider = self._crawler.spider
        if spider and (again := get_retry_request(request, spider=spider, reason="broken gzip")):
            return again
        raise FetchError.failed("its gzip data is damaged or cut short")


def _plain(response: Response) -> dict[bytes, list[bytes]]:
    return {name: values for name, values in response.headers.items() if name != b"Content-Encoding"}


def _is_whole_gzip(body: bytes) -> bool:
    """One that unpacks past every limit counts as whole; its size is refused next."""
    inflater = zlib.decompressobj(wbits=31)
    try:
        for _ in range(MAX_BYTES // 2**20):
            if not inflater.decompress(body, 2**20) or inflater.eof:
                return inflater.eof
            body = inflater.unconsumed_tail
    except zlib.error:
        return False
    return True
