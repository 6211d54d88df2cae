"""Settled pages are committed a few at a time. A kill loses those few, whole, and the next run asks for them again."""

import asyncio
from collections.abc import Callable

_MOST_PAGES = 16
_LONGEST_WAIT = 0.1


class Commits:
    def __init__(self, commit: Callable[[], None], on_error: Callable[[Exception], None]) -> None:
        self._commit = commit
        self._on_error = on_error
        self._waiting = 0
        self._timer: asyncio.TimerHandle | None = None

    def one_more(self) -> None:
        self._waiting += 1
        self._timer = self._timer or asyncio.get_running_loop().call_later(_LONGEST_WAIT, self.flush)
        if self._waiting >= _MOST_PAGES:
            self.flush()

    def flush(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._waiting, self._timer = 0, None
            try:
                self._commit()
            except Exception as error:  # noqa: BLE001 - the event loop would only log it
                self._on_error(error)
