"""A URL on its way through a crawl."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sitecrawl.models.listings import Sitemap
from sitecrawl.models.outcomes import Outcome, Verdict
from sitecrawl.models.pages import Document, Page
from sitecrawl.models.staleness import Staleness


class Wave(NamedTuple):
    """URLs that are fetched together: those of one depth that the same number of redirects led to."""

    depth: int
    hops: int = 0


class FrontierUrl(NamedTuple):
    """A URL as it was found, with the key that all its spellings share."""

    key: str
    url: str
    wave: Wave
    referrer: str | None = None
    refusal: Verdict | None = None
    """Why it will not be fetched, unless it is found again in a way that admits it."""


@dataclass(slots=True, repr=False)
class PageItem:
    """The answer to one frontier URL. The middlewares and pipelines complete it, and the last of them stores it."""

    frontier_url: FrontierUrl
    url: str
    """The form of the URL that answered."""
    verdict: Verdict
    status: int | None = None
    """None if no request was sent, or none was answered."""
    remedy: str = ""
    document: Document | None = None
    sitemap: Sitemap | None = None
    """Set if the start URL turns out to be a sitemap."""
    redirect: str | None = None
    headers: list[tuple[str, str]] = field(default_factory=list)
    """(name, value) of the response headers that hold directives, AI-use signals or validators."""
    ai_signals: list[str] = field(default_factory=list)
    nofollow: str | None = None
    """The header or tag that forbids following this page's links."""
    served_lastmod: str | None = None
    is_transient: bool = False
    """The failure may be temporary."""
    unchecked: str | None = None
    """Why the last run's copy stands in for the answer."""
    staleness: Staleness = field(default_factory=Staleness)
    former_links: list[str] = field(default_factory=list)
    """The page's links in the last run. Set if it fails in this run and has no copy to stand in."""
    is_cached: bool = False
    """The page is unchanged, so `document` is the last run's."""
    may_be_rendered: bool = True
    """False if its scripts would only show a file that we may not publish."""
    home: str | None = None
    """On the start page: the address that the crawl's scope is drawn around."""
    links: list[FrontierUrl] = field(default_factory=list)
    """The URLs that this response adds to the frontier."""
    canonical_key: str | None = None
    clusters: set[str] = field(default_factory=set)
    """The clusters of duplicates that it belongs to, which become one. With none, it merges with no page."""

    @property
    def page_to_publish(self) -> Page | None:
        """The page, unless a step so far has given it an outcome other than `published`."""
        return self.document.page if self.document and self.verdict.outcome is Outcome.PUBLISHED else None

    @property
    def fingerprint(self) -> str:
        """The page's fingerprint, marked if the page opted out, so that it never merges with a published one."""
        assert self.document
        return self.document.page.fingerprint + ("" if self.verdict.outcome is Outcome.PUBLISHED else "-")

    def __repr__(self) -> str:
        return f"<PageItem {self.verdict.outcome} {self.url}>"
