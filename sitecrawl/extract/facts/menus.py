"""A sidebar or a top bar as lines with levels, whether it is made of lists or of divs and buttons."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import BLOCKS, HEADINGS, names_of, select_first
from sitecrawl.extract.links import Base
from sitecrawl.models import Menu
from sitecrawl.text.plain import one_line

LONGEST_LABEL = 80
LONGEST_MENU = 5000

_LISTS = ("ul", "ol", "dl", "dd")
_SKIPPED = {"script", "style", "svg", "select", "input", "template", "form", "img", "h1", "-comment"}
_CURRENT = {"current", "active", "selected"}
_FOR_SCREEN_READERS = re.compile(r" ?\((?:opens in|current|external)[^)]*\)")
_PLAIN_CAPTION = 7
_LINES_IN_A_COPY = 8


@dataclass(slots=True)
class _Item:
    """A link; or a caption, which heads what follows it; or a toggle, which heads the box that it opens."""

    label: str
    url: str | None = None
    rank: int = 0
    """A caption's, as of a heading: 2 is above 3."""
    children: list["_Item"] = field(default_factory=list)

    @property
    def is_bare_caption(self) -> bool:
        return bool(self.rank) and not self.children


def read_menu(container: Node, base: Base, own_url: str) -> Menu:
    return _without_a_second_copy(list(_lines(_MenuReader(base, own_url).inside(container), 0))[:LONGEST_MENU])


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
    pieces = list(dict.fromkeys((select_first(link, "h2, h3, h4, h5") or link).text(separator="\0").split("\0")))[:20]
    # A label may be written twice, or in short for a narrow screen.
    kept = (piece for piece in pieces if not any(_is_short_for(piece.strip(), other.strip()) for other in pieces))
    return _FOR_SCREEN_READERS.sub("", one_line("".join(kept)))[:LONGEST_LABEL]


def _is_short_for(piece: str, other: str) -> bool:
    return 2 < len(piece) < len(other) and other.startswith(piece)


class _MenuReader:
    def __init__(self, base: Base, own_url: str) -> None:
        self._base = base
        self._own_url = own_url
        self._listed: set[str] = set()

    def inside(self, node: Node) -> list[_Item]:
        parts = [(child, found) for child in node.iter(include_text=True) if (found := self._read(child))]
        items: list[_Item] = []
        captions: list[_Item] = []
        last: _Item | None = None
        for child, found in parts:
            first = found[0]
            if last and last.url and len(found) == 1 and _is_a_badge(first, child, node):
                continue
            if last and _opens(last, child, found, is_a_pair=node.tag == "li" or len(parts) == 2):
                last.children += found
                continue
            is_caption = len(found) == 1 and first.is_bare_caption
            while is_caption and captions and captions[-1].rank >= first.rank:
                captions.pop()
            (captions[-1].children if captions else items).extend(found)
            captions += [first] if is_caption else []
            last = first if len(found) == 1 and not first.rank and not first.children else None
        return [item for item in items if not item.is_bare_caption] or items[:1]

    def _read(self, node: Node) -> list[_Item]:
        tag = node.tag
        if tag in _SKIPPED:
            return []
        if tag == "a" and "href" in node.attrs:
            return self._link(node)
        if node.is_element_node and (
            tag in _LISTS or select_first(node, "a[href], button, summary, h2, h3, h4, h5, h6")
        ):
            items = [] if tag in ("button", *HEADINGS) and not node.css_first("a[href]") else self.inside(node)
            if items or tag in _LISTS:
                return items
        label = one_line(node.text())
        if len(label) > LONGEST_LABEL or not any(map(str.isalnum, label)):
            return []
        if node.is_element_node and (node.attrs.sget("aria-current") == "page" or (tag == "li" and _is_current(node))):
            return [_Item(label, self._own_url)]
        rank = int(tag[1]) if tag and tag in HEADINGS else 0 if tag in ("button", "a") else _PLAIN_CAPTION
        return [_Item(label, rank=rank)]

    def _link(self, link: Node) -> list[_Item]:
        reference, label = link.attrs.sget("href"), label_of(link)
        if reference == "" or (reference == "#" and _is_current(link)):
            url: str | None = self._own_url
        elif reference == "#" or reference.startswith("javascript:") or link.attrs.sget("role") == "button":
            url = None
        else:
            url = self._base.page(reference) if self._base.leads_away(reference) else None
            if url is None or ("#" in reference and url in self._listed):
                return []
        self._listed.add(url or "")
        return [_Item(label, url)] if label else []


def _is_current(link: Node) -> bool:
    is_a_toggle = "aria-expanded" in link.attrs or "toggle" in names_of(link)
    return not is_a_toggle and any(node is not None and names_of(node) & _CURRENT for node in (link, link.parent))


def _is_a_badge(item: _Item, node: Node, parent: Node) -> bool:
    """Text beside a link is a badge or a note, and names no group."""
    is_beside = parent.tag == "li" or node.tag not in BLOCKS
    return is_beside and not item.url and not item.children and item.rank in (0, _PLAIN_CAPTION)


def _opens(head: _Item, box: Node, found: list[_Item], *, is_a_pair: bool) -> bool:
    """Whether what `box` holds stands under the link or toggle before it. `is_a_pair` says that they share a parent."""
    if box.tag in ("a", "li", "dt") or not any(item.url or item.children for item in found):
        return False
    is_a_group = len(found) == 1 and bool(found[0].children)
    if box.tag in _LISTS or (is_a_group and found[0].label == head.label):
        return True
    return not is_a_group and (len(found) > 1 if head.url else True) and (is_a_pair or not head.url)


def _lines(items: list[_Item], level: int) -> Iterator[tuple[int, str, str | None]]:
    for item in items:
        # A theme may write a group's name twice: on a toggle and on a link.
        while item.children and (twin := item.children[0]).label == item.label and not (item.url and twin.url):
            item.url, item.children = item.url or twin.url, [*twin.children, *item.children[1:]]
        if not item.is_bare_caption or item.url:
            yield level, item.label, item.url
            yield from _lines(item.children, level + 1)
