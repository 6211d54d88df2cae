"""A batch on this machine."""

import math
import time
from collections import defaultdict
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from threading import Lock

from sitecrawl.batch.attempt import Attempt, HostBusyError
from sitecrawl.batch.sites import Batch, Site
from sitecrawl.events import BatchProgress
from sitecrawl.models import SiteResult

_POLL_SECONDS = 0.2


class _Hosts:
    """Which hosts are being crawled, or must still be left alone after a crawl."""

    def __init__(self) -> None:
        self._free_at: dict[str, float] = defaultdict(float)
        self._lock = Lock()

    def take(self, *hosts: str) -> bool:
        with self._lock:
            if is_free := all(self._free_at[host] <= time.monotonic() for host in hosts):
                self._free_at.update(dict.fromkeys(hosts, math.inf))
            return is_free

    def release(self, hosts: list[str], cooldown: float) -> None:
        self._free_at.update(dict.fromkeys(hosts, time.monotonic() + cooldown))


class _Queue:
    """The sites that wait for their hosts or for a free thread, and those that are being crawled."""

    def __init__(self, batch: Batch, jobs: int) -> None:
        self._output = batch.output
        self._jobs = jobs
        self._hosts = _Hosts()
        self._waiting = list(batch.sites)
        self._running: dict[Future[SiteResult | Site], Attempt] = {}

    def is_empty(self) -> bool:
        return not self._waiting and not self._running

    def start_ready_sites(self, threads: ThreadPoolExecutor) -> None:
        for site in list(self._waiting):
            if len(self._running) < self._jobs and self._hosts.take(*site.hosts):
                self._waiting.remove(site)
                attempt = Attempt(site, self._output, self._hosts.take)
                self._running[threads.submit(_try, attempt, self._hosts)] = attempt

    def poll(self) -> BatchProgress:
        """Wait briefly for crawls to end. A site that met a busy host goes back in the queue."""
        if not self._running:
            time.sleep(_POLL_SECONDS)
        results = []
        for future in wait(self._running, _POLL_SECONDS, FIRST_COMPLETED).done:
            del self._running[future]
            if isinstance(outcome := future.result(), Site):
                self._waiting.append(outcome)
            else:
                results.append(outcome)
        return BatchProgress(results, len(self._running), sum(attempt.done for attempt in self._running.values()))

    def stop(self) -> None:
        for attempt in self._running.values():
            attempt.child.ask_to_stop()


def run_here(batch: Batch, jobs: int) -> Generator[BatchProgress, None, None]:
    """Closing the generator stops the crawls. Running the same batch again resumes them."""
    queue = _Queue(batch, jobs)
    yield BatchProgress(batch.refused, 0, 0)
    with ThreadPoolExecutor(jobs) as threads:
        try:
            while not queue.is_empty():
                queue.start_ready_sites(threads)
                yield queue.poll()
        finally:
            queue.stop()


def _try(attempt: Attempt, hosts: _Hosts) -> SiteResult | Site:
    """The result, or the site again if it must wait for a host."""
    held = attempt.site.hosts
    try:
        return attempt.run()
    except HostBusyError as busy:
        held = [host for host in held if host != busy.host]
        return attempt.site
    except Exception as error:  # noqa: BLE001 - whatever it is, the other sites go on
        return attempt.failure(error)
    finally:
        hosts.release(held, attempt.cooldown)
