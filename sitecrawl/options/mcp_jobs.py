"""The options of the jobs that only the MCP server starts."""

from sitecrawl.options.crawl import CrawlOptions
from sitecrawl.options.listing import ListingOptions


class PageOptions(CrawlOptions):
    """Fetches one page. Extends CrawlOptions so that the page goes through a crawl's middlewares and pipelines."""

    @property
    def only_sitemap_pages(self) -> bool:
        return True


class LiveListingOptions(ListingOptions):
    """A listing that reports URLs as it finds them."""
