"""Filling the frontier from the lists that the user gave and the site's sitemaps."""

from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

from scrapy.crawler import Crawler

from sitecrawl.crawler.errors import LAST_COPY_USED
from sitecrawl.crawler.frontier.admission import Admission
from sitecrawl.crawler.frontier.sitemaps import Found, SitemapFinder
from sitecrawl.crawler.pipelines.actions import ActionsPipeline
from sitecrawl.crawler.signals import emit, warn
from sitecrawl.crawler.state import CrawlState
from sitecrawl.events import Notice, Phase
from sitecrawl.models import PageItem, Sitemap, SitemapEntry, Wave
from sitecrawl.options import CrawlOptions
from sitecrawl.rules.actions import refusal_of
from sitecrawl.rules.same_page import page_of_markdown_copy
from sitecrawl.rules.url_keys import url_key
from sitecrawl.snapshot.previous_run import PreviousRun

_NOT_SITEMAPS = ("feed", "llms.txt")


class Seeder:
    """Adds the listed URLs to the frontier, at depth 1."""

    def __init__(self, crawler: Crawler, state: CrawlState, options: CrawlOptions) -> None:
        self._crawler = crawler
        self._options = options
        self._frontier = state.frontier
        self._previous = state.cache.previous if state.cache else None
        self._admission = Admission(options, state.run.home)
        self._finder = SitemapFinder(crawler, state.parser, self._admission.scope.home)
        self._sitemaps_read: set[str] = set()

    async def seed(self, start_page: PageItem | None) -> None:
        self._add(map(SitemapEntry, self._options.urls), None, is_a_sitemap=False)
        sitemaps = self._find_sitemaps(start_page)
        if sitemaps is None:
            return
        await self._add_sitemaps(sitemaps)
        if self._previous and self._has_lost_a_sitemap(self._previous):
            self._add_last_copies(self._previous)
        if not self._finder.source and self._options.only_sitemap_pages:
            warn(self._crawler, Notice("No sitemap lists any page; leave out --seed sitemap to follow links"))

    def _find_sitemaps(self, start_page: PageItem | None) -> Found | None:
        """None if the options want none."""
        if start_page and start_page.sitemap:
            return self._finder.starting_with(start_page.url, start_page.sitemap)
        if self._options.urls or self._options.seed == "links":
            return None
        sitemaps_and_feeds = start_page.document.page.listings if start_page and start_page.document else []
        return self._finder.discover(sitemaps_and_feeds, self._admission.scope)

    async def _add_sitemaps(self, sitemaps: Found) -> None:
        written_by_us = self._previous.written_sitemaps() if self._previous else set()
        emit(self._crawler, Phase("Reading sitemaps"))
        async for url, sitemap in sitemaps:
            if sitemap.digest in written_by_us:
                # We wrote this sitemap in an earlier run, so its dates say nothing of later edits. Keep only its URLs.
                sitemap.entries[:] = [SitemapEntry(entry.url) for entry in sitemap.entries]
            if sitemap.kind == "feed":
                self._refuse_actions(url, sitemap)
            entries = map(_page_of_markdown_copy, sitemap.entries) if sitemap.kind == "llms.txt" else sitemap.entries
            self._add(entries, url, is_a_sitemap=sitemap.kind not in _NOT_SITEMAPS)
            self._sitemaps_read.add(url)

    def _refuse_actions(self, feed_url: str, feed: Sitemap) -> None:
        """Applies the rule of ActionsPipeline to a feed, since a wiki's feed of changes lists diffs."""
        if self._crawler.get_item_pipeline(ActionsPipeline) is None:
            return
        refusals = {entry.url: refusal_of(entry.url) for entry in feed.entries}
        self._frontier.add(self._admission.link(url, Wave(1), feed_url, why) for url, why in refusals.items() if why)
        feed.entries[:] = [entry for entry in feed.entries if not refusals[entry.url]]

    def _has_lost_a_sitemap(self, previous: PreviousRun) -> bool:
        """Whether the last run may have read a sitemap that this one could not."""
        if self._finder.may_have_missed_some:
            return True
        if not self._finder.unreadable:
            return False
        return not previous.sitemaps() <= self._sitemaps_read - self._finder.unreadable

    def _add_last_copies(self, previous: PreviousRun) -> None:
        """Stands in for an unreadable sitemap: adds the URLs that the last run had listed and this one has not."""
        missing = (
            ((source, is_a_sitemap), entry)
            for source, is_a_sitemap, entry in previous.listed()
            if not self._frontier.is_listed(url_key(entry.url))
        )
        for (source, is_a_sitemap), group in groupby(missing, itemgetter(0)):
            self._add((entry for _, entry in group), source, is_a_sitemap=is_a_sitemap)
            warn(self._crawler, Notice(f"A sitemap could not be read, {LAST_COPY_USED}"))

    def _add(self, entries: Iterable[SitemapEntry], source: str | None, *, is_a_sitemap: bool) -> None:
        to_public = self._options.preview_map.to_public
        listed, alternates = [], {}
        for entry in entries:
            found = self._admission.link(to_public(entry.url), Wave(1), source)
            listed.append((found, entry.lastmod))
            if entry.alternates:
                alternates[found.key] = [(language, to_public(url)) for language, url in entry.alternates]
        self._frontier.add_listed(listed, is_a_sitemap=is_a_sitemap)
        self._frontier.add_alternates(alternates)


def _page_of_markdown_copy(entry: SitemapEntry) -> SitemapEntry:
    return entry._replace(url=page_of_markdown_copy(entry.url))
