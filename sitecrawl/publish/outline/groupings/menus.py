"""Reads a site's menus. Each page may expand a different branch of one sidebar, so these forms are joined."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from sitecrawl.models import Menu
from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.labels import as_name, is_a_widget
from sitecrawl.web.urls import site_of

_MANY_PAGES_FOR_ONE_LINE = 3
_MENUS_READ_FOR_A_LABEL = 20
_MENUS_COMPARED = 3

_Find = Callable[[str | None], Entry | None]


class MenuLine(NamedTuple):
    """One item of a menu. `above` holds its ancestors, outermost first."""

    label: str
    url: str | None
    above: tuple["MenuLine", ...]
    position: tuple[int, ...]
    """Like a section number: (2, 1) is the first line under the second."""
    has_children: bool


def lines_of(menu: Menu) -> Iterator[MenuLine]:
    stack: list[tuple[int, MenuLine]] = []
    numbers: dict[tuple[int, ...], int] = {}
    for (level, label, url), following in zip(menu, [*menu[1:], None], strict=False):
        while stack and stack[-1][0] >= level:
            stack.pop()
        above = tuple(line for _, line in stack)
        start = above[-1].position if above else ()
        numbers[start] = numbers.get(start, 0) + 1
        line = MenuLine(label, url, above, (*start, numbers[start]), following is not None and following[0] > level)
        stack.append((level, line))
        yield line


class Spot(NamedTuple):
    """A page's place in a menu."""

    groups: tuple[str, ...]
    """The labels of the groups that hold the page, outermost first. A head's own label comes last."""
    is_head: bool
    position: tuple[int, ...]
    label: str

    @property
    def is_at_the_top(self) -> bool:
        return len(self.groups) == (1 if self.is_head else 0)


class JoinedMenu:
    """A sidebar or a top bar, with all the forms in which pages show it."""

    def __init__(self, top_level: set[str]) -> None:
        self.top_level = top_level
        self.shown_on: set[Entry] = set()
        self._own: dict[Entry, Spot] = {}
        """Each page's spot in the menu as shown on that very page."""
        self._votes: dict[Entry, Counter[Spot]] = defaultdict(Counter)
        """For each page, how many pages show it in each place."""

    def add(self, spots: dict[Entry, Spot], shown_on: list[Entry]) -> None:
        self.shown_on.update(shown_on)
        self._own |= {page: spots[page] for page in shown_on if page in spots}
        for page, spot in spots.items():
            self._votes[page][spot] += len(shown_on)

    def members(self) -> set[Entry]:
        """The pages that show this menu and are also listed in it."""
        return (self._votes.keys() & self.shown_on) - self._only_self_linked()

    def is_listed_by_others(self, page: Entry) -> bool:
        own_votes = 1 if page in self._own else 0
        return self._votes[page].total() > own_votes

    def spots(self) -> dict[Entry, Spot]:
        """Each page's spot, in menu order. The menu on the page itself is trusted first, then the most common spot."""
        spots = {page: self._own.get(page) or votes.most_common(1)[0][0] for page, votes in self._votes.items()}
        for page in self._only_self_linked():
            del spots[page]
        return dict(sorted(spots.items(), key=lambda each: each[1].position))

    def top_links(self) -> dict[Entry, str]:
        """The label of each top-level page. Links that are all under one button, like "Menu", count as top-level."""
        spots = self.spots()
        has_heads = any(spot.is_head for spot in spots.values())
        is_under_one_button = not has_heads and len({spot.groups for spot in spots.values()}) == 1
        return {page: spot.label for page, spot in spots.items() if is_under_one_button or spot.is_at_the_top}

    def _only_self_linked(self) -> set[Entry]:
        """Pages that are in the menu only through an item that always links to the current page, like "Contents"."""
        alone = {page: spot for page, spot in self._own.items() if self._votes[page].total() == 1}
        times = Counter(alone.values())
        return {page for page, spot in alone.items() if times[spot] >= _MANY_PAGES_FOR_ONE_LINE}


def join_menus(hints: StructureHints, menus: Iterable[tuple[str, Menu]]) -> list[JoinedMenu]:
    """Joins the forms of each menu. Two are forms of the same menu if most top-level labels match."""
    joined: list[JoinedMenu] = []
    by_label: dict[str, list[JoinedMenu]] = defaultdict(list)
    find = cache(hints.find)
    for digest, menu in menus:
        lines = [line for line in lines_of(menu) if not _is_in_a_widget(line)]
        top_level = _top_level_labels(lines, find, hints.home)
        same = _menu_with(top_level, by_label)
        if same is None:
            same = JoinedMenu(top_level)
            joined.append(same)
            for label in top_level:
                by_label[label].append(same)
        same.add(_spots_in(lines, find, hints.home), hints.shown_on[digest])
    return joined


def _is_in_a_widget(line: MenuLine) -> bool:
    return any(is_a_widget(above.label) for above in line.above if not above.url)


def _top_level_labels(lines: list[MenuLine], find: _Find, home: Entry) -> set[str]:
    """The labels at the shallowest level that links to a page other than the start page."""
    depth = min((len(line.above) for line in lines if line.url and find(line.url) is not home), default=0)
    return {line.label for line in lines if len(line.above) == depth}


def _menu_with(top_level: set[str], by_label: dict[str, list[JoinedMenu]]) -> JoinedMenu | None:
    """A known menu whose top-level labels are mostly the same."""
    shared = Counter(menu for label in sorted(top_level) for menu in by_label[label][:_MENUS_READ_FOR_A_LABEL])
    for menu, count in shared.most_common(_MENUS_COMPARED):
        if count > len(top_level | menu.top_level) / 2:
            return menu
    return None


def _spots_in(lines: list[MenuLine], find: _Find, home: Entry) -> dict[Entry, Spot]:
    """Each page's spot in one form of a menu. A page that is listed twice gets the deeper spot."""
    groups = _labels_of_groups(lines, find, home)
    spots: dict[Entry, Spot] = {}
    for line in lines:
        page = find(line.url)
        if page is None:
            continue
        labels = tuple(groups[each.position] for each in (*line.above, line) if each.position in groups)
        known = spots.get(page)
        if known is None or len(labels) + known.is_head > len(known.groups):
            spots[page] = Spot(labels, line.has_children and page is not home, line.position, line.label)
    return spots


def _labels_of_groups(lines: list[MenuLine], find: _Find, home: Entry) -> dict[tuple[int, ...], str]:
    """The labels that name groups, by position. A link to the start page or to another site names no group."""
    heads = [line for line in lines if line.has_children]
    # For each parent item: its children with usable names, minus those without.
    majority = Counter[tuple[int, ...]]()
    for line in heads:
        majority[line.position[:-1]] += 1 if as_name(line.label) else -1
    site = site_of(home.url)
    labels = {}
    for line in heads:
        leads_away = line.url and (site_of(line.url) != site or find(line.url) is home)
        if not leads_away and as_name(line.label, is_among_names=majority[line.position[:-1]] > 0):
            labels[line.position] = line.label
    return labels
