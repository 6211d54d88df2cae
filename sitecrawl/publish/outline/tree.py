"""Which page stands in which group. At each level, the signal that says most about those pages divides them."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sitecrawl.publish.outline.entry import Entry, Group
from sitecrawl.publish.outline.signals.folders import Folders
from sitecrawl.publish.outline.signals.signal import Signal

_MANY_LOOSE_PAGES = 12
_MAX_DEPTH = 12


@dataclass(slots=True, eq=False)
class Node:
    """A group of the outline, with its pages and the groups in it. Its head is not among them."""

    group: Group | None
    children: list["Node | Entry"] = field(default_factory=list)


class _Division(NamedTuple):
    """What one signal makes of a set of pages."""

    score: float
    signal: Signal
    tops: dict[Group | None, Group | None]
    """For each innermost group, the one that it is part of at this level. None for loose pages."""


class TreeBuilder:
    """Divides pages from the top down. Those that the best signal does not know are left to the others."""

    def __init__(self, signals: Sequence[Signal], folders: Folders, site_names: Container[str]) -> None:
        self._site_names = site_names
        self._signals = [signal for signal in [*signals, folders] if signal.places]
        self._folders = folders
        self._used: set[Group] = set()

    def build(self, pages: list[Entry], group: Group | None = None, depth: int = 0) -> Node:
        node, parts = Node(group), dict[str, tuple[Group, list[Entry]]]()
        signals = list(self._signals) if depth < _MAX_DEPTH else []
        nearly_all = len(pages) * (0.75 if depth else 1)
        # The folder that this group fills is the group under another name, and so no part of it.
        sizes = self._folders.sizes(pages if depth else ())
        own_folders = {folder for folder, size in sizes.items() if size >= nearly_all} - self._used
        self._used |= own_folders
        while len(pages) > 1 and (best := self._best(signals, pages, nearly_all)):
            signals.remove(best.signal)
            found, loose, pages = self._apply(best, pages)
            for source, members in found.items():
                parts.setdefault(source.name.lower(), (source, []))[1].extend(members)
                self._used.add(source)
                source.signal = best.signal.name
            if len(loose) > _MANY_LOOSE_PAGES:
                pages += loose
            else:
                node.children += loose
        node.children += pages
        self._used -= own_folders
        for source, members in parts.values():
            head = source.head if source.head in members else None
            inner = Group(self._name_of(source, members), group, head, source.may_be_small, source.signal)
            if group and inner.name == group.name:
                node.children += members
                continue
            node.children.append(self.build([page for page in members if page is not inner.head], inner, depth + 1))
        return node

    def _name_of(self, source: Group, members: list[Entry]) -> str:
        """A part of a site that another generator made is often headed by the site's own name."""
        folder = self._folders.holding(members, 0.8) if source.name in self._site_names else None
        return folder.name if folder and folder.name else source.name

    def _best(self, signals: list[Signal], pages: list[Entry], nearly_all: float) -> _Division | None:
        divisions = filter(None, (self._division(signal, pages, nearly_all) for signal in signals))
        return max(divisions, key=lambda division: division.score, default=None)

    def _division(self, signal: Signal, pages: list[Entry], nearly_all: float) -> _Division | None:
        """A group with `nearly_all` pages is the one that is being divided, under another name."""
        counts = Counter(signal.places[page] for page in pages if page in signal.places)
        chains = {inner: [group for group in inner.lineage() if group.name][::-1] if inner else [] for inner in counts}
        known = counts.total()
        for level in range(_MAX_DEPTH):
            tops = {inner: chain[level] if len(chain) > level else None for inner, chain in chains.items()}
            only = next(iter(tops.values())) if len(set(tops.values())) == 1 else None
            if only is None or not (only in self._used or known >= nearly_all):
                break
        sizes = Counter[Group | None]()
        for inner, count in counts.items():
            sizes[tops[inner]] += count
        usable = {top for top, size in sizes.items() if top and size >= top.fewest_pages and top not in self._used}
        tops = {inner: top if top in usable else None for inner, top in tops.items()}
        grouped = sum(count for inner, count in counts.items() if tops[inner])
        if not grouped or grouped < signal.least_share * len(pages):
            return None
        return _Division(signal.weight * (2 * grouped + known) / 3, signal, tops)

    def _apply(
        self, division: _Division, pages: list[Entry]
    ) -> tuple[dict[Group, list[Entry]], list[Entry], list[Entry]]:
        """The groups, the pages that the signal leaves loose, and those that it does not know."""
        places, groups = division.signal.places, defaultdict[Group | None, list[Entry]](list)
        for page in pages:
            if page in places:
                groups[division.tops[places[page]]].append(page)
        unknown = [page for page in pages if page not in places]
        usual = self._usual_groups(groups, pages) if unknown else {}
        rest: list[Entry] = []
        for page in unknown:
            folder = self._folders.places[page]
            top = next((usual[each] for each in folder.lineage() if each in usual), None) if folder else None
            (groups[top] if top else rest).append(page)
        return {top: members for top, members in groups.items() if top}, groups[None], rest

    def _usual_groups(self, groups: dict[Group | None, list[Entry]], pages: list[Entry]) -> dict[Group, Group | None]:
        """For each folder, the group that its pages went to, if enough of them went to one."""
        sizes, votes = self._folders.sizes(pages), defaultdict[Group, Counter[Group | None]](Counter)
        for top, members in groups.items():
            for folder, count in self._folders.sizes(members).items():
                votes[folder][top] = count
        usual = {}
        for folder, counts in votes.items():
            [(top, count)] = counts.most_common(1)
            is_clear = 3 * count >= 2 * counts.total() and 4 * count >= sizes[folder] and sizes[folder] < len(pages)
            usual[folder] = top if is_clear else None
        return usual
