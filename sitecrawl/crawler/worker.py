"""A process of the pool: pickled calls in, pickled results out. It never imports Scrapy."""

import faulthandler
import gc
import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path

import sitecrawl.crawler.tasks  # noqa: F401 - loaded before the first page arrives


def serve() -> None:
    gc.freeze()
    gc.set_threshold(50_000)  # Tasks make many small objects and few cycles.
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    with Path(os.devnull).open("w") as nowhere, suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            function, args, kwargs, deadline = pickle.load(sys.stdin.buffer)
            # This timer needs no GIL, so it also ends a parser that is stuck in C.
            faulthandler.dump_traceback_later(deadline, exit=True, file=nowhere)
            reply: tuple[object, Exception | None]
            try:
                reply = function(*args, **kwargs), None
            except Exception as error:  # noqa: BLE001 - raised again in the parent
                reply = None, error
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(reply, results, pickle.HIGHEST_PROTOCOL)
            results.flush()
            del args, reply  # Or they would stay in memory all through the next call.


if __name__ == "__main__":
    serve()
    os._exit(0)  # A normal exit would flush the pipe to a dead parent, and complain.
