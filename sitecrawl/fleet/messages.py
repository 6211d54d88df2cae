"""A batch as Celery's messages, which are JSON."""

import uuid
from dataclasses import asdict
from typing import Any

from celery import Celery

from sitecrawl.batch.sites import Batch
from sitecrawl.fleet.app import CRAWL_SITE
from sitecrawl.fleet.results import BatchResults
from sitecrawl.models import SiteResult


def as_message(batch: Batch) -> dict[str, Any]:
    """The batch as JSON values.

    A local output folder becomes a file:// URL, so that workers use a local copy of the snapshot: SQLite is not safe on
    a shared disk.
    """
    output = batch.output if isinstance(batch.output, str) else f"file://{batch.output.resolve()}"
    return {"output": output, "sites": list(map(asdict, batch.sites)), "refused": list(map(asdict, batch.refused))}


def send_tasks(app: Celery, redis: Any, batch: dict[str, Any], batch_id: str | None = None) -> BatchResults:
    batch_id, sites, refused = batch_id or uuid.uuid4().hex, batch["sites"], batch["refused"]
    results = BatchResults(redis, batch_id)
    for number, result in enumerate(refused, len(sites)):
        results.record(number, SiteResult(**result))
    shared = {"batch_id": batch_id, "total": len(sites) + len(refused), "output": batch["output"]}
    for number, site in enumerate(sites):
        message = shared | {"number": number, "site": site}
        # Without kwargsrepr, Celery would log all the options, including secrets.
        app.send_task(CRAWL_SITE, kwargs=message, kwargsrepr=site["url"])
    return results
