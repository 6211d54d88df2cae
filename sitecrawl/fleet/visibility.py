"""Redis has no acknowledgements, so Celery delivers a task again once its visibility timeout has passed.

A timeout longer than any crawl would leave a killed worker's sites waiting for as long. Ours is short, and a living
worker keeps resetting it for the tasks that it holds.
"""

import threading
import time
from contextlib import suppress
from typing import Any

from celery.signals import task_received
from redis import RedisError

from sitecrawl.fleet.app import PREFIX

_DELIVERY_TIMES = f"{PREFIX}unacked_index"


def keep_tasks_invisible(redis: Any, every: float) -> None:
    held: set[Any] = set()
    task_received.connect(lambda request, **_: held.add(request), weak=False)

    def reset() -> None:
        while True:
            time.sleep(every)
            held.difference_update([request for request in held.copy() if request.acknowledged])
            if times := {request.message.delivery_tag: time.time() for request in held.copy()}:
                with suppress(RedisError):
                    redis.zadd(_DELIVERY_TIMES, times, xx=True)

    threading.Thread(target=reset, daemon=True).start()
