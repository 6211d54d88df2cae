"""`sitecrawl worker`."""

import json
import logging
import os
import socket
import sys
import threading
import warnings
from typing import Any

from celery import Task
from celery.exceptions import Reject, SecurityWarning
from celery.signals import worker_ready, worker_shutting_down
from kombu.exceptions import OperationalError
from redis import RedisError

from sitecrawl.fleet.app import CRAWL_SITE, START_BATCH, celery_app, connect
from sitecrawl.fleet.messages import send_tasks
from sitecrawl.fleet.results import BatchResults
from sitecrawl.fleet.task import RENEWALS_IN_A_LEASE, SiteMessage, SiteTask, log
from sitecrawl.fleet.visibility import keep_tasks_invisible
from sitecrawl.options import WorkerOptions
from sitecrawl.text.plain import counted


def serve(options: WorkerOptions) -> None:
    """Runs until SIGTERM or Ctrl-C. Each running crawl then saves a checkpoint and goes back in the queue."""
    assert options.broker
    redis, app, stopping = connect(options.broker), celery_app(options.broker, options.lease), threading.Event()

    def crawl_site(**fields: Any) -> None:
        message = SiteMessage(**fields)
        try:
            again_in = SiteTask(message, redis, options.lease, stopping).run()
        except RedisError as error:
            log.warning("%s: will be tried again, since Redis failed: %s", message.site["url"], error)
            again_in = options.lease / RENEWALS_IN_A_LEASE
        if again_in is None:
            return
        # Wait here, not with Celery's countdown: that parks the task on one worker, which may then be busy for hours.
        stopping.wait(again_in)
        # Reject moves this same message back to the queue, atomically. Celery's retry would send a second one, though
        # the first may be queued again already if this worker froze past the visibility timeout.
        raise Reject(requeue=True)

    def start_batch(task: Task, batch: dict[str, Any]) -> None:
        if BatchResults(redis, task.request.id).take_turn(json.dumps(batch)):
            send_tasks(app, redis, batch, task.request.id)
        else:
            log.warning("A scheduled batch is skipped, since the one before has not ended")

    app.task(crawl_site, name=CRAWL_SITE)
    retrying = {"autoretry_for": (RedisError, OperationalError), "max_retries": None, "retry_backoff": True}
    app.task(start_batch, name=START_BATCH, bind=True, retry_backoff_max=int(options.lease / 2), **retrying)
    keep_tasks_invisible(redis, options.lease / RENEWALS_IN_A_LEASE)
    worker_shutting_down.connect(lambda **_: stopping.set(), weak=False)
    worker_ready.connect(lambda **_: log.info("Ready for %s at a time", counted(options.jobs, "site")), weak=False)
    # Celery's warning about running as root names a flag that our command lacks.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    # A task that goes back in the queue is no cause for a warning.
    logging.getLogger("celery.app.trace").addFilter(lambda record: record.levelno != logging.WARNING)
    log.setLevel(logging.ERROR if options.quiet else logging.INFO)
    app.conf.worker_log_format = app.conf.worker_task_log_format = "%(asctime)s %(levelname)s %(message)s"
    # Each crawl has a process of its own already, so a thread is enough to wait for it.
    worker = app.Worker(
        hostname=f"sitecrawl-{os.getpid()}@{socket.gethostname()}",
        pool="threads",
        concurrency=options.jobs,
        loglevel="INFO" if options.verbose else "ERROR" if options.quiet else "WARNING",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    sys.exit(worker.exitcode)
