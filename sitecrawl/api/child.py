"""A job in a process of its own. Twisted's reactor cannot restart, and a cancelled task would not stop a crawl."""

import asyncio
import pickle
import subprocess
from contextlib import suppress
from typing import Any, Self

from sitecrawl import errors
from sitecrawl.events import Listener
from sitecrawl.options import CrawlOptions, ListingOptions
from sitecrawl.processes import start_module

_SECONDS_TO_STOP = 5


class Child:
    def __init__(self, options: CrawlOptions | ListingOptions) -> None:
        self._options = options

    def __enter__(self) -> Self:
        self._process = start_module("sitecrawl.crawler.child")
        assert self._process.stdin
        pickle.dump(self._options, self._process.stdin)
        self._process.stdin.flush()
        return self

    def __exit__(self, *exception: object) -> None:
        """Once this returns, no further request is sent."""
        self.stop()
        with suppress(OSError), self._process:
            pass

    def stop(self) -> None:
        self._process.terminate()
        try:
            self._process.wait(_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            self._process.kill()

    def result(self, progress: Listener | None) -> Any:
        """Wait for it, passing its events on. Raises SitecrawlError."""
        assert self._process.stdout
        while True:
            try:
                kind, value = pickle.load(self._process.stdout)
            except (EOFError, ValueError, pickle.UnpicklingError):
                raise errors.CrawlError(
                    "The crawl's process ended early; call again, and it goes on from there."
                ) from None
            if kind == "result":
                return value
            if kind != "event":
                raise getattr(errors, kind)(*value)
            if progress:
                progress(value)


def run_in_child(options: CrawlOptions | ListingOptions, progress: Listener | None) -> Any:
    with Child(options) as child:
        return child.result(progress)


async def arun_in_child(options: CrawlOptions | ListingOptions, progress: Listener | None) -> Any:
    """`progress` is called on the event loop."""
    loop = asyncio.get_running_loop()

    async def call(event: Any) -> None:
        if progress:
            progress(event)

    def on_the_loop(event: Any) -> None:
        # Waited for, so that an exception from it stops the crawl.
        asyncio.run_coroutine_threadsafe(call(event), loop).result()

    with Child(options) as child:
        return await asyncio.to_thread(child.result, on_the_loop if progress else None)
