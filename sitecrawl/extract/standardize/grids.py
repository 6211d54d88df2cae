"""Builds a `table` from divs that have a table's ARIA roles, or that CSS lays out as rows under a header."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.css.looks import Look, columns_of, has
from sitecrawl.extract.dom import CODE, elements_in, make, move_children, replace, select, size_of, text_of

_CELLS = "[role=cell], [role=gridcell], [role=columnheader], [role=rowheader]"
_MORE_THAN_A_CELL = f"h1, h2, ul, ol, table, input, {CODE}"
_LONGEST_CELL = 120
_FEWEST_ROWS = 3
_FEWEST_COLUMNS = 3
_A_VALUE = re.compile(r"[\d✓✗]|^\W*$")

Row = list[Node]


def make_tables(root: Node) -> None:
    for box in reversed(select(root, ":is([role=table], [role=grid]):not(table)")):
        table = _table_of(box, [row.css(_CELLS) for row in box.css("[role=row]")], has_a_header=False)
        if box.text().strip():
            box.insert_child(table, move=True)
        else:
            replace(box, table)


def make_tables_of_grids(root: Node) -> None:
    taken: set[int] = set()
    for box in select(root, f":is(div, li){Look.LAYS_OUT.selector}"):
        if box.mem_id in taken or has(box, Look.STACKED):
            continue
        boxes = _rows_from(box)
        rows = [elements_in(each) for each in boxes] if len(boxes) > 1 else _rows_in(box)
        if _is_a_table(rows):
            taken.update(each.mem_id for each in boxes)
            box.insert_before(_table_of(box, rows, has_a_header=True), move=True)


def _rows_from(first: Node) -> list[Node]:
    """`first` and the boxes after it that have as many cells. The later boxes may be in a wrapper, like a `tbody`."""
    width, rows = _width_of(first), [first]
    following = _next_element(first) if width >= _FEWEST_COLUMNS else None
    if following is not None and _width_of(following) != width:
        following = next(iter(elements_in(following)), None)
    while following is not None and _width_of(following) == width:
        rows.append(following)
        following = _next_element(following)
    return rows


def _rows_in(grid: Node) -> list[Row]:
    """The rows of a grid whose children are the cells, if its first row has classes of its own."""
    cells, width = elements_in(grid), columns_of(grid)
    if width < _FEWEST_COLUMNS or len(cells) % width or grid.text(deep=False).strip():
        return []
    rows = [cells[start : start + width] for start in range(0, len(cells), width)]
    is_set_apart = len(rows) > 1 and _styles_of(rows[0]) != _styles_of(rows[1])
    return rows if is_set_apart else []


def _width_of(row: Node) -> int:
    is_a_row = has(row, Look.LAYS_OUT) and not has(row, Look.STACKED) and not row.text(deep=False).strip()
    return len(elements_in(row)) if is_a_row else 0


def _next_element(node: Node) -> Node | None:
    following = node.next
    while following is not None and not following.is_element_node:
        if following.is_text_node and following.text().strip():
            return None
        following = following.next
    return following


def _styles_of(row: Row) -> list[str]:
    return [cell.attrs.sget("class") for cell in row]


def _is_a_table(rows: list[Row]) -> bool:
    """Rows of cards or teasers are not a table: their cells are long, or their first row is like the others."""
    if len(rows) < _FEWEST_ROWS or not all(_fits_in_a_cell(cell) for row in rows for cell in row):
        return False
    header, *body = rows
    # Only the corner of a header may be empty.
    if not all(map(size_of, header[1:])):
        return False
    return _has_cells_styled_apart(header, body) or _is_styled_apart(header, body) or _heads_a_column_of_values(rows)


def _fits_in_a_cell(box: Node) -> bool:
    return size_of(box) <= _LONGEST_CELL and box.css_first(_MORE_THAN_A_CELL) is None


def _has_cells_styled_apart(header: Row, body: list[Row]) -> bool:
    usual = _styles_of(body[0])
    return _styles_of(header) != usual and _styles_of(body[-1]) == usual


def _heads_a_column_of_values(rows: list[Row]) -> bool:
    """Some column has a name in its first row, and only figures, ticks or blanks below."""
    columns = zip(*rows, strict=True)
    return any(not _is_a_value(top) and all(map(_is_a_value, below)) for top, *below in columns)


def _is_styled_apart(header: Row, body: list[Row]) -> bool:
    """True if no other row's element has the same `class` as the header row's."""
    classes = [row[0].parent.attrs.sget("class") if row[0].parent else "" for row in (header, *body)]
    return classes[0] not in classes[1:]


def _is_a_value(cell: Node) -> bool:
    return _A_VALUE.search(text_of(cell)) is not None


def _table_of(near: Node, rows: list[Row], *, has_a_header: bool) -> Node:
    table, body = make(near, "table"), make(near, "tbody")
    for number, row in enumerate(rows):
        cells = make(near, "tr")
        for cell in row:
            is_a_header = cell.attrs.sget("role") == "columnheader" or (has_a_header and number == 0)
            new = make(near, "th" if is_a_header else "td")
            if cell.tag in ("a", "img"):
                new.insert_child(cell, move=True)
            else:
                move_children(cell, new)
            cells.insert_child(new, move=True)
        body.insert_child(cells, move=True)
    table.insert_child(body, move=True)
    return table
