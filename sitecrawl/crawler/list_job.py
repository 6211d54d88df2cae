"""Listing a site's URLs: from its sitemaps, or else by crawling it."""

import asyncio
import re
import time
from contextlib import aclosing

from sitecrawl.crawler.context import Context, Job
from sitecrawl.crawler.failures import REFUSES_SCRIPTS, FetchError, status_error
from sitecrawl.crawler.fetching import fetch, read_local_file
from sitecrawl.crawler.home import opening_notices
from sitecrawl.crawler.probes import Probe, Prober
from sitecrawl.crawler.sitemaps import Found, SitemapFinder, as_sitemap
from sitecrawl.crawler.walk import Walk
from sitecrawl.errors import CrawlError
from sitecrawl.events import Notice, Phase
from sitecrawl.llm.intent import IntentFilter
from sitecrawl.models import Outcome, Sitemap, SitemapEntry
from sitecrawl.options import ListingOptions, UrlsOptions
from sitecrawl.publish.losses import loss_notices, why_nothing
from sitecrawl.snapshot.conclusion import conclude
from sitecrawl.snapshot.listing import Listing
from sitecrawl.snapshot.store import open_temporary
from sitecrawl.web.groups import Grouping
from sitecrawl.web.scope import Scope
from sitecrawl.web.selection import Selection
from sitecrawl.web.sitemaps.bodies import MAX_BYTES
from sitecrawl.web.urls import origin_of, path_of

_NAMED_LIKE_A_SITEMAP = re.compile(r"\.(?:xml|gz|txt|rss|atom)$", re.IGNORECASE)
_NOT_A_SITEMAP = FetchError(
    Outcome.FAILED, "it is not a sitemap, feed or list of URLs", "give one, or the site's address"
)


class ListJob(Job[Listing]):
    options: ListingOptions

    def __init__(self, options: ListingOptions) -> None:
        self._limit = options.limit
        # With an intent, the limit counts what the model chose.
        self.options = options.model_copy(update={"limit": 0}) if options.intent else options
        self._remote_url = options.url if "://" in options.url else None
        self._listing = Listing(options.url, Grouping(options.group))

    async def run(self, context: Context) -> Listing:
        began = time.monotonic()
        self._context, options = context, self.options
        sieve = IntentFilter(options.intent, options.llm_calls, context.tell) if options.intent else None
        for notice in opening_notices(self.options.url, self.options):
            context.warn(notice)
        context.tell(Phase("Reading sitemaps"))
        try:
            await (self._list_remote() if self._remote_url else self._list_file())
        except FetchError as error:
            raise error.fatal(self.options.url) from None
        if sieve:
            batches = await asyncio.to_thread(list, sieve.judge(list(self._listing.urls())))
            self._listing.keep_only(url for batch in batches for url, fits in batch.items() if fits)
            self._listing.truncate(self._limit or len(self._listing))
        if isinstance(self.options, UrlsOptions) and (self.options.check or self.options.excerpt):
            await self._probe(self.options)
        self._listing.warnings = [str(notice) for notice in context.notices]
        self._listing.latency_ms = round((time.monotonic() - began) * 1000)
        return self._listing

    async def _list_file(self) -> None:
        sitemap = await as_sitemap(read_local_file(self.options.url), None, self._context.pool)
        if sitemap is None:
            raise _NOT_A_SITEMAP
        await self._take_direct(self._finder(None), self.options.url, sitemap)

    async def _take_direct(self, finder: SitemapFinder, url: str, sitemap: Sitemap) -> None:
        await self._take(finder.starting_with(url, sitemap))
        self._listing.is_whole = not finder.may_have_missed_some
        if finder.failure and not len(self._listing):
            failed_url, error = finder.failure
            raise error.fatal(failed_url)

    async def _list_remote(self) -> None:
        url = self.options.url
        try:
            home, start = await self._read_start()
        except FetchError:
            # A closed start page does not close the sitemaps, but an unreachable robots.txt closes everything.
            if _NAMED_LIKE_A_SITEMAP.search(path_of(url)):
                raise
            await self._context.robots.rules_for(url)
            home, start = url, []
        self._listing.site = origin_of(home)
        finder = self._finder(home)
        if isinstance(start, Sitemap):
            await self._take_direct(finder, home, start)
            return
        folder = Scope.of(url, home, self.options.filters).top
        await self._take(finder.discover(start, folder), folder)
        self._listing.is_whole = not finder.may_have_missed_some
        if finder.source:
            self._listing.source = finder.source
            return
        if finder.refusal:
            refused_url, error = finder.refusal
            self._context.warn(Notice(f"A sitemap may exist, but {REFUSES_SCRIPTS}", f"{refused_url} ({error})"))
        if not self.options.follows_links:
            raise CrawlError(f"No sitemap of {origin_of(home)} could be found or read; give a sitemap's own address.")
        await self._crawl_links()

    async def _read_start(self) -> tuple[str, Sitemap | list[str]]:
        """Where the start URL led, and the sitemap that it is, or else those that its page names."""
        pool = self._context.pool
        response = await fetch(self._context.crawler, self.options.url, {"download_maxsize": MAX_BYTES})
        if response.status == 200 and (sitemap := await as_sitemap(response.body, response.url, pool)):
            return response.url, sitemap
        if _NAMED_LIKE_A_SITEMAP.search(path_of(self.options.url)):
            raise _NOT_A_SITEMAP if response.status == 200 else status_error(response.status)
        try:
            return response.url, (await self._context.parser.response(response.url, response)).page.listings
        except FetchError as error:
            if response.status != 404:
                self._context.warn(Notice("The start URL could not be read", f"{response.url} ({error})"))
            return response.url, []

    async def _take(self, found: Found, folder: str = "") -> None:
        selection = Selection(self.options.filters, self.options.since, folder)
        async with aclosing(found):
            async for url, sitemap in found:
                self._listing.sitemaps.append(url)
                self._listing.add(selection.keep(sitemap.entries))
                if not self.options.recursive:
                    self._listing.add(Selection(self.options.filters, self.options.since).keep(sitemap.children))
                if self.options.limit and len(self._listing) >= self.options.limit:
                    self._listing.truncate(self.options.limit)
                    break
        for notice in selection.notices():
            self._context.warn(notice)

    async def _crawl_links(self) -> None:
        self._context.tell(Phase("No usable sitemap; following links"))
        self._listing.source, self._listing.sitemaps = "crawl", []
        options = self.options
        stops_early = bool(options.limit and not options.since)
        if stops_early:
            options = options.model_copy(update={"max_pages": min(options.limit, options.max_pages or options.limit)})
        run = self._context.resources.enter_context(open_temporary()).begin({}, {})
        walk = Walk(self._context, run, options)
        await walk.fetch_start_page()
        await walk.fetch_the_rest()
        conclude(run, options.max_pages)
        if Outcome.PUBLISHED not in run.outcome_counts():
            raise CrawlError(why_nothing(run, options.url))
        selection = Selection(options.filters, options.since)
        self._listing.add(selection.keep(SitemapEntry(*entry) for entry in run.sitemap_entries()))
        self._listing.truncate(options.limit or len(self._listing))
        for notice in [*selection.notices(), *(() if stops_early else loss_notices(run))]:
            self._context.warn(notice)

    async def _probe(self, options: UrlsOptions) -> None:
        def record(url: str, probe: Probe) -> None:
            self._listing.annotate(url, probe.status, probe.detail, probe.excerpt)
            if options.check and probe.detail:
                self._context.warn(
                    Notice(
                        "Listed, but dead" if probe.is_dead else "Listed, but not as it stands",
                        f"{url} ({probe.detail})",
                    )
                )
            elif options.excerpt and not probe.excerpt:
                self._context.warn(Notice("No excerpt", f"{url} ({probe.detail or 'no text'})"))

        self._context.tell(Phase("Requesting each URL"))
        prober = Prober(self._context, self._remote_url, options.excerpt_chars if options.excerpt else 0)
        await prober.probe_all(self._listing.urls(), len(self._listing), record)

    def _finder(self, home: str | None) -> SitemapFinder:
        return SitemapFinder(self._context, home, recursive=self.options.recursive, thrifty=bool(self.options.limit))
