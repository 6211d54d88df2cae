"""Writing a stored run's files again."""

import time

from sitecrawl.errors import StorageError
from sitecrawl.events import Summary
from sitecrawl.models import IN_SITEMAP
from sitecrawl.options import CrawlOptions, ExportOptions
from sitecrawl.publish.changes import Comparison
from sitecrawl.publish.edition import Edition
from sitecrawl.publish.files import publish
from sitecrawl.publish.safety import refuse_if_shrunken
from sitecrawl.snapshot.conclusion import conclude
from sitecrawl.snapshot.database import locked, storage_errors
from sitecrawl.snapshot.history import record_changes
from sitecrawl.snapshot.run import Run
from sitecrawl.snapshot.store import Store, open_for_reading


def export(options: ExportOptions) -> Summary:
    with open_for_reading(options.directory) as store, locked(options.directory):
        if not options.partial:
            return _write(store, store.kept(options.run), options)
        with store.copy_of_unfinished() as run:
            stored = CrawlOptions.restore(run.options)
            conclude(run, stored.max_pages)
            if run.outcome_counts().keys().isdisjoint(IN_SITEMAP):
                raise StorageError("The unfinished run has no page yet; let its crawl go on first.")
            record_changes(run, Comparison(run.previous, run, stored))
            if run.previous and not (options.to or options.force):
                refuse_if_shrunken(run, run.previous)
            return _write(store, run, options)


def _write(store: Store, run: Run, options: ExportOptions) -> Summary:
    began, target = time.monotonic(), options.to or options.directory
    edition = Edition(run, options.applied_to(CrawlOptions.restore(run.options)))
    with storage_errors(target):
        files = publish(edition, store, target, is_copy=target.resolve() != options.directory.resolve())
    return Summary(edition.scope.home, run.outcome_counts(), edition.notices, files, time.monotonic() - began)
