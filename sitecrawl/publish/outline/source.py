"""All that an outline is made from, as plain values and lookups."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from sitecrawl.models import Menu, Page, PageKind
from sitecrawl.snapshot.run import StoredPage
from sitecrawl.web.llms_txt import LlmsTxt


@dataclass(frozen=True)
class Source:
    """One language and version of a site. A large one does not fit in memory, so its pages come from functions."""

    host: str
    folder_depth: int
    """The segments of a path that are the crawl's own folder."""
    pages: Callable[[], Iterable[StoredPage]]
    """Gives them all each time, shallowest first."""
    facts_of: Callable[[str], Page]
    kind_of: Callable[[StoredPage], PageKind]
    menus: Callable[[list[str]], Iterable[tuple[str, Menu]]]
    """Those with the digests that `StoredPage.menus` has."""
    may_quote: Callable[[StoredPage], bool] = lambda page: True
    """Whether a note or a summary may be made from a page."""
    published_url_for: Callable[[str], str | None] = lambda url: None
    """For a URL that redirected or merged."""
    home_links: list[str] = field(default_factory=list)
    home_markdown: str = ""
    own_index: LlmsTxt = field(default_factory=LlmsTxt)
    """The llms.txt that the site publishes itself."""
