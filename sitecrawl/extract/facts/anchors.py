"""The ids by which links lead to a page's headings and definitions."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import HEADINGS, ancestors, closest, first_text, link_share, select
from sitecrawl.models import Anchor
from sitecrawl.text.plain import letters_of

LETTERS_KEPT = 30

_PLACES = (*HEADINGS, "dt")
_CANDIDATES = f":is({', '.join(_PLACES)}, [id], a[name]):not(nav *, pre *, svg *)"
_MOST_IDS = 20_000
# An entry may have many empty index marks above it, and each takes two steps with the white space after it.
_STEPS_TO_THE_NEXT_TEXT = 60
_MOST_LETTERS_ABOVE_A_HEADING = 40


@dataclass(slots=True)
class _Place:
    """A heading or a term, with the ids that lead to it and those in the text below it."""

    node: Node
    own_ids: list[str] = field(default_factory=list)
    later_ids: list[str] = field(default_factory=list)

    def add_own_id(self, name: str, holder: Node) -> None:
        """The best id comes first: the heading's, then those before it from the nearest, then those inside it."""
        if holder.tag not in _PLACES and closest(holder, *_PLACES):
            self.own_ids.append(name)
        else:
            self.own_ids.insert(0, name)

    def as_anchor(self) -> Anchor:
        is_a_term = self.node.tag not in HEADINGS
        own_ids = self.own_ids or [""]
        return letters_of(self.node.text())[:LETTERS_KEPT], is_a_term, [*own_ids, *self.later_ids]


def read_anchors(body: Node) -> list[Anchor]:
    """An id belongs to the heading or term that its text starts with, or else to the last one before it."""
    places: dict[int, _Place] = {}
    last: _Place | None = None
    for node in select(body, _CANDIDATES)[:_MOST_IDS]:
        name = _id_of(node)
        place = _place_for(node, has_an_id=bool(name))
        if place is None and name and last is not None:
            place = _heading_below_a_bar(node)
        if place:
            last = places.setdefault(place.mem_id, _Place(place))
            if name:
                last.add_own_id(name, node)
        elif name and last is not None:
            last.later_ids.append(name)
    if first := next(iter(places.values()), None):
        first.later_ids += _ids_around_the_title(first)
    return [place.as_anchor() for place in places.values()]


def _ids_around_the_title(first: _Place) -> list[str]:
    """An element around the page's title leads to the whole page, whatever stands above the title in it."""
    if first.node.tag != "h1":
        return []
    return [node.id for node in ancestors(first.node) if node.id and node.id not in first.own_ids]


def _id_of(node: Node) -> str:
    return node.id or (node.attrs.sget("name") if node.tag == "a" else "")


def _place_for(node: Node, *, has_an_id: bool) -> Node | None:
    """The heading or term that `node` is, or that its id leads to."""
    if node.tag not in _PLACES:
        return _place_opened_by(node) if has_an_id else None
    return node if has_an_id or not _is_an_entry_of_contents(node) else None


def _is_an_entry_of_contents(node: Node) -> bool:
    """A `dt` that is all link is an entry in a table of contents, and would be mistaken for the heading it names."""
    return node.tag == "dt" and link_share(node) == 1


def _place_opened_by(node: Node) -> Node | None:
    """The heading or term that `node` is in, or that its text starts with."""
    if place := closest(node, *_PLACES):
        return place
    text = _first_text_from(node)
    if text is None:
        return None
    return closest(text, *_PLACES) or _term_of_a_list_item(text)


def _heading_below_a_bar(section: Node) -> Node | None:
    """The first heading in `section`, if only links and a short label stand above it."""
    letters = 0
    for node in section.traverse(include_text=True):
        if node.tag in HEADINGS:
            return node
        if node.is_text_node and not closest(node, "a"):
            letters += len(letters_of(node.text()))
        if letters > _MOST_LETTERS_ABOVE_A_HEADING:
            break
    return None


def _first_text_from(node: Node) -> Node | None:
    """The first text in `node`, or soon after it: an empty `<a id="x"></a>` marks what follows."""
    for _ in range(_STEPS_TO_THE_NEXT_TEXT):
        if node.is_text_node and node.text().strip():
            return node
        if node.is_element_node and (text := first_text(node)):
            return text
        while node.next is None and node.parent is not None:
            node = node.parent
        if node.next is None:
            break
        node = node.next
    return None


def _term_of_a_list_item(text: Node) -> Node | None:
    """The bold name or the code that opens the item, as in a list of parameters."""
    term, item = closest(text, "strong", "b", "code"), closest(text, "li")
    opening = first_text(item) if item else None
    return term if opening is not None and opening.mem_id == text.mem_id else None
