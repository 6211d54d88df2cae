"""The main job: crawl a site into its snapshot, then publish."""

import asyncio
import re
import time
from collections.abc import Iterator

from sitecrawl.crawler.ai_use import AiUse
from sitecrawl.crawler.alternates import use_markdown
from sitecrawl.crawler.context import Context, Job
from sitecrawl.crawler.home import StartPageError, opening_notices, source_notices
from sitecrawl.crawler.middlewares.directives import directives_for
from sitecrawl.crawler.sitemaps import SitemapFinder
from sitecrawl.crawler.walk import Walk
from sitecrawl.errors import CrawlError
from sitecrawl.events import Notice, Phase, Summary, WrittenFile
from sitecrawl.models import IN_SITEMAP, Outcome, SitemapEntry, Visit
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.edition import Edition
from sitecrawl.publish.files import publish
from sitecrawl.publish.losses import loss_notices, why_nothing
from sitecrawl.snapshot.conclusion import conclude
from sitecrawl.snapshot.database import storage_errors
from sitecrawl.snapshot.run import Run, RunState
from sitecrawl.snapshot.store import Store, open_for_writing
from sitecrawl.web.dates import spell_duration
from sitecrawl.web.text import counted
from sitecrawl.web.urls import is_loopback, site_of

_KEPT_RUNS = 10
_WORTH_FORETELLING_SECONDS = 600
_LONG_DELAY = 10


class CrawlJob(Job[Summary]):
    options: CrawlOptions

    def __init__(self, options: CrawlOptions) -> None:
        self.options = options
        self._edition: Edition | None = None

    async def run(self, context: Context) -> Summary:
        began = time.monotonic()
        self._context, self._ai_use = context, AiUse(context, self.options)
        context.mirror = self.options.mirror
        if self.options.source_folder or is_loopback(self.options.url):
            context.only_site = site_of(self.options.start_url)
        with storage_errors(self.options.folder):
            store = context.resources.enter_context(open_for_writing(self.options.folder))
            run = store.begin(self.options.stored(), self.options.lasting())
            try:
                await self._crawl(context, run)
            except StartPageError:
                store.discard([run])
                raise
            outcomes = run.outcome_counts()
            if outcomes.keys().isdisjoint(IN_SITEMAP):
                error = CrawlError(why_nothing(run, self.options.start_url))
                store.discard([run])
                raise error
            context.tell(Phase("Writing the files"))
            # In a thread, so that signals are still answered.
            self._edition = await asyncio.to_thread(Edition, run, self.options)
            files = await asyncio.to_thread(self._publish, store, self._edition)
            notices = [*run.notices(), *loss_notices(run), *self._edition.notices]
            return Summary(run.home or self.options.start_url, outcomes, notices, files, time.monotonic() - began)

    async def complete(self, visit: Visit) -> None:
        if visit.document is None or visit.verdict.outcome is not Outcome.PUBLISHED:
            return
        page = visit.document.page
        if directives_for(self._context.crawler, visit.headers, page).noindex:
            return
        await self._ai_use.judge(visit)
        if self.options.prefer_markdown and page.markdown_url and visit.verdict.outcome is Outcome.PUBLISHED:
            await use_markdown(visit, page.markdown_url, self._context)

    def items(self) -> Iterator[object]:
        return self._edition.pages() if self._edition else iter(())

    async def _crawl(self, context: Context, run: Run) -> None:
        for notice in opening_notices(self.options.url, self.options):
            context.warn(notice)
        for notice in source_notices(self.options):
            context.warn(notice)
        walk = Walk(context, run, self.options, follows_links=self.options.seed != "sitemap")
        if run.state is RunState.STARTED:
            if self.options.has_start_page:
                context.tell(Phase("Reading robots.txt and the start page"))
                await walk.fetch_start_page()
            await self._seed(context, walk)
            run.add_notices(notice for notice in context.notices if not notice.urgent)
            run.advance(RunState.SEEDED)
        if run.state is RunState.SEEDED:
            self._foretell(context, walk)
            context.tell(Phase("Crawling"))
            await walk.fetch_the_rest()
            run.add_notices(notice for notice in context.notices if not notice.urgent)
            conclude(run, self.options.max_pages)

    async def _seed(self, context: Context, walk: Walk) -> None:
        walk.seed(map(SitemapEntry, self.options.urls), None)
        start, folder = walk.start_visit, "" if self.options.route else walk.admission.scope.folder
        finder = SitemapFinder(context, walk.admission.scope.home)
        if start and start.sitemap:
            found = finder.starting_with(start.url, start.sitemap)
        elif self.options.urls or self.options.seed == "links":
            return
        else:
            found = finder.discover(start.document.page.listings if start and start.document else [], folder)
        context.tell(Phase("Reading sitemaps"))
        async for url, sitemap in found:
            walk.seed(map(_page_of_twin, sitemap.entries) if sitemap.kind == "llms.txt" else sitemap.entries, url)
        if not finder.source and not walk.follows_links:
            context.warn(Notice("No sitemap lists any page; leave out --seed sitemap to follow links"))

    def _foretell(self, context: Context, walk: Walk) -> None:
        delay, ahead = context.pacing.gate_for(walk.admission.scope.home).delay, walk.count_ahead()
        if ahead and (delay >= _LONG_DELAY or delay * ahead >= _WORTH_FORETELLING_SECONDS):
            duration = spell_duration(delay * ahead)
            message = f"At {delay:,g} s a request, the {counted(ahead, 'URL')} known so far will take {duration}"
            context.warn(Notice(message, urgent=True))

    def _publish(self, store: Store, edition: Edition) -> list[WrittenFile]:
        files = publish(edition, store, self.options.folder)
        edition.run.advance(RunState.PUBLISHED)
        store.discard(store.published_runs()[:-_KEPT_RUNS])
        return files


def _page_of_twin(entry: SitemapEntry) -> SitemapEntry:
    """An llms.txt often links to a page's Markdown twin, which is the page's URL with `.md` added."""
    return entry._replace(url=re.sub(r"(?:(?<=/)index(?:\.html)?)?\.md$", "", entry.url))
