"""Removes "On this page" lists: links that only repeat the page's own headings."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Cut, drop
from sitecrawl.extract.dom import HEADINGS, SIGNATURE, closest, link_share, names_of, select, size_of, text_of
from sitecrawl.text.plain import letters_of
from sitecrawl.web.urls import resolve, route_in

_TITLES = {
    "contents",
    "table of contents",
    "on this page",
    "in this article",
    "in this page",
    "in this guide",
    "jump to",
}
_NAMES = {"toc", "contents", "tableofcontents"}
_NUMBERING = "0123456789"
_NEARLY_ALL_LINKS = 0.85
_MOST_WORDS_IN_A_LABEL = 2
_INNER_BOXES_READ = 3


def drop_own_contents(root: Node, url: str) -> None:
    lists = [node for node in select(root, "ul, ol, dl.toc") if _only_leads_here(node, url)]
    if not lists:
        return
    headings = " ".join(letters_of(node.text()) for node in select(root, ", ".join([*HEADINGS, "dt", SIGNATURE])))
    for node in lists:
        if _repeats_headings(node, headings):
            _drop_with_its_title(node)


def _only_leads_here(node: Node, url: str) -> bool:
    first = node.css_first("a[href]")
    if first is None or not _leads_here(first, url) or closest(node, "li", "dd"):
        return False
    links = node.css("a[href]")
    return len(links) > 1 and all(_leads_here(link, url) for link in links) and link_share(node) > _NEARLY_ALL_LINKS


def _leads_here(link: Node, url: str) -> bool:
    address, mark, fragment = link.attrs.sget("href").partition("#")
    if not mark or route_in(fragment):
        return False
    return not address or resolve(address, url) == url


def _repeats_headings(node: Node, headings: str) -> bool:
    """True if half of the links match a heading, since a theme may add "Top". Section numbers are ignored."""
    # A bare "#" leads nowhere: a script makes it a button.
    links = node.css("a[href]:not([href='#'])")
    labels = [letters_of(link.text()).lstrip(_NUMBERING) for link in links]
    return sum(label in headings for label in labels) >= len(labels) / 2


def _drop_with_its_title(contents: Node) -> None:
    """Leaves a list that the author introduces, unless its class or id calls it a table of contents."""
    node = _with_its_wrappers(contents)
    before = _text_before(node)
    if before is not None:
        if before.tag != "h1" and text_of(before).rstrip(":").lower() in _TITLES:
            drop(before, Cut.OWN_CONTENTS)
        elif _introduces_a_list(before) and not _is_named_contents(node):
            return
    drop(node, Cut.OWN_CONTENTS)


def _with_its_wrappers(node: Node) -> Node:
    """The outermost div or details that wraps `node` and adds no text, or else `node` itself."""
    while node.parent is not None and node.parent.tag in ("div", "details") and not _has_other_text(node.parent, node):
        node = node.parent
    return node


def _has_other_text(parent: Node, node: Node) -> bool:
    others = (child for child in parent.iter(include_text=True) if child.mem_id != node.mem_id)
    return any(size_of(child) for child in others if not child.is_comment_node)


def _text_before(node: Node) -> Node | None:
    """The nearest earlier sibling that has text."""
    before = node.prev
    while before is not None and not before.text().strip():
        before = before.prev
    return before


def _introduces_a_list(before: Node) -> bool:
    """A list that follows a sentence or a subheading was probably written by the author, not by the theme."""
    if before.tag in HEADINGS:
        return before.tag != "h1"
    if before.css_first("h1"):
        return False
    text = text_of(before)
    return len(text.split()) > _MOST_WORDS_IN_A_LABEL or not text.isascii()


def _is_named_contents(node: Node) -> bool:
    boxes = [node, *node.css("ul, ol, dl, div")[:_INNER_BOXES_READ]]
    if node.parent is not None and not node.parent.css_first("h1"):
        boxes.append(node.parent)
    return any(names_of(box) & _NAMES for box in boxes)
