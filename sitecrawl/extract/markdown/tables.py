"""A table becomes a GFM table, a list of records if its cells hold more than text, or its content if it is layout."""

from collections.abc import Callable
from dataclasses import replace

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.markdown.blocks import Block, Heading, ListBlock, Paragraph, Table
from sitecrawl.extract.markdown.inline import Span

Cell = list[Block]

_WIDEST_SPAN = 100
_LONGEST_REPEATED_CELL = 100


def rows_of(table: Node) -> list[list[Node]]:
    groups = sorted(table.iter(), key=lambda group: {"thead": 0, "tfoot": 2}.get(group.tag or "", 1))
    rows = [row for group in groups for row in ([group] if group.tag == "tr" else group.iter()) if row.tag == "tr"]
    return [cells for row in rows if (cells := [cell for cell in row.iter() if cell.tag in ("td", "th")])]


def is_layout(table: Node) -> bool:
    rows = rows_of(table)
    if table.attrs.sget("role") in ("presentation", "none") or len(rows) < 2:
        return True
    has_headers = any(cell.tag == "th" for row in rows[:2] for cell in row)
    cells = [cell for row in rows for cell in row]
    return not has_headers and (len(cells) == len(rows) or any(cell.css_first("table, h1, h2, form") for cell in cells))


def table_blocks(table: Node, read: Callable[[Node], Cell]) -> list[Block]:
    rows = rows_of(table)
    caption = [block for node in table.iter() if node.tag == "caption" for block in read(node)]
    grid = _grid(rows, read)
    header_rows = next((n for n, row in enumerate(rows) if not _is_header(row)), 1)
    if not header_rows and all(map(_is_bold, grid[0])):
        header_rows = 1
    header = [_line([block for row in grid[:header_rows] for block in row[n]]) for n in range(len(grid[0]))]
    body = [row for row in grid[header_rows:] if any(row)]
    if not all(_is_text(cell) for row in grid for cell in row):
        is_plain_header = all(_is_text(cell) for row in grid[:header_rows] for cell in row)
        return [*caption, _records(header, body) if is_plain_header and body else _records([], grid)]
    if not body:
        return [*caption, *(cell for cell in header if cell.spans)]
    return [*caption, Table([header, *([_line(cell) for cell in row] for row in body)])]


def _is_header(row: list[Node]) -> bool:
    group = row[0].parent.parent if row[0].parent else None
    return (group is not None and group.tag == "thead") or all(c.tag == "th" or not c.text().strip() for c in row)


def _is_bold(cell: Cell) -> bool:
    return _is_text(cell) and all("strong" in span.marks for span in _line(cell).spans)


def _is_text(cell: Cell) -> bool:
    return all(isinstance(block, Paragraph | Heading) for block in cell)


def _grid(rows: list[list[Node]], read: Callable[[Node], Cell]) -> list[list[Cell]]:
    """A short cell that spans rows is repeated in each, so that every row reads by itself."""
    grid: list[dict[int, Cell]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for node in row:
            while column in grid[number]:
                column += 1
            cell, width, height = read(node), _span(node, "colspan"), _span(node, "rowspan")
            repeats = height > 1 and node.tag == "td" and _is_text(cell) and len(node.text()) <= _LONGEST_REPEATED_CELL
            for spanned in grid[number : number + height]:
                spanned |= {column + n: cell if repeats and not n else [] for n in range(width)}
            is_group_name = width > 1 and number + 1 < len(rows) and _is_header(row) and _is_header(rows[number + 1])
            grid[number] |= dict.fromkeys(range(column, column + (width if is_group_name else 1)), cell)
    used = sorted({column for cells in grid for column, cell in cells.items() if cell}) or [0]
    return [[cells.get(column, []) for column in used] for cells in grid]


def _span(cell: Node, name: str) -> int:
    value = cell.attrs.sget(name).strip()
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() and len(value) < 9 else 1


def _line(cell: Cell) -> Paragraph:
    spans: list[Span] = []
    for block in cell:
        if isinstance(block, Paragraph | Heading):
            paragraph = block.content.in_bold() if isinstance(block, Heading) else block
            spans += [*([Span("break", "")] if spans else []), *paragraph.spans]
    return Paragraph(spans)


def _records(header: list[Paragraph], rows: list[list[Cell]]) -> ListBlock:
    """An item for each row, with each cell under its column's name."""
    return ListBlock(
        [
            [block for n, cell in enumerate(row) if cell for block in _field(header[n] if header else None, cell)]
            for row in rows
            if any(row)
        ]
    )


def _field(name: Paragraph | None, cell: Cell) -> Cell:
    return named(name.in_bold(), cell) if name and name.spans else cell


def named(name: Paragraph, blocks: list[Block]) -> list[Block]:
    """`name: ` runs into the first paragraph, or stands before whatever else comes first."""
    colon = [] if name.text.endswith((":", "?")) else [Span("text", ":")]
    if not isinstance(first := blocks[0], Paragraph):
        return [Paragraph([*name.spans, *colon]), *blocks]
    return [Paragraph([*name.spans, *colon, replace(first.spans[0], spaced=True), *first.spans[1:]]), *blocks[1:]]
