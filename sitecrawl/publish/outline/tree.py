"""Builds the tree of groups. At each level, the grouping that scores best on those pages divides them."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sitecrawl.publish.outline.entry import Entry, Group, lineage_of
from sitecrawl.publish.outline.groupings.folders import Folders
from sitecrawl.publish.outline.groupings.grouping import Grouping

_MANY_LOOSE_PAGES = 12
_MAX_DEPTH = 12
_NEARLY_ALL = 0.75
_CLEAR_MAJORITY = 2 / 3
_SHARE_THAT_SPEAKS_FOR_A_FOLDER = 1 / 4
_WEIGHT_OF_A_GROUPED_PAGE = 2
"""In a grouping's score, each page that it knows counts 1, and this much more if the page ends up in a group."""

_Tops = dict[Group | None, Group | None]
"""Maps each innermost group to its ancestor at one level. None means that its pages stay loose (ungrouped)."""


@dataclass(slots=True, eq=False)
class Node:
    """A group with its pages and subgroups. The group's head is not in `children`."""

    group: Group | None
    children: list["Node | Entry"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.group.name if self.group else ""


class _Division(NamedTuple):
    """How one grouping would divide a set of pages, and its score."""

    score: float
    grouping: Grouping
    tops: _Tops


class TreeBuilder:
    """Divides pages from the top down. Pages that the best grouping does not know go to the next best."""

    def __init__(self, groupings: Sequence[Grouping], folders: Folders, site_names: Container[str]) -> None:
        self._site_names = site_names
        self._groupings = [grouping for grouping in [*groupings, folders] if grouping.places]
        self._folders = folders
        self._used: set[Group] = set()
        """Groups that are in the tree already, and must not divide pages again further down."""

    def build(self, pages: list[Entry], group: Group | None = None, depth: int = 0) -> Node:
        if depth >= _MAX_DEPTH:
            return Node(group, list(pages))
        nearly_all = _NEARLY_ALL * len(pages) if depth else len(pages)
        # A folder with nearly all of this group's pages is the same group under another name, so skip it.
        own_folders = self._unused_folders(pages, nearly_all) if depth else set()
        self._used |= own_folders
        subgroups, loose = self._divide(pages, nearly_all)
        self._used -= own_folders

        node = Node(group, list(loose))
        for source, members in subgroups.items():
            inner = self._copy_of(source, members, group)
            if group and inner.name == group.name:
                node.children += members
            else:
                node.children.append(self.build([page for page in members if page is not inner.head], inner, depth + 1))
        return node

    def _unused_folders(self, pages: list[Entry], fewest: float) -> set[Group]:
        """The folders, not yet in the tree, that hold at least `fewest` of `pages`."""
        return {folder for folder, size in self._folders.sizes(pages).items() if size >= fewest} - self._used

    def _divide(self, pages: list[Entry], nearly_all: float) -> tuple[dict[Group, list[Entry]], list[Entry]]:
        """Applies the groupings, best first, each to the pages still left. Returns the groups and the loose pages."""
        groupings = list(self._groupings)
        by_name: dict[str, Group] = {}
        groups: dict[Group, list[Entry]] = defaultdict(list)
        settled: list[Entry] = []
        while len(pages) > 1 and (best := self._best(groupings, pages, nearly_all)):
            groupings.remove(best.grouping)
            found, loose, pages = self._apply(best, pages)
            for source, members in found.items():
                source.rule = best.grouping.rule
                self._used.add(source)
                # Groups with the same name are merged, even from different groupings.
                groups[by_name.setdefault(source.name.lower(), source)] += members
            if len(loose) > _MANY_LOOSE_PAGES:
                pages += loose
            else:
                settled += loose
        return groups, settled + pages

    def _copy_of(self, source: Group, members: list[Entry], parent: Group | None) -> Group:
        """Copies a grouping's group into the tree, under `parent`."""
        head = source.head if source.head in members else None
        return Group(self._name_of(source, members), parent, head, source.may_be_small, source.rule)

    def _name_of(self, source: Group, members: list[Entry]) -> str:
        """The group's name, or its folder's if it is only the site's name, as is common in a generated sub-site."""
        folder = self._folders.holding_most(members) if source.name in self._site_names else None
        return folder.name if folder and folder.name else source.name

    def _best(self, groupings: list[Grouping], pages: list[Entry], nearly_all: float) -> _Division | None:
        divisions = filter(None, (self._division(grouping, pages, nearly_all) for grouping in groupings))
        return max(divisions, key=lambda division: division.score, default=None)

    def _division(self, grouping: Grouping, pages: list[Entry], nearly_all: float) -> _Division | None:
        """Scores how `grouping` would divide `pages`. None if it puts too few of them in groups."""
        counts = Counter(grouping.places[page] for page in pages if page in grouping.places)
        known = counts.total()
        tops = self._first_dividing_level(counts, knows_nearly_all=known >= nearly_all)
        usable = self._usable_groups(counts, tops)
        grouped = sum(usable.values())
        if not grouped or grouped < grouping.least_share * len(pages):
            return None
        score = grouping.weight * (_WEIGHT_OF_A_GROUPED_PAGE * grouped + known) / (_WEIGHT_OF_A_GROUPED_PAGE + 1)
        return _Division(score, grouping, {inner: top if top in usable else None for inner, top in tops.items()})

    def _first_dividing_level(self, innermost: Iterable[Group | None], *, knows_nearly_all: bool) -> _Tops:
        """Finds the first level that splits the pages: with Docs > Guides and Docs > API, the one below Docs."""
        paths = {inner: _named_groups_down_to(inner) for inner in innermost}
        for level in range(_MAX_DEPTH):
            tops = {inner: path[level] if len(path) > level else None for inner, path in paths.items()}
            distinct = set(tops.values())
            only = distinct.pop() if len(distinct) == 1 else None
            if only is None or not (only in self._used or knows_nearly_all):
                break
        return tops

    def _usable_groups(self, counts: Counter[Group | None], tops: _Tops) -> dict[Group, int]:
        """The size of each of `tops` that is large enough and not yet used. `counts` is by innermost group."""
        sizes = Counter[Group]()
        for inner, count in counts.items():
            if top := tops[inner]:
                sizes[top] += count
        return {top: size for top, size in sizes.items() if size >= top.fewest_pages and top not in self._used}

    def _apply(
        self, division: _Division, pages: list[Entry]
    ) -> tuple[dict[Group, list[Entry]], list[Entry], list[Entry]]:
        """Returns the groups, the pages that the grouping leaves loose, and the pages that it does not know."""
        places = division.grouping.places
        groups = defaultdict[Group | None, list[Entry]](list)
        unknown = []
        for page in pages:
            if page in places:
                groups[division.tops[places[page]]].append(page)
            else:
                unknown.append(page)
        if unknown:
            unknown = self._place_by_folder(unknown, groups, self._usual_groups(groups, pages))
        return {top: members for top, members in groups.items() if top}, groups[None], unknown

    def _place_by_folder(
        self, pages: list[Entry], groups: dict[Group | None, list[Entry]], usual: dict[Group, Group | None]
    ) -> list[Entry]:
        """Adds each page to the group that the rest of its folder went to. Returns the pages that have none."""
        unplaced = []
        for page in pages:
            if top := next((usual[folder] for folder in self._folders.around(page) if folder in usual), None):
                groups[top].append(page)
            else:
                unplaced.append(page)
        return unplaced

    def _usual_groups(self, groups: dict[Group | None, list[Entry]], pages: list[Entry]) -> dict[Group, Group | None]:
        """For each folder, the group that its pages went to, if enough of them went to one."""
        sizes = self._folders.sizes(pages)
        votes = defaultdict[Group, Counter[Group | None]](Counter)
        for top, members in groups.items():
            for folder, count in self._folders.sizes(members).items():
                votes[folder][top] = count
        usual = {}
        for folder, counts in votes.items():
            [(top, count)] = counts.most_common(1)
            is_agreed = count >= _CLEAR_MAJORITY * counts.total()
            speaks_for_the_folder = count >= _SHARE_THAT_SPEAKS_FOR_A_FOLDER * sizes[folder]
            holds_all_pages = sizes[folder] == len(pages)
            usual[folder] = top if is_agreed and speaks_for_the_folder and not holds_all_pages else None
        return usual


def _named_groups_down_to(inner: Group | None) -> list[Group]:
    return [group for group in lineage_of(inner) if group.name][::-1]
