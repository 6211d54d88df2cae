"""Find running heads, running feet and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from sitecrawl.extract.formats.pdf.lines import Line

_MARGIN = 0.2  # of the page's height
_ROWS_IN_A_MARGIN = 3
_SET_APART = 1.7  # times the type size, between baselines
_LARGEST_TYPE = 1.15  # times that of the body
_NEAR = 3  # steps of height, which are two points each
_MOST, _NEARLY_ALL = 0.5, 0.7
_OPENING = 20  # characters
_NUMBER = re.compile(r"(?<![\w.])\d{1,4}(?!\.?\w)")
_ROMAN = r"c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[clxvi])"
_PAGE_NUMBER = re.compile(rf"(?i)[-–— ]*(?:page )?(\d{{1,4}}|{_ROMAN})(?: ?(?:/|of) ?\d+)?[-–— ]*")


def without_margins(pages: list[list[Line]], body_size: float) -> list[Line]:
    """A height is a margin if most of the document's lines at that height repeat or count the pages."""
    lines = [line for page in pages for line in page]
    outer = [line for page in pages for line in _outer_lines(page) if line.size <= _LARGEST_TYPE * body_size]
    pages_with = defaultdict(set)
    for line in outer:
        for mark in _marks(line):
            pages_with[mark].add(line.page)
    running = {line for line in outer if any(len(pages_with[mark]) > 1 for mark in _marks(line))}
    all_at, running_at = _count_by_height(lines), _count_by_height(running)
    dropped = {line for line in outer if _is_page_number(line, line in running)}
    for line in outer:
        # A line that does not repeat needs more evidence: it may be the title above the first page's text.
        share = _MOST if line in running else _NEARLY_ALL
        if running_at[_height(line)] > share * all_at[_height(line)]:
            dropped.add(line)
    return [line for line in lines if line not in dropped] or lines


def _count_by_height(lines: Iterable[Line]) -> Counter[int]:
    return Counter(_height(line) + step for line in lines for step in range(-_NEAR, _NEAR + 1))


def _outer_lines(page: list[Line]) -> list[Line]:
    """The lines at the top and the bottom that a gap parts from the rest."""
    found: list[Line] = []
    downwards = sorted(page, key=lambda line: line.y)
    for lines in (downwards, downwards[::-1]):
        # Text that overruns its page can come close to the page's number.
        outer = [line for line in lines[:1] if _PAGE_NUMBER.fullmatch(line.text) and _is_near_an_edge(line)]
        for count, (line, inner) in enumerate(pairwise(lines[: _ROWS_IN_A_MARGIN + 1]), start=1):
            is_its_edge = (2 * line.y < line.page_height) == (lines is downwards) and _is_near_an_edge(line)
            gap = abs(inner.y - line.y)
            # On a page that is nearly empty, the rows before the great gap are its text.
            is_text = gap > _MARGIN * line.page_height and abs(line.y - lines[0].y) > line.size / 2
            if is_its_edge and gap > _SET_APART * line.size and not is_text:
                outer = lines[:count]
        found += outer
    return found


def _is_near_an_edge(line: Line) -> bool:
    return min(line.y, line.page_height - line.y) < _MARGIN * line.page_height


def _height(line: Line) -> int:
    return round(line.y / 2)


def _marks(line: Line) -> list[tuple[int, str | int]]:
    """What a running line shares with others at its height: its start, or how far its number is from the page's."""
    rest = _NUMBER.sub("", line.text)
    marks: list[str | int] = [line.text[:_OPENING]]
    for number in _NUMBER.finditer(line.text):
        offset = int(number[0]) - line.page
        marks.append(offset if number.start() == 0 or number.end() == len(line.text) else f"{rest} {offset}")
    return [(_height(line), mark) for mark in marks]


def _is_page_number(line: Line, is_running: bool) -> bool:
    found = _PAGE_NUMBER.fullmatch(line.text)
    return bool(found and (is_running or found[1].islower() or found[1] == str(line.page + 1)))
