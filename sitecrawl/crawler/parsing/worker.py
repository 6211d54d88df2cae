"""A process of the pool: pickled calls in, pickled results out. It never imports Scrapy."""

import gc
import pickle
import signal
import socket
import sys
from contextlib import suppress

import sitecrawl.crawler.parsing.tasks  # noqa: F401 - loaded before the first page arrives
from sitecrawl.processes import LENGTH


def _die_after(seconds: float) -> None:
    """0 is never. The signal has no handler, so it also ends a parser that is stuck in C."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_REAL, seconds)


def serve(parent: socket.socket) -> None:
    gc.freeze()
    gc.set_threshold(50_000)  # Tasks make many small objects and few cycles.
    calls = parent.makefile("rb", 2**16)
    with suppress(EOFError, ConnectionError, pickle.UnpicklingError):
        while True:
            function, args, kwargs, deadline = pickle.load(calls)
            _die_after(deadline)
            reply: tuple[object, Exception | None]
            try:
                reply = function(*args, **kwargs), None
            except Exception as error:  # noqa: BLE001 - raised again in the parent
                reply = None, error
            _die_after(0)
            message = pickle.dumps(reply)
            parent.sendall(LENGTH.pack(len(message)) + message)
            del args, reply, message  # Or they would stay in memory all through the next call.


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
