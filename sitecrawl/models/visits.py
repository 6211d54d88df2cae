"""A URL on its way through a crawl."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sitecrawl.models.listings import Sitemap
from sitecrawl.models.outcomes import Outcome, Verdict
from sitecrawl.models.pages import Document


class Wave(NamedTuple):
    """URLs that are fetched together: those of one depth that the same number of redirects led to."""

    depth: int
    hops: int = 0


class Lead(NamedTuple):
    """A URL as it was found."""

    key: str
    url: str
    wave: Wave
    referrer: str | None = None
    refusal: Verdict | None = None
    """Why it will not be fetched, unless it is found again in a way that admits it."""


@dataclass(slots=True, repr=False)
class Visit:
    """What came of fetching a lead. It is the item that the pipelines complete and store."""

    lead: Lead
    url: str
    """The spelling that answered."""
    verdict: Verdict
    status: int | None = None
    remedy: str = ""
    document: Document | None = None
    sitemap: Sitemap | None = None
    """Set when the start URL turns out to be one."""
    redirect: str | None = None
    headers: list[tuple[str, str]] = field(default_factory=list)
    """(name, value) of the response headers that hold directives, AI-use signals or validators."""
    ai_signals: list[str] = field(default_factory=list)
    nofollow: str | None = None
    """The header or tag that forbids following this page's links."""
    served_lastmod: str | None = None
    is_transient: bool = False
    """It failed in a way that may pass."""
    unchecked: str | None = None
    """Why the last run's copy stands in for the answer."""
    former_links: list[str] = field(default_factory=list)
    """Where it led in the last run, if it fails now and has no copy."""
    leads: list[Lead] = field(default_factory=list)
    canonical_key: str | None = None
    twins: set[str] = field(default_factory=set)
    """Clusters of stored pages that this page joins into one."""

    @property
    def fingerprint(self) -> str:
        """A page whose text we may not keep never merges with one whose text we may."""
        assert self.document
        return self.document.page.fingerprint + ("" if self.verdict.outcome is Outcome.PUBLISHED else "-")

    def __repr__(self) -> str:
        return f"<Visit {self.verdict.outcome} {self.url}>"
