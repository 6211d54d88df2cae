"""Stops a download as soon as we know that we will not read it, and refuses one that arrived broken."""

from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response, TextResponse
from scrapy.responsetypes import responsetypes

from sitecrawl.crawler import meta
from sitecrawl.crawler.errors import FetchError, too_large
from sitecrawl.crawler.fetch import retry_or_raise
from sitecrawl.extract.decode import HTML_TYPES, media_type
from sitecrawl.extract.formats.table import DATA, format_of
from sitecrawl.rules.files import sounds_like_an_api
from sitecrawl.web.compression import CODINGS, DamagedError, unpack
from sitecrawl.web.sitemaps.bodies import MAX_BYTES

# Reading a small body costs the server less than the new connection that hanging up would need.
_WORTH_HANGING_UP = 16 * 1024
# JSON or YAML whose URL does not suggest an API is most likely a data set.
_MAX_BYTES_OF_OTHER_DATA = 2**20


def bytes_worth_reading(request: Request, kind: str) -> int | None:
    """Of a body of that media type. None is all."""
    if not request.meta.get(meta.HTML_ONLY) or kind in (*HTML_TYPES, ""):
        return None
    if (found := format_of(request.url, kind)) not in request.meta.get(meta.FILE_FORMATS, ()):
        return 0
    return _MAX_BYTES_OF_OTHER_DATA if found is DATA and not sounds_like_an_api(request.url) else None


class BodyLimitsMiddleware:
    """Acts on the meta keys HTML_ONLY and READ_AT_MOST, and retries a packed body that was cut short."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._unpacks = crawler.settings.getbool("COMPRESSION_ENABLED")
        self._max_bytes = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        crawler.signals.connect(self.on_headers, signals.headers_received)
        crawler.signals.connect(self.on_bytes, signals.bytes_received)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def on_headers(self, headers: Headers, body_length: object, request: Request) -> None:
        request.meta[meta.BYTES_RECEIVED] = 0
        kind, name = ((headers.get(each) or b"").decode("latin-1") for each in ("Content-Type", "Content-Disposition"))
        most = bytes_worth_reading(request, "application/pdf" if ".pdf" in name.lower() else media_type(kind))
        if most is not None and isinstance(body_length, int) and body_length > max(most, _WORTH_HANGING_UP):
            raise StopDownload(fail=False)
        if most is not None and not isinstance(body_length, int):
            if not most:
                raise StopDownload(fail=False)
            request.meta[meta.READ_AT_MOST] = most

    def on_bytes(self, data: bytes, request: Request) -> None:
        if (limit := request.meta.get(meta.READ_AT_MOST)) is not None:
            request.meta[meta.BYTES_RECEIVED] += len(data)
            if request.meta[meta.BYTES_RECEIVED] > limit:
                raise StopDownload(fail=False)

    def process_response(self, request: Request, response: Response) -> Response | Request:
        """Unpacks the body, ahead of HttpCompressionMiddleware. One that we stopped ourselves is left to that."""
        named = b",".join(response.headers.getlist("Content-Encoding")).decode("latin-1").lower()
        codings = [coding for coding in map(str.strip, named.split(",")) if coding in CODINGS]
        if not (codings and self._unpacks) or "download_stopped" in response.flags:
            return response
        body, limit = response.body, request.meta.get(meta.DOWNLOAD_MAXSIZE, self._max_bytes) or MAX_BYTES
        try:
            for coding in reversed(codings):
                if len(body := body and unpack(body, coding, limit)) > limit:
                    raise too_large()
        except DamagedError:
            if response.status == 200:
                return retry_or_raise(
                    self._crawler, request, FetchError.transient(f"its {coding} data is damaged or cut short")
                )
            body = b""
        headers = Headers({name: values for name, values in response.headers.items() if name != b"Content-Encoding"})
        kind = responsetypes.from_args(headers=headers, url=response.url, body=body)
        return response.replace(
            cls=kind, body=body, headers=headers, **({"encoding": None} if issubclass(kind, TextResponse) else {})
        )
