"""Keeps work that a later call may pick up, either by its cursor or by repeating a call that got no answer."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from sitecrawl.errors import UsageError
from sitecrawl.mcp_server.replies import offset_of
from sitecrawl.mcp_server.work import Work

_ANSWERS_KEPT = 16
# Work that no call returns for is cancelled, so it cannot hold a host for ever or give a stale answer later.
_ABANDONED_AFTER_SECONDS = 300


class KeptWork:
    """Finds or starts the work of a call, and forgets old work."""

    def __init__(self) -> None:
        self._works: dict[str, Work] = {}
        self._callers = Counter[Work]()
        self._timers: dict[Work, asyncio.TimerHandle] = {}

    def find_or_start(self, tool: Callable[..., Any], arguments: dict[str, Any], cursor: str | None) -> Work:
        offset_of(cursor)
        if name := (cursor or "").partition(":")[0]:
            if name not in self._works or self._works[name].tool != tool:
                raise UsageError("That cursor has expired; call again without it.")
            self._works[name] = self._works.pop(name)  # Move it to the end: the least recently used is evicted first.
            return self._works[name]
        for work in self._works.values():
            if not work.is_answered and (work.tool, work.arguments) == (tool, arguments):
                return work
        work = Work(tool, arguments)
        self._works[work.name] = work
        return work

    @contextmanager
    def awaited(self, work: Work) -> Iterator[None]:
        """Keeps the work from expiring for as long as a call waits for it."""
        self._callers[work] += 1
        if timer := self._timers.pop(work, None):
            timer.cancel()
        try:
            yield
        finally:
            self._callers -= Counter([work])
            if not work.is_answered and not self._callers[work]:
                loop = asyncio.get_running_loop()
                self._timers[work] = loop.call_later(_ABANDONED_AFTER_SECONDS, self._abandon, work)
            for old in [each for each in self._works.values() if each.is_answered][:-_ANSWERS_KEPT]:
                del self._works[old.name]

    def forget(self, work: Work) -> None:
        self._works.pop(work.name, None)

    def _abandon(self, work: Work) -> None:
        work.task.cancel()
        self.forget(work)
        del self._timers[work]
