"""The main job: crawl a site into its snapshot, then publish."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from sitecrawl.crawler.checkpoints import keep_checkpointing
from sitecrawl.crawler.completion import Completion
from sitecrawl.crawler.context import Context, Job
from sitecrawl.crawler.home import StartPageError, opening_notices, source_notices
from sitecrawl.crawler.intent import sift
from sitecrawl.crawler.recall import Recall
from sitecrawl.crawler.seeding import seed
from sitecrawl.crawler.walk import Walk
from sitecrawl.errors import CrawlError, StorageError
from sitecrawl.events import Notice, Phase, Summary
from sitecrawl.llm.intent import IntentFilter
from sitecrawl.llm.model import Model
from sitecrawl.models import Visit
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.release import Release, release
from sitecrawl.snapshot.conclusion import conclude
from sitecrawl.snapshot.database import storage_errors
from sitecrawl.snapshot.memory import Memory
from sitecrawl.snapshot.run import Run, RunState
from sitecrawl.storage.workspace import Workspace, open_workspace
from sitecrawl.web.dates import spell_duration
from sitecrawl.web.text import counted
from sitecrawl.web.urls import is_loopback, site_of

_WORTH_FORETELLING_SECONDS = 600
_LONG_DELAY = 10


class CrawlJob(Job[Summary]):
    options: CrawlOptions

    def __init__(self, options: CrawlOptions) -> None:
        self.options = options
        self._release: Release | None = None
        self._workspace: Workspace | None = None
        self._began = time.monotonic()

    async def run(self, context: Context) -> Summary:
        options = self.options
        # A model that is not set up is found out before the crawl, not after it.
        model = Model() if options.summarize else None
        self._sieve = (
            IntentFilter(options.intent, options.llm_calls, context.tell, keeps_hubs=True) if options.intent else None
        )
        opening = open_workspace(options.folder, replace_damaged=options.fresh)
        workspace = await asyncio.to_thread(context.resources.enter_context, opening)
        self._workspace, store = workspace, workspace.store
        context.resources.callback(setattr, self, "_workspace", None)
        with storage_errors(workspace.folder.scratch):
            run = store.begin(options.stored(), options.lasting(), None if options.fresh else self._previous(workspace))
            self._prepare(context, run)
            saving = asyncio.create_task(keep_checkpointing(workspace, options.checkpoint, context))
            try:
                await self._crawl(context, run)
            except StartPageError:
                store.discard([run])
                raise
            finally:
                saving.cancel()
            context.tell(Phase("Writing the files"))
            # In a thread, so that signals are still answered.
            done = self._release = await asyncio.to_thread(release, workspace, run, options, model, context.tell)
            changes = "" if done.changes.first_crawl else str(done.changes)
            seconds = time.monotonic() - self._began
            return Summary(done.edition.scope.home, run.outcome_counts(), done.notices, done.files, seconds, changes)

    async def complete(self, visit: Visit) -> None:
        await self._completion(visit)

    def cut_short(self) -> None:
        if self._workspace:
            with suppress(StorageError):
                self._workspace.checkpoint()

    def items(self) -> Iterator[object]:
        return self._release.edition.pages() if self._release else iter(())

    def _previous(self, workspace: Workspace) -> Run | None:
        """Raises StorageError if the folder is another site's."""
        store, address = workspace.store, workspace.folder.address()
        runs = store.published_runs()
        if holder := runs[-1] if runs else store.unfinished():
            theirs = CrawlOptions.restore(holder.options).start_url
            if site_of(self.options.start_url) not in (site_of(theirs), site_of(holder.home or theirs)):
                raise StorageError(
                    f"{address} holds a crawl of {site_of(theirs)}; "
                    "choose another --output, or pass --fresh to replace its files."
                )
        return runs[-1] if runs else None

    def _prepare(self, context: Context, run: Run) -> None:
        options = self.options
        self._completion = Completion(context, options)
        context.mirror = options.mirror
        if options.source_folder or is_loopback(options.url):
            context.only_site = site_of(options.start_url)
        if previous := run.previous:
            context.recall = Recall(Memory(run, previous), context.parser, options)
        for notice in (*opening_notices(options.url, options), *source_notices(options)):
            context.warn(notice)

    async def _crawl(self, context: Context, run: Run) -> None:
        walk = Walk(context, run, self.options, follows_links=self.options.seed != "sitemap")
        if run.state is RunState.STARTED:
            if self.options.has_start_page:
                context.tell(Phase("Reading robots.txt and the start page"))
                await walk.fetch_start_page()
            await seed(context, walk, self.options)
            run.add_notices(notice for notice in context.notices if not notice.urgent)
            run.advance(RunState.SEEDED)
        if run.state is RunState.SEEDED:
            self._foretell(context, walk)
            await self._completion.missing.probe(context, walk.admission.scope)
            context.tell(Phase("Crawling"))
            self._stop_at_max_time(context)
            await walk.fetch_the_rest(partial(sift, run, model=self._sieve) if self._sieve else None)
            run.add_notices(notice for notice in context.notices if not notice.urgent)
            conclude(run, self.options.max_pages)

    def _stop_at_max_time(self, context: Context) -> None:
        """It is armed only now, and leaves time for a page or two, so that every run gets further."""
        if limit := self.options.max_time:
            error = CrawlError(
                f"Stopped after --max-time {spell_duration(limit)}; the same command goes on from here, "
                "and export --partial writes what there is."
            )
            delay = context.pacing.gate_for(self.options.start_url).delay
            left = max(limit - (time.monotonic() - self._began), min(limit, 1) + 3 * delay)
            asyncio.get_running_loop().call_later(left, context.frontier.abort, error)

    def _foretell(self, context: Context, walk: Walk) -> None:
        delay, ahead = context.pacing.gate_for(walk.admission.scope.home).delay, walk.count_ahead()
        if ahead and (delay >= _LONG_DELAY or delay * ahead >= _WORTH_FORETELLING_SECONDS):
            duration = spell_duration(delay * ahead)
            message = f"At {delay:,g} s a request, the {counted(ahead, 'URL')} known so far will take {duration}"
            context.warn(Notice(message, urgent=True))
