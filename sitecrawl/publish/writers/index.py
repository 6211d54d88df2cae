"""Fits llms.txt to its size budget. A section that does not fit gets an index of its own, recursively."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from sitecrawl.publish.outline import Entry, Section
from sitecrawl.publish.outline.labels import unnumbered
from sitecrawl.publish.outline.sections import MAX_SECTIONS, is_minor, sections_of
from sitecrawl.publish.writers import llms
from sitecrawl.publish.writers.addresses import Addresses
from sitecrawl.text.plain import counted, escape_inline, markdown_line
from sitecrawl.text.sentences import shorten

_LONGEST_NAME = 60
_LONGEST_BRIEF_NOTE = 90
_SHORTEST_BRIEF_LINE = 45
_TITLE_OF_AN_OVERLONG_LINE = 40
# The site's name and its summary may each take a tenth of the budget, its details twice that, and one link a quarter.
_HEADINGS_IN_A_BUDGET = 10
_LONGEST_LINES_IN_A_BUDGET = 4
_MIN_PARTS = 2
# Make 20% more numbered parts than strictly needed, to leave room for each part's own title and summary.
_SPARE_PARTS_FACTOR = 1.2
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
    """Markdown that says what the file holds. A later crawl recognizes our own llms.txt by this sentence."""
    sections: list[Section]
    details: str = ""
    """The owner's paragraph."""
    site: str = ""
    """In a section's index, the name of the site."""
    is_a_section: bool = False
    """False for a numbered part or for leftover groups. A full file of theirs would only repeat the text above."""


class Indexer:
    """Writes an Index as one llms.txt, or as several if it is over --index-chars."""

    def __init__(
        self, addresses: Addresses, budget: int, mentions: Counter[str], with_full_file: Callable[[Index], Index]
    ) -> None:
        """`mentions` counts links to each URL. `with_full_file` writes an llms-full.txt beside an index."""
        self._addresses = addresses
        self._budget = budget
        self._mentions = mentions
        self._with_full_file = with_full_file

    def files(self, index: Index) -> Iterator[tuple[str, str]]:
        """The path and text of `index`, and of each index below it."""
        opening = self._opening(index)
        room = self._budget - len(opening)
        sections = index.sections
        sizes = self._sizes(sections, index.path)
        is_numbered = False
        if sum(sizes) > room:
            if brief := self._with_brief_notes(sections, room, index.path):
                yield index.path, opening + brief
                return
            if parts := _numbered_parts(sections, sum(sizes), room):
                sections, sizes, is_numbered = parts, self._sizes(parts, index.path), True
        texts, below = [], []
        for section, size, share in zip(sections, sizes, _shares(sections, sizes, room), strict=True):
            if size <= share:
                texts.append(self._whole(section, index.path))
            else:
                below.append(self._index_of(section, size, index, is_numbered=is_numbered))
                texts.append(self._shortlist(section, below[-1], index.path, share))
        yield index.path, opening + "".join(texts)
        for inner in below:
            yield from self.files(self._with_full_file(inner) if inner.is_a_section else inner)

    def _opening(self, index: Index) -> str:
        limit = self._budget // _HEADINGS_IN_A_BUDGET
        opening = llms.heading(shorten(index.name, limit), shorten(index.summary, limit))
        if index.details:
            opening += f"\n{markdown_line(shorten(index.details, 2 * limit))}\n"
        return f"{opening}\n{index.about}\n"

    def _whole(self, section: Section, path: str, *, is_brief: bool = False) -> str:
        return llms.section(section.name, (self._line(entry, path, is_brief=is_brief) for entry in section.entries))

    def _with_brief_notes(self, sections: list[Section], room: int, path: str) -> str | None:
        """The whole index with shorter notes, if that fits. It spares the reader a further file."""
        if sum(len(section.entries) for section in sections) * _SHORTEST_BRIEF_LINE > room:
            return None
        text = "".join(self._whole(section, path, is_brief=True) for section in sections)
        return text if len(text) <= room else None

    def _line(self, entry: Entry, path: str, *, is_brief: bool = False) -> str:
        url = self._addresses.to_page(entry, path)
        note = shorten(entry.note, _LONGEST_BRIEF_NOTE) if is_brief else entry.note
        line = llms.link_line(entry.title, url, note)
        if len(line) < self._budget // _LONGEST_LINES_IN_A_BUDGET:
            return line
        return llms.link_line(shorten(entry.title, _TITLE_OF_AN_OVERLONG_LINE), url, "")

    def _sizes(self, sections: list[Section], path: str) -> list[int]:
        return [self._size(section, path) for section in sections]

    def _size(self, section: Section, path: str) -> int:
        return len(llms.section(section.name, ())) + sum(len(self._line(entry, path)) for entry in section.entries)

    def _shortlist(self, section: Section, whole: Index, path: str, room: int) -> str:
        """The section cut down to its most useful pages, with a link to the section's full index."""
        pages = counted(len(section.entries), "page")
        url = self._addresses.to_file(whole.path, path)
        link = llms.link_line(
            f"{shorten(section.name, _LONGEST_NAME)}: full index", url, f"All {pages} of this section."
        )
        room -= len(llms.section(section.name, [link]))
        chosen: dict[Entry, str] = {}
        for entry in sorted(section.entries, key=lambda entry: entry.usefulness(self._mentions)):
            line = self._line(entry, path)
            room -= len(line)
            if room < 0:
                break
            chosen[entry] = line
        return llms.section(section.name, [*(chosen[entry] for entry in section.entries if entry in chosen), link])

    def _index_of(self, section: Section, size: int, parent: Index, *, is_numbered: bool) -> Index:
        sections = sections_of(section.entries)
        is_left_over = size > self._budget and _leave_most_groups_over(sections)
        if is_left_over:
            sections = [section]  # To be cut into numbered parts.
        if is_numbered:  # It may hold only some of a folder's pages, so it must not become that folder's index.
            path = self._addresses.new_index_under_sections(section.name, parent.path)
        else:
            path = self._addresses.new_index(section.name, section.entries, parent.path)
        site = parent.site or parent.name
        pages = counted(len(section.entries), "page")
        return Index(
            path,
            f"{site}: {section.name}",
            section.entries[0].note or f"{section.name}, a section of {site}.",
            f"An index of {pages}, one section of {escape_inline(self._addresses.base)}.",
            sections,
            site=site,
            is_a_section=not (is_numbered or is_left_over),
        )


def _leave_most_groups_over(sections: list[Section]) -> bool:
    """Whether there were far more groups than an index has sections, so that one section holds most of them.

    Its own index would again name a few groups and pass on the rest, in a chain as long as the site is large.
    """
    rest = max(sections, key=lambda section: len(section.entries))
    if len(sections) == 1 or len(rest.entries) <= sum(len(section.entries) for section in sections) / 2:
        return False
    return len(sections_of(rest.entries)) > MAX_SECTIONS / 2


def _numbered_parts(sections: list[Section], size: int, room: int) -> list[Section]:
    """Splits one long section, or too many sections, into numbered parts of like size. Empty if that is not needed."""
    most = max(_MIN_PARTS, room // _SECTION_CHARS)
    if 1 < len(sections) <= most:
        return []
    entries = [entry for section in sections for entry in section.entries]
    if len(entries) < _MIN_PARTS:
        return []
    needed = max(_MIN_PARTS, math.ceil(size / room * _SPARE_PARTS_FACTOR))
    length = math.ceil(len(entries) / min(needed, most, MAX_SECTIONS))
    cuts = [_start_of_a_group(entries, at, at + length // 2) for at in range(length, len(entries), length)]
    parts = [entries[start:end] for start, end in pairwise([0, *cuts, len(entries)])]
    return [Section(f"{number}. {_first_and_last_title(part)}", part) for number, part in enumerate(parts, 1)]


def _start_of_a_group(entries: list[Entry], first: int, end: int) -> int:
    """The first place in that range at which a group starts, so that a cut there keeps groups whole. Else `first`."""
    places = range(first, min(end, len(entries)))
    return next((at for at in places if entries[at].group is not entries[at - 1].group), first)


def _shares(sections: list[Section], sizes: list[int], room: int) -> list[int]:
    """The characters that each section may take.

    Minor sections (release notes, posts, pages for contributors) get a few lines each, and what the others leave.
    """
    minor = [n for n, section in enumerate(sections) if is_minor(section)]
    major = [n for n in range(len(sections)) if n not in minor]
    a_few_lines_each = sum(min(sizes[n], _MINOR_SECTION_CHARS) for n in minor)
    an_even_share = room * len(minor) // max(1, len(sections))
    left_by_the_major = room - sum(sizes[n] for n in major)
    for_minor = max(min(a_few_lines_each, an_even_share), left_by_the_major)
    shares = [0] * len(sections)
    for numbers, left in ((minor, for_minor), (major, room - for_minor)):
        # Small sections first: what they leave of their share goes to the large ones.
        for done, n in enumerate(sorted(numbers, key=sizes.__getitem__)):
            shares[n] = min(sizes[n], left // (len(numbers) - done))
            left -= shares[n]
    return shares


def _first_and_last_title(entries: list[Entry]) -> str:
    first, last = _short(entries[0]), _short(entries[-1])
    return first if first == last else f"{first} … {last}"


def _short(entry: Entry) -> str:
    return shorten(unnumbered(entry.title), _LONGEST_NAME)
