"""Tells whether a table has a header row, and joins a table that spans several pages."""

from sitecrawl.extract.formats.pdf.blocks import Block
from sitecrawl.extract.formats.pdf.lines import Cell, Table, is_numeric

_DIGITS_OF_A_YEAR = 4


def with_tables_joined(blocks: list[Block]) -> list[Block]:
    """A table that goes on at the top of the next page is one table, with its header once."""
    joined: list[Block] = []
    page = 0
    for block in blocks:
        table = joined[-1].table if joined else None
        rest = block.table
        if table and rest and block.lines[0].page > page and _goes_on(table, rest):
            table.rows += rest.rows[1:] if _repeats_the_header(table, rest) else rest.rows
        else:
            joined.append(block)
        page = block.lines[0].page
    return joined


def starts_with_data(table: Table) -> bool:
    """Whether the first row is data. A header is bold, or holds no number except a year."""
    lines = [line for cell in table.rows[0] for line in cell]
    if all(line.is_bold for line in lines):
        return False
    return any(is_numeric(line) and not _is_a_year(line.text) for line in lines)


def _is_a_year(text: str) -> bool:
    return text[:_DIGITS_OF_A_YEAR].isdecimal() and text.startswith(("19", "20"))


def _goes_on(table: Table, rest: Table) -> bool:
    if len(table.rows[0]) != len(rest.rows[0]):
        return False
    if _repeats_the_header(table, rest):
        return True
    return starts_with_data(rest) and _columns_line_up(table, rest)


def _columns_line_up(table: Table, other: Table) -> bool:
    pairs = zip(_column_edges(table), _column_edges(other), strict=True)
    return all(left < other_right and other_left < right for (left, right), (other_left, other_right) in pairs)


def _repeats_the_header(table: Table, rest: Table) -> bool:
    return not starts_with_data(table) and _texts(table.rows[0]) == _texts(rest.rows[0])


def _texts(row: list[Cell]) -> list[list[str]]:
    return [[line.text for line in cell] for cell in row]


def _column_edges(table: Table) -> list[tuple[float, float]]:
    """The left and the right edge of each column's text."""
    columns = ([line for cell in column for line in cell] for column in zip(*table.rows, strict=True))
    return [(min(line.left for line in lines), max(line.right for line in lines)) for lines in columns]
