"""The other end of `api.child`: options in; events, then a result or an error, out. It stops with its parent."""

import os
import pickle
import signal
import sys
import threading
from contextlib import closing, suppress

from sitecrawl import errors
from sitecrawl.crawler.crawl_job import CrawlJob
from sitecrawl.crawler.list_job import ListJob
from sitecrawl.crawler.runner import run
from sitecrawl.options import CrawlOptions


def serve() -> None:
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    options = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    sending = threading.Lock()

    def send(kind: str, value: object) -> None:
        with sending, suppress(BrokenPipeError):
            pickle.dump((kind, value), results)
            results.flush()

    try:
        if isinstance(options, CrawlOptions):
            send("result", run(CrawlJob(options), lambda event: send("event", event)))
        else:
            with closing(run(ListJob(options), lambda event: send("event", event))) as listing:
                send("result", listing.whole())
    except errors.StoppedError as error:
        send("StoppedError", (str(error), error.exit_status - 128))
    except errors.SitecrawlError as error:
        # The parent need not import our own subclasses, nor Scrapy with them.
        send(next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ == errors.__name__), (str(error),))


def _stop_with_parent() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    serve()
    os._exit(0)
