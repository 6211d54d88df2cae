"""A page: how it is read, what it says, and how it is published and found."""

from dataclasses import dataclass, field
from typing import Any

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
    """Why the page seems to be empty until its scripts run. Empty if it does not."""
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
    """The public address that the `preview` server's address stands for."""

    @property
    def has_own_converter(self) -> bool:
        """Whether `converter` names a user's class."""
        return ":" in self.converter


@dataclass
class PublishedPage:
    """A line of pages.jsonl, and the item that a user's pipelines and feeds receive.

    Fields are read and set as attributes or by name, as in `page["title"]`. A pipeline may add its own.
    """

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

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __setitem__(self, name: str, value: Any) -> None:
        vars(self)[name] = value

    def __contains__(self, name: str) -> bool:
        return name in vars(self)


@dataclass(frozen=True)
class Hit:
    """A page that a search found, with its best section."""

    url: str
    title: str
    headings: list[str]
    snippet: str
    """The words that matched are between `**`."""
    score: float


@dataclass(frozen=True, slots=True)
class Document:
    """A page, and the HTML that it was read from."""

    page: Page
    packed_html: bytes
    content_type: str
    source: str
    """A digest of the HTML and its URL."""
    extractor: str
    """A digest of the code and options that read it."""
