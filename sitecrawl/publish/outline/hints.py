"""What the pages say about the site's structure, gathered in one pass."""

from collections.abc import Callable

from sitecrawl.models import Menu
from sitecrawl.publish.outline.compact import Spool
from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.kinds import Role
from sitecrawl.snapshot.run import StoredPage
from sitecrawl.web.urls import loose_key

# Tables of contents overlap, so past this many lines more of them add nothing but memory.
_MAX_CONTENTS_LINES = 100_000


class StructureHints:
    """The menus, breadcrumbs, next and up links and tables of contents of all pages."""

    def __init__(self, published_url_for: Callable[[str], str | None]) -> None:
        """`published_url_for` gives the published URL for one that redirected or merged."""
        self.entries: list[Entry] = []
        """The start page comes first. `nexts`, `ups` and `trails` refer to an entry by its index here."""
        self.nexts = Spool[tuple[int, str]]()
        self.ups = Spool[tuple[int, str]]()
        self.trails = Spool[tuple[int, list[tuple[str, str | None]]]]()
        self.menus: list[Menu] = []
        self.contents: list[tuple[Entry, Menu]] = []
        self.menu_names: set[str] = set()
        self._published_url_for = published_url_for
        self._by_key: dict[int, Entry] = {}
        self._contents_lines = 0

    def add(self, entry: Entry, page: StoredPage) -> None:
        """Shallowest pages first."""
        facts, number = page.facts, len(self.entries)
        self.entries.append(entry)
        self._by_key.setdefault(hash(loose_key(entry.url)), entry)
        self.menu_names.update(page.menus)
        if facts.next:
            self.nexts.add((number, facts.next))
        if facts.up:
            self.ups.add((number, facts.up))
        elif facts.trail:
            self.trails.add((number, facts.trail))
        if facts.contents and entry.role is Role.CONTENT and self._contents_lines < _MAX_CONTENTS_LINES:
            self.contents.append((entry, facts.contents))
            self._contents_lines += len(facts.contents)

    def find(self, url: str) -> Entry | None:
        if entry := self._by_key.get(hash(loose_key(url))):
            return entry
        target = self._published_url_for(url)
        return self._by_key.get(hash(loose_key(target))) if target else None
