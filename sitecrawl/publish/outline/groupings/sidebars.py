"""Groups pages by the site's sidebars. The top navigation bar supplies names for sidebars and folders."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from sitecrawl.models import Menu
from sitecrawl.publish.outline.entry import Entry, Group
from sitecrawl.publish.outline.groupings.folders import Folders
from sitecrawl.publish.outline.groupings.grouping import Grouping
from sitecrawl.publish.outline.groupings.menus import JoinedMenu, Spot, join_menus
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.labels import as_name, resemble
from sitecrawl.publish.outline.order import ranks_of

_WEIGHT = 1
_MOST_LINKS_IN_A_BAR = 15
_SHARE_OF_PAGES_WITH_A_BAR = 1 / 3
_LABELS_OF_ONE_PAGE = (
    "get started", "getting started", "quickstart", "quick start", "install", "overview", "intro", "read", "try",
)  # fmt: skip

_Links = dict[Entry, str]
"""The label of each page in a top bar."""


class Sidebars(Grouping):
    """Each sidebar's groups are nested under the top bar's label for that sidebar, or else under its pages' folder."""

    def __init__(self, hints: StructureHints, menus: Iterable[tuple[str, Menu]], folders: Folders) -> None:
        """Also renames `folders` after the top bars, and gives pages with weak titles their labels in the menus."""
        super().__init__("sidebars", _WEIGHT)
        self._home, self._folders = hints.home, folders
        joined = join_menus(hints, menus)
        self._bars = _top_bars(joined, hints)
        self.bar_order = [page for links in self._bars.values() for page in links]
        sizes = folders.sizes(hints.entries)
        # The most widely shown bar goes last, so that its names win.
        for links in reversed(self._bars.values()):
            _name_folders(links, folders, sizes)
        self.order = _in_order_of_bars(self._place_all(joined), self.bar_order)

    def _place_all(self, menus: list[JoinedMenu]) -> list[list[Entry]]:
        """Lets each menu, largest first, place the pages still unplaced. Returns the pages placed by each."""
        placed = []
        for menu in sorted(menus, key=lambda menu: -len(menu.members())):
            spots = menu.spots()
            _replace_weak_titles(menu, spots)
            is_mostly_placed = sum(map(self.has_placed, spots)) > len(spots) / 2
            if len(menu.members()) > 1 and not is_mostly_placed:
                spots.pop(self._home, None)
                placed.append(self._place(menu, spots))
        return placed

    def _place(self, menu: JoinedMenu, spots: dict[Entry, Spot]) -> list[Entry]:
        captions = 1 if _has_one_caption(spots.values()) else 0
        is_flat = all(len(spot.groups) <= captions for spot in spots.values())
        if is_flat and self._is_only_a_bar(menu):
            return []
        top = self._top_of(menu, spots)
        placed = []
        for page, spot in spots.items():
            labels = spot.groups[captions:]
            group = self._group_for(labels, top)
            # The sidebar of one part of a site may also link to the other parts.
            is_in_another_part = top and not labels and page not in menu.shown_on
            if self.has_placed(page) or is_in_another_part:
                continue
            self.put(page, group)
            placed.append(page)
            _make_head(page, spot, group)
        self.keep_small_groups(spots, top)
        return placed

    def _is_only_a_bar(self, menu: JoinedMenu) -> bool:
        """Whether `menu` is a top bar and not a sidebar: most pages that show it are not listed in it."""
        return menu in self._bars and len(menu.members()) < len(menu.shown_on) / 2

    def _group_for(self, labels: tuple[str, ...], top: Group | None) -> Group | None:
        group = top
        for label in labels:
            group = self.named(as_name(label, is_among_names=True), group)
        return group

    def _top_of(self, menu: JoinedMenu, spots: dict[Entry, Spot]) -> Group | None:
        """The group that holds the whole sidebar. None if the sidebar covers the whole site."""
        folder = self._folders.holding_most(menu.members())
        bars = self._bars_above(menu)
        if _bar_names_several_groups(bars, spots) or self._is_just_one_of_the_groups(folder, spots):
            return None
        name = _name_in_a_bar(bars, spots.keys() & menu.shown_on, folder)
        if not name or (folder and folder.name == name):
            return folder
        return self.for_label(name, None)

    def _bars_above(self, menu: JoinedMenu) -> list[_Links]:
        """The top bars that also appear on pages without `menu`, and so cover more of the site."""
        return [links for bar, links in self._bars.items() if not bar.shown_on <= menu.shown_on]

    def _is_just_one_of_the_groups(self, folder: Group | None, spots: dict[Entry, Spot]) -> bool:
        """Whether the sidebar has several groups, and all the folder's pages are in one of them."""
        if folder is None or len(_top_groups(spots)) <= 1:
            return False
        groups = {spot.groups[:1] for page, spot in spots.items() if folder in self._folders.around(page)}
        return len(groups) == 1 and groups != {()}


def _top_bars(menus: list[JoinedMenu], hints: StructureHints) -> dict[JoinedMenu, _Links]:
    """The short menus that the start page or many pages show. The most widely shown is first."""
    many = _SHARE_OF_PAGES_WITH_A_BAR * len(hints.entries)
    wide = [menu for menu in menus if hints.home in menu.shown_on or len(menu.shown_on) > many]
    wide.sort(key=lambda menu: (-len(menu.shown_on), len(menu.top_level)))
    return {menu: links for menu in wide if len(links := menu.top_links()) <= _MOST_LINKS_IN_A_BAR}


def _in_order_of_bars(sidebars: list[list[Entry]], bar_order: list[Entry]) -> list[Entry]:
    """The pages of all sidebars, with the sidebars in the order in which the top bar links to them."""
    ranks = ranks_of(bar_order)
    ordered = sorted(sidebars, key=lambda pages: min((ranks.get(page, math.inf) for page in pages), default=math.inf))
    return [page for pages in ordered for page in pages]


def _has_one_caption(spots: Collection[Spot]) -> bool:
    """Whether the whole menu is under one unlinked label, like "Contents", which should make no group."""
    if len({spot.groups[:1] for spot in spots}) != 1:
        return False
    return not any(spot.is_head and len(spot.groups) <= 1 for spot in spots)


def _make_head(page: Entry, spot: Spot, group: Group | None) -> None:
    """Makes `page` the group's head if its own menu item names the group and there is no head yet."""
    if spot.is_head and group and not group.head and group.name == as_name(spot.label, is_among_names=True):
        group.head = page


def _top_groups(spots: dict[Entry, Spot]) -> set[str]:
    return {spot.groups[0] for spot in spots.values() if spot.groups}


def _bar_names_several_groups(bars: list[_Links], spots: dict[Entry, Spot]) -> bool:
    groups = _top_groups(spots)
    return any(len(groups.intersection(links.values())) > 1 for links in bars)


def _name_in_a_bar(bars: list[_Links], pages: set[Entry], folder: Group | None) -> str:
    """The label of a top bar's only link into `pages`, as a group name. Empty if there is none."""
    for links in bars:
        linked = [page for page in links if page in pages]
        if len(linked) == 1 and (name := _as_group_name(links[linked[0]], linked[0], folder)):
            return name
    return ""


def _name_folders(links: _Links, folders: Folders, sizes: Counter[Group]) -> None:
    """Renames each folder to the label of the top bar's link to it."""
    linked: dict[Group, list[Entry]] = defaultdict(list)
    for page in links:
        for folder in folders.around(page):
            linked[folder].append(page)
    for folder in linked:
        if entrance := _entrance_of(folder, linked, sizes[folder]):
            folder.name = _as_group_name(links[entrance], entrance, folder) or folder.name


def _entrance_of(folder: Group, linked: dict[Group, list[Entry]], size: int) -> Entry | None:
    """The page whose top bar link names the whole folder. `linked` maps folders to the pages that the bar links to."""
    pages = linked[folder]
    if folder.head in pages and len(pages) <= size / 2:
        return folder.head
    # A single link to /docs/guide/intro names /docs/, not /docs/guide/.
    is_outermost = folder.parent is None or len(linked[folder.parent]) > 1
    return pages[0] if len(pages) == 1 and is_outermost else None


def _as_group_name(label: str, page: Entry, folder: Group | None) -> str:
    """A top bar's label as the name of a group. Empty if it only names the one page that it leads to."""
    if folder and resemble(label, folder.name):
        return as_name(label)
    if label.lower().startswith(_LABELS_OF_ONE_PAGE):
        return ""
    heads_the_folder = folder is not None and folder.head is page
    return as_name(label) if heads_the_folder or not resemble(label, page.title) else ""


def _replace_weak_titles(menu: JoinedMenu, spots: dict[Entry, Spot]) -> None:
    for page, spot in spots.items():
        if not page.has_weak_title or not menu.is_listed_by_others(page):
            continue
        name = as_name(spot.label)
        only_shortens_the_title = len(name) < len(page.title) and resemble(name, page.title)
        if name and not only_shortens_the_title:
            page.has_weak_title = False
            page.reword("menu-label", title=name)
