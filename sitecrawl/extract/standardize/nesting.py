"""Unclosed tags can nest a page thousands deep. Past a limit, wrappers are removed and their text stays."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import BLOCKS, HEADINGS, make
from sitecrawl.extract.errors import UnreadableError
from sitecrawl.models import Outcome

MAX_DEPTH = 120
MAX_NESTING = 5000

_NESTS = re.compile(r"<(/?)(?:div|section|article|ul|ol|dl|blockquote|center|table)\b", re.IGNORECASE)
_KEPT = {"p", "pre", "a", "br", "img", "script", "style", "template", *HEADINGS}


def refuse_endless_nesting(html: str) -> None:
    """Raises UnreadableError for extreme nesting, since parsing time grows with the square of the depth."""
    if not _may_nest_too_deep(html):
        return
    depth = 0
    for closing in _NESTS.findall(html):
        depth = max(depth - 1, 0) if closing else depth + 1
        if depth > MAX_NESTING:
            raise UnreadableError(Outcome.TOO_LARGE, f"elements are nested over {MAX_NESTING:,} deep")


def _may_nest_too_deep(html: str) -> bool:
    """A quick count of opening tags, which spares most pages the search."""
    tags = html.count("<")
    if tags <= MAX_NESTING:
        return False
    return tags - html.count("</") - html.count("<span") - html.count("<a ") > MAX_NESTING


def limit_depth(body: Node) -> None:
    waiting = [(body, 0)]
    while waiting:
        node, depth = waiting.pop()
        if depth < MAX_DEPTH:
            waiting += [(child, depth + 1) for child in node.iter() if child.is_element_node]
            continue
        for inner in node.css("*")[1:]:
            if inner.tag not in _KEPT:
                if inner.tag in BLOCKS:
                    inner.insert_before(make(node, "br"), move=True)
                inner.unwrap(delete_empty=True)
