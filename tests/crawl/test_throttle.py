"""One host's throttle, on a clock that moves only when it sleeps."""

import asyncio
from types import SimpleNamespace

import pytest

from sitecrawl.crawler.download import throttle as module
from sitecrawl.crawler.download.throttle import MAX_PAUSE, MAX_REFUSALS, Backoff, HostThrottle, Ticket
from sitecrawl.crawler.errors import FetchError, HostRefusesError


class Clock:
    now = 0.0

    async def sleep(self, seconds):
        self.now += max(seconds, 0)
        await asyncio.sleep(0)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def send(throttle, clock, status=200, *, url="/a", takes=0.25, retry_after=None):
    """Returns when the request was let go."""
    entered_at = asyncio.run(throttle.enter(Ticket()))
    clock.now += takes
    if status == 429:
        throttle.refused(url, status, entered_at, retry_after)
    else:
        throttle.answered(url, status, entered_at, takes)
    throttle.leave()
    return entered_at


def test_the_delay_runs_from_the_end_of_the_last_answer(clock):
    throttle = HostThrottle("a.example", 2, 8, clock.sleep)
    assert [send(throttle, clock, takes=0.5) for _ in range(3)] == pytest.approx([0, 2.5, 5])


@pytest.mark.parametrize(("delay", "at_once"), [(0, 3), (0.1, 1)])
def test_requests_go_together_only_where_there_is_no_delay(clock, delay, at_once):
    async def count_sent():
        throttle, tickets = HostThrottle("a.example", delay, 3, clock.sleep), [Ticket() for _ in range(5)]
        waiting = [asyncio.create_task(throttle.enter(ticket)) for ticket in tickets]
        for _ in range(20 * len(waiting)):
            await asyncio.sleep(0)
        return sum(ticket.is_sent for ticket in tickets)

    assert asyncio.run(count_sent()) == at_once


def test_the_delay_never_shrinks(clock):
    throttle = HostThrottle("a.example", 2, 8, clock.sleep)
    assert not throttle.slow_to(1)
    assert throttle.slow_to(5)
    assert throttle.delay == 5


def test_retry_after_pauses_the_whole_host(clock):
    throttle = HostThrottle("a.example", 0, 8, clock.sleep)
    send(throttle, clock, 429, retry_after=30)
    assert send(throttle, clock, url="/other") == 30.25


def test_without_retry_after_the_pause_doubles(clock):
    throttle = HostThrottle("a.example", 0, 8, clock.sleep)
    seconds_when_sent = [send(throttle, clock, 429, takes=0) for _ in range(4)]
    assert seconds_when_sent == [0, 0.5, 1.5, 3.5], "each pause should be twice the last"


def test_a_very_long_retry_after_ends_the_crawl(clock):
    throttle = HostThrottle("a.example", 0, 8, clock.sleep)
    send(throttle, clock, 429, retry_after=MAX_PAUSE + 1)
    with pytest.raises(HostRefusesError, match="Retry-After"):
        send(throttle, clock)


def test_many_refusals_end_the_crawl_only_if_they_are_of_several_pages(clock):
    throttle = HostThrottle("a.example", 0, 8, clock.sleep)
    for url in [*["/broken"] * MAX_REFUSALS, "/second", "/third"]:
        send(throttle, clock, 429, url=url)
    with pytest.raises(HostRefusesError, match="keeps refusing"):
        send(throttle, clock)


def test_a_withdrawn_request_is_not_sent(clock):
    (ticket := Ticket()).withdraw()
    with pytest.raises(FetchError, match="no longer wanted"):
        asyncio.run(HostThrottle("a.example", 0, 8, clock.sleep).enter(ticket))


def test_one_broken_page_causes_no_backoff():
    backoff = Backoff()
    for _ in range(9):
        backoff.answered(0.1)
        backoff.failed("/one-broken-page")
    assert not backoff.pause


@pytest.mark.parametrize(
    "strain",
    [lambda backoff, n: backoff.failed(f"/{n}"), lambda backoff, n: backoff.answered(3)],
    ids=["failures", "slow answers"],
)
def test_a_strained_server_gets_a_pause_until_it_recovers(strain):
    backoff = Backoff()
    for _ in range(9):
        backoff.answered(0.1)
    for n in range(4):
        strain(backoff, n)
    assert backoff.pause
    for _ in range(20):
        backoff.answered(0.1)
    assert not backoff.pause
