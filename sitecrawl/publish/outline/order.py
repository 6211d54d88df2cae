"""The order of pages in a group: the site's own, where it shows one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.tree import Node
from sitecrawl.text.plain import DIGITS

Ranks = dict[Entry, int]

_UNRANKED = 2**62
_SHARE_OF_THE_BEST_COVERAGE = 0.7
_LONGEST_NUMBER = 12


def ranks_of(pages: Iterable[Entry | None]) -> Ranks:
    """Numbers the pages by where each first occurs."""
    return {page: rank for rank, page in enumerate(dict.fromkeys(filter(None, pages)))}


def reading_order(hints: StructureHints, *others: Ranks) -> Ranks:
    """Ranks pages in the order of their "next" links. Separate chains are sorted by the `others`."""
    chains = list(_chains(hints))
    chains.sort(key=lambda chain: [min(ranks.get(page, _UNRANKED) for page in chain) for ranks in others])
    return ranks_of(page for chain in chains for page in chain)


class Sorter:
    """Sorts each group's members by the site's own orders: dates, menus, "next" links and index pages.

    The first order that covers nearly as many members as the best one decides, and the others break ties.
    """

    def __init__(self, newest_first: Ranks, orders: list[Ranks]) -> None:
        self._newest_first = newest_first
        self._orders = [order for order in [newest_first, *orders] if order]
        self._firsts: dict[Node, list[int]] = {}
        """For each group, the rank of its first page in each order."""

    def pages_in(self, node: Node) -> list[Entry]:
        """All pages below `node`, in order. Sets the `group` of each."""
        inner = {child: self.pages_in(child) for child in node.children if isinstance(child, Node)}
        keys = [partial(self._rank, number) for number in range(len(self._orders))]
        _sort(node.children, keys)
        head = node.group.head if node.group else None
        members = [head, *node.children] if head else node.children
        self._firsts[node] = [min(map(key, members), default=_UNRANKED) for key in keys]
        pages = []
        for member in members:
            if isinstance(member, Node):
                pages += inner[member]
            else:
                member.group = node.group
                pages.append(member)
        return pages

    def _rank(self, order: int, child: Node | Entry) -> int:
        if isinstance(child, Entry):
            return self._orders[order].get(child, _UNRANKED)
        # Only year groups are sorted by date, so that a new post does not move its category.
        is_a_year = child.group is not None and child.group.is_a_year
        if self._orders[order] is self._newest_first and not is_a_year:
            return _UNRANKED
        return self._firsts[child][order]


def _sort(children: list[Node | Entry], keys: Sequence[Callable[[Node | Entry], int]]) -> None:
    coverage = {key: sum(key(child) < _UNRANKED for child in children) for key in keys}
    enough = _SHARE_OF_THE_BEST_COVERAGE * max(coverage.values(), default=0)
    deciding = [key for key in keys if coverage[key] >= enough][:1]
    # One stable sort for each key, the weakest first: tuples of all keys take too much memory in a large folder.
    children.sort(key=_natural)
    for key in [*reversed(keys), *deciding]:
        children.sort(key=key)


def _chains(hints: StructureHints) -> Iterator[list[Entry]]:
    """Each chain of next links, from its first page."""
    following = {hints.entries[number]: found for number, url in hints.nexts if (found := hints.find(url))}
    led_to = set(following.values())
    # Start from pages that no "next" link leads to. The other starts only matter for chains that form a cycle.
    starts = sorted(following, key=lambda page: page in led_to)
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
    """A sort key that puts page 9 before page 10."""
    name = child.url if isinstance(child, Entry) else child.name
    return DIGITS.sub(lambda digits: digits[0].zfill(_LONGEST_NUMBER), name)
