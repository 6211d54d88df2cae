"""The scheduler. It feeds the engine one batch of the frontier at a time, and knows when the batch is done."""

import asyncio
from collections import deque
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple, Self

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.signals import spider_idle

from sitecrawl.crawler import meta, signals
from sitecrawl.models import FrontierUrl, PageItem

# Pages in progress beyond CONCURRENT_REQUESTS: enough to keep the parser pool busy, and few to lose if we are killed.
_PAGES_AHEAD = 16


class BatchResult(NamedTuple):
    """How a batch of requests ended."""

    size: int
    dropped: list[FrontierUrl]
    """The URLs that were never stored, because a middleware or a pipeline dropped their request or item."""


class FrontierScheduler(BaseScheduler):
    """Draws requests from a batch as the engine has room, so that the frontier itself stays on disk."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._max_in_progress = crawler.settings.getint("CONCURRENT_REQUESTS") + _PAGES_AHEAD
        self._enqueued: deque[Request] = deque()
        self._seen: set[bytes] = set()
        self._batch: Iterator[Request] = iter(())
        self._upcoming: Request | None = None
        self._in_progress: dict[str, FrontierUrl] = {}
        self._dropped: list[FrontierUrl] = []
        self._taken = 0
        self._is_done = asyncio.Event()
        self._has_failed = False
        crawler.signals.connect(self._on_page_stored, signals.page_stored)
        crawler.signals.connect(self._on_failure, signals.crawl_failed)
        crawler.signals.connect(self._on_idle, spider_idle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def fetch_all(self, batch: Iterator[Request]) -> BatchResult:
        """Returns when the engine has nothing left to do. If the spider closes first, it waits to be cancelled."""
        self._batch = batch
        self._upcoming = next(batch, None)
        self._taken = 0
        self._dropped = []
        if self._upcoming:
            self._is_done.clear()
            self._wake_engine(self._upcoming)
            await self._is_done.wait()
        return BatchResult(self._taken, self._dropped)

    def in_progress_before(self, key: str) -> list[str]:
        """The keys of the batch's URLs that were requested before `key`, and have no outcome yet."""
        if key not in self._in_progress:
            return []
        return list(takewhile(lambda other: other != key, self._in_progress))

    def has_pending_requests(self) -> bool:
        return bool(self._enqueued) or (self._upcoming is not None and self._has_room)

    def enqueue_request(self, request: Request) -> bool:
        """Only retries and a spider subclass's own requests come here. The site's links go to the frontier instead."""
        if not request.dont_filter:
            if (fingerprint := self._crawler.request_fingerprinter.fingerprint(request)) in self._seen:
                return False
            self._seen.add(fingerprint)
        self._enqueued.append(request)
        return True

    def next_request(self) -> Request | None:
        if self._has_failed or not self.has_pending_requests():
            return None
        self._crawler.stats.inc_value("scheduler/dequeued")
        if self._enqueued:
            return self._enqueued.popleft()
        return self._upcoming and self._take(self._upcoming)

    @property
    def _has_room(self) -> bool:
        return len(self._in_progress) < self._max_in_progress

    def _take(self, request: Request) -> Request:
        url: FrontierUrl = request.meta[meta.FRONTIER_URL]
        self._in_progress[url.key] = url
        self._taken += 1
        try:
            self._upcoming = next(self._batch, None)
        except Exception as error:  # noqa: BLE001 - the engine would log it and wait for ever
            signals.fail(self._crawler, error)
        return request

    def _wake_engine(self, request: Request) -> None:
        """An idle engine polls the scheduler only every 5 s. Handing it a request wakes it at once."""
        self._crawler.engine.crawl(self._take(request))

    def _on_page_stored(self, item: PageItem) -> None:
        self._in_progress.pop(item.frontier_url.key, None)

    def _on_failure(self) -> None:
        self._has_failed = True

    def _on_idle(self) -> None:
        if self._has_failed:
            return
        # The engine is idle, so a component must have dropped each URL that still has no outcome.
        self._dropped += self._in_progress.values()
        self._in_progress.clear()
        if self._upcoming:
            self._wake_engine(self._upcoming)
        else:
            self._is_done.set()
