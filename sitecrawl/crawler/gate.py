"""When the next request to one site may go."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable

from scrapy.exceptions import IgnoreRequest

from sitecrawl.crawler.failures import HostRefusesError
from sitecrawl.crawler.strain import Strain
from sitecrawl.web.dates import spell_duration

MAX_PAUSE = 3600
MAX_REFUSALS = 7

_FIRST_PAUSE = 0.5
_LONGEST_OWN_PAUSE = 8
# One or two broken pages are not a host that refuses.
_MIN_REFUSED_URLS = 3


class Gate:
    """The delay runs from the end of one answer to the start of the next request, so no gap can be shorter."""

    def __init__(self, site: str, delay: float, concurrency: int, sleep: Callable[[float], Awaitable[None]]) -> None:
        self.site = site
        self.delay = delay
        self.strain = Strain()
        self._concurrency = concurrency
        self._sleep = sleep
        self._queue = asyncio.Lock()
        self._someone_left = asyncio.Event()
        self._inside = 0
        self._last_left = self._paused_at = self._paused_until = -math.inf
        self._refused_urls: list[str] = []
        self._closed_because: str | None = None

    async def enter(self, is_wanted: Callable[[], bool]) -> float:
        """Wait for our turn, and return the time of entry. Raises HostRefusesError."""
        async with self._queue:
            while True:
                if self._closed_because:
                    raise HostRefusesError(self._closed_because)
                if not is_wanted():
                    raise IgnoreRequest("it is no longer wanted")
                if self._inside >= (1 if self.delay or self.strain.pause or self._refused_urls else self._concurrency):
                    self._someone_left.clear()
                    await self._someone_left.wait()
                    continue
                wait = max(self._last_left + self.delay + self.strain.pause, self._paused_until) - time.monotonic()
                await self._sleep(wait)
                if wait <= 0:
                    self._inside += 1
                    return time.monotonic()

    def leave(self) -> None:
        self._inside -= 1
        self._last_left = time.monotonic()
        self._someone_left.set()

    def accepted(self, entered_at: float) -> None:
        if entered_at > self._paused_at:
            self._refused_urls.clear()

    def refused(self, url: str, status: int, entered_at: float, retry_after: float | None) -> float:
        """Pause the whole site, and return for how long."""
        now = time.monotonic()
        # Requests that were already on their way when we paused are no new refusal.
        if entered_at > self._paused_at:
            self._refused_urls.append(url)
            self._paused_at = now
        refusals = len(self._refused_urls)
        pause = (
            min(_FIRST_PAUSE * 2 ** min(refusals - 1, 10), _LONGEST_OWN_PAUSE) if retry_after is None else retry_after
        )
        self._paused_until = max(self._paused_until, now + pause)
        if pause > MAX_PAUSE:
            self._closed_because = (
                f"{self.site} answered HTTP {status} with a Retry-After of {spell_duration(pause)}; "
                "run the same command after that, and it goes on from here."
            )
        elif refusals >= MAX_REFUSALS and len(set(self._refused_urls)) >= _MIN_REFUSED_URLS:
            self._closed_because = (
                f"{self.site} keeps refusing us (HTTP {status}, {refusals} times in a row); "
                "run the same command later or with a longer --delay, and it goes on from here."
            )
        return 0 if self._closed_because else pause
