"""From a finished crawl to published files. A kill at any step leaves a run that does the same again."""

from dataclasses import dataclass

from sitecrawl.errors import CrawlError
from sitecrawl.events import Listener, Notice, WrittenFile
from sitecrawl.llm.model import Model
from sitecrawl.models import IN_SITEMAP
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.change_formats import ChangeSet
from sitecrawl.publish.changes import Comparison
from sitecrawl.publish.edition import Edition
from sitecrawl.publish.files import publish
from sitecrawl.publish.losses import loss_notices, why_nothing
from sitecrawl.publish.safety import refuse_if_shrunken
from sitecrawl.publish.webhook import post_changes
from sitecrawl.snapshot.history import record_changes
from sitecrawl.snapshot.run import Run, RunState
from sitecrawl.storage.workspace import Workspace


@dataclass(frozen=True)
class Release:
    edition: Edition
    files: list[WrittenFile]
    changes: ChangeSet
    notices: list[Notice]


def release(workspace: Workspace, run: Run, options: CrawlOptions, model: Model | None, tell: Listener) -> Release:
    """Raises CrawlError, and discards the run, if it is not fit to publish."""
    store, comparison = workspace.store, Comparison(run.previous, run, options)
    try:
        if run.outcome_counts().keys().isdisjoint(IN_SITEMAP):
            raise CrawlError(why_nothing(run, options.start_url))
        record_changes(run, comparison)
        if run.previous and not options.force:
            refuse_if_shrunken(run, run.previous)
    except CrawlError:
        store.discard([run])
        raise
    edition, changes = Edition(run, options), ChangeSet.recorded(run)
    if model:
        edition.notices += edition.summaries.write_missing(model, options.llm_calls, tell)
    files = publish(edition, workspace)
    notices = [*run.notices(), *loss_notices(run), *edition.notices]
    notices += [Notice("Changed, though its date in the sitemap did not", url) for url in comparison.stale_dates]
    if options.webhook and changes.has_changes and not changes.first_crawl:
        notices += filter(None, [post_changes(options.webhook, edition.scope.home, run.id, changes, options.timeout)])
    run.advance(RunState.PUBLISHED)
    store.discard(store.published_runs()[: -options.keep])
    workspace.checkpoint()
    return Release(edition, files, changes, notices)
