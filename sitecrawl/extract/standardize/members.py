"""Doxygen's table of members becomes a list. The table spreads one member over cells and rows."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import classes_of, closest, make, move_children, replace, select, size_of
from sitecrawl.extract.markdown.tables import rows_of

_TYPES = "td:is(.memItemLeft, .memTemplItemLeft)"
_DECLARATION = {"memItemLeft", "memTemplItemLeft", "memTemplParams"}


def list_members(root: Node) -> None:
    tables = {table.mem_id: table for cell in select(root, _TYPES) if (table := closest(cell, "table"))}
    for table in tables.values():
        replace(table, _as_lists(table))


def _as_lists(table: Node) -> Node:
    """An item for each member. Any other row, such as a group's heading, stands between two lists."""
    box = make(table, "div")
    item, follows_a_template = None, False
    for cells in rows_of(table):
        classes = set(classes_of(cells[0]))
        if item is not None and follows_a_template:
            _fill(item, cells)
        elif item is not None and "mdescLeft" in classes:
            item.insert_child(make(table, "br"), move=True)
            _fill(item, cells)
        elif classes & _DECLARATION:
            item = _new_item(box)
            _fill(item, cells)
        elif any(size_of(cell) or cell.css_first("img") for cell in cells):
            item = None
            box.insert_child(_fill(make(table, "div"), cells), move=True)
        follows_a_template = "memTemplParams" in classes
    return box


def _new_item(box: Node) -> Node:
    members = box.last_child
    if members is None or members.tag != "ul":
        members = make(box, "ul")
        box.insert_child(members, move=True)
    item = make(box, "li")
    members.insert_child(item, move=True)
    return item


def _fill(holder: Node, cells: list[Node]) -> Node:
    for cell in cells:
        move_children(cell, holder)
        holder.insert_child(" ")
    return holder
