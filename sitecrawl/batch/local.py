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


def run_here(batch: Batch, jobs: int) -> Generator[BatchProgress, None, None]:
    """Closing the generator stops the crawls. Running the same batch again resumes them."""
    hosts, waiting, running = _Hosts(), list(batch.sites), dict[Future[SiteResult | Site], Attempt]()
    yield BatchProgress(batch.refused, 0, 0)
    with ThreadPoolExecutor(jobs) as threads:
        try:
            while waiting or running:
                for site in list(waiting):
                    if len(running) < jobs and hosts.take(*site.hosts):
                        waiting.remove(site)
                        attempt = Attempt(site, batch.output, hosts.take)
                        running[threads.submit(_try, attempt, hosts)] = attempt
                if not running:
                    time.sleep(_POLL_SECONDS)
                ended = wait(running, _POLL_SECONDS, FIRST_COMPLETED).done
                running = {future: attempt for future, attempt in running.items() if future not in ended}
                outcomes = [future.result() for future in ended]
                waiting += [outcome for outcome in outcomes if isinstance(outcome, Site)]
                results = [outcome for outcome in outcomes if isinstance(outcome, SiteResult)]
                yield BatchProgress(results, len(running), sum(attempt.done for attempt in running.values()))
        finally:
            for attempt in running.values():
                attempt.child.ask_to_stop()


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
