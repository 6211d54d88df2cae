"""Counting the URLs that are done and queued."""

import time

from scrapy.crawler import Crawler

from sitecrawl.crawler import signals
from sitecrawl.events import Progress
from sitecrawl.models import PageItem
from sitecrawl.snapshot.frontier import Frontier

_CHEAP_TO_COUNT = 50
_SHARE_OF_TIME_FOR_COUNTING = 0.002


class ProgressReporter:
    """Emits a Progress event for each stored page. A large frontier is counted only now and then."""

    def __init__(self, crawler: Crawler, frontier: Frontier, max_pages: int) -> None:
        self._crawler = crawler
        self._frontier = frontier
        self._max_pages = max_pages
        self._done = frontier.count_done()
        self._queued, self._recount_at = 0, 0.0
        crawler.signals.connect(self._report, signals.page_stored)

    def take_back(self, count: int) -> None:
        """Stops counting `count` URLs as done, since they will be tried again."""
        self._done -= count

    def _report(self, item: PageItem) -> None:
        self._done += 1
        self._queued -= 1
        if (now := time.monotonic()) >= self._recount_at or self._queued < _CHEAP_TO_COUNT:
            self._queued = self._frontier.count_queued()
            self._recount_at = now + (time.monotonic() - now) / _SHARE_OF_TIME_FOR_COUNTING
        queued = self._queued
        if self._max_pages:
            queued = min(queued, max(0, self._max_pages - self._done))
        signals.emit(self._crawler, Progress(item.url, *item.verdict, self._done, queued))
