"""A job in a process of its own. Twisted's reactor cannot restart, and a cancelled task would not stop a crawl."""

import asyncio
import math
import pickle
import signal
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sitecrawl import errors
from sitecrawl.events import FirstRequest, Listener
from sitecrawl.options import CrawlOptions, ListingOptions
from sitecrawl.processes import start_module

_SECONDS_TO_STOP = 5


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
            if self._process and not self._is_stopping:
                self._process.terminate()
            self._is_stopping = True

    def live_until(self, moment: float) -> None:
        """At that `time.monotonic()` it dies at once, unless this is called again."""
        with self._lock:
            self._deadline = moment
            self._send(moment)

    def _send(self, message: object) -> None:
        if self._process and self._process.stdin:
            with suppress(BrokenPipeError):
                pickle.dump(message, self._process.stdin)
                self._process.stdin.flush()

    def result(self, progress: Listener | None) -> Any:
        """Wait for it, passing its events on. Raises SitecrawlError."""
        process = self._process
        assert process
        assert process.stdout
        while True:
            try:
                kind, value = pickle.load(process.stdout)
            except (EOFError, ValueError, pickle.UnpicklingError):
                raise errors.CrashError(
                    "The crawl's process ended early; start it again, and it goes on from there."
                ) from None
            if kind == "result":
                return value
            if kind != "event":
                raise getattr(errors, kind)(*value)
            try:
                if progress:
                    progress(value)
            except BaseException:
                if isinstance(value, FirstRequest):
                    process.kill()  # It is blocked until we answer, so it would not act on SIGTERM.
                raise
            if isinstance(value, FirstRequest):
                with self._lock:
                    self._send(None)


def run_in_child(
    options: CrawlOptions | ListingOptions, progress: Listener | None, *, emits_pages: bool = False
) -> Any:
    with (child := Child(emits_pages=emits_pages)).running(options):
        return child.result(progress)


async def arun_in_child(
    options: CrawlOptions | ListingOptions, progress: Listener | None, *, emits_pages: bool = False
) -> Any:
    """`progress` is called on the event loop."""
    loop = asyncio.get_running_loop()

    async def call(event: Any) -> None:
        if progress:
            progress(event)

    def on_the_loop(event: Any) -> None:
        # Waited for, so that an exception from it stops the crawl.
        asyncio.run_coroutine_threadsafe(call(event), loop).result()

    with (child := Child(emits_pages=emits_pages)).running(options):
        return await asyncio.to_thread(child.result, on_the_loop if progress else None)
