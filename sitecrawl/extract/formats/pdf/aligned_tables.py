"""Tables without a grid, known by the white space that runs down between their columns."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sitecrawl.extract.formats.pdf.lines import Cell, Line, Table, is_a_contents_entry, is_numeric
from sitecrawl.extract.formats.pdf.words import Word

# Multiples of the font size.
_WIDER_THAN_A_SPACE = 0.45
_FARTHEST_ROW = 3.5
_NEXT_LINE = 1.6
_SAME_LINE = 0.5

_FEWEST_ROWS = 3
_COLUMNS_OF_A_LIST = 2
_NEARLY_EVERY_ROW = 0.8
_SAME_LEFT_EDGE = 1  # points
_MOST_LINES_BETWEEN_ROWS = 6
_SHARE_THAT_MAY_CROSS = 0.15  # of the rows, across a gutter: a header may span several columns
_AS_WIDE_AS_PROSE = 0.7  # of the table's width
_LIST_MARK = re.compile(r"\W|[(\[]?\w{1,2}[.)\]]")


class _Strip(NamedTuple):
    """A vertical slice of a table, in which no phrase starts or ends."""

    left: float
    right: float
    rows_across: int


def mark_aligned_tables(lines: list[Line]) -> None:
    """`lines` are one page's, in the order in which they are drawn."""
    for run in list(_runs(lines)):
        rows = [line for line in run if line.has_cells]
        if len(rows) < _FEWEST_ROWS or any(line.table for line in run):
            continue
        labels = _labels_beside(run, rows, lines)
        table = Table(_rows_of(run + labels, _gutters(rows + labels)))
        if _is_a_table(table):
            for line in run + labels:
                line.table = table


def _labels_beside(run: list[Line], rows: list[Line], lines: list[Line]) -> list[Line]:
    """A column that is drawn before or after the others: it has a short line beside nearly every row."""
    baselines, taken = {round(row.y) for row in rows}, set(run)
    beside = [line for line in lines if round(line.y) in baselines and line not in taken and not line.table]
    is_a_column = len({round(line.y) for line in beside}) >= _NEARLY_EVERY_ROW * len(baselines)
    return beside if is_a_column and all(map(_may_be_a_label, beside)) else []


def _may_be_a_label(line: Line) -> bool:
    return not (line.is_like_prose or line.has_cells)


def _runs(lines: list[Line]) -> Iterator[list[Line]]:
    """Lines with wide gaps that stand close together, with the short lines between them."""
    run: list[Line] = []
    between: list[Line] = []
    for line in lines:
        may_be_a_row = not (line.table or line.is_code or is_a_contents_entry(line))
        if run and not (may_be_a_row and _goes_on(run, between, line)):
            yield run + _rest_of_the_last_cell(run, between)
            run, between = [], []
        if may_be_a_row and line.has_cells:
            run, between = [*run, *between, line], []
        elif run:
            between.append(line)
    yield run + _rest_of_the_last_cell(run, between)


def _goes_on(run: list[Line], between: list[Line], line: Line) -> bool:
    last = (between or run)[-1]
    if abs(line.y - last.y) > _FARTHEST_ROW * line.size or line.direction != last.direction:
        return False
    if line.has_cells:
        return True
    width = max(row.right for row in run) - min(row.left for row in run)
    return len(between) < _MOST_LINES_BETWEEN_ROWS and line.right - line.left < _AS_WIDE_AS_PROSE * width


def _rest_of_the_last_cell(run: list[Line], following: list[Line]) -> list[Line]:
    rest: list[Line] = []
    for above, line in pairwise([*run[-1:], *following]):
        starts_under_a_word = any(abs(word.left - line.left) < _SAME_LEFT_EDGE for word in run[-1].words[1:])
        if not starts_under_a_word or abs(line.y - above.y) > _NEXT_LINE * line.size:
            break
        rest.append(line)
    return rest


def _phrases(line: Line) -> list[list[Word]]:
    """The line's words from left to right, grouped at each gap that is wider than a space."""
    phrases: list[list[Word]] = []
    for word in line.from_the_left():
        if word.is_a_leader and len(word.text) > 1:
            continue
        if not phrases or word.left - phrases[-1][-1].right > _WIDER_THAN_A_SPACE * line.size:
            phrases.append([])
        phrases[-1].append(word)
    return phrases


def _strips(rows: list[Line]) -> Iterator[_Strip]:
    """Slices the table at each edge of a phrase, from left to right."""
    changes = Counter[float]()
    for row in rows:
        for phrase in _phrases(row):
            changes[phrase[0].left] += 1
            changes[phrase[-1].right] -= 1
    rows_across = 0
    for left, right in pairwise(sorted(changes)):
        rows_across += changes[left]
        yield _Strip(left, right, rows_across)


def _gutters(rows: list[Line]) -> list[float]:
    """The middle of the white space between each two columns."""
    may_cross = int(_SHARE_THAT_MAY_CROSS * len(rows))
    gutters: list[float] = []
    # The best strip since the last column, and the number of rows that have text in that column.
    best: _Strip | None = None
    filled = 0
    for strip in _strips(rows):
        if best and _starts_a_column(strip, best, may_cross):
            gutters.append((best.left + best.right) / 2)
            best, filled = None, 0
        filled = max(filled, strip.rows_across)
        if _may_be_a_gutter(strip, filled, may_cross):
            best = min(best or strip, strip, key=_emptiest_then_widest)
    return gutters


def _starts_a_column(strip: _Strip, gutter: _Strip, may_cross: int) -> bool:
    """After an empty gutter, any text starts a column. If some rows cross it, more than `may_cross` are needed."""
    return strip.rows_across > (may_cross if gutter.rows_across else 0)


def _may_be_a_gutter(strip: _Strip, filled: int, may_cross: int) -> bool:
    """`filled` rows have text in the column left of `strip`. Up to `may_cross` may cross it, if `filled` is more."""
    if strip.rows_across > may_cross or strip.rows_across >= filled:
        return False
    return strip.rows_across == 0 or filled > may_cross


def _emptiest_then_widest(strip: _Strip) -> tuple[int, float]:
    return strip.rows_across, strip.left - strip.right


def _parts(line: Line, gutters: list[float]) -> dict[int, Line]:
    """The line's text by column. A phrase that spans columns is in the first of them."""
    columns: dict[int, list[Word]] = {}
    for phrase in _phrases(line):
        columns.setdefault(bisect(gutters, phrase[0].left + line.size / 2), []).extend(phrase)
    return {column: line.with_words(sorted(words, key=line.words.index)) for column, words in columns.items()}


def _rows_of(run: list[Line], gutters: list[float]) -> list[list[Cell]]:
    """Most programs draw a row cell by cell, each with all its lines, so a step to the left starts the next row."""
    rows: list[list[Cell]] = []
    last_column = len(gutters) + 1
    for line in run:
        for column, part in _parts(line, gutters).items():
            if earlier := _earlier_row_at(part, rows):
                earlier[column].append(part)
                continue
            if not rows or _starts_a_row(rows[-1], last_column, column, part, line):
                rows.append([[] for _ in range(len(gutters) + 1)])
            rows[-1][column].append(part)
            last_column = column
    return _without_empty_columns(rows)


def _without_empty_columns(rows: list[list[Cell]]) -> list[list[Cell]]:
    filled = [column for column, cells in enumerate(zip(*rows, strict=True)) if any(cells)]
    return [[row[column] for column in filled] for row in rows]


def _earlier_row_at(part: Line, rows: list[list[Cell]]) -> list[Cell] | None:
    """The row that `part` stands in, if it is drawn after a lower row."""
    if not rows or part.y >= min(line.y for cell in rows[-1] for line in cell):
        return None
    for row in reversed(rows[:-1]):
        if any(abs(line.y - part.y) < _SAME_LINE * part.size for cell in row for line in cell):
            return row
    return None


def _starts_a_row(row: list[Cell], last_column: int, column: int, part: Line, line: Line) -> bool:
    above = max(each.y for cell in row for each in cell)
    if part.y - above < _SAME_LINE * part.size:
        return False
    if part.y - above > _NEXT_LINE * part.size or is_numeric(part):
        return True
    if column == 0:
        return last_column > 0 or (line.has_cells and not part.starts_in_lower_case)
    return column < last_column and not part.starts_in_lower_case


def _is_a_table(table: Table) -> bool:
    with_several_cells = [row for row in table.rows if sum(map(bool, row)) > 1]
    if len(with_several_cells) < max(_FEWEST_ROWS, len(table.rows) / 2):
        return False
    return not _is_a_list(with_several_cells)


def _is_a_list(rows: list[list[Cell]]) -> bool:
    """A list also has a gutter, after its bullets or numbers."""
    first_column = (line.text for row in rows for line in row[0])
    return len(rows[0]) == _COLUMNS_OF_A_LIST and all(map(_LIST_MARK.fullmatch, first_column))
