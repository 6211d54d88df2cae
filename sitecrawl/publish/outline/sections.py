"""From the tree to sections: neither one huge section nor many of one page."""

import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from sitecrawl.publish.outline.entry import Entry
from sitecrawl.publish.outline.kinds import Role
from sitecrawl.publish.outline.naming import unnumbered
from sitecrawl.publish.outline.tree import Node
from sitecrawl.web.titles import parts_of

OVERVIEW, MORE, OPTIONAL = "Overview", "More", "Optional"
MAX_SECTIONS = 36

_OVERSIZED_SHARE = 0.6
_LARGEST_FLAT_SECTION = 30


@dataclass
class Section:
    """A `##` heading of llms.txt, and its links."""

    name: str
    entries: list[Entry]
    """In order, each with its level."""


def sections_of(root: Node, is_in_site_order: bool) -> list[Section]:
    tops = _split_oversized([section for section in map(_Part, root.children) if section.entries])
    groups = sorted((part for part in tops if len(part.entries) > 1), key=lambda part: -len(part.entries))
    standing = set(groups[: MAX_SECTIONS - 2])
    runs = [(stands, list(parts)) for stands, parts in groupby(tops, lambda part: part in standing)]
    # In the site's own order, the lone pages between two sections keep their place, together.
    keeps_places = is_in_site_order and len(standing) + len(runs) // 2 < MAX_SECTIONS
    sections: dict[str, list[Entry]] = {OVERVIEW: []}
    loose: list[Entry] = []
    for number, (stands, parts) in enumerate(runs):
        entries = [entry for part in parts for entry in part.entries]
        if stands:
            for part in parts:
                name = OVERVIEW if part.name == OVERVIEW else _unused(part.name, sections)
                sections.setdefault(name, []).extend(part.entries)
        elif keeps_places and number and (number < len(runs) - 1 or len(parts) == 1):
            name = "; ".join(part.name for part in parts) if len(parts) < 3 else f"{parts[0].name} and more"
            sections[_unused(name, sections)] = entries
        else:
            (loose if is_in_site_order and number else sections[OVERVIEW]).extend(entries)
    if len(sections) == 1 and len(sections[OVERVIEW]) > _LARGEST_FLAT_SECTION:
        sections = _by_titles(sections[OVERVIEW])
    sections[_unused(MORE, sections)] = loose
    return [Section(name, entries) for name, entries in sections.items() if entries]


class _Part:
    """A node with the content pages in it."""

    __slots__ = ("entries", "node")

    def __init__(self, node: Node, *, alone: bool = False) -> None:
        self.node, self.entries = node, []
        for inner, level in [(node, 0)] if alone else node.walk():
            if inner.entry and inner.entry.role is Role.CONTENT:
                inner.entry.level, inner.entry.group = level, _name_of(inner.parent) if inner.parent else ""
                self.entries.append(inner.entry)

    @property
    def name(self) -> str:
        return _name_of(self.node)


def _name_of(node: Node) -> str:
    """The name is interned, since every child's entry holds it."""
    label = node.label if not node.entry or len(node.label) > 2 else ""
    return sys.intern(unnumbered(label or (node.entry.title if node.entry else "")))


def _split_oversized(parts: list[_Part]) -> list[_Part]:
    """A part that holds most of the site is replaced by its own parts, if it has any."""
    total = sum(len(part.entries) for part in parts)
    while parts:
        largest = max(parts, key=lambda part: len(part.entries))
        others = sum(len(part.entries) > 1 for part in parts) - 1
        has_groups = any(len(child.entries()) > 1 for child in largest.node.children)
        is_oversized = not others or largest.node.is_folder or len(largest.entries) > _LARGEST_FLAT_SECTION
        if not (is_oversized and has_groups and len(largest.entries) > _OVERSIZED_SHARE * total and others <= 2):
            break
        inner = [_Part(largest.node, alone=True), *map(_Part, largest.node.children)]
        parts[parts.index(largest) : parts.index(largest) + 1] = [part for part in inner if part.entries]
    return parts


def _by_titles(entries: list[Entry]) -> dict[str, list[Entry]]:
    """With no other structure, titles like "Billing: refunds" and "Billing plans" still group."""
    for by_first_word in (False, True):
        groups: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries[1:]:
            groups[(re.split(r"[\s:.]", entry.title) if by_first_word else parts_of(entry.title))[0]].append(entry)
        kept = {
            name: group for name, group in groups.items() if len(group) > 2 and name not in ("", OVERVIEW, OPTIONAL)
        }
        grouped = {entry for group in kept.values() for entry in group}
        if 1 < len(kept) < MAX_SECTIONS and len(grouped) > len(entries) / 2:
            return {OVERVIEW: [entry for entry in entries if entry not in grouped], **kept}
    return {OVERVIEW: entries}


def _unused(name: str, taken: dict[str, list[Entry]]) -> str:
    candidates = (name if n == 1 else f"{name} ({n})" for n in range(1, len(taken) + 3))
    return next(each for each in candidates if each not in taken and each != OPTIONAL)
