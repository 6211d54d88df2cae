"""A page's table of its own contents: a list of links that only repeat its headings."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Cut, drop
from sitecrawl.extract.dom import HEADINGS, SIGNATURE, closest, link_share, names_of, select, size_of, text_of
from sitecrawl.text.plain import letters_of
from sitecrawl.web.urls import resolve, route_in

_TITLE = re.compile(r"(?:table of )?contents|on this page|in this (?:article|page|guide)|jump to:?", re.IGNORECASE)
_NAMES = {"toc", "contents", "tableofcontents"}
_NUMBERING = "0123456789"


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
    return len(links) > 1 and all(_leads_here(link, url) for link in links) and link_share(node) > 0.85


def _leads_here(link: Node, url: str) -> bool:
    address, mark, fragment = link.attrs.sget("href").partition("#")
    if not mark or route_in(fragment):
        return False
    return not address or resolve(address, url) == url


def _repeats_headings(node: Node, headings: str) -> bool:
    """Most labels must: a theme adds "Top" or "Overview", and numbers the rest."""
    # A bare "#" leads nowhere: a script makes it a button.
    links = node.css("a[href]:not([href='#'])")
    labels = [letters_of(link.text()).lstrip(_NUMBERING) for link in links]
    return sum(label in headings for label in labels) >= len(labels) / 2


def _drop_with_its_title(node: Node) -> None:
    while node.parent is not None and node.parent.tag in ("div", "details") and size_of(node.parent) == size_of(node):
        node = node.parent
    title = node.prev
    while title is not None and not title.text().strip():
        title = title.prev
    if title is not None and title.tag != "h1" and _TITLE.fullmatch(text_of(title).rstrip(":")):
        drop(title, Cut.OWN_CONTENTS)
    elif title is not None and _introduces_a_list(title) and not _is_named_contents(node):
        return
    drop(node, Cut.OWN_CONTENTS)


def _introduces_a_list(before: Node) -> bool:
    """A sentence or a section's heading makes the list the author's."""
    if before.tag in HEADINGS:
        return before.tag != "h1"
    if before.css_first("h1"):
        return False
    text = text_of(before)
    return len(text.split()) > 2 or not text.isascii()


def _is_named_contents(node: Node) -> bool:
    boxes = [node, *node.css("ul, ol, dl, div")[:3]]
    if node.parent is not None and not node.parent.css_first("h1"):
        boxes.append(node.parent)
    return any(names_of(box) & _NAMES for box in boxes)
