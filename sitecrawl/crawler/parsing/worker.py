"""A process of the pool: pickled calls in, pickled results out. It never imports Scrapy."""

import faulthandler
import gc
import os
import pickle
import socket
import sys
import threading
import time
from contextlib import suppress

import sitecrawl.crawler.parsing.tasks  # noqa: F401 - loaded before the first page arrives
from sitecrawl.processes import LENGTH, socket_to_parent

_BEGUN = LENGTH.pack(0)
# The parent ends a task at its deadline. In case the parent was killed, the worker ends itself somewhat later.
_OWN_LIMIT_IN_DEADLINES = 1.5
_CHECKS_PER_LIMIT = 10
_READ_BUFFER_BYTES = 2**16
_OBJECTS_WORTH_COLLECTING = 50_000


class _Watchdog(threading.Thread):
    """Ends this process if one task runs for `limit` seconds. Setting a timer for each task would slow small ones."""

    def __init__(self, limit: float) -> None:
        super().__init__(daemon=True)
        self.task: object = None
        self._limit = limit
        self._nowhere = os.open(os.devnull, os.O_WRONLY)
        self._restart_timer()  # Now, since the first task may hold the GIL before this thread ever runs.

    def run(self) -> None:
        seen = None
        while True:
            if self.task is None or self.task is not seen:
                self._restart_timer()
            seen = self.task
            time.sleep(self._limit / _CHECKS_PER_LIMIT)

    def _restart_timer(self) -> None:
        # This timer needs no GIL, so it also ends a parser that is stuck in C.
        faulthandler.dump_traceback_later(self._limit, exit=True, file=self._nowhere)


def serve(parent: socket.socket, deadline: float) -> None:
    gc.freeze()
    gc.disable()  # Collect only between tasks: during one, nearly all objects are still in use.
    calls = parent.makefile("rb", _READ_BUFFER_BYTES)
    watchdog = _Watchdog(deadline * _OWN_LIMIT_IN_DEADLINES)
    watchdog.start()
    with suppress(EOFError, ConnectionError, pickle.UnpicklingError):
        while True:
            function, args, kwargs = pickle.load(calls)
            parent.sendall(_BEGUN)
            watchdog.task = object()
            reply: tuple[object, Exception | None]
            try:
                reply = function(*args, **kwargs), None
            except Exception as error:  # noqa: BLE001 - raised again in the parent
                reply = None, error
            message = pickle.dumps(reply)
            watchdog.task = None
            parent.sendall(LENGTH.pack(len(message)) + message)
            del args, reply, message  # Or they would stay in memory all through the next call.
            if gc.get_count()[0] > _OBJECTS_WORTH_COLLECTING:
                gc.collect()


if __name__ == "__main__":
    serve(socket_to_parent(), float(sys.argv[1]))
