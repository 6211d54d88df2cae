"""Sends every request through its site's gate: retries, robots.txt and sitemaps too."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import Response

from sitecrawl.crawler.fetching import header
from sitecrawl.crawler.gate import Gate
from sitecrawl.crawler.notices import pace_set, warn
from sitecrawl.events import Notice, Pace
from sitecrawl.web.dates import retry_after, spell_duration
from sitecrawl.web.mirror import Mirror
from sitecrawl.web.urls import is_loopback, resolve, site_of

CRAWL_DELAY = "sitecrawl_crawl_delay"
"""Request meta: the seconds between requests that the site asks for."""

WATCH = "sitecrawl_watch"
"""Request meta: a Watch."""

_PASSAGE = "sitecrawl_passage"
_DEFAULT_DELAY = 1.0
_FIRST_RETRY_WAIT = 0.25
_WORTH_SAYING_SECONDS = 10
_STOP_CHECK_SECONDS = 0.2


@dataclass
class Watch:
    """Lets a request's sender see whether it has passed the gate, and withdraw it until then."""

    is_sent: bool = False
    is_wanted: bool = True


class PacingMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._crawler = crawler
        delay = settings.get("SITECRAWL_DELAY", settings.getfloat("DOWNLOAD_DELAY") or None)
        self._delay = None if delay is None else float(delay)
        self._concurrency = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        preview, public = settings.get("SITECRAWL_PREVIEW"), settings.get("SITECRAWL_PUBLIC")
        self._mirror = Mirror(preview, public) if preview else Mirror()
        self._on_disk = site_of(public) if settings.get("SITECRAWL_FOLDER") else None
        self._gates: dict[str, Gate] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def gate_for(self, url: str) -> Gate:
        url = self._mirror.to_preview(url)
        site = site_of(url)
        if site not in self._gates:
            default = 0 if is_loopback(url) or site == self._on_disk else _DEFAULT_DELAY
            self._gates[site] = Gate(
                site, default if self._delay is None else self._delay, self._concurrency, self._sleep
            )
            self._tell(site, self._gates[site].delay)
        return self._gates[site]

    async def process_request(self, request: Request) -> None:
        if (url := resolve(request.url)) is None or site_of(url) == self._on_disk:
            return
        gate = self.gate_for(url)
        if CRAWL_DELAY in request.meta:
            self._slow_to(gate, request.meta[CRAWL_DELAY])
        watch: Watch = request.meta.get(WATCH) or Watch()
        watch.is_sent = False
        if retries := request.meta.get("retry_times"):
            await self._sleep(_FIRST_RETRY_WAIT * 2 ** (retries - 1))
        request.meta[_PASSAGE] = gate, await gate.enter(lambda: watch.is_wanted)
        watch.is_sent = True

    def process_response(self, request: Request, response: Response) -> Response:
        if passage := request.meta.pop(_PASSAGE, None):
            gate, entered_at = passage
            if response.status in (429, 503):
                asked = retry_after(header(response, "Retry-After"), datetime.now(UTC))
                pause = gate.refused(request.url, response.status, entered_at, asked)
                self._tell(gate.site, pause)
                self._tell(gate.site, gate.delay)  # What holds once the pause is over.
                if pause >= _WORTH_SAYING_SECONDS:
                    message = f"{gate.site} answered HTTP {response.status}; pausing for {spell_duration(pause)}"
                    warn(self._crawler, Notice(message, urgent=True))
            else:
                gate.accepted(entered_at)
                if response.status >= 500:
                    gate.strain.failed(request.url)
                else:
                    gate.strain.answered(request.meta.get("download_latency", 0))
            gate.leave()
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if passage := request.meta.pop(_PASSAGE, None):
            if not isinstance(exception, DownloadCancelledError):
                passage[0].strain.failed(request.url)
            passage[0].leave()

    def _slow_to(self, gate: Gate, seconds: float) -> None:
        if seconds > gate.delay:
            message = (
                f"robots.txt of {gate.site} asks for {seconds:,g} s between requests, "
                f"so every 100 pages will take {spell_duration(100 * seconds)}"
            )
            warn(self._crawler, Notice(message, urgent=True))
            gate.delay = seconds
            self._tell(gate.site, seconds)

    def _tell(self, site: str, seconds: float) -> None:
        self._crawler.signals.send_catch_log(pace_set, event=Pace(site, seconds))

    async def _sleep(self, seconds: float) -> None:
        """Wait, unless the crawl is stopping: Scrapy would otherwise send everything that is queued here."""
        while self._crawler.engine.running:
            if seconds <= 0:
                return
            await asyncio.sleep(min(seconds, _STOP_CHECK_SECONDS))
            seconds -= _STOP_CHECK_SECONDS
        raise IgnoreRequest("the crawl is stopping")
