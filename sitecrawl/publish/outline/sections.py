"""From groups to sections: neither one that swallows the site, nor many of one page."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import NamedTuple

from sitecrawl.publish.outline.entry import Entry, Group
from sitecrawl.publish.outline.kinds import Rank
from sitecrawl.publish.outline.labels import as_name, unnumbered
from sitecrawl.rules.titles import parts_of

OVERVIEW, OPTIONAL = "Overview", "Optional"
MAX_SECTIONS = 36

_LARGEST_FLAT_SECTION = 30
_IN_NO_GROUP = "in-no-group"
_FEW_PAGES = 12
_FEW_LONE_PAGES = 4


@dataclass
class Section:
    """A `##` heading of llms.txt, and its links."""

    name: str
    entries: list[Entry]
    rule: str = ""
    """The name of the signal or rule that made it."""


class _Cut(NamedTuple):
    name: str
    parent: str | None
    entries: list[Entry]
    rule: str


class _Part(NamedTuple):
    """A group with all its pages, or a run of loose pages."""

    group: Group | None
    entries: list[Entry]


def sections_of(entries: list[Entry]) -> list[Section]:
    """`entries` are in order: those of a whole site, or of one section that gets an index of its own."""
    sections: dict[str, list[Entry]] = {}
    rules = {OVERVIEW: _IN_NO_GROUP}
    for name, parent, members, rule in _Cutter(entries).cut(None, entries, MAX_SECTIONS):
        if members:
            is_taken = name in sections and name != OVERVIEW and parent not in (None, name)
            full_name = f"{parent}: {name}" if is_taken else name
            sections.setdefault(full_name, []).extend(members)
            rules.setdefault(full_name, rule)
    if len(sections) == 1 and len(entries) > _LARGEST_FLAT_SECTION:
        sections = _by_titles(entries) or sections
    # A blog comes after the pages that the site is about.
    names = sorted(sections, key=lambda name: name != OVERVIEW and _is_news(sections[name]))
    return [
        Section(f"{name} pages" if name == OPTIONAL else name, sections[name], rules.get(name, "title-beginnings"))
        for name in names
    ]


class _Cutter:
    def __init__(self, entries: list[Entry]) -> None:
        lasting = sum(entry.rank < Rank.POST for entry in entries)
        self._is_a_blog = lasting < max(_FEW_PAGES, len(entries) / 8) and lasting < len(entries) / 2
        self._total = len(entries) if self._is_a_blog else lasting
        self._guides = _guides_in(entries)

    def cut(self, group: Group | None, entries: list[Entry], room: int) -> Iterator[_Cut]:
        """At most `room` sections, each with its parent's name. The first has the group's own loose pages."""
        parts = _parts_below(group, entries)
        groups = sorted((part for part in parts if part.group), key=lambda part: -len(part.entries))
        standing = {
            part.group for part in groups[: room - 1] if part.group and len(part.entries) >= part.group.fewest_pages
        }
        most_lone = min(max(_FEW_LONE_PAGES, len(groups)), room - 1 - len(groups))
        lone = _lone_chapters(parts, 0 if group else most_lone)
        name, above = group.name if group else OVERVIEW, group.parent.name if group and group.parent else None
        loose = [entry for part in parts if part.group not in standing for entry in part.entries if entry not in lone]
        yield _Cut(name, above, loose, group.signal if group else _IN_NO_GROUP)
        room -= len(standing) + len(lone)
        for part in parts:
            if part.group is None or part.group not in standing:
                chapters = (entry for entry in part.entries if entry in lone)
                yield from (_Cut(unnumbered(entry.title), name, [entry], "lone-chapter") for entry in chapters)
            elif group and part.group.name == OVERVIEW:
                yield _Cut(name, None, part.entries, group.signal)
            elif room > 2 and self._swallows(part, [each for each in groups if each.group in standing]):
                yield from self.cut(part.group, part.entries, room)
            else:
                yield _Cut(_full_name(part), name if group else None, part.entries, part.group.signal)

    def _swallows(self, part: _Part, siblings: list[_Part]) -> bool:
        """It holds most of the site or of its guides, and the site divides it. It is one of `siblings`."""
        # One category's years would stand beside the other categories, and hide its name.
        if _is_news(part.entries) and (not self._is_a_blog or sum(_is_news(each.entries) for each in siblings) > 2):
            return False
        size, is_alone = len(part.entries), len(siblings) == 1
        divided = sum(len(inner.entries) for inner in _parts_below(part.group, part.entries) if inner.group)
        has_most_guides = size > _LARGEST_FLAT_SECTION * 2 / 3 and 3 * _guides_in(part.entries) > 2 * self._guides
        if not (2 * size > self._total or has_most_guides) or not (is_alone or size > _FEW_PAGES):
            return False
        # A few namespaces beside many loose classes do not divide a reference.
        is_a_long_guide = size > _LARGEST_FLAT_SECTION and 2 * _guides_in(part.entries) > size
        return divided >= size * (1 / 3 if is_a_long_guide else 2 / 3)


def _full_name(part: _Part) -> str:
    """Beside a site's guides, "Classes" needs the "API" that it stands under, and a year its blog."""
    assert part.group
    if part.group.is_a_year and part.group.parent:
        return f"{part.group.parent.name}: {part.group.name}"
    top = [*part.group.lineage()][-1]
    return f"{top.name}: {part.group.name}" if top is not part.group and "API" in top.name else part.group.name


def _parts_below(group: Group | None, entries: list[Entry]) -> list[_Part]:
    @cache
    def top_of(inner: Group | None) -> Group | None:
        return next((each for each in inner.lineage() if each.parent is group), None) if inner else None

    parts: dict[Group | int, _Part] = {}
    for number, (top, run) in enumerate(groupby(entries, lambda entry: top_of(entry.group))):
        parts.setdefault(top or number, _Part(top, [])).entries.extend(run)
    return list(parts.values())


def _lone_chapters(parts: list[_Part], most: int) -> set[Entry]:
    """The few pages that the site's own order puts after a group. Each keeps its place, as a section."""
    first = next((number for number, part in enumerate(parts) if part.group), len(parts))
    lone = {entry for part in parts[first:] if not part.group for entry in part.entries if entry.is_in_order}
    return {entry for entry in lone if as_name(entry.title)} if len(lone) <= most else set()


def is_minor(section: Section) -> bool:
    """Most of it is release notes, posts or pages for contributors."""
    minor = sum(entry.rank >= Rank.CONTRIBUTING for entry in section.entries)
    return section.name == OPTIONAL or 2 * minor > len(section.entries)


def _guides_in(entries: list[Entry]) -> int:
    return sum(entry.rank is Rank.GUIDE for entry in entries)


def _is_news(entries: list[Entry]) -> bool:
    return 2 * sum(entry.rank >= Rank.POST for entry in entries) > len(entries)


def _by_titles(entries: list[Entry]) -> dict[str, list[Entry]]:
    """With no other structure, titles like "Billing: refunds" and "Billing: plans" still group."""
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries[1:]:
        if len(parts := parts_of(entry.title)) > 1:
            groups[as_name(parts[0])].append(entry)
    kept = {name: group for name, group in groups.items() if len(group) > 2 and name not in ("", OVERVIEW)}
    grouped = {entry for group in kept.values() for entry in group}
    if 1 < len(kept) < MAX_SECTIONS and len(grouped) > len(entries) / 2:
        return {OVERVIEW: [entry for entry in entries if entry not in grouped], **kept}
    return {}
