"""Runs a job in a child process, since Twisted's reactor cannot restart and cancelling a task stops no crawl."""

import asyncio
import inspect
import math
import pickle
import signal
import subprocess
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import Any

from sitecrawl import errors
from sitecrawl.events import Event, FirstRequest, Listener
from sitecrawl.options import CrawlOptions, ListingOptions
from sitecrawl.processes import STOP, start_module

_SECONDS_TO_STOP = 5
_TICK = 0.2


class Child:
    """The process of one job. Any thread may stop it or give it a deadline, also before it has started."""

    def __init__(self, *, emits_pages: bool = False) -> None:
        self._emits_pages = emits_pages
        self._process: subprocess.Popen[bytes] | None = None
        self._deadline = math.inf
        self._is_stopping = False
        self._lock = threading.Lock()

    @contextmanager
    def running(self, options: CrawlOptions | ListingOptions) -> Iterator[None]:
        """Start the process. When the block ends, the process has ended too."""
        with self._lock:
            if self._is_stopping:
                raise errors.StoppedError("Stopped before it began.", signal.SIGTERM)
            try:
                process = self._process = start_module("sitecrawl.crawler.process.child")
            except OSError as error:
                raise errors.CrashError(f"Cannot start a process ({error.strerror}); run fewer at a time.") from error
            self._send((options, self._emits_pages, self._deadline))
        try:
            yield
        finally:
            self.ask_to_stop()
            try:
                process.wait(_SECONDS_TO_STOP)
            except subprocess.TimeoutExpired:
                process.kill()
            with self._lock, suppress(OSError), process:
                self._process = None

    def ask_to_stop(self) -> None:
        with self._lock:
            if not self._is_stopping:
                self._send(STOP)
            self._is_stopping = True

    def live_until(self, moment: float) -> None:
        """Set the `time.monotonic()` at which the process kills itself. A later call replaces it."""
        with self._lock:
            self._deadline = moment
            self._send(moment)

    def _send(self, message: object) -> None:
        if self._process and self._process.stdin:
            with suppress(OSError):  # The process has ended.
                pickle.dump(message, self._process.stdin)
                self._process.stdin.flush()

    def result(self, progress: Listener | None) -> Any:
        """Wait for the job's result, and pass its events to `progress` meanwhile. Raises SitecrawlError."""
        reader = ThreadPoolExecutor(1)
        try:
            while True:
                # On Windows, Ctrl-C interrupts neither reading a pipe nor waiting without a time-out.
                received = reader.submit(self.receive)
                while not wait([received], _TICK).done:
                    pass
                is_result, value = received.result()
                if is_result:
                    return value
                with self.handling(value):
                    if progress:
                        progress(value)
        finally:
            reader.shutdown(wait=False)

    def receive(self) -> tuple[bool, Any]:
        """Wait for the next event or the result, and say whether it is the result. Raises SitecrawlError."""
        process = self._process
        assert process
        assert process.stdout
        try:
            kind, value = pickle.load(process.stdout)
        except (EOFError, ValueError, pickle.UnpicklingError):
            raise errors.CrashError(
                "The crawl's process ended early; start it again, and it goes on from there."
            ) from None
        if kind not in ("result", "event"):
            raise getattr(errors, kind)(*value)
        return kind == "result", value

    @contextmanager
    def handling(self, event: Event) -> Iterator[None]:
        """Wraps the handling of an event. After a FirstRequest, the child waits until this block ends."""
        try:
            yield
        except BaseException:
            if isinstance(event, FirstRequest) and self._process:
                self._process.kill()  # It is blocked until we answer, so it would not stop when asked.
            raise
        if isinstance(event, FirstRequest):
            with self._lock:
                self._send(None)


def run_in_child(
    options: CrawlOptions | ListingOptions, progress: Listener | None, *, emits_pages: bool = False
) -> Any:
    with (child := Child(emits_pages=emits_pages)).running(options):
        return child.result(progress)


async def arun_in_child(
    options: CrawlOptions | ListingOptions, progress: Callable[[Event], object] | None, *, emits_pages: bool = False
) -> Any:
    """`progress` is called on the event loop, and awaited if it is async."""
    loop = asyncio.get_running_loop()
    # Use our own thread, since a few long crawls would fill the event loop's default pool.
    with ThreadPoolExecutor(1) as reader, (child := Child(emits_pages=emits_pages)).running(options):
        while True:
            is_result, value = await loop.run_in_executor(reader, child.receive)
            if is_result:
                return value
            with child.handling(value):
                if progress and inspect.iscoroutine(pending := progress(value)):
                    await pending
