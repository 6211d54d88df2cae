import asyncio
import os
import re
from contextlib import closing

import pytest

from sitecrawl.crawler.parsing.pool import Pool, WorkerError


@pytest.mark.parametrize(
    ("task", "error"),
    [((int, "x"), ValueError), ((os._exit, 1), WorkerError), ((re.match, "(a+)+$", "a" * 60 + "!"), WorkerError)],
    ids=["raises", "crashes", "hangs"],
)
def test_a_bad_task_costs_only_itself(task, error):
    """The tasks that wait behind it, in the same worker, go to another."""

    async def run():
        with closing(Pool(deadline=1)) as pool:
            good = [pool.run(len, b"x" * size) for size in range(0, 3_000_000, 100_000)]
            return await asyncio.gather(good[0], pool.run(*task), *good[1:], return_exceptions=True)

    first, bad, *rest = asyncio.run(run())
    assert isinstance(bad, error)
    assert [first, *rest] == list(range(0, 3_000_000, 100_000))
