"""The plain values that pass between layers."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple


class Outcome(StrEnum):
    """What became of a URL. Every URL seen ends with exactly one."""

    PUBLISHED = "published"
    REDIRECT = "redirect"
    DUPLICATE = "duplicate"
    NOINDEX = "noindex"
    ROBOTS = "robots"
    AI_OPT_OUT = "ai-opt-out"
    OUT_OF_SCOPE = "out-of-scope"
    EXCLUDED = "excluded"
    MAX_DEPTH = "max-depth"
    MAX_PAGES = "max-pages"
    NOT_HTML = "not-html"
    HTTP_ERROR = "http-error"
    SOFT_404 = "soft-404"
    BLOCKED = "blocked"
    NEEDS_JS = "needs-js"
    EMPTY = "empty"
    TRAP = "trap"
    TOO_LARGE = "too-large"
    FAILED = "failed"


IN_SITEMAP = (Outcome.PUBLISHED, Outcome.AI_OPT_OUT)
A_LIST = "a list of URLs"
"""The detail of a start URL that is a sitemap, a feed or an llms.txt."""


class Verdict(NamedTuple):
    """An outcome, and the rule or status that decided it."""

    outcome: Outcome
    detail: str = ""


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


@dataclass(frozen=True)
class Hit:
    """A page that a search found, with its best section."""

    url: str
    title: str
    headings: list[str]
    snippet: str
    """The words that matched are between `**`."""
    score: float


Menu = list[tuple[int, str, str | None]]
"""(level, label, URL) of each line. A line belongs to the nearest one before it with a lower level."""


@dataclass(slots=True)
class Page:
    """What one HTML document says."""

    url: str
    title: str = ""
    description: str = ""
    markdown: str = ""
    language: str | None = None
    modified: str | None = None
    links: list[str] = field(default_factory=list)
    """Each distinct page that may be followed from here: absolute, without its fragment."""
    nofollow_links: list[str] = field(default_factory=list)
    heading: str = ""
    """The h1 that opens the main content."""
    openings: list[str] = field(default_factory=list)
    """The first few real paragraphs of the main content, shortened."""
    topics: list[str] = field(default_factory=list)
    """The first few headings below the h1."""
    published: str | None = None
    words: int = 0
    link_share: float = 0
    """How much of the main content's text is in links."""
    teasers: int = 0
    """How many of its headings link to other pages."""
    next: str | None = None
    up: str | None = None
    trail: list[tuple[str, str | None]] = field(default_factory=list)
    """(label, URL) of each breadcrumb above this page."""
    menus: list[Menu] = field(default_factory=list)
    contents: Menu = field(default_factory=list)
    """The main content as a menu, if it is a table of contents."""
    markdown_url: str | None = None
    """The Markdown alternate that the page declares."""
    is_from_markdown: bool = False
    """`markdown` was read from that alternate."""
    needs_script: str = ""
    """Why this seems to be a shell that a script will fill."""
    rendered_because: str = ""
    has_form: bool = False
    has_password_field: bool = False
    site_name: str = ""
    canonical: str | None = None
    listings: list[str] = field(default_factory=list)
    """The sitemaps, then the feeds, that the page's link tags name."""
    refresh: str | None = None
    """Where a meta refresh sends the reader at once."""
    robots_tags: list[tuple[str, str]] = field(default_factory=list)
    """(name, content) of each meta tag that may hold robots directives."""
    fingerprint: str = ""
    """Equal for pages with the same main content, wherever they are served."""
    warnings: list[tuple[str, str]] = field(default_factory=list)
    """(message, detail) of what went wrong in reading it, such as a loss in conversion."""


@dataclass(frozen=True, slots=True)
class Extraction:
    """How pages are read. The crawl options of the same names say what each field means."""

    converter: str = "markdownify"
    links: str = "keep"
    images: str = "keep"
    content_selector: str | None = None
    remove_selector: tuple[str, ...] = ()
    preview: str = ""
    public: str = ""
    """What a preview server's address stands for."""


@dataclass(frozen=True, slots=True)
class PublishedPage:
    """A line of pages.jsonl, and the item that Scrapy's feeds receive."""

    url: str
    title: str
    description: str
    section: str
    language: str | None
    depth: int
    lastmod: str | None
    rendered: bool
    content_hash: str
    tokens: int
    ai_signals: list[str]
    markdown: str


class ChangeKind(StrEnum):
    ADDED = "added"
    MODIFIED = "modified"
    MOVED = "moved"
    REMOVED = "removed"
    UNCHECKED = "unchecked"


class Change(NamedTuple):
    kind: ChangeKind
    url: str
    reason: str = ""
    """Why it was removed or is unchecked."""
    origin: str = ""
    """Where it moved from."""
    diff: str = ""

    @property
    def note(self) -> str:
        return f"from {self.origin}" if self.origin else self.reason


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


@dataclass(frozen=True, slots=True)
class Document:
    """A page, and the HTML that it was read from."""

    page: Page
    packed_html: bytes
    content_type: str
    source: str
    recipe: str
    """Digests of what it was read from, and of how."""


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
