"""The scheduler. It hands the engine one wave of the snapshot's frontier at a time."""

import asyncio
from collections import deque
from collections.abc import Iterator
from typing import Self

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler

# Enough pages on their way to the workers to keep them busy, and few enough to lose little to a kill.
_PAGES_AHEAD = 16


class Frontier(BaseScheduler):
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._max_unsettled = crawler.settings.getint("CONCURRENT_REQUESTS") + _PAGES_AHEAD
        self._retries: deque[Request] = deque()
        self._wave: Iterator[Request] = iter(())
        self._upcoming: Request | None = None
        self._handed_out = self._unsettled = 0
        self._drained = asyncio.Event()
        self.error: BaseException | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def drain(self, wave: Iterator[Request]) -> int:
        """Have `wave` fetched, and return its size once every request in it is settled."""
        self._wave, self._handed_out = wave, 0
        self._upcoming = next(wave, None)
        if self._upcoming and not self.error:
            self._drained.clear()
            # Passing the first request through the engine wakes it; it would otherwise sleep for 5 s.
            self._crawler.engine.crawl(self._take(self._upcoming))
            await self._drained.wait()
        if self.error:
            raise self.error
        return self._handed_out

    def settled(self) -> None:
        self._unsettled -= 1
        if not self._unsettled and self._upcoming is None:
            self._drained.set()

    def abort(self, error: BaseException) -> None:
        """End the crawl with `error`. Unsettled rows stay queued for the next run."""
        self.error = self.error or error
        self._upcoming = None
        self._drained.set()

    def has_pending_requests(self) -> bool:
        return not self.error and bool(self._retries or self._upcoming)

    def enqueue_request(self, request: Request) -> bool:
        """Only retries and redirects to the same key come this way; new URLs go to the snapshot."""
        self._retries.append(request)
        return True

    def next_request(self) -> Request | None:
        if self._retries and not self.error:
            return self._retries.popleft()
        return self._take(self._upcoming) if self._upcoming and self._unsettled < self._max_unsettled else None

    def _take(self, request: Request) -> Request:
        self._handed_out += 1
        self._unsettled += 1
        try:
            self._upcoming = next(self._wave, None)
        except Exception as error:  # noqa: BLE001 - the engine would log it and wait for ever
            self.abort(error)
        return request
