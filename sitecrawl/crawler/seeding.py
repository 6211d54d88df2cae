"""Filling the frontier from the lists that the user gave and the site's sitemaps."""

import re

from sitecrawl.crawler.context import Context
from sitecrawl.crawler.sitemaps import SitemapFinder
from sitecrawl.crawler.walk import Walk
from sitecrawl.events import Notice, Phase
from sitecrawl.models import SitemapEntry
from sitecrawl.options import CrawlOptions


async def seed(context: Context, walk: Walk, options: CrawlOptions) -> None:
    walk.seed(map(SitemapEntry, options.urls), None)
    start, folder = walk.start_visit, walk.admission.scope.top
    finder = SitemapFinder(context, walk.admission.scope.home)
    if start and start.sitemap:
        found = finder.starting_with(start.url, start.sitemap)
    elif options.urls or options.seed == "links":
        return
    else:
        found = finder.discover(start.document.page.listings if start and start.document else [], folder)
    context.tell(Phase("Reading sitemaps"))
    async for url, sitemap in found:
        walk.seed(map(_page_of_twin, sitemap.entries) if sitemap.kind == "llms.txt" else sitemap.entries, url)
    # A sitemap that is down has not stopped listing its pages.
    if finder.may_have_missed_some and context.recall:
        walk.seed_unless_listed(context.recall.memory.listed())
    if not finder.source and not walk.follows_links:
        context.warn(Notice("No sitemap lists any page; leave out --seed sitemap to follow links"))


def _page_of_twin(entry: SitemapEntry) -> SitemapEntry:
    """An llms.txt often links to a page's Markdown twin, which is the page's URL with `.md` added."""
    return entry._replace(url=re.sub(r"(?:(?<=/)index(?:\.html)?)?\.md$", "", entry.url))
