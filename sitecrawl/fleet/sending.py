"""The side of the fleet that `sitecrawl batch` is on."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from celery.beat import Scheduler
from celery.schedules import ParseException, crontab
from pydantic import TypeAdapter, ValidationError
from redis import RedisError

from sitecrawl.batch.sites import Batch
from sitecrawl.errors import StorageError, UsageError
from sitecrawl.events import BatchProgress, Listener, Notice
from sitecrawl.fleet.app import START_BATCH, broker_errors, celery_app, connect
from sitecrawl.fleet.board import Board
from sitecrawl.fleet.messages import plain, send_tasks
from sitecrawl.options.values import Seconds

_LOOK_EVERY_SECONDS = 0.5
_PATIENCE_SECONDS = 120


class Sent:
    def __init__(self, board: Board, broker: str) -> None:
        self._board = board
        self._broker = broker
        self._closing: tuple[str, str] | None = None

    def updates(self) -> Iterator[BatchProgress]:
        """Until the batch has ended. It sits out a restart of Redis, and then raises StorageError."""
        seen, heard_at = 0, time.monotonic()
        while not self._closing:
            time.sleep(_LOOK_EVERY_SECONDS)
            is_late = time.monotonic() - heard_at > _PATIENCE_SECONDS
            with broker_errors(self._broker) if is_late else suppress(RedisError):
                closing, ended, running = self._board.closing(), self._board.results(seen), self._board.running()
                self._closing, seen, heard_at = closing, seen + len(ended), time.monotonic()
                yield BatchProgress(ended, len(running), sum(running))

    def index(self) -> str:
        """Its address. Raises StorageError if the workers could not write it."""
        assert self._closing
        address, error = self._closing
        if error:
            raise StorageError(error)
        return address


def send(batch: Batch, broker: str, tell: Listener) -> Sent:
    """Raises StorageError."""
    _warn_of_a_local_folder(batch, tell)
    with broker_errors(broker), celery_app(broker) as app:
        return Sent(send_tasks(app, connect(broker), plain(batch)), broker)


def send_on_schedule(batch: Batch, broker: str, when: str, tell: Listener) -> None:
    """Run Celery beat until a signal stops it. Raises SitecrawlError."""
    entry = {"task": START_BATCH, "schedule": _schedule(when), "kwargs": {"batch": plain(batch)}}
    connect(broker).close()
    _warn_of_a_local_folder(batch, tell)
    app = celery_app(broker)
    app.conf.beat_schedule = {"batch": entry | {"options": {"kwargsrepr": f"{len(batch)} sites"}}}
    app.conf.result_expires = None  # Or beat would add a task of its own, to clean up results.
    app.Beat(scheduler_cls=Scheduler, loglevel="INFO", quiet=True).run()


def _schedule(when: str) -> object:
    with suppress(ValidationError):
        if (seconds := TypeAdapter(Seconds).validate_python(when)) > 0:
            return seconds
    try:
        return crontab.from_string(when)
    except (ValueError, ParseException):
        raise UsageError(
            f"Cannot use {when!r} as --schedule; give a cron line like '0 3 * * *', or an interval like 6h."
        ) from None


def _warn_of_a_local_folder(batch: Batch, tell: Listener) -> None:
    if isinstance(batch.output, Path):
        message = f"Every worker must see the folder {batch.output.resolve()}; if they do not, use s3://bucket/path"
        tell(Notice(message, urgent=True))
