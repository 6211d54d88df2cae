"""Cuts the tree of groups into flat sections, so that none holds most of the site and few have only one page."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import dropwhile, groupby
from typing import NamedTuple

from sitecrawl.publish.outline.entry import Entry, Group, lineage_of
from sitecrawl.publish.outline.kinds import Rank
from sitecrawl.publish.outline.labels import as_name, unnumbered
from sitecrawl.rules.titles import parts_of

OVERVIEW, OPTIONAL = "Overview", "Optional"
MAX_SECTIONS = 36

_IN_NO_GROUP = "in-no-group"

_LARGEST_FLAT_SECTION = 30
_LARGEST_FLAT_SECTION_WITH_MOST_GUIDES = 20
_FEW_PAGES = 12
_FEW_LONE_CHAPTERS = 4
_FEWEST_SECTIONS_FOR_A_SPLIT = 3
_FEWEST_CATEGORIES = 3
_FEWEST_TITLES_IN_A_SECTION = 3
_SHARE_OF_OTHER_PAGES_ON_A_BLOG = 1 / 8
_MOST_OF_THE_GUIDES = 2 / 3
_SHARE_IN_SUBGROUPS = 2 / 3
_SHARE_IN_SUBGROUPS_OF_A_LONG_GUIDE = 1 / 3

_Groups = dict[Group, list[Entry]]


@dataclass
class Section:
    """A `##` heading of llms.txt, and its links."""

    name: str
    entries: list[Entry]
    rule: str = ""
    """The name of the rule that made the section."""


class _Draft(NamedTuple):
    """A section whose name may clash with another's. If so, the name of its `parent` group tells them apart."""

    name: str
    parent: str | None
    entries: list[Entry]
    rule: str


class _Part(NamedTuple):
    """A group with all its pages, or consecutive pages that are in no group."""

    group: Group | None
    entries: list[Entry]


def sections_of(entries: list[Entry]) -> list[Section]:
    """`entries` are in order: those of a whole site, or of one section that gets an index of its own."""
    sections: dict[str, list[Entry]] = {}
    rules = {OVERVIEW: _IN_NO_GROUP}
    for draft in _Cutter(entries).cut(None, entries, MAX_SECTIONS):
        if draft.entries:
            name = _free_name(draft, sections)
            sections.setdefault(name, []).extend(draft.entries)
            rules.setdefault(name, draft.rule)
    if len(sections) == 1 and len(entries) > _LARGEST_FLAT_SECTION:
        sections = _by_titles(entries) or sections
    # Blog and release-note sections go after the site's main content.
    names = sorted(sections, key=lambda name: name != OVERVIEW and _is_news(sections[name]))
    # In llms.txt, "Optional" marks what a reader may skip, so a site's group with that name is renamed.
    return [
        Section(f"{name} pages" if name == OPTIONAL else name, sections[name], rules.get(name, "title-beginnings"))
        for name in names
    ]


def as_sections(entries: dict[str, list[Entry]], rules: dict[str, str], default_rule: str) -> list[Section]:
    """A section for each name that has entries, with "Optional" last."""
    names = sorted(entries, key=lambda name: name == OPTIONAL)
    return [Section(name, entries[name], rules.get(name, default_rule)) for name in names if entries[name]]


def _free_name(draft: _Draft, taken: Container[str]) -> str:
    if draft.name in taken and draft.name != OVERVIEW and draft.parent not in (None, draft.name):
        return f"{draft.parent}: {draft.name}"
    return draft.name


class _Cutter:
    """Makes a section of each top-level group, or of its subgroups if it is too large."""

    def __init__(self, entries: list[Entry]) -> None:
        others = sum(entry.rank < Rank.POST for entry in entries)
        few = max(_FEW_PAGES, _SHARE_OF_OTHER_PAGES_ON_A_BLOG * len(entries))
        self._is_a_blog = others < few and others < len(entries) / 2
        self._total = len(entries) if self._is_a_blog else others
        """The size of the site. Posts and release notes count only if the site is a blog."""
        self._guides = _guides_in(entries)

    def cut(self, group: Group | None, entries: list[Entry], room: int) -> Iterator[_Draft]:
        """Cuts a group into at most `room` sections. The first has the pages that are in none of the others."""
        parts = _parts_below(group, entries)
        subgroups = _largest_groups(parts, room - 1)
        lone = set() if group else _lone_chapters(parts, room - 1)
        yield _loose_pages(group, (part for part in parts if part.group not in subgroups), lone)
        room -= len(subgroups) + len(lone)
        for part in parts:
            if part.group and part.group in subgroups:
                yield from self._cut_subgroup(part.group, subgroups, room)
                continue
            for entry in part.entries:
                if entry in lone:
                    yield _Draft(unnumbered(entry.title), OVERVIEW, [entry], "lone-chapter")

    def _cut_subgroup(self, group: Group, siblings: _Groups, room: int) -> Iterator[_Draft]:
        """`siblings` includes `group`."""
        entries = siblings[group]
        if group.parent and group.name == OVERVIEW:
            yield _Draft(group.parent.name, None, entries, group.parent.rule)
        elif room >= _FEWEST_SECTIONS_FOR_A_SPLIT and self._should_split(group, siblings):
            yield from self.cut(group, entries, room)
        else:
            yield _Draft(_full_name(group), _name_of_parent(group), entries, group.rule)

    def _should_split(self, group: Group, siblings: _Groups) -> bool:
        entries = siblings[group]
        if _is_news(entries) and not self._may_split_news(siblings):
            return False
        if len(siblings) > 1 and len(entries) <= _FEW_PAGES:
            return False
        return self._is_most_of_the_site(entries) and _is_well_divided(group, entries)

    def _may_split_news(self, siblings: _Groups) -> bool:
        """Only on a blog with few categories. With more, one's years would be mixed in among the other categories."""
        return self._is_a_blog and sum(map(_is_news, siblings.values())) < _FEWEST_CATEGORIES

    def _is_most_of_the_site(self, entries: list[Entry]) -> bool:
        """Whether `entries` are most of the site, or most of its guides (which a large reference would outnumber)."""
        if len(entries) > self._total / 2:
            return True
        has_most_guides = _guides_in(entries) > _MOST_OF_THE_GUIDES * self._guides
        return has_most_guides and len(entries) > _LARGEST_FLAT_SECTION_WITH_MOST_GUIDES


def _is_well_divided(group: Group, entries: list[Entry]) -> bool:
    """Whether enough of the group's pages are in subgroups to make splitting it worthwhile."""
    in_subgroups = sum(len(part.entries) for part in _parts_below(group, entries) if part.group)
    is_a_long_guide = len(entries) > _LARGEST_FLAT_SECTION and _guides_in(entries) > len(entries) / 2
    share = _SHARE_IN_SUBGROUPS_OF_A_LONG_GUIDE if is_a_long_guide else _SHARE_IN_SUBGROUPS
    return in_subgroups >= share * len(entries)


def _largest_groups(parts: list[_Part], most: int) -> _Groups:
    """The `most` largest groups, without any that has too few pages for a section."""
    groups = [(part.group, part.entries) for part in parts if part.group]
    groups.sort(key=lambda each: -len(each[1]))
    return {group: entries for group, entries in groups[:most] if len(entries) >= group.fewest_pages}


def _loose_pages(group: Group | None, parts: Iterable[_Part], lone_chapters: set[Entry]) -> _Draft:
    """The section for the parts of `group` that get no section of their own."""
    entries = [entry for part in parts for entry in part.entries if entry not in lone_chapters]
    if group is None:
        return _Draft(OVERVIEW, None, entries, _IN_NO_GROUP)
    return _Draft(group.name, _name_of_parent(group), entries, group.rule)


def _name_of_parent(group: Group) -> str | None:
    return group.parent.name if group.parent else None


def _full_name(group: Group) -> str:
    """Some names mean little alone, and so become "Blog: 2024" or "API: Classes"."""
    if group.parent is None:
        return group.name
    if group.name.isdigit():
        return f"{group.parent.name}: {group.name}"
    if "API" in group.outermost.name:
        return f"{group.outermost.name}: {group.name}"
    return group.name


def _parts_below(group: Group | None, entries: list[Entry]) -> list[_Part]:
    """Divides the entries of `group` by the subgroup that each is in."""

    @cache
    def top_of(inner: Group | None) -> Group | None:
        return next((each for each in lineage_of(inner) if each.parent is group), None)

    parts: dict[Group | int, _Part] = {}
    for number, (top, run) in enumerate(groupby(entries, lambda entry: top_of(entry.group))):
        parts.setdefault(top or number, _Part(top, [])).entries.extend(run)
    return list(parts.values())


def _lone_chapters(parts: list[_Part], room: int) -> set[Entry]:
    """Ungrouped chapters (pages in a "next" chain) after the first group. If few, each becomes a section."""
    groups = sum(part.group is not None for part in parts)
    from_first_group = dropwhile(lambda part: part.group is None, parts)
    loose = (entry for part in from_first_group if part.group is None for entry in part.entries)
    chapters = [entry for entry in loose if entry.is_in_order]
    if len(chapters) > min(max(_FEW_LONE_CHAPTERS, groups), room - groups):
        return set()
    return {entry for entry in chapters if as_name(entry.title)}


def is_minor(section: Section) -> bool:
    """Whether the section is "Optional", or mostly release notes, posts and pages for contributors."""
    minor = sum(entry.rank >= Rank.CONTRIBUTING for entry in section.entries)
    return section.name == OPTIONAL or minor > len(section.entries) / 2


def _guides_in(entries: list[Entry]) -> int:
    return sum(entry.rank is Rank.GUIDE for entry in entries)


def _is_news(entries: list[Entry]) -> bool:
    return sum(entry.rank >= Rank.POST for entry in entries) > len(entries) / 2


def _by_titles(entries: list[Entry]) -> dict[str, list[Entry]]:
    """The fallback for a flat site: groups titles like "Billing: refunds" and "Billing: plans" under "Billing"."""
    groups = _by_title_beginning(entries[1:])
    grouped = {entry for group in groups.values() for entry in group}
    if 1 < len(groups) < MAX_SECTIONS and len(grouped) > len(entries) / 2:
        return {OVERVIEW: [entry for entry in entries if entry not in grouped], **groups}
    return {}


def _by_title_beginning(entries: list[Entry]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        parts = parts_of(entry.title)
        name = as_name(parts[0]) if len(parts) > 1 else ""
        if name not in ("", OVERVIEW):
            groups[name].append(entry)
    return {name: group for name, group in groups.items() if len(group) >= _FEWEST_TITLES_IN_A_SECTION}
