"""Lends publishing the crawl's workers, which are idle by then, for work that needs nothing but the run."""

import logging
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from sitecrawl.snapshot.database import connect, file_of
from sitecrawl.snapshot.run import Run

P = ParamSpec("P")
T = TypeVar("T")

logger = logging.getLogger(__name__)

# For fewer, a worker would take longer to load this package than to do the work.
FEWEST_PAGES_TO_SHARE = 300


class Workers(Protocol):
    """Other processes."""

    @property
    def size(self) -> int: ...

    def start(self, task: Callable[[], T]) -> Callable[[], T]:
        """Returns a function that waits for the task's result, or raises."""


class SideWork:
    """Starts tasks that read one run. The result is the same with workers as without."""

    def __init__(self, run: Run, workers: Workers | None = None) -> None:
        self._run = run
        self._workers = workers if workers and run.count_pages() >= FEWEST_PAGES_TO_SHARE else None
        self.at_once = max(1, self._workers.size) if self._workers else 1
        """How many tasks can run at the same time."""

    def start(self, task: Callable[Concatenate[Run, P], T], *args: P.args, **kwargs: P.kwargs) -> Callable[[], T]:
        """Returns a function that gives the result of `task(run, ...)`. With no workers, calling it runs the task."""
        run = self._run
        here = partial(task, run, *args, **kwargs)
        if self._workers is None or run.db.in_transaction:  # A worker would see only what is committed.
            return cache(here)
        wait = self._workers.start(partial(_on_the_run, file_of(run.db), run.id, task, *args, **kwargs))
        return cache(partial(_result_of, wait, here))


def _on_the_run(file: str, run_id: int, task: Callable[Concatenate[Run, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
    with closing(connect(file)) as db:
        return task(Run(db, run_id), *args, **kwargs)


def _result_of(wait: Callable[[], T], here: Callable[[], T]) -> T:
    """A task on a huge site may outlast a worker's deadline. It is then done here, where any real error recurs."""
    try:
        return wait()
    except Exception as error:  # noqa: BLE001
        logger.info("A worker could not help with publishing: %r", error)
        return here()
