"""Listing a site's URLs: from its sitemaps, or else by crawling it."""

import asyncio
import time
from contextlib import aclosing
from http import HTTPStatus
from itertools import islice
from pathlib import Path

from sitecrawl.crawler import meta
from sitecrawl.crawler.errors import REFUSES_SCRIPTS, FetchError, status_error
from sitecrawl.crawler.fetch import fetch, read_local_file
from sitecrawl.crawler.frontier.sitemaps import Found, SitemapFinder
from sitecrawl.crawler.jobs.base import Job
from sitecrawl.crawler.jobs.link_checker import LinkChecker, LinkStatus
from sitecrawl.crawler.jobs.notices import opening_notices
from sitecrawl.crawler.middlewares.robots import robots_for
from sitecrawl.errors import CrawlError
from sitecrawl.events import Notice, Phase, UrlsListed
from sitecrawl.llm.intent import IntentFilter
from sitecrawl.llm.model import Model
from sitecrawl.models import Outcome, Sitemap, SitemapEntry
from sitecrawl.options import ListingOptions, UrlsOptions
from sitecrawl.publish.warnings import missing_page_notices, skip_notices, why_nothing_to_publish
from sitecrawl.scope.groups import UrlGroups
from sitecrawl.scope.selection import Selection
from sitecrawl.snapshot.finalize import finalize_run
from sitecrawl.snapshot.listing import Listing, list_snapshot
from sitecrawl.snapshot.store import open_temporary
from sitecrawl.text.plain import counted
from sitecrawl.web.sitemaps.bodies import MAX_BYTES
from sitecrawl.web.urls import origin_of, path_of

_SITEMAP_ENDINGS = (".xml", ".gz", ".txt", ".rss", ".atom")
_MIN_SECONDS_BETWEEN_REPORTS = 0.2
# A long list is reported less often.
_PAUSE_FOR_EACH_REPORT_SECOND = 20
_NOT_A_SITEMAP = FetchError(
    Outcome.FAILED, "it is not a sitemap, feed or list of URLs", "give one, or the site's address"
)


class ListJob(Job[ListingOptions, Listing]):
    """The job behind `sitecrawl urls` and `sitecrawl analyze`."""

    async def run(self) -> None:
        began, options = time.monotonic(), self.options
        # With --intent, --limit applies to the URLs that the model chose, so listing must not stop at it.
        self._limit = 0 if options.intent else options.limit
        self._remote_url = options.url if "://" in options.url else None
        self._listing = Listing(options.url, UrlGroups(options.group))
        intent = None
        if options.intent:
            intent = IntentFilter(Model(options.ca_file), options.intent, options.llm_calls, self.emit)
        for notice in opening_notices(self.options.url, self.options):
            self.emit(notice)
        self.emit(Phase("Reading sitemaps"))
        await self._list()
        if intent:
            await self._filter_by(intent)
        if isinstance(self.options, UrlsOptions) and (self.options.check or self.options.excerpt):
            await self._check_links(self.options)
        self._listing.warnings = [str(notice) for notice in self.notices]
        self._listing.latency_ms = round((time.monotonic() - began) * 1000)

    async def finish(self) -> Listing:
        return self._listing

    async def _list(self) -> None:
        try:
            if self._remote_url:
                await self._list_remote()
            else:
                await self._list_file()
        except FetchError as error:
            raise error.fatal(self.options.url) from None

    async def _filter_by(self, intent: IntentFilter) -> None:
        batches = await asyncio.to_thread(list, intent.judge(list(self._listing.urls())))
        self._listing.keep_only(url for batch in batches for url, fits in batch.items() if fits)
        self._listing.truncate(self.options.limit or len(self._listing))

    async def _list_file(self) -> None:
        if (path := Path(self.options.url)).is_dir():
            self._listing.close()
            self._listing = list_snapshot(path, self.options.model_copy(update={"limit": self._limit}))
            for warning in self._listing.warnings:
                self.emit(Notice(warning))
            return
        sitemap = await self.parser.sitemap(read_local_file(self.options.url), None)
        if sitemap is None:
            raise _NOT_A_SITEMAP
        await self._take_direct(self._finder(None), self.options.url, sitemap)

    async def _take_direct(self, finder: SitemapFinder, url: str, sitemap: Sitemap) -> None:
        await self._take(finder.starting_with(url, sitemap))
        self._listing.is_whole = not finder.may_have_missed_some
        if finder.first_failure and not len(self._listing):
            failed_url, error = finder.first_failure
            raise error.fatal(failed_url)

    async def _list_remote(self) -> None:
        url = self.options.url
        try:
            home, start = await self._read_start()
        except FetchError:
            # The sitemaps may be readable though the start page is not. If robots.txt is unreachable, nothing is.
            if _is_named_like_a_sitemap(url):
                raise
            await robots_for(self.crawler, url)
            home, start = url, []
        self._listing.site = origin_of(home)
        finder = self._finder(home)
        if isinstance(start, Sitemap):
            await self._take_direct(finder, home, start)
            return
        scope = self.options.scope(home)
        await self._take(finder.discover(start, scope), scope.top)
        self._listing.is_whole = not finder.may_have_missed_some
        if finder.source:
            self._listing.source = finder.source
            return
        if finder.first_refusal:
            refused_url, error = finder.first_refusal
            self.emit(Notice(f"A sitemap may exist, but {REFUSES_SCRIPTS}", f"{refused_url} ({error})"))
        if not self.options.follows_links:
            raise CrawlError(f"No sitemap of {origin_of(home)} could be found or read; give a sitemap's own address.")
        await self._crawl_links()

    async def _read_start(self) -> tuple[str, Sitemap | list[str]]:
        """The start URL after redirects, with its parsed Sitemap if it is one, or else the sitemaps its page names."""
        response = await fetch(self.crawler, self.options.url, {meta.DOWNLOAD_MAXSIZE: MAX_BYTES})
        if response.status == HTTPStatus.OK and (sitemap := await self.parser.sitemap(response.body, response.url)):
            return response.url, sitemap
        if _is_named_like_a_sitemap(self.options.url):
            raise _NOT_A_SITEMAP if response.status == HTTPStatus.OK else status_error(response.status)
        try:
            return response.url, (await self.parser.response(response.url, response)).page.listings
        except FetchError as error:
            if response.status != HTTPStatus.NOT_FOUND:
                message = "The start URL could not be read; if the list is short, check the address in a browser"
                self.emit(Notice(message, f"{response.url} ({error})"))
            return response.url, []

    async def _take(self, found: Found, folder: str = "") -> None:
        selection = Selection(self.options.filters, self.options.since, folder)
        async with aclosing(found):
            async for url, sitemap in found:
                self._listing.sitemaps.append(url)
                self._listing.add(selection.keep(sitemap.entries))
                if not self.options.recursive:
                    self._listing.add(Selection(self.options.filters, self.options.since).keep(sitemap.children))
                if self._limit and len(self._listing) >= self._limit:
                    self._listing.truncate(self._limit)
                    break
        for notice in selection.notices():
            self.emit(notice)

    async def _crawl_links(self) -> None:
        self.emit(Phase("No usable sitemap; following links"))
        self._listing.source, self._listing.sitemaps = "crawl", []
        options = self.options
        stops_early = bool(self._limit and not options.since)
        if stops_early:
            options = options.model_copy(update={"max_pages": min(self._limit, options.max_pages or self._limit)})
        run = self.resources.enter_context(open_temporary()).begin({}, {})
        _, crawl = await self.start_run(run, options)
        await crawl.fetch_start_page()
        await crawl.fetch_the_rest()
        finalize_run(run, options.max_pages)
        if Outcome.PUBLISHED not in run.outcome_counts():
            raise CrawlError(why_nothing_to_publish(run, options.url))
        selection = Selection(options.filters, options.since)
        self._listing.add(selection.keep(SitemapEntry(*entry) for entry in run.sitemap_entries()))
        self._listing.truncate(self._limit or len(self._listing))
        notices = list(selection.notices())
        if not stops_early:
            notices += [*missing_page_notices(run), *skip_notices(run)]
        for notice in notices:
            self.emit(notice)

    async def _check_links(self, options: UrlsOptions) -> None:
        def record(url: str, link: LinkStatus) -> None:
            self._listing.annotate(url, link.status, link.detail, link.excerpt)
            if options.check and link.detail:
                problem = "Listed, but dead" if link.is_dead else "Listed, but redirected or not checked"
                self.emit(Notice(f"{problem}; if the sitemap is yours, check the entry", f"{url} ({link.detail})"))
            elif options.excerpt and not link.excerpt:
                message = "No excerpt, but the URL is listed; nothing needs doing"
                self.emit(Notice(message, f"{url} ({link.detail or 'no text'})"))

        self.emit(Phase("Requesting each URL"))
        checker = LinkChecker(
            self.crawler, self.parser, self._remote_url, options.excerpt_chars if options.excerpt else 0
        )
        await checker.check_all(self._listing.urls(), len(self._listing), record)

    def _finder(self, home: str | None) -> SitemapFinder:
        return SitemapFinder(
            self.crawler, self.parser, home, recursive=self.options.recursive, reads_ahead=not self._limit
        )


class LiveListJob(ListJob):
    """Emits UrlsListed as the list grows, for a caller that cannot wait, unless --intent will filter the list."""

    async def run(self) -> None:
        reporting = asyncio.create_task(self._keep_reporting())
        try:
            await super().run()
        finally:
            reporting.cancel()

    async def _keep_reporting(self) -> None:
        reported, took = 0, 0.0
        while not self.options.intent:
            await asyncio.sleep(max(_MIN_SECONDS_BETWEEN_REPORTS, _PAUSE_FOR_EACH_REPORT_SECOND * took))
            began, listing = time.monotonic(), self._listing
            if len(listing) > reported:
                urls = list(islice(listing, reported, None))
                reported += len(urls)
                name = f"Read {counted(len(listing.sitemaps), 'sitemap')} with {counted(reported, 'URL')}"
                self.emit(UrlsListed(name, urls))
            took = time.monotonic() - began


def _is_named_like_a_sitemap(url: str) -> bool:
    return path_of(url).lower().endswith(_SITEMAP_ENDINGS)
