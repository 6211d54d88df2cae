"""The order of pages under one parent: the site's own, where it shows one."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.tree import Node

_UNRANKED = 2**62


def sort_tree(root: Node, hints: StructureHints, home: Entry, home_links: list[str]) -> bool:
    """Returns whether the site gave an order for the top level."""
    menus = _ranks(hints, (url for menu in hints.menus for _, _, url in menu))
    linked = _ranks(hints, home_links)
    contents = _ranks(hints, (url for _, menu in hints.contents for _, _, url in menu))
    sources = [_reading_order(hints, linked, menus), menus, contents, linked]
    for source in sources:
        source[home] = -1
    # For each node with children, the first rank that each source gives to a page in it.
    firsts: dict[Node, list[int]] = {}
    best = 0

    def rank(column: int, node: Node) -> int:
        return firsts[node][column] if node.children else _own(node, sources[column])

    columns = [partial(rank, column) for column in range(len(sources))]
    for node in reversed([node for node, _ in root.walk() if node.children]):
        best = _sort_children(node, columns)
        firsts[node] = [
            min(_own(node, source), min(map(column, node.children)))
            for source, column in zip(sources, columns, strict=True)
        ]
    return sources[best] is not linked and len(sources[best]) > 1


def _sort_children(node: Node, columns: Sequence[Callable[[Node], int]]) -> int:
    """By the first source that ranks about as many of them as any does, then by the others. Returns its number."""
    covered = [sum(0 <= column(child) < _UNRANKED for child in node.children) for column in columns]
    best = next(n for n, count in enumerate(covered) if count >= 0.7 * max(covered))
    # One stable sort for each key, the weakest first: tuples of them all would not fit for a large folder.
    node.children = children = sorted(node.children, key=_natural)
    for column in [*reversed(columns), columns[best]]:
        children.sort(key=column)
    return best


def _own(node: Node, source: dict[Entry, int]) -> int:
    return source.get(node.entry, _UNRANKED) if node.entry else _UNRANKED


def _ranks(hints: StructureHints, urls: Iterable[str | None]) -> dict[Entry, int]:
    entries = dict.fromkeys(filter(None, map(hints.find, dict.fromkeys(filter(None, urls)))))
    return {entry: rank for rank, entry in enumerate(entries)}


def _reading_order(hints: StructureHints, linked: dict[Entry, int], menus: dict[Entry, int]) -> dict[Entry, int]:
    """Chains of next links that a menu or the start page leads to come first."""
    chains = list(_chains(hints))
    chains.sort(key=lambda chain: [min(ranks.get(entry, _UNRANKED) for entry in chain) for ranks in (menus, linked)])
    return {entry: rank for rank, entry in enumerate(entry for chain in chains for entry in chain)}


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


def _natural(node: Node) -> str:
    """Page 9 before page 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), node.entry.url if node.entry else node.label)
