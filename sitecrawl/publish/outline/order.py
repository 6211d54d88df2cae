"""The order of pages in a group: the site's own, where it shows one."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.tree import Node

Ranks = dict[Entry, int]

_UNRANKED = 2**62


def ranks_of(pages: Iterable[Entry | None]) -> Ranks:
    return {page: rank for rank, page in enumerate(dict.fromkeys(filter(None, pages)))}


def reading_order(hints: StructureHints, *others: Ranks) -> Ranks:
    """Along the next links. Chains that the `others` lead to come first."""
    chains = list(_chains(hints))
    chains.sort(key=lambda chain: [min(ranks.get(page, _UNRANKED) for page in chain) for ranks in others])
    return ranks_of(page for chain in chains for page in chain)


class Sorter:
    """Sorts each group by the first order that knows about as many of its members as any does, then by the others."""

    def __init__(self, newest_first: Ranks, orders: list[Ranks]) -> None:
        self._newest_first = newest_first
        self._orders = [order for order in [newest_first, *orders] if order]
        self._firsts: dict[Node, list[int]] = {}

    def pages_in(self, node: Node) -> list[Entry]:
        """All pages below `node`, in order. Each is told its group."""
        inner = {child: self.pages_in(child) for child in node.children if isinstance(child, Node)}
        head = [node.group.head] if node.group and node.group.head else []
        columns = [partial(self._rank, number) for number in range(len(self._orders))]
        self._firsts[node] = [min(map(column, [*head, *node.children]), default=_UNRANKED) for column in columns]
        covered = [sum(column(child) < _UNRANKED for child in node.children) for column in columns]
        best = [column for column, count in zip(columns, covered, strict=True) if count >= 0.7 * max(covered)]
        # One stable sort for each key, the weakest first: tuples of them all would not fit for a large folder.
        node.children.sort(key=_natural)
        for column in [*reversed(columns), *best[:1]]:
            node.children.sort(key=column)
        pages = []
        for child in [*head, *node.children]:
            if isinstance(child, Node):
                pages += inner[child]
            else:
                child.group = node.group
                pages.append(child)
        return pages

    def _rank(self, order: int, child: Node | Entry) -> int:
        if isinstance(child, Entry):
            return self._orders[order].get(child, _UNRANKED)
        # A new post must not move its category.
        is_timeless = self._orders[order] is self._newest_first and not (child.group and child.group.is_a_year)
        return _UNRANKED if is_timeless else self._firsts[child][order]


def _chains(hints: StructureHints) -> Iterator[list[Entry]]:
    """Each chain of next links, from its first page."""
    following = {hints.entries[number]: found for number, url in hints.nexts if (found := hints.find(url))}
    starts = sorted(following, key=set(following.values()).__contains__)
    seen = set()
    for entry in starts:
        chain = []
        step: Entry | None = entry
        while step and step not in seen:
            seen.add(step)
            chain.append(step)
            step = following.get(step)
        if chain:
            yield chain


def _natural(child: Node | Entry) -> str:
    """Page 9 before page 10."""
    name = child.url if isinstance(child, Entry) else child.group.name if child.group else ""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)
