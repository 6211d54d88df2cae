"""The groups that one rule, such as breadcrumbs, makes of a site's pages."""

from collections import Counter
from collections.abc import Iterable

from sitecrawl.publish.outline.entry import Entry, Group, lineage_of
from sitecrawl.publish.outline.labels import as_name


class Grouping:
    """Maps pages to groups by one rule. Pages that the rule says nothing about are absent from `places`."""

    def __init__(self, rule: str, weight: float, least_share: float = 0) -> None:
        """`weight` scales the score. The grouping is used only where it groups at least `least_share` of the pages."""
        self.rule = rule
        self.weight = weight
        self.least_share = least_share
        self.places: dict[Entry, Group | None] = {}
        """The innermost group of each page. None is the top level."""
        self._named: dict[tuple[Group | None, str], Group] = {}
        self._unplaced_heads: set[Entry] = set()
        """Pages that head a group whose own parent is not known yet."""

    def has_placed(self, page: Entry) -> bool:
        return page in self.places and page not in self._unplaced_heads

    def put(self, page: Entry, group: Group | None) -> None:
        """Puts `page` in `group`, unless it is placed already.

        If the page heads a group, that whole group moves, unless this would make a cycle.
        """
        if self.has_placed(page):
            return
        if (own := self.places.get(page)) is None:
            self.places[page] = group
        elif own not in lineage_of(group):
            own.parent = group
            self._unplaced_heads.discard(page)

    def for_label(self, label: str, parent: Group | None) -> Group | None:
        """The group named by a menu or breadcrumb label, or `parent` if the label is unusable as a name."""
        name = as_name(label)
        return self.named(name, parent) if name else parent

    def named(self, name: str, parent: Group | None) -> Group:
        """The group of that name in `parent`. It is made if there is none."""
        return self._named.setdefault((parent, name.lower()), Group(name, parent))

    def headed_by(self, page: Entry, label: str = "") -> Group:
        """The group whose head is `page`. Creates it if needed, named by `label` or else the page's title."""
        group = self.places.get(page)
        if group is None or group.head is not page:
            if page not in self.places:
                self._unplaced_heads.add(page)
            group = self.places[page] = Group(as_name(label) or as_name(page.title), group, page)
        return group

    def keep_small_groups(self, pages: Iterable[Entry], top: Group | None) -> None:
        """Lets one-page groups directly under `top` survive, unless most groups there have only one page."""
        sizes = Counter(group for page in pages for group in lineage_of(self.places.get(page)) if group.parent is top)
        small = [group for group, size in sizes.items() if size == 1]
        if len(small) > len(sizes) / 2:
            return
        for group in small:
            group.may_be_small = group.head is None
