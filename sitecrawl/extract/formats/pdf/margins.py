"""Removes the headers, footers and page numbers that repeat from page to page ("running" lines)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from sitecrawl.extract.formats.pdf.lines import Line

_MARGIN = 0.2  # of the page's height
_ROWS_IN_A_MARGIN = 3
_SMALLEST_GAP = 1.7  # between a margin's baseline and the body's, times the type size
_LARGEST_TYPE, _LARGEST_NUMBER = 1.15, 1.7  # times the body's type size
_POINTS_IN_A_BAND = 2
_NEARBY_BANDS = 3
_LEAST_SHARE_THAT_RUNS = 0.5  # of the lines at a height
_PAGES_THAT_PROVE_A_TEXT, _PAGES_THAT_PROVE_A_COUNT = 2, 3
_NUMBER = re.compile(r"(?<![\w.])\d{1,6}(?!\.?\w)")
_ROMAN = r"c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[clxvi])"
_PAGE_NUMBER = re.compile(rf"(?i)[-–— ]*(?:page )?(\d{{1,4}}|{_ROMAN})(?: ?(?:/|of) ?\d+)?[-–— ]*")


def without_margins(pages: list[list[Line]], body_size: float) -> list[Line]:
    """The lines of all pages without headers, footers and page numbers. If that leaves nothing, all the lines."""
    lines = list(chain.from_iterable(pages))
    outer = [line for page in pages for line in _outer_lines(page) if _may_run(line, body_size)]
    repeated = _repeated(outer)
    dropped = _running(repeated, lines)
    dropped.update(line for line in outer if _is_page_number(line, is_repeated=line in repeated))
    return [line for line in lines if line not in dropped] or lines


def _may_run(line: Line, body_size: float) -> bool:
    """Whether `line` may be a page header or footer. A long table's header repeats too, but must be kept."""
    is_in_a_long_table = line.table is not None and len(line.table.rows) > _ROWS_IN_A_MARGIN
    largest = _LARGEST_NUMBER if _PAGE_NUMBER.fullmatch(line.text) else _LARGEST_TYPE
    return line.size <= largest * body_size and not is_in_a_long_table


def _repeated(lines: list[Line]) -> set[Line]:
    """The lines that other pages have at the same height, ignoring a page number in them."""
    alike = defaultdict[tuple[int, str, int | None], list[Line]](list)
    for line in lines:
        for text, offset in _signatures(line):
            alike[_band(line), text, offset].append(line)
    repeated = set()
    for (_, text, _), found in alike.items():
        fewest_pages = _PAGES_THAT_PROVE_A_TEXT if text else _PAGES_THAT_PROVE_A_COUNT
        if len({line.page for line in found}) >= fewest_pages:
            repeated.update(found)
    return repeated


def _running(repeated: set[Line], lines: list[Line]) -> set[Line]:
    """The repeated lines at a height where most lines are repeated. A heading that opens a few pages is not one."""
    all_in, repeated_in = _count_by_band(lines), _count_by_band(repeated)
    return {line for line in repeated if repeated_in[_band(line)] > _LEAST_SHARE_THAT_RUNS * all_in[_band(line)]}


def _count_by_band(lines: Iterable[Line]) -> Counter[int]:
    return Counter(_band(line) + step for line in lines for step in range(-_NEARBY_BANDS, _NEARBY_BANDS + 1))


def _outer_lines(page: list[Line]) -> list[Line]:
    """The lines at the top and the bottom that a gap separates from the rest."""
    downwards = sorted(page, key=lambda line: line.y)
    return _lines_in_a_margin(downwards, is_top=True) + _lines_in_a_margin(downwards[::-1], is_top=False)


def _lines_in_a_margin(lines: list[Line], *, is_top: bool) -> list[Line]:
    """`lines` are in order from that edge of the page inwards."""
    # A page number needs no gap: text that overruns its page can come close to it.
    outer = [line for line in lines[:1] if _PAGE_NUMBER.fullmatch(line.text) and _is_near_an_edge(line)]
    for count, (line, inner) in enumerate(pairwise(lines[: _ROWS_IN_A_MARGIN + 1]), start=1):
        is_in_the_top_half = line.y < line.page_height / 2
        if is_in_the_top_half == is_top and _is_near_an_edge(line) and _is_set_apart(line, inner, lines[0]):
            outer = lines[:count]
    return outer


def _is_set_apart(line: Line, inner: Line, outermost: Line) -> bool:
    gap = abs(inner.y - line.y)
    # On a nearly empty page, the text itself is followed by a great gap.
    is_body_text = gap > _MARGIN * line.page_height and abs(line.y - outermost.y) > line.size / 2
    return gap > _SMALLEST_GAP * line.size and not is_body_text


def _is_near_an_edge(line: Line) -> bool:
    return min(line.y, line.page_height - line.y) < _MARGIN * line.page_height


def _band(line: Line) -> int:
    """The line's vertical position, rounded."""
    return round(line.y / _POINTS_IN_A_BAND)


def _signatures(line: Line) -> Iterator[tuple[str, int | None]]:
    """Keys for matching `line` across pages. "Page 7" on page index 6 also gives ("Page #", 1)."""
    yield line.text, None
    for number in _NUMBER.finditer(line.text):
        before, after = line.text[: number.start()], line.text[number.end() :]
        offset = int(number[0]) - line.page
        yield f"{before}#{after}", offset
        # A book's header changes with the section, so also match on a number at its start or end alone.
        if not before or not after:
            yield "", offset


def _is_page_number(line: Line, *, is_repeated: bool) -> bool:
    found = _PAGE_NUMBER.fullmatch(line.text)
    if not found:
        return False
    is_roman = found[1].islower()
    return is_repeated or is_roman or found[1] == str(line.page + 1)
