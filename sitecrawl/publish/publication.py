"""From a finished crawl to published files. After a kill at any step, the same command does all of them again."""

import shlex
import time

from sitecrawl.errors import CrawlError
from sitecrawl.events import Listener, Notice, Summary, WrittenFile
from sitecrawl.llm.model import Model
from sitecrawl.models import IN_SITEMAP
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.boilerplate import Boilerplate
from sitecrawl.publish.changes.change_set import ChangeSet
from sitecrawl.publish.changes.comparison import Comparison
from sitecrawl.publish.changes.webhook import post_changes
from sitecrawl.publish.outline.kinds import PageKinds
from sitecrawl.publish.shrink_guard import refuse_if_shrunken
from sitecrawl.publish.side_work import SideWork, Workers
from sitecrawl.publish.site import PublishedSite
from sitecrawl.publish.warnings import first_step, missing_page_notices, skip_notices, why_nothing_to_publish
from sitecrawl.publish.writers.files import publish_run
from sitecrawl.snapshot.edits import clear_edits, has_edits
from sitecrawl.snapshot.history import date_pages, record_changes
from sitecrawl.snapshot.previous_run import SPOT_CHECK_TURNS, PreviousRun
from sitecrawl.snapshot.requests import requests_of
from sitecrawl.snapshot.run import Run, RunState
from sitecrawl.storage.workspace import Workspace
from sitecrawl.text.plain import counted

_MIN_PAGES_FOR_ADVICE = 5
_STALE_DATE = "Changed, though its date in the sitemap did not; if the site is yours, correct the date"


class Publication:
    """Publishes a run in three steps: the constructor checks it and builds `site`, then `write_files`, then `complete`.

    The user's pipelines get the site's pages between the first two steps. If the run is not fit to publish, either of
    those two discards it and raises CrawlError.
    """

    def __init__(
        self,
        workspace: Workspace,
        run: Run,
        options: CrawlOptions,
        model: Model | None,
        emit: Listener,
        workers: Workers | None = None,
    ) -> None:
        self._workspace, self._run, self._options = workspace, run, options
        self._files: list[WrittenFile] = []
        self._kinds = PageKinds(run, options.scope(run.home))
        clear_edits(run)
        side_work = SideWork(run, workers)
        with self._kinds.judging_all(side_work):
            boilerplate = Boilerplate(run.sample())
        self._compare_and_check(with_edits=False)
        date_pages(run)
        self.site = PublishedSite(run, options, self._kinds, boilerplate, side_work)
        self._model, self._emit, self._calls_left = model, emit, options.llm_calls
        self._summarize()

    def write_files(self) -> None:
        run, previous = self._run, self._run.previous
        if has_edits(run) or (previous and has_edits(previous)):
            self._compare_and_check(with_edits=True)
            self.site.apply_edits()
        if has_edits(run):
            self._summarize()
        self._workspace.store.reserve_number(run)
        self._files = publish_run(self.site, self._workspace)

    def complete(self, began: float) -> Summary:
        """Tell the webhook, and make this the run that the next one is compared with."""
        run, options, store, home = self._run, self._options, self._workspace.store, self.site.scope.home
        changes = ChangeSet.recorded(run).for_people()
        notices = [*run.notices(), *missing_page_notices(run), *self.site.notices]
        notices += [Notice(_STALE_DATE, url) for url in self._stale_dates]
        notices += skip_notices(run)
        if options.webhook and changes.has_changes and not changes.first_crawl:
            failure = post_changes(options.webhook, home, run.id, changes, options)
            if failure:
                notices.append(failure)
        advice = self._advice()
        run.advance(RunState.PUBLISHED)
        store.discard(store.published_runs()[: -options.runs_to_keep])
        self._workspace.checkpoint()
        in_words = "" if changes.first_crawl else str(changes)
        outcomes = run.outcome_counts()
        seconds = time.monotonic() - began
        next_step = self._next_step(changes)
        return Summary(home, outcomes, notices, self._files, seconds, in_words, requests_of(run), advice, next_step)

    def _summarize(self) -> None:
        if self._model:
            summaries = self.site.summaries
            self.site.warn(summaries.write_missing(self._model, self._calls_left, self._emit))
            self._calls_left -= summaries.calls

    def _next_step(self, changes: ChangeSet) -> str:
        folder = self._workspace.folder
        if changes.first_crawl:
            return first_step(self._run.outcome_counts(), folder)
        command = shlex.join(["sitecrawl", "changes", folder.address()])
        return f"see what changed with `{command}`" if changes.has_changes else ""

    def _advice(self) -> str:
        run, options = self._run, self._options
        if not run.previous or options.trust_lastmod or options.source_folder or self._stale_dates:
            return ""
        pages = len(PreviousRun(run, run.previous).with_same_date())
        if pages < _MIN_PAGES_FOR_ADVICE:
            return ""
        saved = counted(pages - pages // SPOT_CHECK_TURNS, "request")
        return f"The sitemap's dates were right, so --trust-lastmod would have saved {saved}"

    def _compare_and_check(self, *, with_edits: bool) -> None:
        run = self._run
        comparison = Comparison(run.previous, run, self._options, self._kinds, with_edits=with_edits)
        try:
            if run.outcome_counts().keys().isdisjoint(IN_SITEMAP):
                raise CrawlError(why_nothing_to_publish(run, self._options.start_url))
            record_changes(run, comparison)
            if run.previous and not self._options.force:
                refuse_if_shrunken(run, run.previous)
        except CrawlError:
            self._workspace.store.discard([run])
            raise
        self._stale_dates = comparison.stale_dates
