"""Has a page wait for those that were requested before it, so that a choice among them does not depend on timing."""

import asyncio
import time
from collections.abc import Callable
from typing import cast

from scrapy.crawler import Crawler

from sitecrawl.crawler.scheduler import FrontierScheduler

_SECONDS_BETWEEN_LOOKS = 0.02


class Turns:
    """The order of pages at one point of the crawl."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._max_wait = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._passed: set[str] = set()
        """The keys of the pages that have had their turn or timed out, so that later pages need not wait for them."""

    async def wait(self, key: str, matters: Callable[[str], bool]) -> None:
        """Waits for each earlier page whose key `matters`, up to a time-out: one that was dropped never arrives."""
        scheduler = cast("FrontierScheduler", self._crawler.engine.scheduler)
        deadline = time.monotonic() + self._max_wait
        while earlier := set(filter(matters, scheduler.in_progress_before(key))) - self._passed:
            if time.monotonic() > deadline:
                self._passed |= earlier
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        self._passed.add(key)
