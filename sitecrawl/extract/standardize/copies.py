"""Site builders write a part of a page once for each size of screen. One copy stays."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Cut, drop
from sitecrawl.extract.dom import ancestors, classes_of, select

_CANDIDATES = ", ".join(f"[class*={word}]" for word in ("hid", "mobile", "desktop", "-none", "visible-", "show-"))
_SCREEN = r"(?:xs|sm|md|lg|xl|small|medium|large|mobile|phone|tablet|desktop)"
_FOR_SOME_SCREENS = re.compile(
    rf"(?:hid(?:e|den)|visible|show)[-_\w]*[-_]{_SCREEN}\b|\b{_SCREEN}[-_:](?:only|hid(?:e|den)|block|flex|grid)"
    rf"|only[-_]{_SCREEN}|^d-{_SCREEN}-|^hidden-\w+$"
)
_SHORTEST = 12
_MAX_PARTS = 500


def drop_copies(root: Node) -> None:
    found = [
        (node, screens, "".join(node.text().split()))
        for node in select(root, _CANDIDATES)
        if (screens := set(filter(_FOR_SOME_SCREENS.search, classes_of(node))))
    ]
    kept: list[tuple[set[str], str]] = []
    seen: set[int] = set()
    for node, screens, text in sorted(found[:_MAX_PARTS], key=lambda part: -len(part[2])):
        if len(text) < _SHORTEST or any(above.mem_id in seen for above in ancestors(node)):
            continue
        seen.add(node.mem_id)
        # Two parts for the same screens are both shown, so the author meant the text twice.
        if any(text in longer and screens != theirs for theirs, longer in kept):
            drop(node, Cut.SECOND_COPY)
        else:
            kept.append((screens, text))
