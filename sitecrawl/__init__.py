"""Crawl a web site politely and write sitemap.xml, llms.txt and llms-full.txt."""

from importlib import import_module
from typing import TYPE_CHECKING

from sitecrawl.errors import (
    CrawlError,
    ModelError,
    SitecrawlError,
    StoppedError,
    StorageError,
    UnknownRunError,
    UsageError,
)
from sitecrawl.version import __version__

if TYPE_CHECKING:
    from sitecrawl.api import (
        Change,
        Changes,
        Event,
        Hit,
        ListedUrl,
        Notice,
        Page,
        PageRead,
        Phase,
        Progress,
        PublishedPage,
        Snapshot,
        UrlList,
        acrawl,
        aurls,
        convert,
        crawl,
        open_snapshot,
        urls,
    )
    from sitecrawl.extract.markdown.converter import MarkdownConverter

__all__ = [
    "Change",
    "Changes",
    "CrawlError",
    "Event",
    "Hit",
    "ListedUrl",
    "MarkdownConverter",
    "ModelError",
    "Notice",
    "Page",
    "PageRead",
    "Phase",
    "Progress",
    "PublishedPage",
    "SitecrawlError",
    "Snapshot",
    "StoppedError",
    "StorageError",
    "UnknownRunError",
    "UrlList",
    "UsageError",
    "__version__",
    "acrawl",
    "aurls",
    "convert",
    "crawl",
    "open_snapshot",
    "urls",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The API loads on first use, so that the command and its workers start quickly."""
        if name not in __all__:
            raise AttributeError(f"module 'sitecrawl' has no attribute {name!r}")
        module = "sitecrawl.extract.markdown.converter" if name == "MarkdownConverter" else "sitecrawl.api"
        return getattr(import_module(module), name)
