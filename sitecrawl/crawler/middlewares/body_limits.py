"""Stops a download as soon as we know that we will not read it, and refuses one that arrived broken."""

from http import HTTPStatus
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
from sitecrawl.extract.formats.file_formats import DATA, format_of
from sitecrawl.rules.files import sounds_like_an_api
from sitecrawl.web.compression import CODINGS, DamagedError, unpack
from sitecrawl.web.sitemaps.bodies import MAX_BYTES

# Reading a small body costs the server less than the new connection that hanging up would need.
_WORTH_HANGING_UP = 16 * 1024
# JSON or YAML whose URL does not suggest an API is most likely a data set.
_MAX_BYTES_OF_OTHER_DATA = 2**20


def bytes_worth_reading(request: Request, kind: str) -> int | None:
    """How much to read of a body of that media type. None means all of it."""
    if not request.meta.get(meta.HTML_ONLY) or kind in (*HTML_TYPES, ""):
        return None
    if (found := format_of(request.url, kind)) not in request.meta.get(meta.FILE_FORMATS, ()):
        return 0
    return _MAX_BYTES_OF_OTHER_DATA if found is DATA and not sounds_like_an_api(request.url) else None


class BodyLimitsMiddleware:
    """Acts on the meta keys HTML_ONLY and READ_AT_MOST, and retries a compressed body that was cut short."""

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
        limit = bytes_worth_reading(request, _media_type_in(headers))
        if limit is None:
            return
        if isinstance(body_length, int):
            if body_length > max(limit, _WORTH_HANGING_UP):
                raise StopDownload(fail=False)
        elif limit == 0:
            raise StopDownload(fail=False)
        else:
            request.meta[meta.READ_AT_MOST] = limit

    def on_bytes(self, data: bytes, request: Request) -> None:
        if (limit := request.meta.get(meta.READ_AT_MOST)) is not None:
            request.meta[meta.BYTES_RECEIVED] += len(data)
            if request.meta[meta.BYTES_RECEIVED] > limit:
                raise StopDownload(fail=False)

    def process_response(self, request: Request, response: Response) -> Response | Request:
        """Decompresses the body here, to notice damage. A download that we stopped is left to Scrapy's middleware."""
        codings = _codings_of(response)
        if not (codings and self._unpacks) or "download_stopped" in response.flags:
            return response
        limit = request.meta.get(meta.DOWNLOAD_MAXSIZE, self._max_bytes) or MAX_BYTES
        body = response.body
        for coding in reversed(codings):
            try:
                body = body and unpack(body, coding, limit)
            except DamagedError:
                return self._after_damage(request, response, coding)
            if len(body) > limit:
                raise too_large()
        return _with_unpacked_body(response, body)

    def _after_damage(self, request: Request, response: Response, coding: str) -> Response | Request:
        """A page is retried. An error or a redirect needs no body."""
        if response.status != HTTPStatus.OK:
            return _with_unpacked_body(response, b"")
        error = FetchError.transient(f"its {coding} data is damaged or cut short")
        return retry_or_raise(self._crawler, request, error)


def _media_type_in(headers: Headers) -> str:
    if b".pdf" in (headers.get("Content-Disposition") or b"").lower():
        return "application/pdf"
    return media_type((headers.get("Content-Type") or b"").decode("latin-1"))


def _codings_of(response: Response) -> list[str]:
    named = b",".join(response.headers.getlist("Content-Encoding")).decode("latin-1").lower()
    return [coding for coding in map(str.strip, named.split(",")) if coding in CODINGS]


def _with_unpacked_body(response: Response, body: bytes) -> Response:
    headers = Headers({name: values for name, values in response.headers.items() if name != b"Content-Encoding"})
    kind = responsetypes.from_args(headers=headers, url=response.url, body=body)
    if issubclass(kind, TextResponse):
        return response.replace(cls=kind, body=body, headers=headers, encoding=None)
    return response.replace(cls=kind, body=body, headers=headers)
