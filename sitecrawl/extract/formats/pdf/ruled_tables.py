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
_MOST_IN_STACKS = 0.3  # of its lines

Place = tuple[int, int]


def mark_ruled_table(lines: list[Line], grid: Grid) -> list[Line]:
    """The page's lines again. If the grid is a table, those inside it are cut into its cells."""
    parts: list[Line] = []
    cells = defaultdict[Place, Cell](list)
    for line in lines:
        for place, words in groupby(line.words, partial(_place_of, line, grid)):
            parts.append(line if line.table else line.with_words(list(words)))
            if place is not None:
                cells[grid.cell_that_spans(*place)].append(parts[-1])
    rows, columns = sorted({row for row, _ in cells}), sorted({column for _, column in cells})
    table = Table([[cells.get((row, column), []) for column in columns] for row in rows])
    if min(len(rows), len(columns)) < 2 or len(cells) < _FEWEST_FILLED * len(rows) * len(columns):
        return lines
    if _hides_its_rows(table):
        return lines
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
    return (row, column) if is_inside and not line.table else None


def _hides_its_rows(table: Table) -> bool:
    """Its rules only part its header or its sections from the rest, so that its cells hold rows."""
    heights = [sorted(map(len, row))[-2] for row in table.rows]
    if max(heights) >= _LINES_IN_A_TALL_ROW and 2 * max(heights) > sum(heights):
        return True
    lines = [line for row in table.rows for cell in row for line in cell]
    stacked = [line for row in table.rows for cell in row if _is_a_stack_of_rows(cell) for line in cell]
    return len(stacked) > _MOST_IN_STACKS * len(lines)


def _is_a_stack_of_rows(cell: Cell) -> bool:
    return len(cell) > 1 and all(line.has_cells or is_a_figure(line) for line in cell)
