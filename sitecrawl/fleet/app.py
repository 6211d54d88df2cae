"""Celery's settings, and the connection to Redis."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from celery import Celery
from kombu.exceptions import OperationalError
from redis import Redis, RedisError

from sitecrawl.errors import StorageError
from sitecrawl.web.urls import without_login

PREFIX = "sitecrawl:"
"""Every key starts with this, so that the Redis server can be shared."""
CRAWL_SITE, START_BATCH = "sitecrawl.crawl_site", "sitecrawl.start_batch"

_TIMEOUT = 10
_RESTORES_IN_A_VISIBILITY_TIMEOUT = 4


def celery_app(broker: str, visibility_timeout: float = 60) -> Celery:
    app = Celery("sitecrawl", broker=broker)
    app.conf.update(
        task_serializer="json",
        accept_content=["json"],
        task_ignore_result=True,
        # Acknowledge a task only when its site is done, so that a killed worker's task is delivered again.
        task_acks_late=True,
        task_reject_on_worker_lost=True,
        # No prefetching: a site that waits on a busy worker could be crawled by an idle one.
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        broker_connection_max_retries=None,
        broker_transport_options={
            "global_keyprefix": PREFIX,
            "visibility_timeout": visibility_timeout,
            "unacked_restore_interval": max(1, int(visibility_timeout / _RESTORES_IN_A_VISIBILITY_TIMEOUT)),
            "unacked_restore_throttle": 1,
            "unacked_mutex_expire": int(visibility_timeout),
        },
    )
    if broker.startswith("rediss://"):
        # Celery would otherwise check no certificate.
        given = {name: value for name, value in parse_qsl(urlsplit(broker).query) if name.startswith("ssl_")}
        app.conf.broker_use_ssl = {"ssl_cert_reqs": "required"} | given
    return app


def connect(broker: str) -> Redis:
    """Raises StorageError."""
    with broker_errors(broker):
        redis = Redis.from_url(broker, decode_responses=True, socket_timeout=_TIMEOUT, socket_connect_timeout=_TIMEOUT)
        redis.ping()
    return redis


@contextmanager
def broker_errors(broker: str) -> Iterator[None]:
    try:
        yield
    except (RedisError, OperationalError, ValueError) as error:
        address = without_login(broker)
        cause = str(error).rstrip(".")
        raise StorageError(f"Cannot use Redis at {address} ({cause}); check that it runs, and --broker.") from None
