"""Crawl a web site politely and write sitemap.xml, llms.txt and llms-full.txt."""

from sitecrawl.version import __version__

__all__ = ["__version__"]
