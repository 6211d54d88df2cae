"""What the pages say about the site's structure, gathered in one pass."""

from collections.abc import Callable

from sitecrawl.models import Menu
from sitecrawl.publish.outline.entries import Entry
from sitecrawl.publish.outline.roles import Role
from sitecrawl.snapshot.run import StoredPage
from sitecrawl.web.urls import loose_key

# Tables of contents overlap, so past this many lines more of them add nothing but memory.
_MAX_CONTENTS_LINES = 100_000


class Signals:
    def __init__(self, stands_for: Callable[[str], str | None]) -> None:
        """`stands_for` gives the published URL for one that redirected or merged."""
        self.nexts: dict[Entry, str] = {}
        self.ups: dict[Entry, str] = {}
        self.trails: dict[Entry, list[tuple[str, str | None]]] = {}
        self.menus: list[Menu] = []
        self.contents: list[tuple[Entry, Menu]] = []
        self.menu_names: set[str] = set()
        self._stands_for = stands_for
        self._entries: dict[int, Entry] = {}
        self._contents_lines = 0

    def add(self, entry: Entry, page: StoredPage) -> None:
        """Shallowest pages first."""
        facts = page.facts
        self._entries.setdefault(hash(loose_key(entry.url)), entry)
        self.menu_names.update(page.menus)
        if facts.next:
            self.nexts[entry] = facts.next
        if facts.up:
            self.ups[entry] = facts.up
        elif facts.trail:
            self.trails[entry] = facts.trail
        if facts.contents and entry.role is Role.CONTENT and self._contents_lines < _MAX_CONTENTS_LINES:
            self.contents.append((entry, facts.contents))
            self._contents_lines += len(facts.contents)

    def find(self, url: str) -> Entry | None:
        if entry := self._entries.get(hash(loose_key(url))):
            return entry
        target = self._stands_for(url)
        return self._entries.get(hash(loose_key(target))) if target else None
