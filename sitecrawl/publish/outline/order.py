"""The order of pages under one parent: the site's own, where it shows one."""

import re
from collections.abc import Iterable

from sitecrawl.publish.outline.entries import Entry
from sitecrawl.publish.outline.signals import Signals
from sitecrawl.publish.outline.tree import Node

_UNRANKED = 2**62


def sort_tree(root: Node, signals: Signals, home: Entry, home_links: list[str]) -> bool:
    """Returns whether the site gave an order for the top level."""
    menus = _ranks(signals, (url for menu in signals.menus for _, _, url in menu))
    linked = _ranks(signals, home_links)
    contents = _ranks(signals, (url for _, menu in signals.contents for _, _, url in menu))
    sources = [_reading_order(signals, linked, menus), menus, contents, linked]
    for source in sources:
        source[home] = -1
    # For each node with children, the first rank that each source gives to a page in it.
    firsts: dict[Node, list[int]] = {}
    best = 0
    for node, _ in reversed([pair for pair in root.walk() if pair[0].children]):
        ranks = {child: firsts.pop(child, []) or _own(child, sources) for child in node.children}
        best = _sort_children(node, ranks)
        firsts[node] = [min(column) for column in zip(_own(node, sources), *ranks.values(), strict=True)]
    return sources[best] is not linked and len(sources[best]) > 1


def _sort_children(node: Node, ranks: dict[Node, list[int]]) -> int:
    """By the first source that ranks about as many of them as any does. Returns that source's number."""
    covered = [sum(0 <= rank < _UNRANKED for rank in column) for column in zip(*ranks.values(), strict=True)]
    best = next(n for n, count in enumerate(covered) if count >= 0.7 * max(covered))
    node.children.sort(key=lambda child: (ranks[child][best], ranks[child], _natural(child)))
    return best


def _own(node: Node, sources: list[dict[Entry, int]]) -> list[int]:
    return [source.get(node.entry, _UNRANKED) if node.entry else _UNRANKED for source in sources]


def _ranks(signals: Signals, urls: Iterable[str | None]) -> dict[Entry, int]:
    entries = dict.fromkeys(filter(None, map(signals.find, dict.fromkeys(filter(None, urls)))))
    return {entry: rank for rank, entry in enumerate(entries)}


def _reading_order(signals: Signals, linked: dict[Entry, int], menus: dict[Entry, int]) -> dict[Entry, int]:
    """Follow each chain of next links from its start. Chains that the start page links to come first."""
    following = {entry: found for entry, url in signals.nexts.items() if (found := signals.find(url))}
    led_to = set(following.values())
    chains, seen = [], set()
    for entry in sorted(following, key=lambda entry: entry in led_to):
        chain = []
        step: Entry | None = entry
        while step and step not in seen:
            seen.add(step)
            chain.append(step)
            step = following.get(step)
        chains += [chain] if chain else []
    chains.sort(key=lambda chain: [min(ranks.get(entry, _UNRANKED) for entry in chain) for ranks in (menus, linked)])
    return {entry: rank for rank, entry in enumerate(entry for chain in chains for entry in chain)}


def _natural(node: Node) -> str:
    """Page 9 before page 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), node.entry.url if node.entry else node.label)
