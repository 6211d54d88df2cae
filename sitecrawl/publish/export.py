"""Writing a stored run's files again."""

import time

from sitecrawl.events import Summary
from sitecrawl.options import CrawlOptions, ExportOptions
from sitecrawl.publish.edition import Edition
from sitecrawl.publish.files import publish
from sitecrawl.snapshot.database import locked, storage_errors
from sitecrawl.snapshot.store import open_for_reading


def export(options: ExportOptions) -> Summary:
    began, target = time.monotonic(), options.to or options.directory
    with open_for_reading(options.directory) as store, locked(options.directory), storage_errors(target):
        run = store.latest()
        edition = Edition(run, options.applied_to(CrawlOptions.restore(run.options)))
        files = publish(edition, store, target, is_copy=target.resolve() != options.directory.resolve())
        return Summary(edition.scope.home, run.outcome_counts(), edition.notices, files, time.monotonic() - began)
