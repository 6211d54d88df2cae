"""Find running heads, running feet and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from sitecrawl.extract.formats.pdf.lines import Line

_MARGIN = 0.2  # of the page's height
_ROWS_IN_A_MARGIN = 3
_SET_APART = 1.7  # times the type size, between baselines
_LARGEST_TYPE, _LARGEST_NUMBER = 1.15, 1.7  # times that of the body
_NEAR = 3  # steps of height, which are two points each
_MOST = 0.5
_PAGES_THAT_PROVE_A_COUNT = 3
_NUMBER = re.compile(r"(?<![\w.])\d{1,6}(?!\.?\w)")
_ROMAN = r"c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[clxvi])"
_PAGE_NUMBER = re.compile(rf"(?i)[-–— ]*(?:page )?(\d{{1,4}}|{_ROMAN})(?: ?(?:/|of) ?\d+)?[-–— ]*")


def without_margins(pages: list[list[Line]], body_size: float) -> list[Line]:
    """A running line stands on other pages too, but for its page number, at a height where most lines do that."""
    lines = [line for page in pages for line in page]
    outer = [line for page in pages for line in _outer_lines(page) if _may_run(line, body_size)]
    running = _running(outer)
    all_at, running_at = _count_by_height(lines), _count_by_height(running)
    dropped = {line for line in running if running_at[_height(line)] > _MOST * all_at[_height(line)]}
    dropped.update(line for line in outer if _is_page_number(line, line in running))
    return [line for line in lines if line not in dropped] or lines


def _may_run(line: Line, body_size: float) -> bool:
    """A long table repeats its header on each page, and needs it."""
    is_in_a_long_table = line.table is not None and len(line.table.rows) > _ROWS_IN_A_MARGIN
    largest = _LARGEST_NUMBER if _PAGE_NUMBER.fullmatch(line.text) else _LARGEST_TYPE
    return line.size <= largest * body_size and not is_in_a_long_table


def _running(lines: list[Line]) -> set[Line]:
    alike = defaultdict[tuple[int, str, int | None], list[Line]](list)
    for line in lines:
        for text, offset in _marks(line):
            alike[_height(line), text, offset].append(line)
    running = set()
    for (_, text, _), found in alike.items():
        if len({line.page for line in found}) >= (2 if text else _PAGES_THAT_PROVE_A_COUNT):
            running.update(found)
    return running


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


def _marks(line: Line) -> Iterator[tuple[str, int | None]]:
    """What it may share with other pages' lines: its text less a number, and how far that is from the page's."""
    yield line.text, None
    for number in _NUMBER.finditer(line.text):
        before, after, offset = line.text[: number.start()], line.text[number.end() :], int(number[0]) - line.page
        yield f"{before}#{after}", offset
        # A book's head names the section, so only the number at its edge is the same.
        if not before or not after:
            yield "", offset


def _is_page_number(line: Line, is_running: bool) -> bool:
    found = _PAGE_NUMBER.fullmatch(line.text)
    return bool(found and (is_running or found[1].islower() or found[1] == str(line.page + 1)))
