"""A process pool in which one bad page can cost only itself.

`ProcessPoolExecutor` does not do that: one dead worker breaks it, a hung one cannot be ended, and all of them
outlive a killed parent. It also needs threads, which compete with the reactor for the GIL. The event loop talks to
each of these workers over a socket, and a worker exits when its socket closes.
"""

import asyncio
import pickle
import socket
import subprocess
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from typing import NamedTuple, ParamSpec, TypeVar, cast

from sitecrawl.processes import LENGTH, count_cores, start_with_socket

P = ParamSpec("P")
T = TypeVar("T")

_MAX_WORKERS = 16
_DEADLINE = 60.0
# Each worker has tasks queued, so that it does not sit idle while the reactor is busy.
_TASKS_PER_WORKER = 3
_BYTES_PER_READ = 2**18
# A task's deadline is counted in this many timer ticks, not by the clock. If this process is suspended, for however
# long, that uses up only one tick.
_TICKS = 20
_SECONDS_BETWEEN_CHECKS = 0.2


class WorkerError(Exception):
    """A task crashed its worker, or ran past the deadline."""


class _Task(NamedTuple):
    call: bytes
    reply: asyncio.Future[bytes | None]
    """Its result is None if the worker died while running it, or ran out of time."""


_Process = tuple[subprocess.Popen[bytes], socket.socket]

_started_ahead: list[_Process] = []


def start_ahead(workers: int) -> None:
    """Starts processes for this process's pool to take over. It needs no event loop."""
    _started_ahead.extend(_start(_DEADLINE) for _ in range(min(workers, count_cores())))


def _start(deadline: float) -> _Process:
    return start_with_socket("sitecrawl.crawler.parsing.worker", str(deadline))


def _end(process: subprocess.Popen[bytes], connection: socket.socket) -> None:
    connection.close()
    process.kill()
    process.wait()


class _Worker:
    def __init__(self, deadline: float, on_change: Callable[[], None]) -> None:
        self.tasks: deque[_Task] = deque()
        self.is_dead = False
        self._tick = deadline / _TICKS
        self._timer: asyncio.TimerHandle | None = None
        self._on_change = on_change
        self._loop = asyncio.get_running_loop()
        self._unsent, self._unread = bytearray(), bytearray()
        self._process, self._socket = _started_ahead.pop(0) if _started_ahead else _start(deadline)
        self._socket.setblocking(False)
        self._loop.add_reader(self._socket, self._read)

    def send(self, task: _Task) -> None:
        self.tasks.append(task)
        self._unsent += task.call
        self._write()

    def close(self) -> None:
        self._stop_timer()
        self._loop.remove_reader(self._socket)
        self._loop.remove_writer(self._socket)
        _end(self._process, self._socket)

    def _write(self) -> None:
        with suppress(OSError):  # `_read` notices a dead worker, after taking its last replies.
            del self._unsent[: self._socket.send(self._unsent)]
        if self._unsent:
            self._loop.add_writer(self._socket, self._write)
        else:
            self._loop.remove_writer(self._socket)

    def _read(self, *, is_overdue: bool = False) -> None:
        received = b""
        try:
            received = self._socket.recv(_BYTES_PER_READ)
        except BlockingIOError:
            if not is_overdue:
                return
        except ConnectionError:
            pass
        self._stop_timer()
        self._unread += received
        self._take_whole_messages()
        self.is_dead = not received
        if self.is_dead and self.tasks:
            self._answer(None)
        self._on_change()

    def _take_whole_messages(self) -> None:
        """Each message starts with its length. An empty one says that a task has begun."""
        unread = self._unread
        while len(unread) >= LENGTH.size:
            end = LENGTH.size + LENGTH.unpack_from(unread)[0]
            if len(unread) < end:
                return
            if end > LENGTH.size:
                self._answer(bytes(unread[LENGTH.size : end]))
            elif end == len(unread):  # The task's reply has not started to arrive.
                self._count_down(_TICKS)
            del unread[:end]

    def _count_down(self, ticks: int) -> None:
        if ticks:
            self._timer = self._loop.call_later(self._tick, self._count_down, ticks - 1)
        else:
            self._read(is_overdue=True)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _answer(self, reply: bytes | None) -> None:
        if not (task := self.tasks.popleft()).reply.cancelled():
            task.reply.set_result(reply)


class Pool:
    """Calls functions in worker processes, and ends a worker whose task has run for `deadline` seconds."""

    def __init__(self, deadline: float = _DEADLINE) -> None:
        self._max_workers = min(count_cores(), _MAX_WORKERS)
        self._deadline = deadline
        self._waiting: deque[_Task] = deque()
        # Start one worker now, so that it imports its libraries while Scrapy starts. The rest start on demand.
        self._workers: list[_Worker] = []
        with suppress(RuntimeError):  # Scrapy's CrawlerProcess has no running event loop yet.
            self._workers.append(_Worker(deadline, self._dispatch))

    @property
    def size(self) -> int:
        """How many workers are running. A slow crawl needs few, however many cores there are."""
        return len(self._workers)

    @property
    def is_closed(self) -> bool:
        return not self._max_workers

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call `function` in a worker. Raises what it raises, or WorkerError."""
        future = asyncio.get_running_loop().create_future()
        self._waiting.append(_Task(pickle.dumps((function, args, kwargs)), future))
        self._dispatch()
        if (reply := await future) is None:
            raise WorkerError(f"it crashed the parser, or took it over {self._deadline:g} s")
        result, error = pickle.loads(reply)
        if error:
            raise error
        return cast("T", result)

    def close(self) -> None:
        self._max_workers = 0
        while self._workers:
            self._workers.pop().close()
        while _started_ahead:
            _end(*_started_ahead.pop())

    def _dispatch(self) -> None:
        for dead in [worker for worker in self._workers if worker.is_dead]:
            self._workers.remove(dead)
            self._waiting += dead.tasks
            dead.close()
        while self._waiting and not self.is_closed:
            if len(self._workers) < self._max_workers and all(worker.tasks for worker in self._workers):
                self._workers.append(_Worker(self._deadline, self._dispatch))
            idlest = min(self._workers, key=lambda worker: len(worker.tasks))
            if len(idlest.tasks) >= _TASKS_PER_WORKER:
                return
            idlest.send(self._waiting.popleft())


class LentPool:
    """A pool, for use by a thread other than its event loop's. Create it in the loop's thread."""

    def __init__(self, pool: Pool) -> None:
        self._pool, self._loop = pool, asyncio.get_running_loop()

    @property
    def size(self) -> int:
        return self._pool.size

    def start(self, task: Callable[[], T]) -> Callable[[], T]:
        """Returns a function that waits for the result. That raises what the task raises, or WorkerError."""
        return partial(self._result_of, asyncio.run_coroutine_threadsafe(self._pool.run(task), self._loop))

    def _result_of(self, future: Future[T]) -> T:
        while not wait([future], _SECONDS_BETWEEN_CHECKS).done:
            if not self._loop.is_running() or self._pool.is_closed:
                raise WorkerError("the pool has stopped")
        return future.result()
