"""One view of a site's structure."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitecrawl.models import Menu
from sitecrawl.publish.outline.entry import Entry, Group
from sitecrawl.publish.outline.labels import as_name


class Signal:
    """Where one kind of hint puts the pages that it knows. None is the top level."""

    def __init__(self, name: str, weight: float, least_share: float = 0) -> None:
        """It may divide a set of pages only if it puts `least_share` of them in groups."""
        self.name = name
        self.weight = weight
        self.least_share = least_share
        self.places: dict[Entry, Group | None] = {}
        self._named: dict[tuple[Group | None, str], Group] = {}
        self._unplaced_heads: set[Entry] = set()

    def has_placed(self, page: Entry) -> bool:
        return page in self.places and page not in self._unplaced_heads

    def put(self, page: Entry, group: Group | None) -> None:
        """A page stays where it was first put, and never comes below itself."""
        if self.has_placed(page):
            return
        if (own := self.places.get(page)) is None:
            self.places[page] = group
        elif group is None or own not in group.lineage():
            own.parent = group
            self._unplaced_heads.discard(page)

    def named(self, label: str, parent: Group | None) -> Group | None:
        """The group of that name. A label that is no name gives `parent`."""
        return self.called(name, parent) if (name := as_name(label)) else parent

    def called(self, name: str, parent: Group | None) -> Group:
        return self._named.setdefault((parent, name.lower()), Group(name, parent))

    def headed_by(self, page: Entry, label: str = "") -> Group:
        group = self.places.get(page)
        if group is None or group.head is not page:
            if page not in self.places:
                self._unplaced_heads.add(page)
            group = self.places[page] = Group(as_name(label) or as_name(page.title), group, page)
        return group

    def keep_small_groups(self, pages: Iterable[Entry], top: Group | None) -> None:
        """Lets those groups under `top` stand that have only one of `pages`, unless most of them are so small."""
        lineages = (inner.lineage() for page in pages if (inner := self.places.get(page)))
        sizes = Counter(group for lineage in lineages for group in lineage if group.parent is top)
        small = [group for group, size in sizes.items() if size == 1]
        for group in small if 2 * len(small) <= len(sizes) else ():
            group.may_be_small = group.head is None


class Line(NamedTuple):
    """A line of a menu, with those that it stands under."""

    label: str
    url: str | None
    above: tuple["Line", ...]
    position: tuple[int, ...]
    """Its number among its siblings, after that of each line above it."""
    has_children: bool


def lines_of(menu: Menu) -> Iterator[Line]:
    stack: list[tuple[int, Line]] = []
    numbers: dict[tuple[int, ...], int] = {}
    for (level, label, url), following in zip(menu, [*menu[1:], None], strict=False):
        while stack and stack[-1][0] >= level:
            stack.pop()
        above = tuple(line for _, line in stack)
        start = above[-1].position if above else ()
        numbers[start] = numbers.get(start, 0) + 1
        line = Line(label, url, above, (*start, numbers[start]), following is not None and following[0] > level)
        stack.append((level, line))
        yield line
