"""Filling the frontier from the lists that the user gave and the site's sitemaps."""

from collections.abc import Iterable
from itertools import groupby

from scrapy.crawler import Crawler

from sitecrawl.crawler.errors import LAST_COPY_USED
from sitecrawl.crawler.frontier.admission import Admission
from sitecrawl.crawler.frontier.sitemaps import SitemapFinder
from sitecrawl.crawler.pipelines.actions import ActionsPipeline
from sitecrawl.crawler.signals import emit, warn
from sitecrawl.crawler.state import CrawlState
from sitecrawl.events import Notice, Phase
from sitecrawl.models import PageItem, SitemapEntry, Wave
from sitecrawl.options import CrawlOptions
from sitecrawl.rules.actions import refusal_of
from sitecrawl.web.llms_txt import page_of_markdown_copy
from sitecrawl.web.urls import url_key


async def seed(crawler: Crawler, state: CrawlState, options: CrawlOptions, start_page: PageItem | None) -> None:
    admission, frontier, to_public = Admission(options, state.run.home), state.frontier, options.preview_map.to_public

    def add(entries: Iterable[SitemapEntry], source: str | None, *, is_a_sitemap: bool) -> None:
        listed = [(admission.link(to_public(each.url), Wave(1), source), each) for each in entries]
        frontier.add_listed([(url, each.lastmod) for url, each in listed], is_a_sitemap=is_a_sitemap)
        translated = ((url.key, each.alternates) for url, each in listed if each.alternates)
        frontier.add_alternates({key: [(tag, to_public(url)) for tag, url in pairs] for key, pairs in translated})

    add(map(SitemapEntry, options.urls), None, is_a_sitemap=False)
    read: set[str] = set()
    finder = SitemapFinder(crawler, state.parser, admission.scope.home)
    if start_page and start_page.sitemap:
        found = finder.starting_with(start_page.url, start_page.sitemap)
    elif options.urls or options.seed == "links":
        return
    else:
        named = start_page.document.page.listings if start_page and start_page.document else []
        found = finder.discover(named, admission.scope)
    refuses_actions = crawler.get_item_pipeline(ActionsPipeline) is not None
    previous = state.cache.previous if state.cache else None
    written_by_us = previous.written_sitemaps() if previous else set()
    emit(crawler, Phase("Reading sitemaps"))
    async for url, sitemap in found:
        if sitemap.digest in written_by_us:
            # Its dates are an earlier run's, so they say nothing of edits since. Its URLs may be listed nowhere else.
            sitemap.entries[:] = [SitemapEntry(entry.url) for entry in sitemap.entries]
        if sitemap.kind == "feed" and refuses_actions:
            # A wiki's feed of changes lists diffs.
            refusals = {entry.url: refusal_of(entry.url) for entry in sitemap.entries}
            frontier.add(admission.link(listed, Wave(1), url, why) for listed, why in refusals.items() if why)
            sitemap.entries[:] = [entry for entry in sitemap.entries if not refusals[entry.url]]
        entries = map(_page_of_markdown_copy, sitemap.entries) if sitemap.kind == "llms.txt" else sitemap.entries
        add(entries, url, is_a_sitemap=sitemap.kind not in ("feed", "llms.txt"))
        read.add(url)
    if previous and (
        finder.may_have_missed_some or (finder.unreadable and previous.sitemaps() - (read - finder.unreadable))
    ):
        missing = (row for row in previous.listed() if not frontier.is_listed(url_key(row[2].url)))
        for (source, is_a_sitemap), rows in groupby(missing, lambda row: row[:2]):
            add((entry for _, _, entry in rows), source, is_a_sitemap=is_a_sitemap)
            warn(crawler, Notice(f"A sitemap could not be read, {LAST_COPY_USED}"))
    if not finder.source and options.only_sitemap_pages:
        warn(crawler, Notice("No sitemap lists any page; leave out --seed sitemap to follow links"))


def _page_of_markdown_copy(entry: SitemapEntry) -> SitemapEntry:
    return entry._replace(url=page_of_markdown_copy(entry.url))
