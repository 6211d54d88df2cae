import asyncio
import os
import re

import pytest

from sitecrawl.crawler.pool import Pool, WorkerError


@pytest.mark.parametrize(
    ("task", "error"),
    [((int, "x"), ValueError), ((os._exit, 1), WorkerError), ((re.match, "(a+)+$", "a" * 60 + "!"), WorkerError)],
    ids=["raises", "crashes", "hangs"],
)
def test_a_bad_task_costs_only_itself(task, error):
    async def run(pool):
        with pytest.raises(error):
            await pool.run(*task)
        return await pool.run(os.getpid)

    pool = Pool(deadline=1)
    try:
        assert asyncio.run(run(pool)) != os.getpid()
    finally:
        pool.close()
