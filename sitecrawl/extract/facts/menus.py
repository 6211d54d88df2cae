"""A sidebar or a top bar as lines with levels, whether it is made of lists or of divs and buttons."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import BLOCKS, HEADINGS, heading_level, is_link, names_of, select_first
from sitecrawl.extract.links import Base
from sitecrawl.models import Menu
from sitecrawl.text.plain import one_line

LONGEST_LABEL = 80
LONGEST_MENU = 5000

_LISTS = ("ul", "ol", "dl", "dd")
_SKIPPED = {"script", "style", "svg", "select", "input", "template", "form", "img", "h1", "-comment"}
_CURRENT = {"current", "active", "selected"}
_FOR_SCREEN_READERS = re.compile(r" ?\((?:opens in|current|external)[^)]*\)")
# The rank of a caption that is no heading: below h6.
_PLAIN_CAPTION = 7
_LINES_IN_A_COPY = 8
_MOST_PIECES_OF_A_LABEL = 20
_SHORTEST_ABBREVIATION = 3
_PAIR = 2


@dataclass(slots=True)
class _Item:
    """A link, a caption for the items after it, or a toggle that opens a box of items."""

    label: str
    url: str | None = None
    rank: int = 0
    """A caption's level, such as 2 for an h2. It is 0 for a link or a toggle."""
    children: list["_Item"] = field(default_factory=list)

    @property
    def is_bare_caption(self) -> bool:
        return bool(self.rank) and not self.children


def read_menu(container: Node, base: Base, own_url: str) -> Menu:
    items = _MenuReader(base, own_url).inside(container)
    return _without_a_second_copy(list(_lines(items, 0))[:LONGEST_MENU])


def _without_a_second_copy(menu: Menu) -> Menu:
    """A theme may write a menu for phones, and then all or a part of it again for desktops."""
    seen: set[tuple[str, str | None]] = set()
    is_repeated = []
    for _, label, url in menu:
        is_repeated.append((label, url) in seen)
        seen.add((label, url))
    kept: Menu = []
    for repeats, run in groupby(zip(is_repeated, menu, strict=True), lambda pair: pair[0]):
        lines = [line for _, line in run]
        if not repeats or len(lines) < _LINES_IN_A_COPY:
            kept += lines
    return kept


def label_of(link: Node) -> str:
    if next(link.iter(), None) is None:
        return one_line(link.text())[:LONGEST_LABEL]
    title = select_first(link, "h2, h3, h4, h5") or link
    pieces = list(dict.fromkeys(title.text(separator="\0").split("\0")))[:_MOST_PIECES_OF_A_LABEL]
    # A label may be written twice, or in short for a narrow screen.
    kept = (piece for piece in pieces if not any(_is_short_for(piece.strip(), other.strip()) for other in pieces))
    return _FOR_SCREEN_READERS.sub("", one_line("".join(kept)))[:LONGEST_LABEL]


def _is_short_for(piece: str, other: str) -> bool:
    return _SHORTEST_ABBREVIATION <= len(piece) < len(other) and other.startswith(piece)


class _Outline:
    """Sibling items, each put under the last caption before it that ranks higher."""

    def __init__(self) -> None:
        self._top: list[_Item] = []
        self._open_captions: list[_Item] = []

    def add(self, found: list[_Item]) -> None:
        captions = self._open_captions
        is_a_caption = len(found) == 1 and found[0].is_bare_caption
        while is_a_caption and captions and captions[-1].rank >= found[0].rank:
            captions.pop()
        siblings = captions[-1].children if captions else self._top
        siblings.extend(found)
        if is_a_caption:
            captions.append(found[0])

    def items(self) -> list[_Item]:
        """The items, without captions that head nothing. If none is left, the first stays: it may head the next box."""
        return [item for item in self._top if not item.is_bare_caption] or self._top[:1]


class _MenuReader:
    def __init__(self, base: Base, own_url: str) -> None:
        self._base = base
        self._own_url = own_url
        self._listed: set[str] = set()

    def inside(self, node: Node) -> list[_Item]:
        parts = [(child, found) for child in node.iter(include_text=True) if (found := self._read(child))]
        is_a_pair = node.tag == "li" or len(parts) == _PAIR
        outline = _Outline()
        head: _Item | None = None
        for child, found in parts:
            if head and _is_a_badge(head, child, found, parent=node):
                continue
            if head and _opens(head, child, found, is_a_pair=is_a_pair):
                head.children += found
            else:
                outline.add(found)
                head = _lone_link_or_toggle(found)
        return outline.items()

    def _read(self, node: Node) -> list[_Item]:
        if node.tag in _SKIPPED:
            return []
        if is_link(node):
            return self._link(node)
        if node.tag in _LISTS:
            return self.inside(node)
        if _may_hold_items(node) and (items := self.inside(node)):
            return items
        return self._unlinked(node)

    def _unlinked(self, node: Node) -> list[_Item]:
        """A caption, a toggle, or the current page, which a menu may name without linking to it."""
        label = one_line(node.text())
        if len(label) > LONGEST_LABEL or not any(map(str.isalnum, label)):
            return []
        if _stands_for_the_current_page(node):
            return [_Item(label, self._own_url)]
        if node.tag in ("button", "a"):
            return [_Item(label)]
        return [_Item(label, rank=heading_level(node) or _PLAIN_CAPTION)]

    def _link(self, link: Node) -> list[_Item]:
        reference = link.attrs.sget("href")
        if reference == "" or (reference == "#" and _is_current(link)):
            url: str | None = self._own_url
        elif _acts_as_a_button(link, reference):
            url = None
        elif (url := self._page_of(reference)) is None:
            return []
        if url:
            self._listed.add(url)
        label = label_of(link)
        return [_Item(label, url)] if label else []

    def _page_of(self, reference: str) -> str | None:
        """The linked page. None for a `#fragment` link into this page or into one that is already listed."""
        if not self._base.leads_away(reference):
            return None
        url = self._base.page(reference)
        return None if "#" in reference and url in self._listed else url


def _may_hold_items(node: Node) -> bool:
    if node.tag == "button" or node.tag in HEADINGS:
        return node.css_first("a[href]") is not None
    return node.is_element_node and select_first(node, "a[href], button, summary, h2, h3, h4, h5, h6") is not None


def _acts_as_a_button(link: Node, reference: str) -> bool:
    return reference == "#" or reference.startswith("javascript:") or link.attrs.sget("role") == "button"


def _stands_for_the_current_page(node: Node) -> bool:
    if not node.is_element_node:
        return False
    return node.attrs.sget("aria-current") == "page" or (node.tag == "li" and _is_current(node))


def _is_current(link: Node) -> bool:
    is_a_toggle = "aria-expanded" in link.attrs or "toggle" in names_of(link)
    return not is_a_toggle and any(node is not None and names_of(node) & _CURRENT for node in (link, link.parent))


def _lone_link_or_toggle(found: list[_Item]) -> _Item | None:
    """Only such an item can open the box that follows it."""
    item = found[0]
    return item if len(found) == 1 and not item.rank and not item.children else None


def _is_a_badge(head: _Item, node: Node, found: list[_Item], *, parent: Node) -> bool:
    """Whether `node` is plain text beside the link `head`. That is a badge or a note, and not a caption."""
    if not head.url or len(found) > 1:
        return False
    [item] = found
    if item.url or item.children or item.rank not in (0, _PLAIN_CAPTION):
        return False
    return parent.tag == "li" or node.tag not in BLOCKS


def _opens(head: _Item, box: Node, found: list[_Item], *, is_a_pair: bool) -> bool:
    """Whether the items `found` in `box` belong under `head`, the link or toggle before it.

    `is_a_pair` says that the two are in one list item, or alone in their parent.
    """
    if box.tag in ("a", "li", "dt") or not any(item.url or item.children for item in found):
        return False
    if box.tag in _LISTS:
        return True
    is_a_group = len(found) == 1 and found[0].children
    if is_a_group:
        return found[0].label == head.label
    if not head.url:
        return True
    return is_a_pair and len(found) > 1


def _lines(items: list[_Item], level: int) -> Iterator[tuple[int, str, str | None]]:
    for item in items:
        # A theme may write a group's name twice: on a toggle and on a link.
        while item.children and (twin := item.children[0]).label == item.label and not (item.url and twin.url):
            item.url, item.children = item.url or twin.url, [*twin.children, *item.children[1:]]
        if not item.is_bare_caption or item.url:
            yield level, item.label, item.url
            yield from _lines(item.children, level + 1)
