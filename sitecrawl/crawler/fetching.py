"""Requests outside the frontier. They pass the same middlewares as every page."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from sitecrawl.crawler.failures import FetchError, HostRefusesError, as_fetch_error
from sitecrawl.models import Outcome
from sitecrawl.web.urls import origin_of, resolve

MAX_REDIRECTS = 20

_REDIRECT_STATUSES = (301, 302, 303, 307, 308)


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1")


def redirect_target(response: Response) -> str | None:
    """Where the response redirects to, if it does. Raises FetchError if that is not a web address."""
    location = response.headers.get("Location") if response.status in _REDIRECT_STATUSES else None
    if location is None:
        return None
    escaped = "".join(chr(byte) if byte < 0x80 else f"%{byte:02X}" for byte in location)
    if target := resolve(escaped, response.url):
        return target
    raise FetchError(Outcome.FAILED, "redirects to something that is not a web address", "check the address")


def redirect_loop() -> FetchError:
    return FetchError(Outcome.FAILED, "redirect loop", "check the address in a browser")


async def fetch(
    crawler: Crawler,
    url: str,
    meta: dict[str, Any],
    *,
    vet: Callable[[str], None] | None = None,
    statuses: list[int] | None = None,
    headers: dict[str, str] | None = None,
) -> Response:
    """The answer at the end of any redirects. Raises FetchError.

    `vet` sees each hop's URL first, and may raise FetchError too. `statuses` collects each hop's status.
    """
    visited: list[str] = []
    # A site may redirect to the same address once or twice to set a cookie.
    while len(visited) <= MAX_REDIRECTS and visited.count(url) < 3:
        visited.append(url)
        if vet:
            vet(url)
        own = headers if origin_of(url) == origin_of(visited[0]) else None
        request = Request(
            url, headers=own, meta={"verbatim_url": True, "dont_redirect": True, **meta}, dont_filter=True
        )
        try:
            response = await crawler.engine.download_async(request)
        except HostRefusesError:
            raise
        except Exception as error:
            raise as_fetch_error(error) from error
        if statuses is not None:
            statuses.append(response.status)
        if (target := redirect_target(response)) is None:
            return response
        url = target
    raise redirect_loop()


def read_local_file(name: str) -> bytes:
    try:
        return Path(name).read_bytes()
    except OSError as error:
        raise FetchError(Outcome.FAILED, error.strerror or "unreadable", "give the path of a file") from None
