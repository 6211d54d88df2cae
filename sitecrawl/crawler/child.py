"""The other end of `api.child`: options in; events, then a result or an error, out. It stops with its parent."""

import os
import pickle
import sys
import threading
import time
from contextlib import closing, suppress

from sitecrawl import errors
from sitecrawl.crawler.crawl_job import CrawlJob
from sitecrawl.crawler.list_job import ListJob
from sitecrawl.crawler.runner import run
from sitecrawl.events import Arrival, Event
from sitecrawl.options import CrawlOptions

_TICK = 0.1


def serve() -> None:
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    options, deadline = pickle.load(sys.stdin.buffer)
    leash = _Leash(deadline)
    sending = threading.Lock()

    def send(kind: str, value: object) -> None:
        with sending, suppress(BrokenPipeError):
            pickle.dump((kind, value), results)
            results.flush()

    def tell(event: Event) -> None:
        send("event", event)
        if isinstance(event, Arrival):
            leash.consent.acquire()

    try:
        if isinstance(options, CrawlOptions):
            send("result", run(CrawlJob(options), tell))
        else:
            with closing(run(ListJob(options), tell)) as listing:
                send("result", listing.whole())
    except errors.StoppedError as error:
        send("StoppedError", (str(error), error.exit_status - 128))
    except errors.SitecrawlError as error:
        # The parent need not import our own subclasses, nor Scrapy with them.
        send(next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ == errors.__name__), (str(error),))


class _Leash:
    """Ends the process at once, with no last checkpoint: another crawl may soon have its place."""

    def __init__(self, deadline: float) -> None:
        self.consent = threading.Semaphore(0)
        self._deadline = deadline
        for duty in (self._hear_parent, self._watch_the_clock):
            threading.Thread(target=duty, daemon=True).start()

    def _hear_parent(self) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                if (deadline := pickle.load(sys.stdin.buffer)) is None:
                    self.consent.release()
                else:
                    self._deadline = deadline
        os._exit(1)

    def _watch_the_clock(self) -> None:
        time.sleep(_TICK)  # Later deadlines may have come while the libraries loaded.
        while time.monotonic() < self._deadline:
            time.sleep(_TICK)
        os._exit(1)


if __name__ == "__main__":
    serve()
    os._exit(0)
