"""What a worker does with one site."""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from redis import RedisError

from sitecrawl.batch.attempt import Attempt, HostBusyError
from sitecrawl.batch.index_page import write_index
from sitecrawl.batch.sites import Site
from sitecrawl.errors import CrashError, SitecrawlError, StoppedError, StorageError
from sitecrawl.fleet.lease import Lease
from sitecrawl.fleet.results import BatchResults, Tries
from sitecrawl.models import SiteResult
from sitecrawl.text.plain import counted

RENEWALS_IN_A_LEASE = 4

_MAX_TRIES = 4
_SECONDS_FOR_A_BUSY_HOST = 1
_SECONDS_BETWEEN_TRIES_AT_REDIS = 0.25
_LONGEST_BETWEEN_RENEWALS = 2

log = logging.getLogger("sitecrawl")


@dataclass
class SiteMessage:
    """The task for one site."""

    batch_id: str
    total: int
    output: str
    number: int
    site: dict[str, Any]
    mishaps: int = 0
    """Failures that are already counted when the task is sent."""


class SiteTask:
    """Locks a site's hosts, crawls it while renewing the lease, and records the result."""

    def __init__(self, message: SiteMessage, redis: Any, lease_seconds: float, stopping: threading.Event) -> None:
        self._message = message
        self._results = BatchResults(redis, message.batch_id)
        self._lease = Lease(redis, lease_seconds)
        self._failures, hosts = self._results.tries(message.number) or (message.mishaps, message.site["hosts"])
        self._attempt = Attempt(replace(Site(**message.site), hosts=hosts), message.output, self._lease.take)
        self._stopping = stopping

    def run(self) -> float | None:
        """Returns the seconds to wait before another try, or None if the site is done. Raises RedisError."""
        message, results, site = self._message, self._results, self._attempt.site
        if not results.has_ended(message.number):
            # The output folder is locked too, since a site that is read from disk has no host.
            if self._stopping.is_set() or not self._lease.take(*site.hosts, f"{message.output}/{site.folder}"):
                return _SECONDS_FOR_A_BUSY_HOST
            try:
                if not results.has_ended(message.number):
                    if not isinstance(outcome := self._crawl(), SiteResult):
                        results.note_waiting(message.number, Tries(self._failures, site.hosts))
                        return outcome
                    self._record(outcome)
                    log.info("%s: %s", site.url, outcome.error or f"published {counted(outcome.pages, 'page')}")
            finally:
                self._lease.keep_for(self._attempt.cooldown)
        if results.count_ended() == message.total and not results.ending():
            self._close_the_batch()
        return None

    def _crawl(self) -> SiteResult | float:
        """The result, or the seconds until another try: after a crash, a storage error, a stop or a busy host."""
        attempt, has_ended = self._attempt, threading.Event()
        log.info("%s: crawling", attempt.site.url)
        self._renew()
        keeper = threading.Thread(target=self._keep_renewing, args=[has_ended], daemon=True)
        keeper.start()
        try:
            return attempt.run()
        except (HostBusyError, StoppedError):
            return 0
        except (CrashError, StorageError) as error:
            if not self._stopping.is_set():
                self._failures += 1
            if self._failures == _MAX_TRIES:
                return attempt.failure(error)
            log.warning("%s: will be tried again after this: %s", attempt.site.url, error)
            return self._lease.seconds / RENEWALS_IN_A_LEASE * 2.0 ** (self._failures - 1)
        except RedisError:
            raise
        except Exception as error:  # noqa: BLE001 - a site with no result would keep its batch open for ever
            return attempt.failure(error)
        finally:
            has_ended.set()
            keeper.join()

    def _record(self, result: SiteResult) -> None:
        """Records the result, waiting out a Redis outage. A retried task would crawl again and report no changes."""
        while True:
            try:
                return self._results.record(self._message.number, result)
            except RedisError:
                if self._stopping.wait(_SECONDS_BETWEEN_TRIES_AT_REDIS):
                    raise

    def _keep_renewing(self, has_ended: threading.Event) -> None:
        while not has_ended.wait(min(self._lease.seconds / RENEWALS_IN_A_LEASE, _LONGEST_BETWEEN_RENEWALS)):
            if self._stopping.is_set():
                self._attempt.child.ask_to_stop()
            with suppress(RedisError):
                self._renew()

    def _renew(self) -> None:
        """Renews the lease and the child's deadline. If this worker freezes, the child kills itself at the deadline."""
        asked_at, child = time.monotonic(), self._attempt.child
        if self._lease.keep_for(self._lease.seconds + self._attempt.cooldown):
            child.live_until(asked_at + self._lease.seconds)
            self._results.note_running(self._message.number, self._attempt.done)
        else:
            log.warning("%s: the lease is lost, so the crawl stops", self._attempt.site.url)
            child.live_until(asked_at)

    def _close_the_batch(self) -> None:
        try:
            self._results.close(index=write_index(self._message.output, self._results.results()))
        except SitecrawlError as error:
            self._results.close(error=str(error))
