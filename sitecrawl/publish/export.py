"""Writing a stored run's files again."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sitecrawl.errors import StorageError
from sitecrawl.events import Summary
from sitecrawl.models import IN_SITEMAP
from sitecrawl.options import CrawlOptions, ExportOptions
from sitecrawl.publish.changes.comparison import Comparison
from sitecrawl.publish.shrink_guard import refuse_if_shrunken
from sitecrawl.publish.site import PublishedSite
from sitecrawl.publish.writers.files import publish_run
from sitecrawl.snapshot.database import SNAPSHOT, no_snapshot_in, storage_errors
from sitecrawl.snapshot.edits import has_edits
from sitecrawl.snapshot.finalize import finalize_run
from sitecrawl.snapshot.history import date_pages, record_changes
from sitecrawl.snapshot.run import Run
from sitecrawl.snapshot.store import Store, open_for_reading
from sitecrawl.storage.folder import Folder, cache_for
from sitecrawl.storage.reading import is_read_only, local_copy
from sitecrawl.storage.workspace import Workspace, folder_at, open_workspace


def export(options: ExportOptions) -> Summary:
    began = time.monotonic()
    home = folder_at(options.directory)
    copy = folder_at(options.to) if options.to else None
    if copy and copy.identity() == home.identity():
        copy = None
    with (
        _opened(options, home, only_to_read=copy is not None) as (store, workspace),
        _chosen_run(store, options) as run,
    ):
        site = PublishedSite(run, options.applied_to(CrawlOptions.restore(run.options)))
        with storage_errors((copy or home).scratch):
            files = publish_run(site, workspace, copy)
        outcomes = run.outcome_counts()
        name = "the unfinished run" if options.partial else f"run {run.id}"
        written = f"{name} of {run.started[:10]}"
    next_step = f"deploy {copy.address()} with your site" if copy else f"read {home.address('llms.txt')}"
    seconds = time.monotonic() - began
    return Summary(site.scope.home, outcomes, site.notices, files, seconds, next_step=next_step, run=written)


@contextmanager
def _opened(options: ExportOptions, home: Folder, *, only_to_read: bool) -> Iterator[tuple[Store, Workspace]]:
    """The store that holds the run, and the workspace that records which files were written."""
    if only_to_read:
        # If the snapshot's folder is read-only, the record of written files goes to the user's cache. A remote folder's
        # scratch directory is in the cache anyway.
        is_unwritable = isinstance(options.directory, Path) and is_read_only(options.directory)
        record = cache_for(home.identity()) if is_unwritable else home.scratch
        with open_for_reading(local_copy(options.directory)) as store, open_workspace(record) as workspace:
            yield store, workspace
    elif home.has(SNAPSHOT):
        with open_workspace(options.directory) as workspace:
            yield workspace.store, workspace
    else:
        raise no_snapshot_in(home.address())


@contextmanager
def _chosen_run(store: Store, options: ExportOptions) -> Iterator[Run]:
    if not options.partial:
        yield store.kept(options.run)
        return
    with store.copy_of_unfinished() as run:
        stored = CrawlOptions.restore(run.options)
        finalize_run(run, stored.max_pages, stored.docs_version)
        if run.outcome_counts().keys().isdisjoint(IN_SITEMAP):
            raise StorageError("The unfinished run has no page yet; let its crawl go on first.")
        if run.previous and has_edits(run.previous) and not options.force:
            raise StorageError(
                "Item pipelines edited or dropped pages of the last run, and export cannot run them; "
                "let the crawl finish, or pass --force to write the pages as they were crawled."
            )
        record_changes(run, Comparison(run.previous, run, stored))
        date_pages(run)
        if run.previous and not (options.to or options.force):
            refuse_if_shrunken(run, run.previous)
        yield run
