"""The boxes near the end of the content. A theme appends a box, while an author goes on in the page's own flow."""

from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import CALLOUT, CODE, HEADINGS, LISTS, beside, elements_in, first_text
from sitecrawl.text.plain import opening_letters

_BOX_TAGS = ("div", "section", "article", "aside", "footer", "form", "address", "center")
_PROSE_TAGS = (*HEADINGS, *LISTS, CALLOUT, CODE, "p", "dl", "table", "blockquote")
_AUTHORS_MARKUP = f"{CODE}, table, dl, ol, ul"
_ELEMENTS_LOOKED_AT = 30


def closing_boxes(root: Node) -> list[str]:
    """The opening letters of each part that is set apart from the text before it."""
    boxes = filter(_is_set_apart, islice(_from_the_end(root), _ELEMENTS_LOOKED_AT))
    openings = (opening_letters(box.text()) for box in boxes if not box.css_first(_AUTHORS_MARKUP))
    return sorted(set(filter(None, openings)))


def _from_the_end(box: Node) -> Iterator[Node]:
    for child in reversed(elements_in(box)):
        if first_text(child) is None:
            continue
        yield child
        if child.tag not in _PROSE_TAGS:
            yield from _from_the_end(child)


def _is_set_apart(node: Node) -> bool:
    """Generators wrap the author's text too. Such a wrapper opens its parent or a section, or is like one before it."""
    before = beside(node, "prev")
    if before is None or before.tag in HEADINGS:
        return False
    if before.tag == "hr":
        return True
    is_a_styled_line = node.tag == "p" and ("class" in node.attrs or "style" in node.attrs)
    return (node.tag in _BOX_TAGS or is_a_styled_line) and not _follows_its_like(node)


def _follows_its_like(node: Node) -> bool:
    sibling = beside(node, "prev")
    while sibling is not None:
        if sibling.is_element_node and _look_of(sibling) == _look_of(node):
            return True
        sibling = beside(sibling, "prev")
    return False


def _look_of(node: Node) -> tuple[str | None, str, str]:
    return node.tag, node.attrs.sget("class"), node.attrs.sget("style")
