"""Where a command's result goes."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sitecrawl.errors import StorageError
from sitecrawl.storage.local import once_closed


@contextmanager
def result_stream(path: Path | None = None) -> Iterator[TextIO]:
    """Opens `path`, which is replaced only once complete, or standard output, which `head` may close early."""
    if path is None or str(path) == "-":
        with _standard_output() as out:
            yield out
        return
    # A device or a named pipe must be written to, not replaced.
    is_special = path.exists() and not path.is_file()
    partial = path if is_special else path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("w", encoding="utf-8", newline="") as file:
            yield file
        if partial != path:
            once_closed(lambda: partial.replace(path), str(path))
    except OSError as error:
        raise StorageError(f"Cannot write to {path} ({error.strerror}); choose another file with --output.") from error
    finally:
        if partial != path and partial.exists():
            partial.unlink()


@contextmanager
def _standard_output() -> Iterator[TextIO]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    try:
        yield sys.stdout
        sys.stdout.flush()
    except OSError as error:
        # Python flushes standard output again at exit, and would print the same error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL):
            sys.exit(0)
        raise StorageError(f"Cannot write the result ({error.strerror}); send it somewhere else.") from error
