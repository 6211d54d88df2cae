"""Tables whose cells are drawn. Their text may come in any order."""

from bisect import bisect
from collections import defaultdict
from functools import partial
from itertools import groupby

from sitecrawl.extract.formats.pdf.geometry import MIDDLE_OF_A_LETTER
from sitecrawl.extract.formats.pdf.grids import Grid
from sitecrawl.extract.formats.pdf.lines import Cell, Line, Table, is_numeric
from sitecrawl.extract.formats.pdf.words import Word

_INTO_A_WORD = 0.25  # times the type size; a word may start on its cell's ruling
_LEAST_SHARE_FILLED = 0.2  # of a table's cells; a chart's grid has fewer
_LINES_IN_A_TALL_ROW = 6
_LARGEST_SHARE_CROWDED = 0.3  # of a table's lines

CellIndex = tuple[int, int]
"""A row and a column."""


def mark_ruled_table(lines: list[Line], grid: Grid) -> list[Line]:
    """Returns the page's lines. If the grid is a table, those inside it are cut into its cells."""
    parts, cells = _cut_into_cells(lines, grid)
    table = _table_of(cells)
    if table is None:
        return lines
    inside = [line for cell in cells.values() for line in cell]
    if _holds_many_values(table) or _has_one_tall_row(table):
        return lines if _is_mostly_prose(inside) else _row_by_row(parts, set(inside))
    for cell in cells.values():
        cell.sort(key=lambda line: round(line.y / line.size))
    for line in inside:
        line.table = table
    return parts


def _cut_into_cells(lines: list[Line], grid: Grid) -> tuple[list[Line], dict[CellIndex, Cell]]:
    """All the lines, cut where they cross into another cell, and those parts that each cell holds."""
    parts: list[Line] = []
    cells = defaultdict[CellIndex, Cell](list)
    for line in lines:
        for place, group in groupby(line.words, partial(_place_of, line, grid)):
            words = list(group)
            part = line if len(words) == len(line.words) else line.with_words(words)
            parts.append(part)
            if place is not None:
                cells[grid.cell_that_spans(*place)].append(part)
    return parts, cells


def _table_of(cells: dict[CellIndex, Cell]) -> Table | None:
    """None for a box, a single row or column, or a grid that is nearly empty."""
    rows = sorted({row for row, _ in cells})
    columns = sorted({column for _, column in cells})
    if len(rows) <= 1 or len(columns) <= 1:
        return None
    if len(cells) < _LEAST_SHARE_FILLED * len(rows) * len(columns):
        return None
    return Table([[cells.get((row, column), []) for column in columns] for row in rows])


def _is_mostly_prose(lines: list[Line]) -> bool:
    return sum(line.is_like_prose for line in lines) > len(lines) / 2


def _place_of(line: Line, grid: Grid, word: Word) -> CellIndex | None:
    """None if the word is outside the grid, or in another table."""
    row = bisect(grid.ys, line.y - MIDDLE_OF_A_LETTER * line.size) - 1
    column = bisect(grid.xs, word.left + _INTO_A_WORD * line.size) - 1
    is_inside = 0 <= row < len(grid.ys) - 1 and 0 <= column < len(grid.xs) - 1
    return (row, column) if is_inside and not line.table and line.direction == grid.direction else None


def _has_one_tall_row(table: Table) -> bool:
    """True if one row holds most of the lines, as when only the header is ruled off.

    A row's height is that of its second tallest cell, since one cell may be prose.
    """
    heights = [sorted(map(len, row))[-2] for row in table.rows]
    return max(heights) >= _LINES_IN_A_TALL_ROW and max(heights) > sum(heights) / 2


def _holds_many_values(table: Table) -> bool:
    """True if many cells hold several values, as when rulings separate only groups of rows or of columns."""
    cells = [cell for row in table.rows for cell in row]
    return sum(len(cell) for cell in cells if _is_crowded(cell)) > _LARGEST_SHARE_CROWDED * sum(map(len, cells))


def _is_crowded(cell: Cell) -> bool:
    """Whether the cell holds several values, side by side or under each other."""
    if len(cell) <= 1:
        return all(line.has_cells for line in cell)
    baselines = {round(line.y) for line in cell}
    return len(baselines) <= len(cell) / 2 or all(line.has_cells or is_numeric(line) for line in cell)


def _row_by_row(lines: list[Line], inside: set[Line]) -> list[Line]:
    """The text inside a grid becomes one line for each baseline, so that its columns can be found by alignment."""
    rows = _by_baseline([line for line in lines if line in inside])
    first = next(index for index, line in enumerate(lines) if line in inside)
    after = [line for line in lines[first:] if line not in inside]
    return [*lines[:first], *map(_as_one_line, rows), *after]


def _by_baseline(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.y):
        if not rows or line.y - rows[-1][0].y > line.size / 2:
            rows.append([])
        rows[-1].append(line)
    return rows


def _as_one_line(row: list[Line]) -> Line:
    from_the_left = sorted(row, key=lambda line: line.left)
    return row[0].with_words([word for line in from_the_left for word in line.words])
