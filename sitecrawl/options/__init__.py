"""Every option, declared once. Flags, spider arguments and the reference page all come from these models."""

from sitecrawl.options.agents import McpOptions, ReadOptions, SearchOptions
from sitecrawl.options.base import MISSING_URL, PANELS, FetchOptions, Flag, Options, WalkOptions
from sitecrawl.options.batch import BatchOptions, WorkerOptions
from sitecrawl.options.browser import BrowserOptions
from sitecrawl.options.content import ContentOptions, ConvertOptions
from sitecrawl.options.crawl import CrawlOptions, ExportOptions, InitOptions
from sitecrawl.options.listing import AnalyzeOptions, CheckOptions, ListingOptions, UrlsOptions
from sitecrawl.options.mcp_jobs import LiveListingOptions, PageOptions
from sitecrawl.options.publish import PublishOptions
from sitecrawl.options.schedule import ChangesOptions, ExplainOptions

__all__ = [
    "MISSING_URL",
    "PANELS",
    "AnalyzeOptions",
    "BatchOptions",
    "BrowserOptions",
    "ChangesOptions",
    "CheckOptions",
    "ContentOptions",
    "ConvertOptions",
    "CrawlOptions",
    "ExplainOptions",
    "ExportOptions",
    "FetchOptions",
    "Flag",
    "InitOptions",
    "ListingOptions",
    "LiveListingOptions",
    "McpOptions",
    "Options",
    "PageOptions",
    "PublishOptions",
    "ReadOptions",
    "SearchOptions",
    "UrlsOptions",
    "WalkOptions",
    "WorkerOptions",
]
