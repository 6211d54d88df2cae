"""Rebuilds a `pre` from code that has a table row or a div for each line, as on code hosts and in editors."""

from itertools import islice

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.css.looks import Look, has
from sitecrawl.extract.dom import ancestors, beside, closest, elements_in, make, move_children, remove, replace, select
from sitecrawl.extract.standardize.code import counts_up

_MAY_HOLD_LINES = (
    f"div:is([data-language], [data-lang], [role=textbox], {Look.MONOSPACE.selector}, {Look.KEEPS_SPACES.selector})"
)
_NOT_IN_CODE = "h1, h2, h3, h4, p, ul, ol, table, pre, img"
_LONGEST_NUMBER = 7
_ANCESTORS_SEARCHED = 3


def join_numbered_rows(root: Node) -> None:
    for table in select(root, "table:not(:has(th, table))"):
        rows = [elements_in(row) for row in table.css("tr")]
        if len(rows) <= 1 or not all(map(_may_be_a_numbered_line, rows)) or closest(table, "pre"):
            continue
        numbers, lines = [row[0] for row in rows], [row[-1] for row in rows]
        if _are_line_numbers(numbers) and _are_lines_of_code(lines, numbers):
            _replace_with_lines(table, lines)


def join_line_boxes(root: Node) -> None:
    for box in select(root, _MAY_HOLD_LINES):
        if not _holds_code(box):
            continue
        children = elements_in(box)
        divs = [child for child in children if child.tag == "div"]
        if len(divs) > 1 and len(divs) == len(children):
            _remove_gutter_beside(box)
            _replace_with_lines(box, divs)
        elif not divs and "\n" in box.text().strip():
            replace(box, move_children(box, _like(box, "pre")))


def _holds_code(box: Node) -> bool:
    if closest(box, "pre") or not box.text().strip() or box.css_first(_NOT_IN_CODE):
        return False
    return _is_set_as_code(box)


def _may_be_a_numbered_line(cells: list[Node]) -> bool:
    """True for a row with a cell for the number and one for the code, and at most an empty cell between them."""
    match cells:
        case [_, _]:
            return True
        case [_, between, _]:
            return not between.text().strip()
        case _:
            return False


def _are_line_numbers(cells: list[Node]) -> bool:
    numbers = [_number_in(cell) for cell in cells]
    return 0 not in numbers and counts_up(numbers)


def _number_in(cell: Node) -> int:
    """The line number in `cell`, or 0. An empty cell may have it in an attribute such as `data-line-number`."""
    text = cell.text().strip()
    drawn = (value or "" for node in cell.css("*") for name, value in node.attributes.items() if "line" in name)
    candidates = [text] if text else drawn
    return next((int(each) for each in candidates if each.isdecimal() and len(each) <= _LONGEST_NUMBER), 0)


def _are_lines_of_code(lines: list[Node], numbers: list[Node]) -> bool:
    """A table of numbered commands is not code: its numbers are text, and none of its rows is indented."""
    if any(line.css_first("p, ul, img") for line in lines):
        return False
    if not numbers[0].text().strip() or _is_set_as_code(lines[0]):
        return True
    is_marked_as_code = all(line.css_first("code, pre") for line in lines if line.text().strip())
    return is_marked_as_code and any(line.text().startswith(("  ", "\t", "\xa0")) for line in lines)


def _is_set_as_code(box: Node) -> bool:
    """An editor widget, or monospace text that keeps its spaces. Either style may be on an ancestor or on each line."""
    if box.attrs.sget("role") == "textbox" and ("data-language" in box.attrs or "data-lang" in box.attrs):
        return True
    near = [box, *elements_in(box)[:1], *islice(ancestors(box), _ANCESTORS_SEARCHED)]
    return all(any(has(node, look) for node in near) for look in (Look.MONOSPACE, Look.KEEPS_SPACES))


def _remove_gutter_beside(box: Node) -> None:
    gutter = beside(box, "prev")
    if gutter is not None and gutter.is_element_node and "".join(gutter.text().split()).isdecimal():
        remove(gutter)


def _replace_with_lines(box: Node, lines: list[Node]) -> None:
    block = _like(box, "pre")
    for line in lines:
        new = move_children(line, _like(line, "div"))
        if not new.text() and new.css_first("br") is None:
            new.insert_child("\n")
        block.insert_child(new, move=True)
    replace(box, block)


def _like(node: Node, tag: str) -> Node:
    """A new element with those attributes of `node` that may name the language, or mark a line as added."""
    kept = {name: value or "" for name, value in node.attributes.items() if name == "class" or "lang" in name}
    return make(node, tag, **kept)
