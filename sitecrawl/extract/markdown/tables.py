"""A table becomes a GFM table, or a list of records if its cells hold more than text. Layout tables are unwrapped."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.markdown.blocks import Block, Heading, ListBlock, Paragraph, Table
from sitecrawl.extract.markdown.inline import Span

Cell = list[Block]

_WIDEST_SPAN = 100
_LONGEST_REPEATED_CELL = 100
_MOST_DIGITS = 8
_ROWS_SEARCHED_FOR_A_HEADER = 2
_ORDER_OF_GROUPS: dict[str | None, int] = {"thead": -1, "tfoot": 1}


def rows_of(table: Node) -> list[list[Node]]:
    """The cells of each row that has any, in the order in which a browser shows the rows."""
    rows: list[Node] = []
    for group in sorted(table.iter(), key=lambda group: _ORDER_OF_GROUPS.get(group.tag, 0)):
        rows += [group] if group.tag == "tr" else [row for row in group.iter() if row.tag == "tr"]
    return [cells for row in rows if (cells := [cell for cell in row.iter() if cell.tag in ("td", "th")])]


def is_layout(table: Node) -> bool:
    rows = rows_of(table)
    if table.attrs.sget("role") in ("presentation", "none") or len(rows) <= 1:
        return True
    if any(cell.tag == "th" for row in rows[:_ROWS_SEARCHED_FOR_A_HEADER] for cell in row):
        return False
    cells = [cell for row in rows for cell in row]
    has_one_column = len(cells) == len(rows)
    return has_one_column or any(cell.css_first("table, h1, h2, form") for cell in cells)


def table_blocks(table: Node, read: Callable[[Node], Cell]) -> list[Block]:
    rows = rows_of(table)
    caption = [block for node in table.iter() if node.tag == "caption" for block in read(node)]
    grid = _without_empty_columns(_grid(rows, read))
    header_height = _header_height(rows, grid)
    if _are_all_text(grid):
        return [*caption, *_as_a_table(grid, header_height)]
    return [*caption, _as_records(grid, header_height)]


def _header_height(rows: list[list[Node]], grid: list[list[Cell]]) -> int:
    """The number of header rows. It is 1 if every row looks like a header, or if none does but the first is bold."""
    height = next((number for number, row in enumerate(rows) if not _is_header(row)), 1)
    return 1 if height == 0 and all(map(_is_bold, grid[0])) else height


def _column_names(grid: list[list[Cell]], header_height: int) -> list[Paragraph]:
    header = grid[:header_height]
    return [_line([block for row in header for block in row[column]]) for column in range(len(grid[0]))]


def _as_a_table(grid: list[list[Cell]], header_height: int) -> list[Block]:
    """A header with no rows below it gives only its text."""
    names = _column_names(grid, header_height)
    body = [list(map(_line, row)) for row in grid[header_height:] if any(row)]
    if not body:
        return [name for name in names if name.spans]
    return [Table([names, *body])]


def _as_records(grid: list[list[Cell]], header_height: int) -> ListBlock:
    """An item for each row, with each cell under its column's name."""
    if not _are_all_text(grid[:header_height]):
        header_height = 0
    names = _column_names(grid, header_height)
    return ListBlock([_record(names, row) for row in grid[header_height:] if any(row)])


def _record(names: list[Paragraph], row: list[Cell]) -> list[Block]:
    blocks: list[Block] = []
    for name, cell in zip(names, row, strict=True):
        blocks += named(name.in_bold(), cell) if name.spans and cell else cell
    return blocks


def _is_header(row: list[Node]) -> bool:
    group = row[0].parent.parent if row[0].parent else None
    if group is not None and group.tag == "thead":
        return True
    return all(cell.tag == "th" or not cell.text().strip() for cell in row)


def _is_bold(cell: Cell) -> bool:
    return _is_text(cell) and all("strong" in span.marks for span in _line(cell).spans)


def _is_text(cell: Cell) -> bool:
    return all(isinstance(block, Paragraph | Heading) for block in cell)


def _are_all_text(rows: list[list[Cell]]) -> bool:
    return all(_is_text(cell) for row in rows for cell in row)


def _grid(rows: list[list[Node]], read: Callable[[Node], Cell]) -> list[dict[int, Cell]]:
    """Each row's cells by their column, with `colspan` and `rowspan` worked out."""
    grid: list[dict[int, Cell]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for node in row:
            while column in grid[number]:
                column += 1
            cell, attributes = read(node), node.attributes
            if "colspan" not in attributes and "rowspan" not in attributes:
                grid[number][column] = cell
                continue
            columns = range(column, column + _width(node))
            if later_rows := grid[number + 1 : _end_of_rowspan(rows, number, node, column)]:
                _span_rows(later_rows, node, cell, columns)
            if len(columns) > 1 and _is_header_above_a_header(rows, number):
                grid[number] |= dict.fromkeys(columns, cell)
            else:
                grid[number] |= _spread(cell, columns)
    return grid


def _spread(cell: Cell, columns: range) -> dict[int, Cell]:
    """The cell goes in its first column, and leaves the others empty."""
    return {column: cell if column == columns.start else [] for column in columns}


def _span_rows(later_rows: list[dict[int, Cell]], node: Node, cell: Cell, columns: range) -> None:
    """A short cell that spans rows is repeated in each, so that every row reads by itself."""
    is_repeated = node.tag == "td" and _is_text(cell) and len(node.text()) <= _LONGEST_REPEATED_CELL
    for row in later_rows:
        row |= _spread(cell if is_repeated else [], columns)


def _is_header_above_a_header(rows: list[list[Node]], number: int) -> bool:
    """A wide cell in such a row names a group of columns, so each of them gets that name."""
    return number + 1 < len(rows) and _is_header(rows[number]) and _is_header(rows[number + 1])


def _without_empty_columns(grid: list[dict[int, Cell]]) -> list[list[Cell]]:
    used = sorted({column for cells in grid for column, cell in cells.items() if cell}) or [0]
    return [[cells.get(column, []) for column in used] for cells in grid]


def _width(cell: Node) -> int:
    return min(max(whole_number(cell, "colspan"), 1), _WIDEST_SPAN)


def _end_of_rowspan(rows: list[list[Node]], number: int, cell: Node, column: int) -> int:
    """The number of the first row below `cell`. A span ends with its row group, and `rowspan="0"` only then."""
    height = whole_number(cell, "rowspan") or len(rows)
    if column >= _WIDEST_SPAN:
        # If every row began an endless span, the grid would grow with the square of the rows.
        height = min(height, _WIDEST_SPAN)
    group, end = _group_of(rows[number]), min(number + height, len(rows))
    return next((later for later in range(number + 1, end) if _group_of(rows[later]) != group), end)


def _group_of(row: list[Node]) -> int | None:
    """Identifies the row's `thead`, `tbody` or `tfoot`."""
    group = row[0].parent.parent if row[0].parent else None
    return group.mem_id if group else None


def whole_number(node: Node, attribute: str) -> int:
    """1 if the attribute is missing or is no usable number."""
    value = node.attrs.sget(attribute).strip()
    return int(value) if value.isdecimal() and len(value) <= _MOST_DIGITS else 1


def _line(cell: Cell) -> Paragraph:
    spans: list[Span] = []
    for block in cell:
        if isinstance(block, Paragraph | Heading):
            paragraph = block.content.in_bold() if isinstance(block, Heading) else block
            if spans:
                spans.append(Span("break", ""))
            spans += paragraph.spans
    return Paragraph(spans)


def named(name: Paragraph, blocks: list[Block]) -> list[Block]:
    """Put `name:` at the start of the first block if that is a paragraph, and otherwise on a line before it."""
    colon = [] if name.text.endswith((":", "?")) else [Span("text", ":")]
    if not isinstance(first := blocks[0], Paragraph):
        return [Paragraph([*name.spans, *colon]), *blocks]
    return [Paragraph([*name.spans, *colon, first.spans[0].after_a_space(), *first.spans[1:]]), *blocks[1:]]
