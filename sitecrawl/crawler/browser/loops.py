"""Playwright runs on an event loop of its own: on Windows, the kind that Twisted needs cannot start its driver.

Playwright's objects are used only on that loop, and the crawler's only on the reactor's.
"""

import asyncio
import sys
import threading
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

from sitecrawl.crawler.signals import logger

T = TypeVar("T")


async def on_loop(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    """Await `work` on another thread's loop. Cancelling this cancels it."""
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


async def on_browser_loop(work: Coroutine[Any, Any, T]) -> T:
    return await on_loop(_browser_loop(), work)


@cache
def _browser_loop() -> asyncio.AbstractEventLoop:
    loop: asyncio.AbstractEventLoop
    if sys.platform == "win32":
        loop = asyncio.ProactorEventLoop()
    else:
        loop = asyncio.SelectorEventLoop()
    # A dead driver leaves failed Playwright tasks behind. Only log those: any call that we await raises its own error.
    loop.set_exception_handler(lambda _, context: logger.debug("Playwright: %s", context))
    threading.Thread(target=loop.run_forever, name="playwright", daemon=True).start()
    return loop
