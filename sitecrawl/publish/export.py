"""Writing a stored run's files again."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from sitecrawl.errors import StorageError
from sitecrawl.events import Summary
from sitecrawl.models import IN_SITEMAP
from sitecrawl.options import CrawlOptions, ExportOptions
from sitecrawl.publish.changes import Comparison
from sitecrawl.publish.edition import Edition
from sitecrawl.publish.files import publish
from sitecrawl.publish.safety import refuse_if_shrunken
from sitecrawl.snapshot.conclusion import conclude
from sitecrawl.snapshot.database import SNAPSHOT, no_snapshot_in, storage_errors
from sitecrawl.snapshot.history import record_changes
from sitecrawl.snapshot.run import Run
from sitecrawl.snapshot.store import Store, open_for_reading
from sitecrawl.storage.reading import local_copy
from sitecrawl.storage.workspace import folder_at, open_workspace


def export(options: ExportOptions) -> Summary:
    began, home = time.monotonic(), folder_at(options.directory)
    copy = folder_at(options.to) if options.to else None
    copy = None if copy and copy.identity() == home.identity() else copy
    with ExitStack() as held:
        if copy:
            store = held.enter_context(open_for_reading(local_copy(options.directory)))
            # A copy only reads a remote snapshot, so the list of its files is kept on this machine.
            workspace = held.enter_context(open_workspace(home.scratch))
        elif home.has(SNAPSHOT):
            workspace = held.enter_context(open_workspace(options.directory))
            store = workspace.store
        else:
            raise no_snapshot_in(home.address())
        run = held.enter_context(_chosen_run(store, options))
        edition = Edition(run, options.applied_to(CrawlOptions.restore(run.options)))
        with storage_errors((copy or home).scratch):
            files = publish(edition, workspace, copy)
        outcomes = run.outcome_counts()
    return Summary(edition.scope.home, outcomes, edition.notices, files, time.monotonic() - began)


@contextmanager
def _chosen_run(store: Store, options: ExportOptions) -> Iterator[Run]:
    if not options.partial:
        yield store.kept(options.run)
        return
    with store.copy_of_unfinished() as run:
        stored = CrawlOptions.restore(run.options)
        conclude(run, stored.max_pages)
        if run.outcome_counts().keys().isdisjoint(IN_SITEMAP):
            raise StorageError("The unfinished run has no page yet; let its crawl go on first.")
        record_changes(run, Comparison(run.previous, run, stored))
        if run.previous and not (options.to or options.force):
            refuse_if_shrunken(run, run.previous)
        yield run
