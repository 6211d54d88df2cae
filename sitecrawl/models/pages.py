"""A page: how it is read, what it says, and how it is published and found."""

from collections.abc import ItemsView, Iterator, KeysView
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from sitecrawl.models.suspects import Suspect

Menu = list[tuple[int, str, str | None]]
"""(level, label, URL) of each line. A line belongs to the nearest one before it with a lower level."""

TAG_PREFIX = "tag/"
"""What the anchor of an API's tag starts with, as in Redoc."""

Anchor = tuple[str, bool, list[str]]
"""A heading or a defined term: its first letters, whether it is a term, and the ids that lead to it.

The first id is the element's own, or empty if it has none. Ids in the text below it come last.
"""


class DocumentKind(StrEnum):
    """The values of --documents."""

    PDF = "pdf"
    TEXT = "text"


class PageKind(StrEnum):
    """What a page is. The last three are in neither llms file."""

    PAGE = "page"
    ARTICLE = "article"
    PRODUCT = "product"
    REFERENCE = "reference"
    RELEASE_NOTES = "release-notes"
    LEGAL = "legal"
    DOCUMENT = "document"
    LISTING = "listing"
    GENERATED = "generated"
    UTILITY = "utility"


_TEXT_DIGEST_LENGTH = 32


@dataclass(slots=True)
class Page:
    """What one page says."""

    url: str
    title: str = ""
    description: str = ""
    markdown: str = ""
    language: str | None = None
    modified: str | None = None
    links: list[str] = field(default_factory=list)
    """Each distinct page that may be followed from here: absolute, without its fragment."""
    nofollow_links: list[str] = field(default_factory=list)
    anchors: list[Anchor] = field(default_factory=list)
    heading: str = ""
    """The h1 that opens the main content."""
    openings: list[str] = field(default_factory=list)
    """The first few real paragraphs of the main content, shortened."""
    topics: list[str] = field(default_factory=list)
    """The first few headings below the h1."""
    closing_boxes: list[str] = field(default_factory=list)
    """The opening letters of each box near the end of the main content."""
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
    """The pages that the main content lists, under its headings, if it is an index page."""
    markdown_url: str | None = None
    """The Markdown alternate that the page declares."""
    is_from_markdown: bool = False
    """`markdown` was read from that alternate."""
    needs_script: str = ""
    """Why the page seems to be empty until its scripts run. Empty if it does not."""
    has_scripts: bool = False
    rendered_because: str = ""
    has_form: bool = False
    form_words: int = 0
    """How many of `words` are inside a form."""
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
    """Equal for pages with the same headings, text and resolved links. Restored text does not count."""
    warnings: list[tuple[str, str]] = field(default_factory=list)
    """(message, detail) of what went wrong in reading it, such as a loss in conversion."""
    layout: str = ""
    """The path of elements from `body` to its heading. Pages of one layout come from one template."""
    layout_rule: str = ""
    """The rule, learnt from its site, by which the content was found. Empty if there was none."""
    style_sheets: list[str] = field(default_factory=list)
    """The URLs of the style sheets that it links to for a desktop screen."""
    styled_by: str = ""
    """A digest of the style sheets that it was read with."""
    dropped: list[tuple[int, int]] = field(default_factory=list)
    """(digest, length) of the longer phrases that were cut as part of the theme."""
    suspects: list[Suspect] = field(default_factory=list)
    """The text that guesses cut in the first extraction, before it was checked against other pages."""
    restored: list[str] = field(default_factory=list)
    """The suspects that were put back into `markdown`, since other pages did not prove them to be the theme's."""
    cuts: list[str] = field(default_factory=list)
    """The names of the rules that cut any text."""
    size: int = 0
    """The characters of the main content's text."""
    kind: str = ""
    """The PageKind that its own markup shows, if any."""
    authors: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    social_description: str = ""
    """Its og:description, if that differs from `description`."""
    logo: str = ""
    """The words of a logo that links to this very page, as on a site's start page."""
    translations: list[tuple[str, str]] = field(default_factory=list)
    """(hreflang, URL) of each alternate that its link tags name."""
    versions: list[tuple[str, bool]] = field(default_factory=list)
    """Each version in its menu of versions, and whether that is marked as the latest."""
    tagline: str = ""
    """The line that the theme shows beside the site's name."""
    actions: list[tuple[str, str]] = field(default_factory=list)
    """(URL, harm) of each link whose text says that it logs out or deletes."""
    file_labels: list[tuple[str, str]] = field(default_factory=list)
    """(URL, text) of the links that may lead to a document. Only with --documents."""
    unfinished: str = ""
    """Why the page's scripts may add text. Empty if there is no sign of that, or once the crawl has settled it."""
    shows_an_api: bool = False
    """The page is an API description or a viewer of one, such as Swagger UI, and has no reference written yet."""
    loaded_descriptions: list[str] = field(default_factory=list)
    """The API descriptions that the page's scripts requested in the browser."""
    api_descriptions: list[str] = field(default_factory=list)
    """The API descriptions that `markdown` was written from."""
    has_other_files: bool = False
    """`markdown` was also read from files at other URLs."""


def text_part(fingerprint: str) -> str:
    """Equal for pages with the same main content as it is written, wherever they are served."""
    return fingerprint[:_TEXT_DIGEST_LENGTH]


@dataclass(frozen=True, slots=True)
class Extraction:
    """How pages are read. The crawl options of the same names say what each field means."""

    converter: str = "markdownify"
    links: str = "keep"
    images: str = "keep"
    content_selector: str | None = None
    remove_selector: tuple[str, ...] = ()
    comments: bool = False
    preview: str = ""
    public: str = ""
    """The public address that the `preview` server's address stands for."""
    documents: tuple[str, ...] = ()

    @property
    def has_own_converter(self) -> bool:
        """Whether `converter` names a user's class."""
        return ":" in self.converter


@dataclass
class PublishedPage:
    """A line of pages.jsonl, and the item that a user's pipelines and feeds receive.

    Fields are read and set as attributes or as in a dict. A pipeline may add its own.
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
    kind: str = PageKind.PAGE.value
    published: str | None = None
    authors: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __setitem__(self, name: str, value: Any) -> None:
        vars(self)[name] = value

    def __contains__(self, name: str) -> bool:
        return name in vars(self)

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def keys(self) -> KeysView[str]:
        return vars(self).keys()

    def items(self) -> ItemsView[str, Any]:
        return vars(self).items()

    def get(self, name: str, default: Any = None) -> Any:
        return vars(self).get(name, default)


@dataclass(frozen=True)
class Hit:
    """A section or a definition that a search found."""

    url: str
    title: str
    headings: list[str]
    snippet: str
    """The words that matched are between `**`."""
    score: float
    anchor: str | None = None
    """The page's own id for that place."""


@dataclass(frozen=True, slots=True)
class Document:
    """A page, and the HTML or other file that it was read from."""

    page: Page
    packed_html: bytes
    content_type: str
    source: str
    """A digest of the HTML and its URL."""
    extractor: str
    """A digest of the code and options that read it."""
