"""The breadth-first crawl: which URLs of the frontier are requested next."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from heapq import nsmallest
from itertools import islice, takewhile
from typing import cast

from scrapy import Request
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from sitecrawl.crawler import meta, signals
from sitecrawl.crawler.frontier.failed_redirects import fail_redirects_to_errors
from sitecrawl.crawler.frontier.progress import ProgressReporter
from sitecrawl.crawler.frontier.sampling import Sampler
from sitecrawl.crawler.frontier.start_page import check_start_page
from sitecrawl.crawler.option_settings import preview_map_in
from sitecrawl.crawler.parsing.layout_learner import CANDIDATES, rank_for_a_sample
from sitecrawl.crawler.parsing.responses import page_meta
from sitecrawl.crawler.scheduler import FrontierScheduler
from sitecrawl.crawler.state import CrawlState
from sitecrawl.errors import CrawlError
from sitecrawl.events import FirstRequest
from sitecrawl.models import FrontierUrl, Outcome, PageItem, Verdict, Wave
from sitecrawl.rules.url_keys import url_key
from sitecrawl.snapshot.gates import block_gates
from sitecrawl.snapshot.resuming import requeue_rechecks
from sitecrawl.web.urls import site_of

MAX_QUEUED = 10_000_000

_NO_PAGE_LIMIT = 2 * MAX_QUEUED
_BEFORE_THE_START = Wave(-1)
_FIRST_BATCH, _LARGEST_BATCH = 16, 256
_FIRST_PART_OF_A_SAMPLE = 32
_SECONDS_BEFORE_THE_LAST_TRY = 1
_DROPPED = Verdict(Outcome.DROPPED, "a middleware or pipeline dropped its request or its result")

WaveFilter = Callable[[Wave], Awaitable[None]]
"""Called before a wave is fetched. It may refuse some of its URLs."""


class BreadthFirstCrawl:
    """Finishes each wave before it starts the next, so that depths and spellings never depend on timing."""

    def __init__(self, crawler: Crawler, state: CrawlState, errback: Callable[[Failure], object]) -> None:
        self._crawler = crawler
        self._state = state
        self._frontier, self._options = state.frontier, state.options
        self._errback = errback
        self._scheduler = cast("FrontierScheduler", crawler.engine.scheduler)
        self._preview_map = preview_map_in(crawler.settings)
        self._progress = ProgressReporter(crawler, state.frontier, state.options.max_pages)
        self._start_page: PageItem | None = None
        self._fetched = 0
        self._room = 0
        """How many more URLs are sure to fit within --max-pages. At 0, it is recomputed from the stored pages."""
        self._doubtful_keys: list[str] = []
        """Sampled pages that do not count towards --max-pages."""
        self._sites: set[str] = set()
        self._sampler = crawler.get_extension(Sampler)

    async def fetch_start_page(self) -> PageItem | None:
        """The start page's item, after any redirects. Raises StartPageError."""
        start_url = self._options.start_url
        self._frontier.add([FrontierUrl(url_key(start_url), start_url, Wave(0))])
        self._crawler.signals.connect(self._keep_start_page, signals.page_stored)
        wave = self._frontier.next_wave(_BEFORE_THE_START)
        while wave and wave.depth == 0:
            await self._fetch(self._frontier.queued(wave))
            wave = self._frontier.next_wave(wave)
        self._crawler.signals.disconnect(self._keep_start_page, signals.page_stored)
        if self._start_page and not self._options.only_sitemap_pages:
            check_start_page(self._start_page)
        return self._start_page

    async def fetch_the_rest(self, wave_filter: WaveFilter | None = None) -> None:
        await self._fetch_waves(wave_filter)
        if requeue_rechecks(self._state.run):
            self._room = 0
            await self._fetch_waves(wave_filter)
        if failed := self._frontier.transient_failures():
            await asyncio.sleep(_SECONDS_BEFORE_THE_LAST_TRY)
            self._progress.take_back(len(failed))
            self._room = 0
            await self._fetch(failed, is_last_try=True)
            await self._fetch_waves(wave_filter)
        await signals.send_or_raise(self._crawler, signals.frontier_emptied)
        block_gates(self._state.run)
        if await fail_redirects_to_errors(self._crawler, self._state):
            await self._fetch_waves(wave_filter)
        while self._reopen_useful_families() or self._has_room_after_all():
            self._room = 0
            await self._fetch_waves(wave_filter)
        if self._sampler:
            self._sampler.review.withdraw_samples()

    def _reopen_useful_families(self) -> bool:
        return self._sampler is not None and self._sampler.review.reopen_useful_families()

    def _has_room_after_all(self) -> bool:
        """Whether the crawl stopped at --max-pages only because it counted pages that may not be published."""
        if not self._frontier.count_queued():
            return False
        if self._sampler:
            self._doubtful_keys = self._sampler.review.doubtful_keys()
        return self._count_room() > 0

    def _count_room(self) -> int:
        limit = self._options.max_pages or _NO_PAGE_LIMIT
        return limit - self._frontier.count_distinct_pages(without=self._doubtful_keys)

    async def _fetch_waves(self, wave_filter: WaveFilter | None) -> None:
        while wave := self._frontier.next_wave(_BEFORE_THE_START):
            if self._frontier.count_queued() > MAX_QUEUED:
                raise CrawlError(f"Over {MAX_QUEUED:,} URLs are waiting; narrow the crawl with --route or --exclude.")
            if wave_filter:
                await wave_filter(wave)
            if not await self._fetch_while_there_is_room(wave):
                await self._fetch_redirects_that_rank_earlier(wave)
                return
            await signals.send_or_raise(self._crawler, signals.wave_fetched)

    async def _fetch_while_there_is_room(self, wave: Wave) -> bool:
        """Whether the whole wave fitted within --max-pages."""
        if self._sampler:
            self._sampler.begin(wave)
        while True:
            # A URL gives at most one page, so the costly count of pages is needed only when the room runs out.
            if self._room <= 0:
                self._room = self._count_room()
            if self._room <= 0:
                return False
            if self._frontier.has_more_than(self._room, wave):
                # --max-pages keeps the pages of a depth in URL order. So near the limit, fetch in that order, and
                # sample only the links to files.
                await self._fetch_samples(wave, only_files=True)
                step = min(self._room, _LARGEST_BATCH)
            else:
                self._room -= await self._fetch_samples(wave, only_files=False)
                self._room -= await self._fetch_layout_sample(wave)
                step = self._room
            urls = self._without_session_copies(self._frontier.queued(wave))
            fetched = await self._fetch(islice(urls, max(0, step)))
            self._room -= fetched
            if fetched < step:
                return True

    async def _fetch_samples(self, wave: Wave, *, only_files: bool) -> int:
        """Returns how many URLs were sampled."""
        count = 0
        while self._sampler and (sample := self._sampler.next_round(wave, only_files=only_files)):
            await self._fetch(self._without_session_copies(sample))
            count += len(sample)
        return count

    async def _fetch_layout_sample(self, wave: Wave) -> int:
        """In a wave that holds most of the site, first fetches the pages that its layouts will be learnt from.

        The other pages are then parsed with the final rules, and need no second parse. Returns how many were requested.
        """
        if self._state.run.previous:  # A repeat run starts with the last run's rules, which are the better guess.
            return 0
        if not self._frontier.has_more_than(max(self._fetched, _LARGEST_BATCH), wave):
            return 0
        sample = nsmallest(CANDIDATES, self._frontier.queued(wave), key=lambda url: rank_for_a_sample(url.key))
        # The first part gives provisional rules, so that the second is seldom parsed twice.
        count = await self._fetch(self._without_session_copies(sample[:_FIRST_PART_OF_A_SAMPLE]))
        count += await self._fetch(self._without_session_copies(sample[_FIRST_PART_OF_A_SAMPLE:]))
        await signals.send_or_raise(self._crawler, signals.layout_sample_fetched)
        return count

    async def _fetch_redirects_that_rank_earlier(self, wave: Wave) -> None:
        """At --max-pages, still fetches the URLs of this depth that sort before its last page.

        The limit keeps pages in URL order, so `/a/`, queued late by a redirect from `/a`, must displace `/b`.
        """
        last = self._frontier.last_page_at(wave.depth)
        later: Wave | None = wave
        while later and later.depth == wave.depth:
            await self._fetch(takewhile(lambda url: url.url < last, self._frontier.queued(later)))
            later = self._frontier.next_wave(later)

    async def _fetch(self, urls: Iterable[FrontierUrl], *, is_last_try: bool = False) -> int:
        """Returns how many were requested. Batches start small, since components learn about the site between them."""
        requests, total = (self._request(url, is_last_try) for url in urls), 0
        while True:
            size = min(max(self._fetched, _FIRST_BATCH), _LARGEST_BATCH)
            result = await self._scheduler.fetch_all(islice(requests, size))
            await signals.send_or_raise(self._crawler, signals.batch_fetched)
            self._frontier.refuse(result.dropped, _DROPPED)
            self._fetched += result.size
            total += result.size
            if result.size < size:
                return total

    def _without_session_copies(self, urls: Iterable[FrontierUrl]) -> Iterator[FrontierUrl]:
        for url in urls:
            if verdict := self._state.session_ids.of_queued_url(url):
                self._frontier.refuse([url], verdict)
            else:
                yield url

    def _request(self, url: FrontierUrl, is_last_try: bool) -> Request:
        if (site := site_of(self._preview_map.to_preview(url.url))) not in self._sites:
            self._sites.add(site)
            signals.emit(self._crawler, FirstRequest(site))
        request_meta = page_meta(url, self._state.parser.formats) | {meta.DONT_RETRY: is_last_try}
        return Request(url.url, meta=request_meta, errback=self._errback, dont_filter=True)

    def _keep_start_page(self, item: PageItem) -> None:
        if item.frontier_url.wave.depth == 0 and not item.redirect:
            self._start_page = item
