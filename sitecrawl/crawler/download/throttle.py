"""When the next request to one site may go."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable

from sitecrawl.crawler.errors import FetchError, HostRefusesError
from sitecrawl.models import Outcome
from sitecrawl.text.plain import format_duration
from sitecrawl.web.statuses import is_server_error

MAX_PAUSE = 3600
MAX_REFUSALS = 7

# Added to the delay, so that a coarse clock cannot shorten it: 16 ms on Windows before Python 3.13.
_CLOCK_STEP = time.get_clock_info("monotonic").resolution
_FIRST_PAUSE = 0.5
_LONGEST_OWN_PAUSE = 8
# We give up on a host only if it refused this many different URLs. One or two may just be broken pages.
_MIN_REFUSED_URLS = 3
# Keeps the power of two from overflowing.
_MAX_DOUBLINGS = 10

_FAILING_URLS_FOR_A_BACKOFF = 3
_MIN_BACKOFF, _MAX_BACKOFF = 0.05, 0.5
_SLOW_SECONDS = 1
_SLOWER_THAN_USUAL = 4
_ANSWERS_AVERAGED = 5


class Ticket:
    """A request's place in a throttle's queue. Its sender can see whether it has gone, and withdraw it until then."""

    def __init__(self) -> None:
        self.is_sent = False
        self.is_withdrawn = False

    def withdraw(self) -> None:
        self.is_withdrawn = True

    def mark(self, *, is_sent: bool) -> None:
        self.is_sent = is_sent


class Backoff:
    """The pause that is added to a host's delay while its answers fail or grow slow."""

    def __init__(self) -> None:
        self.pause = 0.0
        """While it is not 0, requests also go one at a time."""
        self._failing: set[str] = set()
        self._answers = 0
        self._latency = 0.0
        self._usual_latency = math.inf

    def failed(self, url: str) -> None:
        self._failing.add(url)
        if len(self._failing) >= _FAILING_URLS_FOR_A_BACKOFF:
            self.pause = min(max(2 * self.pause, _MIN_BACKOFF), _MAX_BACKOFF)

    def answered(self, seconds: float) -> None:
        self._failing.clear()
        self._answers += 1
        self._latency += (seconds - self._latency) / min(self._answers, _ANSWERS_AVERAGED)
        if self._answers >= _ANSWERS_AVERAGED:
            self._usual_latency = min(self._usual_latency, self._latency)
        if self._latency > max(_SLOW_SECONDS, _SLOWER_THAN_USUAL * self._usual_latency):
            self.pause = _MAX_BACKOFF
        elif self.pause > _MIN_BACKOFF:
            self.pause /= 2
        else:
            self.pause = 0


class HostThrottle:
    """The delay runs from the end of one answer to the start of the next request, so no gap can be shorter."""

    def __init__(self, site: str, delay: float, concurrency: int, sleep: Callable[[float], Awaitable[None]]) -> None:
        self.site = site
        self.delay = delay
        self._backoff = Backoff()
        self._concurrency = concurrency
        self._sleep = sleep
        self._queue = asyncio.Lock()
        self._someone_left = asyncio.Event()
        self._in_flight = 0
        self._last_left = self._paused_at = self._paused_until = -math.inf
        self._refused_urls: list[str] = []
        self._closed_because: str | None = None

    def slow_to(self, delay: float) -> bool:
        """Raises the delay to `delay`, and returns whether it grew. The delay never shrinks."""
        if delay <= self.delay:
            return False
        self.delay = delay
        return True

    async def enter(self, ticket: Ticket, wait_first: float = 0) -> float:
        """Wait for our turn, and return the time of entry. Raises HostRefusesError, or FetchError if withdrawn."""
        ticket.mark(is_sent=False)
        if wait_first:
            await self._sleep(wait_first)
        async with self._queue:
            while True:
                if self._closed_because:
                    raise HostRefusesError(self._closed_because)
                if ticket.is_withdrawn:
                    raise FetchError(Outcome.EXCLUDED, "it is no longer wanted")
                one_at_a_time = self.delay or self._backoff.pause or self._refused_urls
                if self._in_flight >= (1 if one_at_a_time else self._concurrency):
                    self._someone_left.clear()
                    await self._someone_left.wait()
                    continue
                wait = max(self._last_left + self.delay + self._backoff.pause, self._paused_until) - time.monotonic()
                await self._sleep(wait)
                if wait <= 0:
                    self._in_flight += 1
                    ticket.mark(is_sent=True)
                    return time.monotonic()

    def leave(self) -> None:
        self._in_flight -= 1
        self._last_left = time.monotonic() + (_CLOCK_STEP if self.delay else 0)
        self._someone_left.set()

    def answered(self, url: str, status: int, entered_at: float, seconds: float) -> None:
        """Records a response with any status but 429 and 503."""
        if entered_at > self._paused_at:
            self._refused_urls.clear()
        if is_server_error(status):
            self._backoff.failed(url)
        else:
            self._backoff.answered(seconds)

    def failed(self, url: str) -> None:
        self._backoff.failed(url)

    def refused(self, url: str, status: int, entered_at: float, retry_after: float | None) -> float:
        """For a 429 or 503. Pause the whole site, and return for how long."""
        now = time.monotonic()
        # A request that was sent before the last pause began does not count as a further refusal.
        if entered_at > self._paused_at:
            self._refused_urls.append(url)
            self._paused_at = now
        refusals = len(self._refused_urls)
        own_pause = min(_FIRST_PAUSE * 2 ** min(refusals - 1, _MAX_DOUBLINGS), _LONGEST_OWN_PAUSE)
        pause = own_pause if retry_after is None else retry_after
        self._paused_until = max(self._paused_until, now + pause)
        if pause > MAX_PAUSE:
            self._closed_because = (
                f"{self.site} answered HTTP {status} with a Retry-After of {format_duration(pause)}; "
                "run the same command after that, and it goes on from here."
            )
        elif refusals >= MAX_REFUSALS and len(set(self._refused_urls)) >= _MIN_REFUSED_URLS:
            self._closed_because = (
                f"{self.site} keeps refusing us (HTTP {status}, {refusals} times in a row); "
                "run the same command later or with a longer --delay, and it goes on from here."
            )
        return 0 if self._closed_because else pause
