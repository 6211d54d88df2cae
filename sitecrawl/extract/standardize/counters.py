"""A counter is written as 0, and a script counts up to the figure in one of its attributes."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import elements_in, select, tree_of

_HOLDS_THE_END = re.compile(r"data-(?:[\w-]*-)?(?:to|to-value|end|end-value|stop|final|target|count|counter|number)")
_FIGURE = re.compile(r"\d[\d.,]*")


def finish_counters(root: Node) -> None:
    names = sorted(filter(_HOLDS_THE_END.fullmatch, tree_of(root).attribute_names()))
    for name in names:
        for node in select(root, f"[{name}]"):
            end, shown = node.attrs.sget(name), node.text().strip()
            if _FIGURE.fullmatch(end) and not elements_in(node) and _is_on_its_way(node, shown, end):
                for text in list(node.iter(include_text=True)):
                    text.remove()
                node.insert_child(end)


def _is_on_its_way(node: Node, shown: str, end: str) -> bool:
    """Other elements have such attributes too, so one that is not at 0 must also be called a counter."""
    if shown == "0":
        return node.tag not in ("a", "button")
    if "count" not in node.attrs.sget("class").lower() or not (_FIGURE.fullmatch(shown) or not shown):
        return False
    return _digits(shown) < _digits(end)


def _digits(figure: str) -> int:
    return int("0" + figure.replace(",", "").replace(".", "")[:18])
