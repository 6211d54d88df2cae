"""Errors as one sentence and an exit status."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from sitecrawl.errors import SitecrawlError, StoppedError
from sitecrawl.text.plain import one_line

FOUND_SOMETHING = 3


@contextmanager
def exit_on_error() -> Iterator[None]:
    try:
        yield
    except StoppedError as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(error.exit_status)  # A normal exit would wait for threads that are still at work.
    except SitecrawlError as error:
        print(f"Error: {one_line(str(error))}", file=sys.stderr)
        sys.exit(error.exit_status)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
