"""A tolerant, streaming reader for sitemaps and feeds as they are really published."""

from sitecrawl.web.sitemaps.bodies import SitemapLimitError
from sitecrawl.web.sitemaps.reader import read_sitemap

__all__ = ["SitemapLimitError", "read_sitemap"]
