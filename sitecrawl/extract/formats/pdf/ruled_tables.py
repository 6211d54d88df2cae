"""Tables whose cells are drawn. Their text may come in any order."""

from bisect import bisect
from collections import defaultdict
from functools import partial
from itertools import groupby

from sitecrawl.extract.formats.pdf.lines import Cell, Line, Table, is_a_figure
from sitecrawl.extract.formats.pdf.rules import Grid
from sitecrawl.extract.formats.pdf.words import Word

# These are times the type size.
_MIDDLE_OF_A_LETTER = 0.3
_INTO_A_WORD = 0.25
_FEWEST_FILLED = 0.2  # of its cells; a chart's grid has fewer
_LINES_IN_A_TALL_ROW = 6
_MOST_CROWDED = 0.3  # of its lines

Place = tuple[int, int]


def mark_ruled_table(lines: list[Line], grid: Grid) -> list[Line]:
    """The page's lines again. If the grid is a table, those inside it are cut into its cells."""
    parts: list[Line] = []
    cells = defaultdict[Place, Cell](list)
    for line in lines:
        for place, words in groupby(line.words, partial(_place_of, line, grid)):
            own = list(words)
            parts.append(line if len(own) == len(line.words) else line.with_words(own))
            if place is not None:
                cells[grid.cell_that_spans(*place)].append(parts[-1])
    rows, columns = sorted({row for row, _ in cells}), sorted({column for _, column in cells})
    table = Table([[cells.get((row, column), []) for column in columns] for row in rows])
    if min(len(rows), len(columns)) < 2 or len(cells) < _FEWEST_FILLED * len(rows) * len(columns):
        return lines
    inside = [line for cell in cells.values() for line in cell]
    if _holds_many_values(table) or _has_one_tall_row(table):
        is_prose = 2 * sum(line.is_like_prose for line in inside) > len(inside)
        return lines if is_prose else _row_by_row(parts, set(inside))
    for cell in cells.values():
        cell.sort(key=lambda line: round(line.y / line.size))
        for line in cell:
            line.table = table
    return parts


def _place_of(line: Line, grid: Grid, word: Word) -> Place | None:
    """Its row and column. None if it is outside the grid."""
    row = bisect(grid.ys, line.y - _MIDDLE_OF_A_LETTER * line.size) - 1
    column = bisect(grid.xs, word.left + _INTO_A_WORD * line.size) - 1
    is_inside = 0 <= row < len(grid.ys) - 1 and 0 <= column < len(grid.xs) - 1
    return (row, column) if is_inside and not line.table and line.direction == grid.direction else None


def _has_one_tall_row(table: Table) -> bool:
    """As when the only level rule inside it is under its header."""
    heights = [sorted(map(len, row))[-2] for row in table.rows]
    return max(heights) >= _LINES_IN_A_TALL_ROW and 2 * max(heights) > sum(heights)


def _holds_many_values(table: Table) -> bool:
    """As when its rules part only groups of rows or of columns."""
    cells = [cell for row in table.rows for cell in row]
    return sum(len(cell) for cell in cells if _is_crowded(cell)) > _MOST_CROWDED * sum(map(len, cells))


def _is_crowded(cell: Cell) -> bool:
    side_by_side = len(cell) > 1 and 2 * len({round(line.y) for line in cell}) <= len(cell)
    return side_by_side or all(line.has_cells or (len(cell) > 1 and is_a_figure(line)) for line in cell)


def _row_by_row(lines: list[Line], inside: set[Line]) -> list[Line]:
    """The text inside a grid becomes one line for each baseline, so that its columns can be found by alignment."""
    rows: list[list[Line]] = []
    for line in sorted((line for line in lines if line in inside), key=lambda line: line.y):
        if not rows or line.y - rows[-1][0].y > line.size / 2:
            rows.append([])
        rows[-1].append(line)
    joined = []
    for row in rows:
        words = [word for line in sorted(row, key=lambda line: line.left) for word in line.words]
        joined.append(row[0].with_words(words))
    first = next(number for number, line in enumerate(lines) if line in inside)
    return [*lines[:first], *joined, *(line for line in lines[first:] if line not in inside)]
