"""URLs as sitemaps list them, and as we do."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class SitemapEntry(NamedTuple):
    """A URL as a sitemap or feed lists it."""

    url: str
    lastmod: str | None = None
    changefreq: str | None = None
    priority: float | None = None
    alternates: tuple[tuple[str, str], ...] = ()
    """(hreflang, URL) of each translation."""


@dataclass
class Sitemap:
    """One sitemap file, feed or list of URLs."""

    kind: str | None = None
    """`urlset`, `sitemapindex`, `feed`, `text` or `llms.txt`; None if the body is none of these."""
    entries: list[SitemapEntry] = field(default_factory=list)
    children: list[SitemapEntry] = field(default_factory=list)
    """The further sitemaps that an index names."""
    repairs: Counter[str] = field(default_factory=Counter)
    digest: str = ""
    """A digest of the file as it was served."""

    # Columns pickle several times faster than named tuples, and in less memory.
    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"entries": list(zip(*self.entries, strict=True))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, entries=list(map(SitemapEntry._make, zip(*state["entries"], strict=True))))


class ListedUrl(NamedTuple):
    """A URL as `sitecrawl urls` gives it. The last four are set only by the options that ask for them."""

    url: str
    lastmod: str | None = None
    changefreq: str | None = None
    priority: float | None = None
    alternates: tuple[tuple[str, str], ...] = ()
    status: int | None = None
    detail: str | None = None
    excerpt: str | None = None
    group: str | None = None


@dataclass(frozen=True)
class UrlList:
    """What `sitecrawl urls --format json` writes."""

    site: str
    source: str
    sitemaps: list[str]
    urls: list[ListedUrl]
    warnings: list[str]
    latency_ms: int
    is_whole: bool = True
    """False if a sitemap was down or cut short."""
