"""A list that only lays out sections becomes plain blocks, and a task's checkbox becomes `[x]` or `[ ]`."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import (
    CODE,
    HEADINGS,
    LITERAL,
    closest,
    first_text,
    make,
    remove,
    replace,
    retag,
    select,
    select_first,
)

_ANY_HEADING = ", ".join(HEADINGS)


def open_layout_lists(root: Node) -> None:
    for node in select(root, "ul[class], li > ul"):
        items = [item for item in node.iter() if item.tag == "li"]
        if select_first(node, f"{_ANY_HEADING}, {CODE}") and _are_sections(items, is_named="class" in node.attrs):
            for item in items:
                retag(item, "div", **{"class": item.attrs.sget("class")})
            retag(node, "div", **{"class": node.attrs.sget("class")})


def _are_sections(items: list[Node], *, is_named: bool) -> bool:
    """Each item opens with a heading or with code; or the list has a class, and one item that is only a wrapper."""
    openings = [(item, text) for item in items if (text := first_text(item))]
    if all(_opens_with_a_title(item, text) for item, text in openings):
        return bool(openings)
    [(item, _), *others] = openings
    return is_named and not others and not _has_prose_of_its_own(item)


def _has_prose_of_its_own(item: Node) -> bool:
    return bool(item.text(deep=False).strip()) or any(child.tag == "p" for child in item.iter())


def _opens_with_a_title(item: Node, text: Node) -> bool:
    title = closest(text, CODE, *HEADINGS)
    return title is not None and (title.tag != CODE or "class" in item.attrs) and title.text() in item.text()


def mark_tasks(root: Node) -> None:
    for box in select(root, "td > input[type=checkbox i][disabled]"):
        replace(box, _tick(box))
    for box in select(root, "li input[type=checkbox i]"):
        item = closest(box, "li")
        is_a_form_field = "name" in box.attrs and "disabled" not in box.attrs
        if item is None or is_a_form_field:
            continue
        text = first_text(item)
        if text is not None and _comes_before(box, text, within=item):
            _outermost_inline(text).insert_before(_tick(box), move=True)
            remove(box)


def _comes_before(node: Node, other: Node, *, within: Node) -> bool:
    order = (each.mem_id for each in within.traverse(include_text=True))
    return next(each for each in order if each in (node.mem_id, other.mem_id)) == node.mem_id


def _tick(box: Node) -> Node:
    return make(box, LITERAL, "[x] " if "checked" in box.attrs else "[ ] ")


def _outermost_inline(node: Node) -> Node:
    while node.parent is not None and node.parent.tag in ("a", "b", "strong", "i", "em", "code", "s", "del"):
        node = node.parent
    return node
