"""Code hosts and editor widgets set each line of code as a row or a div. Those become one `pre`."""

from itertools import islice, pairwise

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.css.looks import Look, has
from sitecrawl.extract.dom import ancestors, beside, closest, elements_in, make, move_children, remove, replace, select

_MAY_HOLD_LINES = (
    f"div:is([data-language], [data-lang], [role=textbox], {Look.MONOSPACE.selector}, {Look.KEEPS_SPACES.selector})"
)
_NOT_IN_CODE = "h1, h2, h3, h4, p, ul, ol, table, pre, img"
_LONGEST_NUMBER = 7
_ANCESTORS_ASKED = 3


def join_numbered_rows(root: Node) -> None:
    for table in select(root, "table:not(:has(th, table))"):
        rows = [elements_in(row) for row in table.css("tr")]
        if len(rows) < 2 or not all(2 <= len(row) <= 3 for row in rows) or closest(table, "pre"):
            continue
        numbers, lines = [row[0] for row in rows], [row[-1] for row in rows]
        has_more = any(row[1].text().strip() for row in rows if len(row) == 3)
        if not has_more and _are_line_numbers(numbers) and _are_lines_of_code(lines, numbers):
            _replace_with_lines(table, lines)


def join_line_boxes(root: Node) -> None:
    for box in select(root, _MAY_HOLD_LINES):
        lines = elements_in(box)
        if closest(box, "pre") or not box.text().strip() or box.css_first(_NOT_IN_CODE) or not _is_set_as_code(box):
            continue
        if len(lines) > 1 and all(line.tag == "div" for line in lines):
            _remove_gutter_beside(box)
            _replace_with_lines(box, lines)
        elif "\n" in box.text().strip() and not any(line.tag == "div" for line in lines):
            replace(box, move_children(box, _like(box, "pre")))


def _are_line_numbers(cells: list[Node]) -> bool:
    numbers = [_number_in(cell) for cell in cells]
    return 0 not in numbers and all(after == before + 1 for before, after in pairwise(numbers))


def _number_in(cell: Node) -> int:
    """It may be only in an attribute, which a style sheet draws."""
    text = cell.text().strip()
    drawn = (value or "" for node in cell.css("*") for name, value in node.attributes.items() if "line" in name)
    candidates = [text] if text else drawn
    return next((int(each) for each in candidates if each.isdecimal() and len(each) <= _LONGEST_NUMBER), 0)


def _are_lines_of_code(lines: list[Node], numbers: list[Node]) -> bool:
    """A numbered table of commands has its numbers as text, and no indentation."""
    if any(line.css_first("p, ul, img") for line in lines):
        return False
    if not numbers[0].text().strip() or _is_set_as_code(lines[0]):
        return True
    is_marked_as_code = all(line.css_first("code, pre") for line in lines if line.text().strip())
    return is_marked_as_code and any(line.text().startswith(("  ", "\t", "\xa0")) for line in lines)


def _is_set_as_code(box: Node) -> bool:
    """Both looks are inherited, and either may be given to each line."""
    if box.attrs.sget("role") == "textbox" and ("data-language" in box.attrs or "data-lang" in box.attrs):
        return True
    near = [box, *elements_in(box)[:1], *islice(ancestors(box), _ANCESTORS_ASKED)]
    return all(any(has(node, look) for node in near) for look in (Look.MONOSPACE, Look.KEEPS_SPACES))


def _remove_gutter_beside(box: Node) -> None:
    gutter = beside(box, "prev")
    if gutter is not None and gutter.is_element_node and "".join(gutter.text().split()).isdecimal():
        remove(gutter)


def _replace_with_lines(box: Node, lines: list[Node]) -> None:
    """The attributes stay, since one may name the language, or mark a line as added."""
    block = _like(box, "pre")
    for line in lines:
        new = move_children(line, _like(line, "div"))
        if not new.text() and new.css_first("br") is None:
            new.insert_child("\n")
        block.insert_child(new, move=True)
    replace(box, block)


def _like(node: Node, tag: str) -> Node:
    kept = {name: value or "" for name, value in node.attributes.items() if name == "class" or "lang" in name}
    return make(node, tag, **kept)
