"""The boxes near the end of the content. A theme appends a box, while an author goes on in the page's own flow."""

from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import CALLOUT, CODE, HEADINGS, LISTS, beside, elements_in, first_text
from sitecrawl.text.plain import opening_letters

_BOX_TAGS = ("div", "section", "article", "aside", "footer", "form", "address", "center")
_PROSE_TAGS = (*HEADINGS, *LISTS, CALLOUT, CODE, "p", "dl", "table", "blockquote")
_AUTHORS_MARKUP = f"{CODE}, table, dl, ol"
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
    """A box like one of its siblings is not: that is one of the page's sections, or one of its paragraphs."""
    before = beside(node, "prev")
    if before is not None and before.tag == "hr":
        return True
    is_a_box = node.tag in _BOX_TAGS or (node.tag == "p" and "class" in node.attrs)
    return is_a_box and not _has_a_like_before(node)


def _has_a_like_before(node: Node) -> bool:
    kind = (node.tag, node.attrs.sget("class"))
    sibling = beside(node, "prev")
    while sibling is not None:
        if sibling.is_element_node and (sibling.tag, sibling.attrs.sget("class")) == kind:
            return True
        sibling = beside(sibling, "prev")
    return False
