"""Unclosed tags can nest a page thousands deep. Past a limit, wrappers are opened and their text stays."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import BLOCKS, HEADINGS, make

MAX_DEPTH = 120

_KEPT = {"p", "pre", "a", "br", "img", "script", "style", "template", *HEADINGS}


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
