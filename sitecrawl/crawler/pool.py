"""A process pool in which one bad page can cost only itself.

`ProcessPoolExecutor` does not do that: one dead worker breaks it, a hung one cannot be ended, and all of them
outlive a killed parent. These workers end with their standard input.
"""

import asyncio
import os
import pickle
import queue
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar, cast

from sitecrawl.processes import start_module

P = ParamSpec("P")
T = TypeVar("T")

_MAX_WORKERS = 16


class WorkerError(Exception):
    """A task crashed its worker, or ran past the deadline."""


class _Worker:
    def __init__(self) -> None:
        self._process = start_module("sitecrawl.crawler.worker")

    def call(self, task: object) -> tuple[Any, Exception | None]:
        assert self._process.stdin
        assert self._process.stdout
        pickle.dump(task, self._process.stdin, pickle.HIGHEST_PROTOCOL)
        self._process.stdin.flush()
        return cast("tuple[Any, Exception | None]", pickle.load(self._process.stdout))

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self.kill()


class Pool:
    def __init__(self, deadline: float = 60) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._deadline = deadline
        self._threads = ThreadPoolExecutor(min(cores, _MAX_WORKERS))
        self._workers: set[_Worker] = set()
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()
        # One worker loads its libraries while robots.txt is fetched. The rest start when they are needed.
        self._idle.put(self._start_worker())

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call `function` in a worker. Raises what it raises, or WorkerError."""
        task = (function, args, kwargs, self._deadline)
        return cast("T", await asyncio.get_running_loop().run_in_executor(self._threads, self._call, task))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in list(self._workers):
            worker.kill()
        while not self._idle.empty():
            self._idle.get().close()

    def _start_worker(self) -> _Worker:
        self._workers.add(worker := _Worker())
        return worker

    def _call(self, task: object) -> object:
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            worker = self._start_worker()
        try:
            result, error = worker.call(task)
        except (EOFError, OSError, pickle.UnpicklingError):
            worker.close()
            self._workers.discard(worker)
            raise WorkerError(f"it crashed the parser, or took it over {self._deadline:g} s") from None
        self._idle.put(worker)
        if error:
            raise error
        return result
