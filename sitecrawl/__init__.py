"""Crawl a web site politely and write sitemap.xml, llms.txt and llms-full.txt."""

from importlib import import_module
from typing import TYPE_CHECKING

from sitecrawl.errors import CrawlError, SitecrawlError, StoppedError, StorageError, UsageError
from sitecrawl.version import __version__

if TYPE_CHECKING:
    from sitecrawl.api import convert
    from sitecrawl.models import Page

__all__ = [
    "CrawlError",
    "Page",
    "SitecrawlError",
    "StoppedError",
    "StorageError",
    "UsageError",
    "__version__",
    "convert",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The API loads on first use, so that the command and its workers start quickly."""
        if name not in __all__:
            raise AttributeError(f"module 'sitecrawl' has no attribute {name!r}")
        return getattr(import_module("sitecrawl.api"), name)
