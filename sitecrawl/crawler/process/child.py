"""The child process of `api.child`. It reads pickled options, and writes events and then a result or an error."""

import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import BinaryIO

from sitecrawl import errors
from sitecrawl.crawler.process.head_start import get_a_head_start
from sitecrawl.events import Event, FirstRequest
from sitecrawl.options import CrawlOptions
from sitecrawl.processes import STOP

_TICK = 0.1
# As in a shell, the exit status after a signal is this plus the signal's number.
_SIGNAL_EXIT_BASE = 128


def serve() -> None:
    messages, results = _take_standard_input(), sys.stdout.buffer
    sys.stdout = sys.stderr  # A stray print must not get among the results.
    options, emits_pages, deadline = pickle.load(messages)
    get_a_head_start(workers=2 if isinstance(options, CrawlOptions) else 1)
    from sitecrawl.crawler.process.runner import run_job_for

    watchdog = _Watchdog(messages, deadline)
    sending = threading.Lock()

    def send(kind: str, value: object) -> None:
        with sending, suppress(OSError):  # The parent has gone.
            pickle.dump((kind, value), results)
            results.flush()

    def emit(event: Event) -> None:
        send("event", event)
        if isinstance(event, FirstRequest):
            watchdog.may_go_on.acquire()

    try:
        send("result", run_job_for(options, emit, emits_pages=emits_pages))
    except errors.StoppedError as error:
        send("StoppedError", (str(error), error.exit_status - _SIGNAL_EXIT_BASE))
    except errors.SitecrawlError as error:
        # Send the public base class, so that the parent need not import the crawler's subclasses, and Scrapy with them.
        public_class = next(kind for kind in type(error).__mro__ if kind.__module__ == errors.__name__)
        send(public_class.__name__, (str(error),))


def _take_standard_input() -> BinaryIO:
    """Moves stdin to a new descriptor: on Windows, a thread blocked on stdin can hang an import or a new process."""
    taken = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return taken


class _Watchdog:
    """Exits when the parent dies or the deadline passes. It saves no checkpoint: another crawl may own the folder."""

    def __init__(self, messages: BinaryIO, deadline: float) -> None:
        self._messages = messages
        self.may_go_on = threading.Semaphore(0)
        self._deadline = deadline
        for target in (self._read_from_parent, self._watch_the_clock):
            threading.Thread(target=target, daemon=True).start()

    def _read_from_parent(self) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                if (message := pickle.load(self._messages)) is None:
                    self.may_go_on.release()
                elif message == STOP:
                    signal.raise_signal(signal.SIGTERM)
                else:
                    self._deadline = message
        os._exit(1)

    def _watch_the_clock(self) -> None:
        time.sleep(_TICK)  # The parent may have extended the deadline while we were importing.
        while time.monotonic() < self._deadline:
            time.sleep(_TICK)
        os._exit(1)


if __name__ == "__main__":
    serve()
    os._exit(0)
