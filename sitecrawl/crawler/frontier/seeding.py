"""Filling the frontier from the lists that the user gave and the site's sitemaps."""

from collections.abc import Iterable

from scrapy.crawler import Crawler

from sitecrawl.crawler.frontier.admission import Admission
from sitecrawl.crawler.frontier.sitemaps import SitemapFinder
from sitecrawl.crawler.pipelines.actions import ActionsPipeline
from sitecrawl.crawler.signals import emit, warn
from sitecrawl.crawler.state import CrawlState
from sitecrawl.events import Notice, Phase
from sitecrawl.models import PageItem, SitemapEntry, Wave
from sitecrawl.options import CrawlOptions
from sitecrawl.web.actions import refusal_of
from sitecrawl.web.llms_txt import page_of_markdown_copy
from sitecrawl.web.urls import url_key


async def seed(crawler: Crawler, state: CrawlState, options: CrawlOptions, start_page: PageItem | None) -> None:
    admission, frontier, to_public = Admission(options, state.run.home), state.frontier, options.preview_map.to_public

    def add(entries: Iterable[SitemapEntry], sitemap_url: str | None) -> None:
        frontier.add_listed([(admission.link(to_public(e.url), Wave(1), sitemap_url), e.lastmod) for e in entries])

    add(map(SitemapEntry, options.urls), None)
    finder = SitemapFinder(crawler, state.parser, admission.scope.home)
    if start_page and start_page.sitemap:
        found = finder.starting_with(start_page.url, start_page.sitemap)
    elif options.urls or options.seed == "links":
        return
    else:
        named = start_page.document.page.listings if start_page and start_page.document else []
        found = finder.discover(named, admission.scope.top)
    refuses_actions = crawler.get_item_pipeline(ActionsPipeline) is not None
    emit(crawler, Phase("Reading sitemaps"))
    async for url, sitemap in found:
        if sitemap.kind == "feed" and refuses_actions:
            # A wiki's feed of changes lists diffs.
            frontier.add(
                admission.link(e.url, Wave(1), url, why) for e in sitemap.entries if (why := refusal_of(e.url))
            )
            sitemap.entries[:] = [entry for entry in sitemap.entries if not refusal_of(entry.url)]
        add(map(_page_of_markdown_copy, sitemap.entries) if sitemap.kind == "llms.txt" else sitemap.entries, url)
    # While a sitemap is down, the pages that it listed in the last run still count as listed.
    if finder.may_have_missed_some and state.cache:
        add((entry for entry in state.cache.previous.listed() if not frontier.is_listed(url_key(entry.url))), None)
    if not finder.source and options.only_sitemap_pages:
        warn(crawler, Notice("No sitemap lists any page; leave out --seed sitemap to follow links"))


def _page_of_markdown_copy(entry: SitemapEntry) -> SitemapEntry:
    return entry._replace(url=page_of_markdown_copy(entry.url))
