"""Tables without a grid, known by the white space that runs down between their columns."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from sitecrawl.extract.formats.pdf.lines import Cell, Line, Table, is_a_figure, is_an_entry_of_contents
from sitecrawl.extract.formats.pdf.words import Word

# These are times the type size.
_WIDER_THAN_A_SPACE = 0.45
_FARTHEST_ROW = 3.5
_NEXT_LINE = 1.6
_SAME_LINE = 0.5

_FEWEST_ROWS = 3
_NEARLY_EVERY_ROW = 0.8
_LINES_BETWEEN_ROWS = 6
_MAY_CROSS = 0.15  # of the rows: a header spans several columns
_AS_WIDE_AS_PROSE = 0.7  # of the table
_LIST_MARK = re.compile(r"\W|[(\[]?\w{1,2}[.)\]]")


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
    """A column that is drawn apart from the others has a short line level with nearly every row."""
    baselines, taken = {round(row.y) for row in rows}, set(run)
    level = [line for line in lines if round(line.y) in baselines and line not in taken and not line.table]
    is_a_column = len({round(line.y) for line in level}) >= _NEARLY_EVERY_ROW * len(baselines)
    is_prose = any(line.is_like_prose or line.has_cells for line in level)
    return level if is_a_column and not is_prose else []


def _runs(lines: list[Line]) -> Iterator[list[Line]]:
    """Lines with wide gaps that stand close together, with the short lines between them."""
    run: list[Line] = []
    between: list[Line] = []
    for line in lines:
        may_be_in_one = not (line.table or line.is_code or is_an_entry_of_contents(line))
        if run and not (may_be_in_one and _goes_on(run, between, line)):
            yield run + _rest_of_the_last_cell(run, between)
            run, between = [], []
        if may_be_in_one and line.has_cells:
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
    return len(between) < _LINES_BETWEEN_ROWS and line.right - line.left < _AS_WIDE_AS_PROSE * width


def _rest_of_the_last_cell(run: list[Line], following: list[Line]) -> list[Line]:
    rest: list[Line] = []
    for above, line in pairwise([*run[-1:], *following]):
        starts_under_a_word = any(abs(word.left - line.left) < 1 for word in run[-1].words[1:])
        if not starts_under_a_word or abs(line.y - above.y) > _NEXT_LINE * line.size:
            break
        rest.append(line)
    return rest


def _phrases(line: Line) -> list[list[Word]]:
    """Its words from the left, parted wherever there is more than a space."""
    phrases: list[list[Word]] = []
    for word in line.from_the_left():
        if word.is_a_leader and len(word.text) > 1:
            continue
        if not phrases or word.left - phrases[-1][-1].right > _WIDER_THAN_A_SPACE * line.size:
            phrases.append([])
        phrases[-1].append(word)
    return phrases


def _gutters(rows: list[Line]) -> list[float]:
    """The middle of each strip between two columns."""
    cover = Counter[float]()
    for phrase in (phrase for row in rows for phrase in _phrases(row)):
        cover[phrase[0].left] += 1
        cover[phrase[-1].right] -= 1
    may_cross = int(_MAY_CROSS * len(rows))
    gutters: list[float] = []
    # Between two columns, the place with the fewest rows across it, and of those the widest.
    best: tuple[int, float, float] | None = None
    depth, peak = 0, 0
    for left, right in pairwise(sorted(cover)):
        depth += cover[left]
        if best and depth > (may_cross if best[0] else 0):
            gutters.append(best[2])
            best, peak = None, 0
        peak = max(peak, depth)
        if depth <= may_cross and depth < peak and (not depth or peak > may_cross):
            strip = depth, left - right, (left + right) / 2
            best = min(best or strip, strip)
    return gutters


def _parts(line: Line, gutters: list[float]) -> dict[int, Line]:
    """By their column. A phrase that spans columns is in the first of them."""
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
    filled = [column for column in range(len(gutters) + 1) if any(row[column] for row in rows)]
    return [[row[column] for column in filled] for row in rows]


def _earlier_row_at(part: Line, rows: list[list[Cell]]) -> list[Cell] | None:
    """Some text is drawn out of turn."""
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
    if part.y - above > _NEXT_LINE * part.size or is_a_figure(part):
        return True
    if column == 0:
        return last_column > 0 or (line.has_cells and not part.text[:1].islower())
    return column < last_column and not part.text[:1].islower()


def _is_a_table(table: Table) -> bool:
    """A list also has a gutter, after its numbers."""
    full = [row for row in table.rows if sum(map(bool, row)) > 1]
    if len(full) < _FEWEST_ROWS or 2 * len(full) < len(table.rows):
        return False
    marks = (line.text for row in full for line in row[0])
    return len(full[0]) > 2 or not all(map(_LIST_MARK.fullmatch, marks))
