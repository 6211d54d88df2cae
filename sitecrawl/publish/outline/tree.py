"""Which page stands under which. The site's hints are tried in turn, and the first to place a page wins."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from sitecrawl.models import Menu
from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.paths import shared_start
from sitecrawl.web.urls import segments_of, site_of

_NAMES_NO_GROUP = re.compile(r"(?:main |site )?(?:navigation|menu)|(?:table of )?contents:?", re.IGNORECASE)
_ACRONYMS = {"api", "apis", "cli", "faq", "sdk", "sql", "ui", "http", "css", "html", "js", "ai"}

Path = tuple[str, ...]


@dataclass(slots=True, eq=False)
class Node:
    """A page, or a group that has only a name."""

    label: str
    entry: Entry | None = None
    parent: "Node | None" = None
    children: Sequence["Node"] = ()
    is_folder: bool = False
    """Only the URLs suggest this group."""

    def walk(self) -> Iterator[tuple["Node", int]]:
        """This node and all below it, in order, each with its distance from this one."""
        waiting = [iter([self])]
        while waiting:
            if node := next(waiting[-1], None):
                yield node, len(waiting) - 1
                if node.children:
                    waiting.append(iter(node.children))
            else:
                waiting.pop()

    def adopt(self, child: "Node") -> None:
        """Most nodes are leaves, which need no list."""
        if not isinstance(self.children, list):
            self.children = []
        self.children.append(child)
        child.parent = self

    def entries(self) -> list[Entry]:
        return [node.entry for node, _ in self.walk() if node.entry]


class Tree:
    """Every page of a site, under its parent."""

    def __init__(self, hints: StructureHints) -> None:
        entries, home = hints.entries, hints.entries[0]
        self.root = Node("")
        self._hints = hints
        self._home, self._site = home, site_of(home.url)
        self._nodes = {entry: Node("", entry) for entry in entries}
        self._groups: dict[tuple[Node, str], Node] = {}
        self._top: Path = ()
        self._top = self._shared_folder(entry for entry in entries if site_of(entry.url) == self._site)
        self._by_path = {
            hash(tuple(self._segments(entry.url))): node for entry, node in self._nodes.items() if "?" not in entry.url
        }
        self._place_by_up_links()
        for menu in hints.menus:
            self._place_by_menu(menu, None)
        self._attach(self._nodes[home], self.root)
        self._place_by_trails()
        for entry, menu in hints.contents:
            self._place_by_menu(menu, self._nodes[entry])
        self._place_by_folders()

    def _segments(self, url: str) -> list[str]:
        """Another host counts as a top-level folder."""
        return segments_of(url) if site_of(url) == self._site else [*self._top, site_of(url), *segments_of(url)]

    def _page(self, url: str | None) -> Node | None:
        entry = self._hints.find(url) if url else None
        return self._nodes.get(entry) if entry else None

    def _attach(self, node: Node, parent: Node) -> None:
        parent = self.root if parent.entry is self._home else parent
        above: Node | None = parent
        while above and above is not node:
            above = above.parent
        if node.parent is None and above is None:
            parent.adopt(node)

    def _group(self, parent: Node, label: str, *, is_folder: bool = False) -> Node:
        parent = self.root if parent.entry is self._home else parent
        if (parent, label.lower()) not in self._groups:
            self._groups[parent, label.lower()] = Node(label, is_folder=is_folder)
            self._attach(self._groups[parent, label.lower()], parent)
        return self._groups[parent, label.lower()]

    def _place_by_up_links(self) -> None:
        for number, url in self._hints.ups:
            entry = self._hints.entries[number]
            if (parent := self._page(url)) and entry is not self._home:
                self._attach(self._nodes[entry], parent)

    def _place_by_menu(self, menu: Menu, owner: Node | None) -> None:
        """`owner` is the page whose content is this menu. A flat sidebar gives only an order, so it is skipped."""
        pages = [node.entry for _, _, url in menu if (node := self._page(url)) and node.entry]
        if not pages or (owner is None and len({level for level, _, url in menu if url}) < 2 and menu[0][2]):
            return
        top = owner or self._folder(self._shared_folder(pages))
        reach = tuple(self._segments(owner.entry.url)[:-1]) if owner and owner.entry else ()
        above: list[tuple[int, str, Node | None]] = []
        for level, label, url in menu:
            while above and above[-1][0] >= level:
                above.pop()
            if node := self._page(url):
                node.label = node.label or ("" if owner else label)
                if node.parent is None and tuple(self._segments(url or self._home.url))[: len(reach)] == reach:
                    self._attach_in_menu(node, top, above)
            above.append((level, label, node))

    def _attach_in_menu(self, node: Node, top: Node, above: list[tuple[int, str, Node | None]]) -> None:
        parent = top
        for _, label, page in above:
            if page and page.entry is not self._home:
                parent = page
            elif not _NAMES_NO_GROUP.fullmatch(label):
                parent = self._group(parent, label)
        # A page that the start page lists under no heading is left for its folder to place.
        if parent.entry is not self._home or node.entry is None or self._parent_path(node.entry) == self._top:
            self._attach(node, parent)

    def _place_by_trails(self) -> None:
        for number, trail in self._hints.trails:
            entry = self._hints.entries[number]
            if self._nodes[entry].parent is None:
                parent = self.root
                for label, url in trail:
                    if page := self._page(url):
                        self._attach(page, parent)
                        parent = page
                    elif label and not (url and len(self._segments(url)) <= len(self._top)):
                        parent = self._group(parent, label)
                self._attach(self._nodes[entry], parent)

    def _place_by_folders(self) -> None:
        """A page that nothing placed goes where the others of its folder went."""
        homes: dict[Path, Counter[Node]] = defaultdict(Counter)
        for entry, node in self._nodes.items():
            if node.parent and node.parent is not self.root:
                homes[self._parent_path(entry)][node.parent] += 1
        for entry, node in self._nodes.items():
            if node.parent is None:
                path = self._parent_path(entry)
                usual = homes[path].most_common(1) if path != self._top else []
                self._attach(node, usual[0][0] if usual else self._folder(path))
                self._attach(node, self.root)

    def _folder(self, path: Path) -> Node:
        if len(path) <= len(self._top):
            return self.root
        return self._by_path.get(hash(path)) or self._group(
            self._folder(path[:-1]), _readable(path[-1]), is_folder=True
        )

    def _parent_path(self, entry: Entry) -> Path:
        return tuple(self._segments(entry.url)[: None if "?" in entry.url else -1])

    def _shared_folder(self, entries: Iterable[Entry]) -> Path:
        paths = (self._segments(entry.url) for entry in entries)
        first, second = next(paths), next(paths, None)
        return tuple(first[:-1] if second is None else shared_start(chain([first, second], paths)))


def _readable(segment: str) -> str:
    words = [word.upper() if word in _ACRONYMS else word for word in re.sub(r"[-_\s]+", " ", segment).split()]
    name = " ".join(words)
    return name[:1].upper() + name[1:] or segment
