"""The main job: crawl a site into its snapshot, then pass its pages to the pipelines that publish them."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from sitecrawl.crawler import signals
from sitecrawl.crawler.frontier.breadth_first import BreadthFirstCrawl
from sitecrawl.crawler.frontier.former_pages import ask_for_former_pages
from sitecrawl.crawler.frontier.intent import filter_by_intent
from sitecrawl.crawler.frontier.own_index import fetch_own_index
from sitecrawl.crawler.frontier.seeding import Seeder
from sitecrawl.crawler.frontier.start_page import StartPageError
from sitecrawl.crawler.frontier.unlinked import record_unlinked_files
from sitecrawl.crawler.jobs.base import Job
from sitecrawl.crawler.jobs.checkpoints import keep_checkpointing, save_on_exit
from sitecrawl.crawler.jobs.notices import opening_notices, source_notices
from sitecrawl.crawler.jobs.published_items import send_published_pages
from sitecrawl.crawler.jobs.resuming import prepare_to_resume
from sitecrawl.crawler.middlewares.pacing import delay_for
from sitecrawl.crawler.state import CrawlState
from sitecrawl.crawler.threads import in_thread
from sitecrawl.errors import CrawlError, StorageError, UsageError
from sitecrawl.events import Notice, Phase, Summary
from sitecrawl.llm.intent import IntentFilter
from sitecrawl.llm.model import Model
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.publication import Publication
from sitecrawl.snapshot.documents import delete_unused_documents
from sitecrawl.snapshot.finalize import finalize_run
from sitecrawl.snapshot.resuming import looks_broken, plan_recheck, plan_rechecks, sample_of_pages_read
from sitecrawl.snapshot.run import Run, RunState
from sitecrawl.snapshot.site_memory import SiteFiles
from sitecrawl.snapshot.store import Store
from sitecrawl.storage.workspace import Workspace, open_workspace
from sitecrawl.text.plain import counted, format_duration
from sitecrawl.web.urls import site_of

SEND_ITEMS = "SITECRAWL_SEND_ITEMS"
"""The setting for whether published pages pass the pipelines. False under `sitecrawl`, which has no user pipelines."""

_SLOW_CRAWL_SECONDS = 600
_LONG_DELAY = 10
# However short --max-time is, the crawl gets this many seconds (or --max-time, if less) plus this many delays.
_MIN_CRAWL_SECONDS, _MIN_CRAWL_DELAYS = 1, 3


class CrawlJob(Job[CrawlOptions, Summary]):
    """Starts a run or resumes an unfinished one, and takes it through its states."""

    _publication: Publication | None = None
    _on_second_failure: Callable[[], None] | None = None

    async def run(self) -> None:
        self._began = time.monotonic()
        # The LLM clients are made first, so that a missing setting shows before the crawl and not after it.
        model = Model(self.options.ca_file) if self.options.summarize else None
        intent = self._intent_filter()
        opening = open_workspace(self.options.folder, replace_damaged=self.options.fresh)
        workspace = await in_thread(self.resources.enter_context, opening)
        self.resources.enter_context(save_on_exit(workspace, self.crawler))
        self.options = _with_remembered_keep(self.options, workspace.store)
        await self._begin_or_resume(workspace, model)
        try:
            async with keep_checkpointing(workspace, self.options.checkpoint, self.crawler):
                await self._crawl(self._run, intent)
        except StartPageError:
            workspace.store.discard([self._run])
            raise
        self.emit(Phase("Writing the files"))
        if self._publication is None:
            self._publication = await self._prepare_to_publish(workspace, model)
        if self.crawler.settings.getbool(SEND_ITEMS, True):
            await send_published_pages(self.crawler, self._publication.site)
        await signals.send_or_raise(self.crawler, signals.crawl_finished, publication=self._publication)

    async def close(self, error: BaseException | None, *, has_run: bool) -> Summary | None:
        """Discards a run whose publishing has failed twice: its pages may be the cause, so the next run starts anew."""
        if error and self._on_second_failure and not isinstance(error, StorageError):
            self._on_second_failure()
        return await super().close(error, has_run=has_run)

    async def finish(self) -> Summary:
        assert self._publication
        return await in_thread(self._publication.complete, self._began)

    def _intent_filter(self) -> IntentFilter | None:
        options = self.options
        if not options.intent:
            return None
        return IntentFilter(Model(options.ca_file), options.intent, options.llm_calls, self.emit, keeps_hubs=True)

    async def _begin_or_resume(self, workspace: Workspace, model: Model | None) -> None:
        options = self.options
        previous = None if options.fresh else self._previous_run(workspace)
        begin = partial(workspace.store.begin, options.stored(), options.resume_options(), previous)
        self._run = begin()
        self.resources.callback(self._count_outcomes)
        for notice in (*opening_notices(options.url, options), *source_notices(options)):
            self.emit(notice)
        files = SiteFiles(self._run)
        if options.fresh:
            files.forget_all()
        await signals.send_or_raise(self.crawler, signals.snapshot_opened, files=files)
        if self._run.state is not RunState.STARTED and not await self._prepare_to_resume(workspace, model):
            workspace.store.discard([self._run])
            self._run = begin()

    async def _prepare_to_resume(self, workspace: Workspace, model: Model | None) -> bool:
        run = self._run
        if not await prepare_to_resume(self.crawler, run, self.options):
            return False
        if run.state is RunState.CRAWLED:
            try:
                self._publication = await self._prepare_to_publish(workspace, model)
            except (UsageError, CrawlError):
                return False  # Start anew: the site may have been mended since.
            self._on_second_failure = partial(workspace.store.discard, [run])
        return True

    async def _prepare_to_publish(self, workspace: Workspace, model: Model | None) -> Publication:
        workers = self.parser.lend_workers()
        return await in_thread(Publication, workspace, self._run, self.options, model, self.emit, workers)

    def _previous_run(self, workspace: Workspace) -> Run | None:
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

    async def _crawl(self, run: Run, intent: IntentFilter | None) -> None:
        """Continues the run from the state that it has reached."""
        state, crawl = await self.start_run(run, self.options)
        keys_to_recheck = sample_of_pages_read(run)
        if run.state is RunState.STARTED:
            await self._seed(state, crawl)
        if run.state is RunState.SEEDED:
            await self._fetch_pages(state, crawl, intent, keys_to_recheck)
            await self._finalize(state)

    async def _seed(self, state: CrawlState, crawl: BreadthFirstCrawl) -> None:
        run, start_page = state.run, None
        if self.options.has_start_page:
            self.emit(Phase("Reading robots.txt and the start page"))
            start_page = await crawl.fetch_start_page()
        await Seeder(self.crawler, state, self.options).seed(start_page)
        if start_page:
            await fetch_own_index(self.crawler, run, self.options.scope(run.home))
        self._store_notices(run)
        run.advance(RunState.SEEDED)

    async def _fetch_pages(
        self, state: CrawlState, crawl: BreadthFirstCrawl, intent: IntentFilter | None, keys_to_recheck: list[str]
    ) -> None:
        """In a resumed run, `keys_to_recheck` names a few of the pages that were read before the stop."""
        run = state.run
        scope = self.options.scope(run.home)
        self._warn_if_slow(scope.home, state.frontier.count_queued())
        await signals.send_or_raise(self.crawler, signals.frontier_seeded, scope=scope)
        self.emit(Phase("Crawling"))
        timer = self._stop_at_max_time()
        try:
            wave_filter = partial(filter_by_intent, state.frontier, intent) if intent else None
            for key in keys_to_recheck:
                plan_recheck(run, key)
            await crawl.fetch_the_rest(wave_filter)
            # If the site broke while the run was stopped, the good pages from before would hide that from the guard
            # against bad runs. So if a rechecked page looks broken, all pages are read again.
            if any(looks_broken(run, key) for key in keys_to_recheck):
                plan_rechecks(run)
                await crawl.fetch_the_rest(wave_filter)
            await ask_for_former_pages(self.crawler, state, scope)
        finally:
            if timer:
                timer.cancel()

    async def _finalize(self, state: CrawlState) -> None:
        run, options = state.run, self.options
        await signals.send_or_raise(self.crawler, signals.pages_fetched)
        await signals.send_or_raise(self.crawler, signals.all_fetched)
        with run.db:
            delete_unused_documents(run.db)
        await signals.send_or_raise(self.crawler, signals.pages_read_again)
        self._store_notices(run)
        record_unlinked_files(state.frontier, options, options.scope(run.home))
        finalize_run(run, options.max_pages, options.docs_version)

    def _store_notices(self, run: Run) -> None:
        run.add_notices(notice for notice in self.notices if not notice.urgent)

    def _count_outcomes(self) -> None:
        for outcome, count in self._run.outcome_counts().items():
            self.crawler.stats.set_value(f"sitecrawl/outcome/{outcome}", count)

    def _stop_at_max_time(self) -> asyncio.TimerHandle | None:
        """--max-time counts from the job's start, but leaves time for a page or two, so that every run gets further."""
        if not (limit := self.options.max_time):
            return None
        error = CrawlError(
            f"Stopped after --max-time {format_duration(limit)}; the same command goes on from here, "
            "and export --partial writes what there is."
        )
        at_least = min(limit, _MIN_CRAWL_SECONDS) + _MIN_CRAWL_DELAYS * delay_for(self.crawler, self.options.start_url)
        left = max(limit - (time.monotonic() - self._began), at_least)
        return asyncio.get_running_loop().call_later(left, signals.fail, self.crawler, error)

    def _warn_if_slow(self, home: str, queued: int) -> None:
        delay, ahead = delay_for(self.crawler, home), min(queued, self.options.max_pages or queued)
        if ahead and (delay >= _LONG_DELAY or delay * ahead >= _SLOW_CRAWL_SECONDS):
            duration = format_duration(delay * ahead)
            message = f"At {delay:,g} s a request, the {counted(ahead, 'URL')} known so far will take {duration}"
            self.emit(Notice(f"{message}; leave it running, or narrow it with --route or --max-pages", urgent=True))


def _with_remembered_keep(options: CrawlOptions, store: Store) -> CrawlOptions:
    """Without --keep, uses the last run's value, so that a manual run does not delete a scheduled job's history."""
    last = store.latest()
    if options.keep or last is None:
        return options
    return options.model_copy(update={"keep": last.options["keep"]})
