"""Redis has no acknowledgements, so Celery delivers a task again once its visibility timeout has passed.

A timeout longer than any crawl would leave a killed worker's sites waiting for as long. Ours is short, and a living
worker keeps resetting it for the tasks that it holds.
"""

import threading
import time
from contextlib import suppress
from typing import Any

from celery.worker.state import reserved_requests
from redis import RedisError

from sitecrawl.fleet.app import PREFIX

_DELIVERY_TIMES = f"{PREFIX}unacked_index"


def keep_tasks_invisible(redis: Any, every: float) -> None:
    def reset() -> None:
        while True:
            time.sleep(every)
            # Another thread may be changing the set.
            with suppress(RuntimeError, RedisError):
                if times := {request.message.delivery_tag: time.time() for request in reserved_requests}:
                    redis.zadd(_DELIVERY_TIMES, times, xx=True)

    threading.Thread(target=reset, daemon=True).start()
