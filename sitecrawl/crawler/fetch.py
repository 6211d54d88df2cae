"""Requests that bypass the scheduler, such as for robots.txt and sitemaps. They pass the downloader middlewares."""

from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import quote_from_bytes

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.http import Response

from sitecrawl.crawler import meta, signals
from sitecrawl.crawler.download.failures import as_fetch_error
from sitecrawl.crawler.errors import FetchError, HostRefusesError, RedirectLoopError, StoppingError, status_error
from sitecrawl.errors import CrawlError
from sitecrawl.models import Outcome
from sitecrawl.options import CrawlOptions, FetchOptions
from sitecrawl.web.statuses import REDIRECTS
from sitecrawl.web.urls import is_loopback, origin_of, resolve, site_of

MAX_REDIRECTS = 20

# A site may redirect to the same address once or twice to set a cookie.
_MAX_VISITS_OF_ONE_URL = 3
_ASCII = bytes(range(128))


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1")


def redirect_target(response: Response) -> str | None:
    """Where the response redirects to, if it does. Raises FetchError if that is not a web address."""
    location = response.headers.get("Location") if response.status in REDIRECTS else None
    if location is None:
        return None
    escaped = quote_from_bytes(location, safe=_ASCII)
    if target := resolve(escaped, response.url):
        return target
    raise FetchError(Outcome.FAILED, "redirects to something that is not a web address", "check the address")


def is_local(options: FetchOptions) -> bool:
    """Whether the site is a build folder or on loopback. Such a crawl must not request the public hosts it names."""
    return bool(isinstance(options, CrawlOptions) and (options.source_folder or is_loopback(options.url)))


def only_on_site_of(url: str, why_not: str) -> Callable[[str], None]:
    """A `check_hop` for `fetch` that refuses any other site than that of `url`."""

    def check_hop(hop: str) -> None:
        if site_of(hop) != site_of(url):
            raise FetchError(Outcome.OUT_OF_SCOPE, why_not)

    return check_hop


async def fetch(
    crawler: Crawler,
    url: str,
    request_meta: dict[str, Any],
    *,
    check_hop: Callable[[str], None] | None = None,
    statuses: list[int] | None = None,
    headers: dict[str, str] | None = None,
    post: bytes | None = None,
) -> Response:
    """The answer at the end of any redirects. Raises FetchError.

    `check_hop` sees each hop's URL first, and may raise FetchError too. `statuses` collects each hop's status.
    With `post`, it sends that body, and follows no redirect.
    """
    visited: list[str] = []
    while len(visited) <= MAX_REDIRECTS and visited.count(url) < _MAX_VISITS_OF_ONE_URL:
        visited.append(url)
        if check_hop:
            check_hop(url)
        hop_headers = headers if origin_of(url) == origin_of(visited[0]) else None
        hop_meta = {meta.VERBATIM_URL: True, meta.DONT_REDIRECT: True, **request_meta}
        method = "GET" if post is None else "POST"
        request = Request(url, method=method, headers=hop_headers, body=post, meta=hop_meta, dont_filter=True)
        response = await _download(crawler, request)
        if statuses is not None:
            statuses.append(response.status)
        if (target := redirect_target(response)) is None:
            return response
        if post is not None:
            raise FetchError(Outcome.FAILED, "it redirects a POST")
        url = target
    raise RedirectLoopError


async def _download(crawler: Crawler, request: Request) -> Response:
    try:
        return await crawler.engine.download_async(request)
    except (HostRefusesError, StoppingError):
        raise
    except Exception as error:
        raise failure_of(crawler, error, request.url) from error


async def fetch_file(
    crawler: Crawler, url: str, request_meta: dict[str, Any], *, check_hop: Callable[[str], None] | None = None
) -> Response:
    """As `fetch`, but any status other than 200 is a FetchError too."""
    response = await fetch(crawler, url, request_meta, check_hop=check_hop)
    if response.status != HTTPStatus.OK:
        raise status_error(response.status)
    return response


def failure_of(crawler: Crawler, error: BaseException, url: str) -> FetchError | StoppingError:
    """A download's exception as a FetchError, or as a StoppingError if the crawl is ending.

    A fatal error fails the crawl right here, since a caller that can do without the file would swallow it.
    """
    if is_closing(crawler) or isinstance(error, StoppingError):
        return StoppingError()
    try:
        return as_fetch_error(error, url)
    except CrawlError as fatal:
        signals.fail(crawler, fatal)
        return StoppingError()


def retry_or_raise(crawler: Crawler, request: Request, error: FetchError) -> Request:
    """Returns a retry of `request`, or raises `error`. For a middleware whose errors RetryMiddleware never sees."""
    may_retry = error.is_transient and not request.meta.get(meta.DONT_RETRY)
    if may_retry and crawler.spider and (again := get_retry_request(request, spider=crawler.spider, reason=str(error))):
        return again
    raise error


def is_closing(crawler: Crawler) -> bool:
    """Scrapy sends no signal when closing begins, so infer it: the engine backs out though nothing in it is full."""
    engine = crawler.engine
    slot = engine.scraper.slot
    return engine.needs_backout() and not engine.downloader.needs_backout() and not (slot and slot.needs_backout())


def read_local_file(name: str) -> bytes:
    try:
        return Path(name).read_bytes()
    except OSError as error:
        raise FetchError(Outcome.FAILED, error.strerror or "unreadable", "give the path of a file") from None
