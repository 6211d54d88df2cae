"""Fixes the crawl's scope, once the start URL's redirects have been followed."""

from sitecrawl.crawler.frontier.start_page import home_of_sitemap, narrow_folder_notice
from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.crawler.signals import warn
from sitecrawl.extract.formats.file_formats import format_of
from sitecrawl.models import IN_SITEMAP, PageItem


class ScopePipeline(PagePipeline):
    """Fills the start page's `home`, and refuses that page if the user's filters exclude it."""

    async def process_page(self, item: PageItem) -> None:
        if item.redirect or item.frontier_url.wave.depth > 0:
            return
        item.home = home_of_sitemap(item.url, item.sitemap) if item.sitemap else item.url
        scope = self.state.options.scope(item.home)
        is_a_file = format_of(item.url) is not None
        if item.document and not is_a_file and (notice := narrow_folder_notice(item.document.page, scope)):
            warn(self.crawler, notice)
        if item.verdict.outcome in IN_SITEMAP:
            item.verdict = scope.refuse(item.url) or item.verdict
