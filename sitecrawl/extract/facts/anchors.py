"""The ids by which links lead to a page's headings and definitions."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import HEADINGS, closest, first_text, link_share, select
from sitecrawl.models import Anchor
from sitecrawl.text.plain import letters_of

LETTERS_KEPT = 30

_PLACES = (*HEADINGS, "dt")
_CANDIDATES = f":is({', '.join(_PLACES)}, [id], a[name]):not(nav *, pre *, svg *)"
_MOST_IDS = 20_000
_STEPS_TO_THE_NEXT_TEXT = 12


def read_anchors(body: Node) -> list[Anchor]:
    """An id belongs to the heading or term that its text starts with, or else to the last one before it."""
    own: dict[int, list[str]] = {}
    later: dict[int, list[str]] = {}
    places: dict[int, Node] = {}
    last: Node | None = None
    for node in select(body, _CANDIDATES)[:_MOST_IDS]:
        if node.tag in _PLACES and not _is_an_entry_of_contents(node):
            last = places[node.mem_id] = node
        name = node.id or (node.attrs.sget("name") if node.tag == "a" else "")
        if not name:
            continue
        place = node if node.tag in _PLACES else _place_opened_by(node)
        if place is not None:
            last = places[place.mem_id] = place
        if place is node:
            own.setdefault(node.mem_id, []).insert(0, name)
        elif place is not None:
            # The nearest to the heading is most likely its own.
            ids = own.setdefault(place.mem_id, [])
            ids.insert(len(ids) if closest(node, *_PLACES) else 0, name)
        elif last is not None:
            later.setdefault(last.mem_id, []).append(name)
    return [
        (letters_of(node.text())[:LETTERS_KEPT], node.tag not in HEADINGS, [*own.get(key, [""]), *later.get(key, [])])
        for key, node in places.items()
    ]


def _is_an_entry_of_contents(node: Node) -> bool:
    """It repeats a heading's words, and would be taken for that heading."""
    return node.tag == "dt" and link_share(node) == 1


def _place_opened_by(node: Node) -> Node | None:
    """An empty element marks what follows it."""
    if place := closest(node, *_PLACES):
        return place
    step: Node | None = node
    for _ in range(_STEPS_TO_THE_NEXT_TEXT):
        if step is None:
            break
        if text := step if step.is_text_node and step.text().strip() else step.is_element_node and first_text(step):
            return closest(text, *_PLACES) or _term_of_a_list_item(text)
        while step.next is None and step.parent is not None:
            step = step.parent
        step = step.next
    return None


def _term_of_a_list_item(text: Node) -> Node | None:
    """The bold name or the code that opens the item, as in a list of parameters."""
    term, item = closest(text, "strong", "b", "code"), closest(text, "li")
    opening = first_text(item) if item else None
    return term if opening is not None and opening.mem_id == text.mem_id else None
