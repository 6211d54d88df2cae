"""The work behind a tool call. It goes on in the background when the call has to answer before it ends."""

import asyncio
import inspect
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

from sitecrawl.events import DelaySet, Event, Phase
from sitecrawl.mcp_server.replies import MaybeUnfinished

T = TypeVar("T")

Pages = Callable[[str], T]
"""A long answer, as a function from a cursor to one reply. The answer is kept, so paging sends no new requests."""

_current = ContextVar["Work"]("work")
# Our own pool: asyncio's default is small, and calls waiting for one search index would block all the others.
_MAX_THREADS = 64
_threads = ThreadPoolExecutor(_MAX_THREADS)


def current_work() -> "Work":
    """The Work of the tool that calls this."""
    return _current.get()


async def in_thread(function: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_threads, function)


class Work:
    """One run of a tool. The tool may replace `describe`, `so_far` and `items_so_far` while it runs."""

    def __init__(self, tool: Callable[..., Any], arguments: dict[str, Any]) -> None:
        self.name = secrets.token_hex(4)
        self.tool, self.arguments = tool, arguments
        self.is_answered = False
        """Whether a call has been given its result or its error."""
        self.describe: Callable[[], str] = self._describe_events
        self.so_far: Pages[MaybeUnfinished | None] = lambda cursor: None
        """Gives the partial reply while the tool runs, or None if a client could mistake it for the final one."""
        self.items_so_far = 0
        self._phase, self._delay = "Reading the stored crawl", 0.0
        self.task = asyncio.create_task(self._run())
        # Retrieve the exception, or asyncio would log it whenever no call comes back for the result.
        self.task.add_done_callback(lambda task: task.cancelled() or task.exception())

    def listen(self, event: Event) -> None:
        if isinstance(event, Phase):
            self._phase = event.name
        elif isinstance(event, DelaySet):
            self._delay = max(self._delay, event.seconds)

    async def reply(self, cursor: str) -> Any:
        """The reply for `cursor`. Call it only once the task is done. Raises what the tool raised."""
        if error := self.task.exception():
            self.is_answered = True
            raise error
        answer = self.task.result()
        reply = await in_thread(partial(answer, cursor)) if callable(answer) else answer
        self.is_answered = True
        return reply

    def _describe_events(self) -> str:
        return self._phase + (f"; the site asks for {self._delay:,g} s between requests" if self._delay > 1 else "")

    async def _run(self) -> Any:
        _current.set(self)
        call = partial(self.tool, **self.arguments)
        return await (call() if inspect.iscoroutinefunction(self.tool) else in_thread(call))
