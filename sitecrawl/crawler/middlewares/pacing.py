"""Keeps the delay between requests to a host: retries, robots.txt and sitemaps too."""

import asyncio
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import Response

from sitecrawl.crawler import meta
from sitecrawl.crawler.download.throttle import HostThrottle, Ticket
from sitecrawl.crawler.errors import StoppingError
from sitecrawl.crawler.fetch import header
from sitecrawl.crawler.option_settings import options_in, preview_map_in, site_on_disk_in
from sitecrawl.crawler.signals import emit, warn
from sitecrawl.events import DelaySet, Notice
from sitecrawl.text.plain import format_duration
from sitecrawl.web.dates import retry_after
from sitecrawl.web.urls import is_loopback, resolve, site_of

_DEFAULT_DELAY = 1.0
_FIRST_RETRY_WAIT = 0.25
_MIN_PAUSE_FOR_A_WARNING = 10
_STOP_CHECK_SECONDS = 0.2


def delay_for(crawler: Crawler, url: str) -> float:
    """The current delay, in seconds, between requests to the host of `url`."""
    pacing = crawler.get_downloader_middleware(PacingMiddleware)
    return pacing.throttle_for(url).delay if pacing else 0


class PacingMiddleware:
    """Holds each request until its host's throttle lets it go, and tells the throttle how the host answered."""

    def __init__(self, crawler: Crawler) -> None:
        settings, options = crawler.settings, options_in(crawler.settings)
        self._crawler = crawler
        # For the site spider, DOWNLOAD_DELAY has already become SITECRAWL_DELAY.
        has_download_delay = not options and settings.getpriority("DOWNLOAD_DELAY")
        delay = settings.get("SITECRAWL_DELAY", settings["DOWNLOAD_DELAY"] if has_download_delay else None)
        self._delay = None if delay is None else float(delay)
        self._concurrency = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._preview_map = preview_map_in(settings)
        self._site_on_disk = site_on_disk_in(settings)
        self._throttles: dict[str, HostThrottle] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def throttle_for(self, url: str) -> HostThrottle:
        url = self._preview_map.to_preview(url)
        site = site_of(url)
        if site not in self._throttles:
            default = 0 if is_loopback(url) or site == self._site_on_disk else _DEFAULT_DELAY
            delay = default if self._delay is None else self._delay
            self._throttles[site] = HostThrottle(site, delay, self._concurrency, self._sleep)
            emit(self._crawler, DelaySet(site, delay))
        return self._throttles[site]

    async def process_request(self, request: Request) -> None:
        if (url := resolve(request.url)) is None or site_of(url) == self._site_on_disk:
            return
        # A retry copies its request's meta, and with it an entry that has already been used.
        request.meta.pop(meta.THROTTLE_ENTRY, None)
        throttle = self.throttle_for(url)
        delay_has_grown = throttle.slow_to(request.meta.get(meta.CRAWL_DELAY, 0))
        if delay_has_grown:
            self._warn_of_crawl_delay(throttle)
        retries = request.meta.get(meta.RETRY_TIMES)
        wait = _FIRST_RETRY_WAIT * 2 ** (retries - 1) if retries else 0
        entered_at = await throttle.enter(request.meta.get(meta.TICKET) or Ticket(), wait)
        entry = (throttle, entered_at)
        request.meta[meta.THROTTLE_ENTRY] = entry

        def leave_if_forgotten(task: object) -> None:
            """Frees the throttle's slot if a later middleware ended the download without a call to our hooks."""
            if request.meta.get(meta.THROTTLE_ENTRY) is entry:
                del request.meta[meta.THROTTLE_ENTRY]
                throttle.leave()

        if task := asyncio.current_task():
            task.add_done_callback(leave_if_forgotten)

    def process_response(self, request: Request, response: Response) -> Response:
        if entry := request.meta.pop(meta.THROTTLE_ENTRY, None):
            throttle, entered_at = entry
            if response.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
                asked = retry_after(header(response, "Retry-After"), datetime.now(UTC))
                pause = throttle.refused(request.url, response.status, entered_at, asked)
                self._report_pause(throttle, pause, response.status)
            else:
                throttle.answered(request.url, response.status, entered_at, request.meta.get(meta.DOWNLOAD_LATENCY, 0))
            throttle.leave()
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if entry := request.meta.pop(meta.THROTTLE_ENTRY, None):
            throttle, _ = entry
            if not isinstance(exception, DownloadCancelledError):
                throttle.failed(request.url)
            throttle.leave()

    def _warn_of_crawl_delay(self, throttle: HostThrottle) -> None:
        message = (
            f"robots.txt of {throttle.site} asks for {throttle.delay:,g} s between requests, "
            f"so every 100 pages will take {format_duration(100 * throttle.delay)}; only its owner can shorten that"
        )
        warn(self._crawler, Notice(message, urgent=True))
        emit(self._crawler, DelaySet(throttle.site, throttle.delay))

    def _report_pause(self, throttle: HostThrottle, pause: float, status: int) -> None:
        emit(self._crawler, DelaySet(throttle.site, pause))
        emit(self._crawler, DelaySet(throttle.site, throttle.delay))  # The delay once the pause is over.
        if pause >= _MIN_PAUSE_FOR_A_WARNING:
            message = f"{throttle.site} answered HTTP {status}; pausing for {format_duration(pause)}, then going on"
            warn(self._crawler, Notice(message, urgent=True))

    async def _sleep(self, seconds: float) -> None:
        """Wait, unless the crawl is stopping: Scrapy would otherwise send everything that is queued here."""
        while self._crawler.engine.running:
            if seconds <= 0:
                return
            await asyncio.sleep(min(seconds, _STOP_CHECK_SECONDS))
            seconds -= _STOP_CHECK_SECONDS
        raise StoppingError
