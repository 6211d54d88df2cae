"""A site's menus. Pages may each show another part of one sidebar, so what they show is joined."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from sitecrawl.models import Menu
from sitecrawl.publish.outline.entry import Entry, Group
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.labels import as_name, is_a_widget, resemble
from sitecrawl.publish.outline.order import ranks_of
from sitecrawl.publish.outline.signals.folders import Folders
from sitecrawl.publish.outline.signals.signal import Line, Signal, lines_of
from sitecrawl.web.urls import site_of

_WEIGHT = 1
_LINKS_IN_A_BAR = 15
_MANY_PAGES_FOR_ONE_LINE = 3
_NAMES_ONE_PAGE = re.compile(r"get(?:ting)? started|quick ?start|install|overview|intro|read|try", re.IGNORECASE)


class _Spot(NamedTuple):
    """A page's place in a menu."""

    groups: tuple[str, ...]
    is_head: bool
    position: tuple[int, ...]
    label: str


class JoinedMenu:
    """A sidebar or a top bar, with all the forms in which pages show it."""

    def __init__(self, top_level: set[str]) -> None:
        self.top_level = top_level
        self.shown_on: set[Entry] = set()
        self._own: dict[Entry, _Spot] = {}
        self._votes: dict[Entry, Counter[_Spot]] = defaultdict(Counter)

    def add(self, spots: dict[Entry, _Spot], shown_on: list[Entry]) -> None:
        self.shown_on.update(shown_on)
        self._own |= {page: spots[page] for page in shown_on if page in spots}
        for page, spot in spots.items():
            self._votes[page][spot] += len(shown_on)

    def members(self) -> set[Entry]:
        """The pages that both show it and are in it."""
        return (self._votes.keys() & self.shown_on) - self._only_self_linked()

    def is_listed_by_others(self, page: Entry) -> bool:
        return self._votes[page].total() > (page in self._own)

    def spots(self) -> dict[Entry, _Spot]:
        """In the menu's order. A page's own form of the menu knows its place best."""
        spots = {page: self._own.get(page) or votes.most_common(1)[0][0] for page, votes in self._votes.items()}
        for page in self._only_self_linked():
            del spots[page]
        return dict(sorted(spots.items(), key=lambda each: each[1].position))

    def _only_self_linked(self) -> set[Entry]:
        """One line, such as a "Contents" tab, may lead each page to itself. That puts none of them in the menu."""
        alone = {page: spot for page, spot in self._own.items() if self._votes[page].total() == 1}
        times = Counter(alone.values())
        return {page for page, spot in alone.items() if times[spot] >= _MANY_PAGES_FOR_ONE_LINE}


class Sidebars(Signal):
    """Each sidebar stands under the top bar's name for it, or else in its pages' folder."""

    def __init__(self, hints: StructureHints, menus: Iterable[tuple[str, Menu]], folders: Folders) -> None:
        """It gives `folders` the top bar's names too."""
        super().__init__("sidebars", _WEIGHT)
        self._home, self._folders = hints.home, folders
        joined = _join(hints, menus)
        wide = [menu for menu in joined if hints.home in menu.shown_on or 3 * len(menu.shown_on) > len(hints.entries)]
        self._bars = {
            menu: links
            for menu in sorted(wide, key=lambda menu: (-len(menu.shown_on), len(menu.top_level)))
            if len(links := _top_links(menu)) <= _LINKS_IN_A_BAR
        }
        self.bar_order = [page for links in self._bars.values() for page in links]
        self._name_folders(folders.sizes(hints.entries))
        self._orders: list[list[Entry]] = []
        for menu in sorted(joined, key=lambda menu: -len(menu.members())):
            spots = menu.spots()
            _lend_labels({page: spot for page, spot in spots.items() if menu.is_listed_by_others(page)})
            if len(menu.members()) > 1 and 2 * sum(map(self.has_placed, spots)) <= len(spots):
                self._orders.append([])
                self._place(menu, spots)
        # Several sidebars stand in the order of the top bar that leads to them.
        in_bars = ranks_of(self.bar_order)
        self._orders.sort(key=lambda pages: min((in_bars.get(page, math.inf) for page in pages), default=math.inf))
        self.order = [page for pages in self._orders for page in pages]

    def _place(self, menu: JoinedMenu, spots: dict[Entry, _Spot]) -> None:
        spots.pop(self._home, None)
        # A caption over the whole menu is the widget's.
        wrappers = {spot.groups[:1] for spot in spots.values()}
        skipped = (
            1 if len(wrappers) == 1 and not any(spot.is_head for spot in spots.values() if len(spot.groups) < 2) else 0
        )
        is_flat = not any(spot.groups[skipped:] for spot in spots.values())
        if is_flat and menu in self._bars and 2 * len(menu.members()) < len(menu.shown_on):
            return
        top = self._top_of(menu, spots)
        for page, spot in spots.items():
            group = top
            for label in spot.groups[skipped:]:
                group = self.called(as_name(label, is_among_names=True), group)
            # A part's sidebar may also link to the site's other parts.
            is_elsewhere = top and not spot.groups[skipped:] and page not in menu.shown_on
            if not self.has_placed(page) and not is_elsewhere:
                self.put(page, group)
                self._orders[-1].append(page)
                if spot.is_head and group and group.name == as_name(spot.label, is_among_names=True):
                    group.head = group.head or page
        self.keep_small_groups(spots, top)

    def _top_of(self, menu: JoinedMenu, spots: dict[Entry, _Spot]) -> Group | None:
        folder = self._folders.holding(menu.members(), 0.8)
        if self._has_parts_of_the_site(menu, spots, folder):
            return None
        for bar, links in self._bars.items():
            is_wider = len(bar.shown_on - menu.shown_on) > 0
            inside = [page for page in links if page in spots and page in menu.shown_on]
            if is_wider and len(inside) == 1 and (name := _name_for_all(links[inside[0]], inside[0], folder)):
                return folder if folder and folder.name == name else self.named(name, None)
        return folder

    def _has_parts_of_the_site(self, menu: JoinedMenu, spots: dict[Entry, _Spot], folder: Group | None) -> bool:
        """A top bar names several of its groups, or just one of its groups holds that folder."""
        tops = {spot.groups[0] for spot in spots.values() if spot.groups}
        for bar, links in self._bars.items():
            if bar.shown_on - menu.shown_on and len(tops & set(links.values())) > 1:
                return True
        places = self._folders.places
        inside = [page for page in spots if folder and (inner := places[page]) and folder in inner.lineage()]
        groups = {spots[page].groups[:1] for page in inside}
        return len(tops) > 1 and len(groups) == 1 and groups != {()}

    def _name_folders(self, sizes: Counter[Group]) -> None:
        for links in reversed(self._bars.values()):
            into: dict[Group, list[Entry]] = defaultdict(list)
            for page in links:
                for folder in inner.lineage() if (inner := self._folders.places[page]) else ():
                    into[folder].append(page)
            for folder, pages in into.items():
                is_outermost = len(pages) == 1 and (folder.parent is None or len(into[folder.parent]) > 1)
                is_its_index = folder.head in pages and 2 * len(pages) <= sizes[folder]
                if page_of_it := folder.head if is_its_index else pages[0] if is_outermost else None:
                    folder.name = _name_for_all(links[page_of_it], page_of_it, folder) or folder.name


def _lend_labels(spots: dict[Entry, _Spot]) -> None:
    for page, spot in spots.items():
        if (
            page.has_weak_title
            and (name := as_name(spot.label))
            and (len(name) >= len(page.title) or not resemble(name, page.title))
        ):
            page.has_weak_title = False
            page.reword("menu-label", title=name)


def _name_for_all(label: str, page: Entry, folder: Group | None) -> str:
    """A top bar's label, unless it only names the one page that it leads to."""
    is_the_pages = resemble(label, page.title) or _NAMES_ONE_PAGE.match(label)
    is_its_index = folder is not None and folder.head is page and not _NAMES_ONE_PAGE.match(label)
    return as_name(label) if not is_the_pages or is_its_index or (folder and resemble(label, folder.name)) else ""


def _top_links(menu: JoinedMenu) -> dict[Entry, str]:
    """A button before a bar's links may seem to head them all."""
    spots = menu.spots()
    is_wrapped = len({spot.groups for spot in spots.values()}) == 1 and not any(spot.is_head for spot in spots.values())
    return {page: spot.label for page, spot in spots.items() if is_wrapped or len(spot.groups) == spot.is_head}


def _join(hints: StructureHints, menus: Iterable[tuple[str, Menu]]) -> list[JoinedMenu]:
    """Two menus are forms of one if most of their top-level lines are the same."""
    joined: list[JoinedMenu] = []
    with_line: dict[str, list[JoinedMenu]] = defaultdict(list)
    find = cache(hints.find)
    for digest, menu in menus:
        lines = [line for line in lines_of(menu) if not any(is_a_widget(up.label) for up in line.above if not up.url)]
        depth = min((len(line.above) for line in lines if line.url and find(line.url) is not hints.home), default=0)
        top_level = {line.label for line in lines if len(line.above) == depth}
        shared = Counter(each for label in sorted(top_level) for each in with_line[label][:20])
        alike = (each for each, count in shared.most_common(3) if 2 * count > len(top_level | each.top_level))
        if (same := next(alike, None)) is None:
            joined.append(same := JoinedMenu(top_level))
            for label in top_level:
                with_line[label].append(same)
        same.add(_spots_in(lines, find, hints.home), hints.shown_on[digest])
    return joined


def _spots_in(lines: list[Line], find: Callable[[str | None], Entry | None], home: Entry) -> dict[Entry, _Spot]:
    """A page that is listed twice stands where it is deepest. A link home or to another site is no group."""
    spots: dict[Entry, _Spot] = {}
    site = site_of(home.url)
    # For each parent's position, by how many its groups with sure names outnumber its others.
    named = Counter[tuple[int, ...]]()
    for line in lines:
        if line.has_children:
            named[line.position[:-1]] += 1 if as_name(line.label) else -1
    for line in lines:
        if page := find(line.url):
            heads = [*line.above, line] if line.has_children else line.above
            inside = (each for each in heads if site_of(each.url or home.url) == site and find(each.url) is not home)
            groups = tuple(
                each.label for each in inside if as_name(each.label, is_among_names=named[each.position[:-1]] > 0)
            )
            known = spots.get(page)
            if known is None or len(groups) + known.is_head > len(known.groups):
                spots[page] = _Spot(groups, line.has_children and page is not home, line.position, line.label)
    return spots
