"""Indexes within a budget. What does not fit goes to the index of a section, and so on down."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sitecrawl.publish.outline import Entry, Section
from sitecrawl.publish.outline.labels import unnumbered
from sitecrawl.publish.outline.sections import MAX_SECTIONS, is_minor, sections_of
from sitecrawl.publish.writers import llms
from sitecrawl.publish.writers.addresses import Addresses
from sitecrawl.text.plain import counted, escape_inline, markdown_line, shorten

_LONGEST_NAME = 60
_BRIEF_NOTE = 90
# Room for a section's heading and the link to its own index.
_SECTION_CHARS = 400
_MINOR_SECTION_CHARS = 1200


@dataclass(frozen=True)
class Index:
    """One llms.txt, before it is fitted to the budget."""

    path: str
    name: str
    summary: str
    about: str
    """Markdown that says what the file holds. It is also how we know an llms.txt for our own."""
    sections: list[Section]
    details: str = ""
    """The owner's paragraph."""


class Indexer:
    """Writes an Index as one llms.txt, or as several if it is over --index-chars."""

    def __init__(
        self, addresses: Addresses, budget: int, mentions: Counter[str], with_full_file: Callable[[Index], Index]
    ) -> None:
        """`mentions` counts the pages whose text links to each URL. `with_full_file` writes one beside an index."""
        self._addresses = addresses
        self._budget = budget
        self._mentions = mentions
        self._with_full_file = with_full_file

    def files(self, index: Index) -> Iterator[tuple[str, str]]:
        """The path and text of `index`, and of each index below it."""
        limit = self._budget // 10
        opening = llms.heading(shorten(index.name, limit), shorten(index.summary, limit))
        opening += f"\n{markdown_line(shorten(index.details, 2 * limit))}\n" if index.details else ""
        opening += f"\n{index.about}\n"
        room, sections = self._budget - len(opening), index.sections
        sizes = [self._size(section, index.path) for section in sections]
        if sum(sizes) > room and (brief := self._with_brief_notes(sections, room, index.path)):
            yield index.path, opening + brief
            return
        if sum(sizes) > room:
            sections = self._at_most(max(2, room // _SECTION_CHARS), sections, math.ceil(sum(sizes) / room * 1.2))
            sizes = [self._size(section, index.path) for section in sections]
        texts, below = [], []
        for section, size, share in zip(sections, sizes, _shares(sections, sizes, room), strict=True):
            if size <= share:
                texts.append(llms.section(section.name, (self._line(entry, index.path) for entry in section.entries)))
            else:
                below.append(self._index_of(section, index))
                texts.append(self._shortlist(section, below[-1], index.path, share))
        yield index.path, opening + "".join(texts)
        for inner in below:
            # Numbered parts are no sections of the site, and their text would only be written once more.
            yield from self.files(self._with_full_file(inner) if sections is index.sections else inner)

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

    def _shortlist(self, section: Section, whole: Index, path: str, room: int) -> str:
        """The most important pages that fit, and a link to all."""
        pages = counted(len(section.entries), "page")
        url = self._addresses.to_file(whole.path, path)
        link = llms.link_line(
            f"{shorten(section.name, _LONGEST_NAME)}: full index", url, f"All {pages} of this section."
        )
        room -= len(llms.section(section.name, [link]))
        chosen: dict[Entry, str] = {}
        for entry in sorted(section.entries, key=lambda entry: entry.usefulness(self._mentions)):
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
            f"An index of {pages}, one section of {escape_inline(self._addresses.base)}.",
            sections_of(section.entries),
        )

    def _at_most(self, most: int, sections: list[Section], needed: int) -> list[Section]:
        """One long section, or too many sections, become a few numbered parts of equal length."""
        if 1 < len(sections) <= most or sum(len(section.entries) for section in sections) < 2:
            return sections
        entries = [entry for section in sections for entry in section.entries]
        length = math.ceil(len(entries) / min(most, MAX_SECTIONS, max(2, needed)))
        runs = [entries[n : n + length] for n in range(0, len(entries), length)]
        return [Section(f"{n}. {_span(run)}", run) for n, run in enumerate(runs, 1)]


def _shares(sections: list[Section], sizes: list[int], room: int) -> list[int]:
    """Release notes, posts and pages for contributors get a few lines each, and what the other sections leave."""
    minor = [n for n, section in enumerate(sections) if is_minor(section)]
    major = [n for n in range(len(sections)) if n not in minor]
    least = min(sum(min(sizes[n], _MINOR_SECTION_CHARS) for n in minor), room * len(minor) // max(1, len(sections)))
    for_minor = max(least, room - sum(sizes[n] for n in major))
    shares = [0] * len(sections)
    for numbers, left in ((minor, for_minor), (major, room - for_minor)):
        # Small sections first: what they leave of their share goes to the large ones.
        for done, n in enumerate(sorted(numbers, key=sizes.__getitem__)):
            shares[n] = min(sizes[n], left // (len(numbers) - done))
            left -= shares[n]
    return shares


def _span(run: list[Entry]) -> str:
    return " … ".join(dict.fromkeys([_short(run[0]), _short(run[-1])]))


def _short(entry: Entry) -> str:
    return shorten(unnumbered(entry.title), _LONGEST_NAME)
