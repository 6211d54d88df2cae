"""The breadth-first walk over a run's frontier."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from itertools import islice, takewhile

from scrapy import Request

from sitecrawl.crawler.admission import Admission
from sitecrawl.crawler.commits import Commits
from sitecrawl.crawler.context import Context
from sitecrawl.crawler.home import check_start_page, home_of_sitemap, narrow_folder_notice
from sitecrawl.crawler.middlewares.revalidation import KNOWN_TO_FAIL
from sitecrawl.crawler.traps import Traps
from sitecrawl.crawler.visits import meta_for
from sitecrawl.errors import CrawlError
from sitecrawl.events import Arrival, Progress
from sitecrawl.models import IN_SITEMAP, Lead, SitemapEntry, Visit, Wave
from sitecrawl.options import WalkOptions
from sitecrawl.snapshot.frontier import FrontierRows
from sitecrawl.snapshot.run import Run
from sitecrawl.web.scope import Scope
from sitecrawl.web.urls import site_of, url_key

MAX_QUEUED = 10_000_000

_SECONDS_BEFORE_THE_LAST_TRY = 1
_CHEAP_TO_COUNT = 50
_SHARE_OF_TIME_FOR_COUNTING = 0.002


class Walk:
    """Each wave is settled before the next one starts, so depths and spellings never depend on timing."""

    def __init__(self, context: Context, run: Run, options: WalkOptions, *, follows_links: bool = True) -> None:
        self.run = run
        self.follows_links = follows_links
        self._context = context
        self._options = options
        self._rows = FrontierRows(run)
        self._commits = Commits(self._rows.commit, context.frontier.abort)
        context.resources.callback(self._commits.flush)
        self.traps = Traps(self._rows, options.allow_trap)
        self.admission = self._admission_from(run.home or options.start_url)
        self.start_visit: Visit | None = None
        self._room = 0
        self._sites: set[str] = set()
        self._done = self._rows.count_settled()
        self._queued, self._recount_at = 0, 0.0
        context.walk = self

    async def fetch_start_page(self) -> None:
        """Raises StartPageError."""
        self._rows.add([Lead(url_key(self._options.start_url), self._options.start_url, Wave(0))])
        wave = Wave(-1)
        while (found := self._rows.next_wave(wave)) and (wave := found).depth == 0:
            await self._fetch(self._rows.queued(wave))

    def arrive_home(self, visit: Visit) -> None:
        """The start URL has given its last answer, which fixes the scope."""
        self.start_visit = visit
        home = home_of_sitemap(visit.url, visit.sitemap) if visit.sitemap else visit.url
        self.admission = self._admission_from(home)
        scope = self.admission.scope
        if visit.document and (notice := narrow_folder_notice(visit.document.page, scope)):
            self._context.warn(notice)
        if visit.verdict.outcome in IN_SITEMAP:
            visit.verdict = scope.refuse(visit.url) or visit.verdict

    def seed(self, entries: Iterable[SitemapEntry], sitemap_url: str | None) -> None:
        public = self._context.mirror.to_public
        self._rows.add_listed([(self.admission.lead(public(e.url), Wave(1), sitemap_url), e.lastmod) for e in entries])

    def seed_unless_listed(self, entries: Iterable[SitemapEntry]) -> None:
        self.seed((entry for entry in entries if not self._rows.is_listed(url_key(entry.url))), None)

    def count_ahead(self) -> int:
        """How many URLs are known to be waiting, within --max-pages."""
        queued = self._rows.count_queued()
        return min(queued, self._options.max_pages or queued)

    async def fetch_the_rest(self, sift: Callable[[Wave], Awaitable[None]] | None = None) -> None:
        await self._fetch_waves(sift)
        if failed := self._rows.worth_another_try():
            await asyncio.sleep(_SECONDS_BEFORE_THE_LAST_TRY)
            self._done, self._room = self._done - len(failed), 0
            await self._drain(self._request(lead, is_last_try=True) for lead in failed)
            await self._fetch_waves(sift)
        recall = self._context.recall
        if diverted := [
            pair for pair in self._rows.redirects_to_failures() if recall and recall.memory.of(pair[0].key)
        ]:
            # Those pages are not gone, so they fail after all, and their last copies stand in.
            await self._drain(self._failing(*pair) for pair in diverted)
            await self._fetch_waves(sift)

    def _failing(self, lead: Lead, why: str) -> Request:
        request = self._request(lead, is_last_try=True)
        request.meta[KNOWN_TO_FAIL] = why
        return request

    async def _fetch_waves(self, sift: Callable[[Wave], Awaitable[None]] | None) -> None:
        wave = Wave(0)
        while found := self._rows.next_wave(wave):
            wave = found
            if self._rows.count_queued() > MAX_QUEUED:
                raise CrawlError(f"Over {MAX_QUEUED:,} URLs are waiting; narrow the crawl with --route or --exclude.")
            if sift:
                await sift(wave)
            if not await self._fetch_while_there_is_room(wave):
                await self._fetch_redirects_that_rank_earlier(wave)
                return

    def settle(self, visit: Visit) -> None:
        frontier = self._context.frontier
        is_home = visit.lead.wave.depth == 0 and not visit.redirect
        # What failed only because we are stopping has no outcome yet.
        if frontier.error or not self._context.crawler.engine.running:
            return
        try:
            if is_home and self.follows_links:
                check_start_page(visit)
            self._rows.settle(visit, home=self.admission.scope.home if is_home else None)
            self._tell_progress(visit)
        except Exception as error:  # noqa: BLE001 - raised again where the walk waits
            frontier.abort(error)
        else:
            self._commits.one_more()
            frontier.settled()

    async def _fetch_while_there_is_room(self, wave: Wave) -> bool:
        """Whether the whole wave fitted within --max-pages."""
        if not self._options.max_pages:
            await self._fetch(self._outside_traps(self._rows.queued(wave)))
            return True
        while True:
            # A URL gives one page at most, so the true count is needed only when that bound runs out.
            self._room = self._room or max(0, self._options.max_pages - self._rows.count_distinct_pages())
            if not self._room:
                return False
            self._room -= await self._fetch(islice(self._outside_traps(self._rows.queued(wave)), self._room))
            if self._room:
                return True

    async def _fetch_redirects_that_rank_earlier(self, wave: Wave) -> None:
        """Ties go by URL, so `/a/`, found through a redirect from `/a`, still comes before `/b`."""
        last = self._rows.last_page_at(wave.depth)
        later: Wave | None = wave
        while later and later.depth == wave.depth:
            await self._fetch(takewhile(lambda lead: lead.url < last, self._rows.queued(later)))
            later = self._rows.next_wave(later)

    async def _fetch(self, leads: Iterable[Lead]) -> int:
        return await self._drain(map(self._request, leads))

    async def _drain(self, requests: Iterator[Request]) -> int:
        try:
            count = await self._context.frontier.drain(requests)
        finally:
            self._commits.flush()
        if error := self._context.frontier.error:
            raise error
        return count

    def _outside_traps(self, leads: Iterable[Lead]) -> Iterator[Lead]:
        for lead in leads:
            if verdict := self.traps.of_lead(lead):
                self._rows.refuse([lead], verdict)
            else:
                yield lead

    def _request(self, lead: Lead, *, is_last_try: bool = False) -> Request:
        if (site := site_of(self._context.mirror.to_preview(lead.url))) not in self._sites:
            self._sites.add(site)
            self._context.tell(Arrival(site))
        recall = self._context.recall
        meta = meta_for(lead) | (recall.meta_for(lead) if recall else {})
        meta["dont_retry"] = is_last_try
        return Request(lead.url, meta=meta, errback=self._context.errback, dont_filter=True)

    def _admission_from(self, home: str) -> Admission:
        return Admission(Scope.of(self._options.start_url, home, self._options.filters), self._options.max_depth)

    def _tell_progress(self, visit: Visit) -> None:
        self._done += 1
        self._queued -= 1
        if (now := time.monotonic()) >= self._recount_at or self._queued < _CHEAP_TO_COUNT:
            self._queued = self._rows.count_queued()
            self._recount_at = now + (time.monotonic() - now) / _SHARE_OF_TIME_FOR_COUNTING
        limit = self._options.max_pages
        queued = min(self._queued, max(0, limit - self._done)) if limit else self._queued
        self._context.tell(Progress(visit.url, *visit.verdict, self._done, queued))
