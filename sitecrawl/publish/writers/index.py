"""Indexes within a budget. What does not fit goes to the index of a section, and so on down."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from sitecrawl.publish.outline import OPTIONAL, Entry, Section
from sitecrawl.publish.outline.naming import unnumbered
from sitecrawl.publish.outline.sections import MAX_SECTIONS, OVERVIEW
from sitecrawl.publish.writers import llms
from sitecrawl.publish.writers.addresses import Addresses
from sitecrawl.web.text import counted, markdown_line, shorten

_LONGEST_NAME = 60
_BRIEF_NOTE = 90
# Room for a section's heading and the link to its own index.
_SECTION_CHARS = 400


@dataclass(frozen=True)
class Index:
    """One llms.txt, before it is fitted to the budget."""

    path: str
    name: str
    summary: str
    details: str
    sections: list[Section]


class Indexer:
    """Writes an Index as one llms.txt, or as several if it is over --index-chars."""

    def __init__(self, addresses: Addresses, budget: int, mentions: Counter[str]) -> None:
        """`mentions` counts the pages whose text links to each URL."""
        self._addresses = addresses
        self._budget = budget
        self._mentions = mentions

    def files(self, index: Index) -> Iterator[tuple[str, str]]:
        """The path and text of `index`, and of each index below it."""
        limit = self._budget // 10
        opening = llms.heading(shorten(index.name, limit), shorten(index.summary, limit))
        opening += f"\n{markdown_line(shorten(index.details, 2 * limit))}\n"
        room, sections = self._budget - len(opening), index.sections
        sizes = [self._size(section, index.path) for section in sections]
        if sum(sizes) > room and (brief := self._with_brief_notes(sections, room, index.path)):
            yield index.path, opening + brief
            return
        if sum(sizes) > room:
            sections = self._at_most(max(2, room // _SECTION_CHARS), sections, math.ceil(sum(sizes) / room * 1.2))
            sizes = [self._size(section, index.path) for section in sections]
        texts: dict[int, str] = {}
        below: list[Index] = []
        # Small sections first: what they leave of their share goes to the large ones.
        for n in sorted(range(len(sections)), key=sizes.__getitem__):
            share = room // (len(sections) - len(texts))
            if sizes[n] <= share:
                texts[n] = llms.section(sections[n].name, (self._line(e, index.path) for e in sections[n].entries))
            else:
                below.append(self._index_of(sections[n], index))
                texts[n] = self._digest(sections[n], below[-1], index.path, share)
            room -= len(texts[n])
        yield index.path, opening + "".join(texts[n] for n in sorted(texts))
        for inner in below:
            yield from self.files(inner)

    def _with_brief_notes(self, sections: list[Section], room: int, path: str) -> str | None:
        """The whole index with shorter notes, if that fits. It spares the reader a further file."""
        if sum(len(section.entries) for section in sections) * _BRIEF_NOTE // 2 > room:
            return None
        lines = (llms.section(s.name, (self._line(e, path, is_brief=True) for e in s.entries)) for s in sections)
        return text if len(text := "".join(lines)) <= room else None

    def _line(self, entry: Entry, path: str, *, is_brief: bool = False) -> str:
        url = self._addresses.to_page(entry, path)
        line = llms.link_line(entry.title, url, shorten(entry.note, _BRIEF_NOTE) if is_brief else entry.note)
        return line if len(line) < self._budget // 4 else llms.link_line(shorten(entry.title, 40), url, "")

    def _size(self, section: Section, path: str) -> int:
        return len(llms.section(section.name, ())) + sum(len(self._line(entry, path)) for entry in section.entries)

    def _digest(self, section: Section, whole: Index, path: str, room: int) -> str:
        """The most important pages that fit, and a link to all."""
        pages = counted(len(section.entries), "page")
        url = self._addresses.to_file(whole.path, path)
        link = llms.link_line(
            f"{shorten(section.name, _LONGEST_NAME)}: full index", url, f"All {pages} of this section."
        )
        room -= len(llms.section(section.name, [link]))
        chosen: dict[Entry, str] = {}
        for entry in sorted(section.entries, key=lambda e: (not e.is_pinned, e.level, -self._mentions[e.url])):
            line = self._line(entry, path)
            if (room := room - len(line)) < 0:
                break
            chosen[entry] = line
        return llms.section(section.name, [*(chosen[entry] for entry in section.entries if entry in chosen), link])

    def _index_of(self, section: Section, parent: Index) -> Index:
        site = parent.name.partition(": ")[0]
        pages = counted(len(section.entries), "page")
        return Index(
            self._addresses.new_index(section.name, section.entries, parent.path),
            f"{site}: {section.name}",
            section.entries[0].note or f"{section.name}, a section of {site}.",
            f"An index of {pages}, one section of {self._addresses.base}.",
            _subsections(section),
        )

    def _at_most(self, most: int, sections: list[Section], needed: int) -> list[Section]:
        """One long section, or too many sections, become a few numbered parts of equal length."""
        if 1 < len(sections) <= most or sum(len(section.entries) for section in sections) < 2:
            return sections
        entries = [entry for section in sections for entry in section.entries]
        length = math.ceil(len(entries) / min(most, MAX_SECTIONS, max(2, needed)))
        runs = [entries[n : n + length] for n in range(0, len(entries), length)]
        return [Section(f"{n}. {_span(run)}", run) for n, run in enumerate(runs, 1)]


def _subsections(section: Section) -> list[Section]:
    """A section's own chapters: each page of the top level that has pages below it."""
    entries = section.entries
    top = min(entry.level for entry in entries[1:] or entries)
    chapters: list[list[Entry]] = []
    for entry in entries:
        if not chapters or entry.level <= top or (chapters[-1][0].level > top and entry.group != chapters[-1][0].group):
            chapters.append([])
        chapters[-1].append(entry)
    named: dict[str, list[Entry]] = {}
    for is_loose, group in groupby(chapters, lambda chapter: len(chapter) == 1):
        for run in [[chapter[0] for chapter in group]] if is_loose else group:
            name = _short(run[0]) if run[0].level <= top else run[0].group
            name = (_span(run) if named else OVERVIEW) if is_loose else name
            named[name if name not in (*named, "", OPTIONAL) else f"{name} ({len(named) + 1})"] = run
    if not 1 < len(named) <= 2 * MAX_SECTIONS:
        return [Section(OVERVIEW if section.name == OPTIONAL else section.name, entries)]
    return [Section(name, run) for name, run in named.items()]


def _span(run: list[Entry]) -> str:
    return " … ".join(dict.fromkeys([_short(run[0]), _short(run[-1])]))


def _short(entry: Entry) -> str:
    return shorten(unnumbered(entry.title), _LONGEST_NAME)
