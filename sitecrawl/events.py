"""What work in progress tells whoever is watching, and what it reports at the end."""

from collections.abc import Callable
from dataclasses import dataclass, field

from sitecrawl.models import ListedUrl, Outcome, Page, SiteResult


@dataclass(frozen=True, slots=True)
class Phase:
    """A new stage has begun."""

    name: str


@dataclass(frozen=True, slots=True)
class UrlsListed(Phase):
    """The URLs that a listing has added since its last such event, in the order of the finished list."""

    urls: list[ListedUrl]


@dataclass(frozen=True, slots=True)
class Progress:
    """One more URL has its outcome."""

    url: str
    outcome: str
    detail: str
    done: int
    queued: int


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning. Those with one message are shown together, with their subjects as examples."""

    message: str
    subject: str = ""
    urgent: bool = False
    """Worth showing at once, not only in the summary."""
    even_if_quiet: bool = False
    """Shown even with --quiet, since nothing else would report it."""

    def __str__(self) -> str:
        return f"{self.message}: {self.subject}" if self.subject else self.message


@dataclass(frozen=True, slots=True)
class DelaySet:
    """The seconds that a site must be left alone after a request."""

    site: str
    seconds: float


@dataclass(frozen=True, slots=True)
class FirstRequest:
    """A site is about to be asked for its first page. The request waits for the listener, which may still stop it."""

    site: str


@dataclass(frozen=True, slots=True, repr=False)
class PageRead:
    """A page has been read. It is provisional: it may still merge into another, or lose text that the theme added."""

    page: Page

    def __repr__(self) -> str:
        return f"PageRead({self.page.url!r})"


Event = Phase | Progress | PageRead | Notice | DelaySet | FirstRequest
Listener = Callable[[Event], None]


@dataclass(frozen=True, slots=True)
class WrittenFile:
    """A published file, and its size in bytes."""

    path: str
    size: int


@dataclass(frozen=True, slots=True)
class Summary:
    """The result of a crawl that published."""

    site: str
    outcomes: dict[Outcome, int]
    notices: list[Notice]
    files: list[WrittenFile]
    seconds: float
    changes: str = ""
    """The counts of changes, in words. Empty after a first run."""
    requests: dict[str, int] = field(default_factory=dict)
    """How many requests were sent, by their result or purpose. Empty for a build folder."""
    advice: str = ""
    """What would make the next run cheaper."""
    next_step: str = ""
    """The one thing to do now. Empty after a repeat run that found no change."""
    run: str = ""
    """For an export: which run was written, in words."""


@dataclass(frozen=True, slots=True)
class BatchProgress:
    """How a batch stands."""

    ended: list[SiteResult]
    """The sites that have ended since the last BatchProgress."""
    running: int
    urls: int
    """How many URLs the running sites have done."""
