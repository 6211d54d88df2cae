"""The sending side of a fleet: `sitecrawl batch` queues the tasks and follows their results."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from celery.beat import Scheduler
from redis import RedisError

from sitecrawl.batch.sites import Batch
from sitecrawl.errors import StorageError
from sitecrawl.events import BatchProgress, Listener, Notice
from sitecrawl.fleet.app import START_BATCH, broker_errors, celery_app, connect
from sitecrawl.fleet.messages import as_message, send_tasks
from sitecrawl.fleet.results import BatchResults
from sitecrawl.fleet.schedules import schedule_of
from sitecrawl.text.plain import counted

_POLL_SECONDS = 0.5
_MAX_WAIT_SECONDS = 120


class Sent:
    """A batch that has been sent to the workers."""

    def __init__(self, results: BatchResults, broker: str) -> None:
        self._results = results
        self._broker = broker
        self._ending: tuple[str, str] | None = None

    def updates(self) -> Iterator[BatchProgress]:
        """Yields progress until the batch ends. Raises StorageError if Redis is down for two minutes."""
        seen, heard_at = 0, time.monotonic()
        while not self._ending:
            time.sleep(_POLL_SECONDS)
            is_late = time.monotonic() - heard_at > _MAX_WAIT_SECONDS
            with broker_errors(self._broker) if is_late else suppress(RedisError):
                ending, ended, running = self._results.ending(), self._results.results(seen), self._results.running()
                self._ending, seen, heard_at = ending, seen + len(ended), time.monotonic()
                yield BatchProgress(ended, len(running), sum(running))

    def index(self) -> str:
        """The address of the batch's index page. Raises StorageError if the workers could not write it."""
        assert self._ending
        address, error = self._ending
        if error:
            raise StorageError(error)
        return address


def send(batch: Batch, broker: str, emit: Listener) -> Sent:
    """Raises StorageError."""
    _warn_of_a_local_folder(batch, emit)
    with broker_errors(broker), celery_app(broker) as app:
        return Sent(send_tasks(app, connect(broker), as_message(batch)), broker)


def send_on_schedule(batch: Batch, broker: str, when: str, emit: Listener) -> None:
    """Run Celery beat until a signal stops it. Raises SitecrawlError."""
    entry = {"task": START_BATCH, "schedule": schedule_of(when), "kwargs": {"batch": as_message(batch)}}
    connect(broker).close()
    _warn_of_a_local_folder(batch, emit)
    app = celery_app(broker)
    app.conf.beat_schedule = {"batch": entry | {"options": {"kwargsrepr": counted(len(batch), "site")}}}
    app.conf.result_expires = None  # Or beat would add a task of its own, to clean up results.
    app.Beat(scheduler_cls=Scheduler, loglevel="INFO", quiet=True).run()


def _warn_of_a_local_folder(batch: Batch, emit: Listener) -> None:
    if isinstance(batch.output, Path):
        message = f"Every worker must see the folder {batch.output.resolve()}; if they do not, use s3://bucket/path"
        emit(Notice(message, urgent=True))
