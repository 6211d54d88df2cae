"""What the pages say about the site's structure, gathered in one pass."""

from collections.abc import Callable

from sitecrawl.models import Menu, PageKind
from sitecrawl.publish.outline.compact import Spool
from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.kinds import Role, is_a_site_map
from sitecrawl.rules.same_page import loose_key
from sitecrawl.snapshot.run import StoredPage

# Tables of contents and sidebars mostly repeat each other, so beyond these limits they only cost memory.
_MAX_CONTENTS_LINES = 100_000
_MAX_MENUS = 20_000


class StructureHints:
    """The menus, breadcrumbs, next and up links, categories and tables of contents of all pages."""

    def __init__(self, published_url_for: Callable[[str], str | None]) -> None:
        """`published_url_for` gives the published URL for one that redirected or merged."""
        self.entries: list[Entry] = []
        """The start page comes first. Each Spool refers to an entry by its index here."""
        self.nexts = Spool[tuple[int, str]]()
        self.ups = Spool[tuple[int, str]]()
        self.trails = Spool[tuple[int, list[tuple[str, str | None]]]]()
        self.categories = Spool[tuple[int, list[str]]]()
        self.dates = Spool[tuple[int, str, bool]]()
        """The date of publication, and whether the page is marked as an article."""
        self.contents: dict[Entry, Menu] = {}
        self.shown_on: dict[str, list[Entry]] = {}
        """For each menu's digest, the pages that show it."""
        self._published_url_for = published_url_for
        self._by_key: dict[int, Entry] = {}
        self._contents_lines = 0

    @property
    def home(self) -> Entry:
        return self.entries[0]

    def add(self, entry: Entry, page: StoredPage, kind: PageKind) -> None:
        """Pages must be added shallowest first, beginning with the start page."""
        facts, number = page.facts, len(self.entries)
        self.entries.append(entry)
        self._by_key.setdefault(hash(loose_key(entry.url)), entry)
        self._add_menus(entry, page.menus)
        if facts.next:
            self.nexts.add((number, facts.next))
        if facts.up:
            self.ups.add((number, facts.up))
        if facts.trail:
            self.trails.add((number, facts.trail))
        if facts.categories:
            self.categories.add((number, facts.categories))
        if facts.published:
            self.dates.add((number, facts.published, facts.kind == PageKind.ARTICLE))
        if facts.contents and self._may_be_an_index(entry, page, kind):
            self._add_contents(entry, facts.contents)

    def find(self, url: str | None) -> Entry | None:
        """The entry that a link to `url` leads to."""
        if not url:
            return None
        if entry := self._by_key.get(hash(loose_key(url))):
            return entry
        target = self._published_url_for(url)
        return self._by_key.get(hash(loose_key(target))) if target else None

    def _add_menus(self, entry: Entry, digests: list[str]) -> None:
        for digest in digests:
            if digest in self.shown_on or len(self.shown_on) < _MAX_MENUS:
                self.shown_on.setdefault(digest, []).append(entry)

    def _add_contents(self, entry: Entry, contents: Menu) -> None:
        if self._contents_lines < _MAX_CONTENTS_LINES:
            self.contents[entry] = contents
            self._contents_lines += len(contents)

    def _may_be_an_index(self, entry: Entry, page: StoredPage, kind: PageKind) -> bool:
        if entry is self.home or is_a_site_map(page):
            return True
        return entry.role is Role.CONTENT and kind not in (PageKind.ARTICLE, PageKind.PRODUCT)
