"""Stops the crawl, resumably, when the site goes down."""

import asyncio
from http import HTTPStatus
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from sitecrawl.crawler import meta, signals
from sitecrawl.crawler.errors import FetchError, ProxyError, RobotsUnreachableError, StoppingError, status_error
from sitecrawl.crawler.fetch import fetch, only_on_site_of
from sitecrawl.errors import CrawlError
from sitecrawl.models import Outcome, PageItem
from sitecrawl.scope import Scope
from sitecrawl.web.statuses import is_server_error
from sitecrawl.web.urls import site_of

_FAILING_URLS_FOR_A_CHECK = 4
# Long enough for a server to restart.
_PAUSES = (1, 2, 4)


async def check_site_is_up(crawler: Crawler, url: str) -> None:
    """Raises CrawlError if `url`, which has answered before, keeps failing through a few retries."""
    request_meta = {meta.HTML_ONLY: True, meta.DONT_RETRY: True, meta.DONT_CACHE: True}
    for pause in (*_PAUSES, 0):
        try:
            response = await fetch(crawler, url, request_meta, check_hop=only_on_site_of(url, "it has moved"))
            error = status_error(response.status) if is_server_error(response.status) else None
        except FetchError as raised:
            error = raised if raised.verdict.outcome is Outcome.FAILED else None
        if error is None:
            return
        await asyncio.sleep(pause)
    cause = error.cause if isinstance(error, RobotsUnreachableError) else error
    if isinstance(cause, ProxyError):
        raise CrawlError(
            f"Stopped with the old files in place ({cause}); {cause.remedy}. The same command then goes on from here."
        )
    raise CrawlError(
        f"{site_of(url)} is down ({error}), so the old files stay; "
        "run the same command later, and it goes on from here."
    )


class OutageMiddleware:
    """When several pages fail in a row, requests a page that worked, to tell broken pages from an outage.

    Only the start URL's site counts: an --allow-host that is down costs only its own pages.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._last_good: str | None = None
        self._site = ""
        self._failing: set[str] = set()
        self._check: asyncio.Task[None] | None = None
        crawler.signals.connect(self._use_start_page, signals.frontier_seeded)
        crawler.signals.connect(self._note_good_page, signals.page_stored)
        crawler.signals.connect(self._check_last_failures, signals.frontier_emptied)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if self._counts(request) and self._check:
            await asyncio.shield(self._check)

    def process_response(self, request: Request, response: Response) -> Response:
        if self._counts(request) and meta.DOWNLOAD_LATENCY in request.meta:
            if is_server_error(response.status) or response.status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
                self._failed(request.url)
            elif response.status != HTTPStatus.TOO_MANY_REQUESTS:
                self._failing.clear()
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if self._counts(request) and not isinstance(exception, IgnoreRequest):
            self._failed(request.url)

    def _counts(self, request: Request) -> bool:
        return meta.FRONTIER_URL in request.meta and site_of(request.url) == self._site

    def _failed(self, url: str) -> None:
        self._failing.add(url)
        if len(self._failing) >= _FAILING_URLS_FOR_A_CHECK and self._check is None:
            self._check = asyncio.create_task(self._stop_if_down())

    async def _stop_if_down(self) -> None:
        assert self._last_good
        try:
            await check_site_is_up(self._crawler, self._last_good)
        except CrawlError as error:
            signals.fail(self._crawler, error)
        except StoppingError:
            pass
        self._check, self._failing = None, set()

    def _use_start_page(self, scope: Scope) -> None:
        self._last_good, self._site = scope.home, site_of(scope.home)

    def _note_good_page(self, item: PageItem) -> None:
        if item.verdict.outcome is Outcome.PUBLISHED and not item.unchecked and site_of(item.url) == self._site:
            self._last_good = item.url

    async def _check_last_failures(self) -> None:
        if self._check:
            await asyncio.shield(self._check)
        elif self._failing and self._last_good:
            await check_site_is_up(self._crawler, self._last_good)
