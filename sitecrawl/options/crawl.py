"""The options of a crawl."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from sitecrawl.options.base import FILES, MAIN, SCOPE, Flag, WalkOptions
from sitecrawl.options.content import ContentOptions
from sitecrawl.options.values import ListedUrls
from sitecrawl.web.urls import origin_of


class CrawlOptions(ContentOptions, WalkOptions):
    output: Annotated[Path | None, Flag(MAIN, "DIR", ("-o",))] = None
    """Where the files go. Default: output/<host>."""
    seed: Annotated[Literal["both", "sitemap", "links"], Flag(SCOPE)] = "both"
    """Find pages in the sitemaps, by following links, or both."""
    urls: Annotated[ListedUrls, Flag(SCOPE, "FILE")] = []
    """Take seeds from this list, in place of the site's sitemaps. - is standard input."""
    full: Annotated[bool, Flag(FILES)] = True
    """Write llms-full.txt."""

    has_start_page: bool = True
    """False when only a list of URLs was given."""

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        if given.get("url") or not given.get("urls"):
            return super().parse(given)
        listed = super().parse({**given, "url": "example.com"})
        return listed.model_copy(update={"url": f"{origin_of(listed.urls[0])}/", "has_start_page": False})

    def lasting(self) -> dict[str, Any]:
        """The options that decide what a run holds. The others may change while it is unfinished."""
        return self.model_dump(mode="json", exclude={"quiet", "verbose", "delay", "concurrency", "timeout", "output"})

    @property
    def folder(self) -> Path:
        host = origin_of(self.url).partition("://")[2]
        return (self.output or Path("output", re.sub(r"[^\w.-]+", "_", host).strip("_"))).expanduser()
