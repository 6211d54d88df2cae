"""A tolerant, streaming reader for sitemaps and feeds as they are really published."""

from sitecrawl.web.sitemaps.bodies import SitemapLimitError
from sitecrawl.web.sitemaps.reader import Sitemap, read_sitemap

__all__ = ["Sitemap", "SitemapLimitError", "read_sitemap"]
