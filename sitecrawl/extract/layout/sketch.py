"""A page reduced to its block elements and to digests of its text, so that pages can be compared."""

import zlib
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import (
    HEADINGS,
    beside,
    is_or_holds_a_block,
    links_in,
    names_of,
    remove,
    remove_all,
    select_first,
    text_of,
)
from sitecrawl.extract.layout.paths import full_name, steps_to, without_digits
from sitecrawl.extract.markdown.tables import is_layout
from sitecrawl.extract.teasers import teaser_link
from sitecrawl.rules.dates import stamp_of
from sitecrawl.rules.files import may_be_a_file
from sitecrawl.rules.titles import parts_of
from sitecrawl.text.sentences import is_more_than_a_label

_NO_TEXT = "script, style, template, noscript, svg, select, textarea, iframe, dialog"
_LEAVES = {"p", "pre", "ul", "ol", "dl", "table", "blockquote", "figure", "button", "a", *HEADINGS}
_MARGIN_TAGS = {"nav", "aside", "footer"}
_MARGIN_ROLES = {"navigation", "complementary", "contentinfo", "banner", "search", "dialog"}
_AUTHORS_MARKUP = "pre, dl, th, math, .admonition, .callout, .alert, .note, .warning"


class PieceKind(Enum):
    """What a piece of text is."""

    PROSE = auto()
    PAGE_LINK = auto()
    """A link to another page of the site."""
    OTHER_LINK = auto()
    ANCHOR = auto()
    """A link to a place on the page itself."""


class Piece(NamedTuple):
    """The text of one link, or what a block has outside its links."""

    digest: int
    size: int
    kind: PieceKind
    is_a_sentence: bool
    names_the_site: bool


@dataclass(slots=True, eq=False)
class Element:
    """What a sketch keeps of an element. Its text is `pieces[start:end]` of its page."""

    tag: str
    name: str
    steps: tuple[str, ...]
    start: int
    end: int = 0
    children: list["Element"] = field(default_factory=list)
    has_heading: bool = False
    follows_a_subheading: bool = False
    has_authors_markup: bool = False
    """Code, a definition list, a table of data or a callout."""


class Sketch:
    """One page. `path` has the elements from `body` to the heading's parent."""

    def __init__(self, path: list[Node], heading: Node, origin: str, title: str) -> None:
        """Modifies the page's tree, which is of no use afterwards."""
        self.pieces: list[Piece] = []
        self.in_margin: set[int] = set()
        """The pieces in menus, side notes and footers."""
        self.in_card: set[int] = set()
        """The pieces in teasers of other pages."""
        self.path: list[Element] = []
        self.heading_at = 0
        self._on_path = {node.mem_id for node in path}
        self._heading, self._origin = heading.mem_id, origin
        self._site_names = tuple(part for part in parts_of(title) if part and text_of(heading) not in part)
        remove_all(path[0], _NO_TEXT)
        self._element(path[0], ())

    def _element(self, node: Node, steps: tuple[str, ...]) -> Element:
        element = _described(node, steps, start=len(self.pieces))
        is_on_path = node.mem_id in self._on_path
        # Ask this first: adding the text removes the links.
        is_a_card = not is_on_path and _is_a_card(node, element)
        if is_on_path:
            self.path.append(element)
        if node.mem_id == self._heading:
            self.heading_at = element.start
        if is_on_path or not _is_leaf(node):
            self._add_children(node, element)
        else:
            self._add_text([node])
        element.end = len(self.pieces)
        if not is_on_path and _is_a_margin(node):
            self.in_margin.update(range(element.start, element.end))
        if is_a_card:
            self.in_card.update(range(element.start, element.end))
        return element

    def _add_children(self, node: Node, element: Element) -> None:
        children = list(node.iter(include_text=True))
        steps = {child.mem_id: its_steps for child, its_steps in steps_to(children)}
        run: list[Node] = []
        for child in children:
            if is_or_holds_a_block(child) or child.mem_id == self._heading or child.mem_id in self._on_path:
                self._add_text(run)
                run = []
                element.children.append(self._element(child, steps[child.mem_id]))
            elif not child.is_comment_node:
                run.append(child)
        self._add_text(run)

    def _add_text(self, nodes: list[Node]) -> None:
        links = links_in(nodes)
        pieces = [self._piece(link.text(), self._kind_of(link)) for link in links]
        linked = {link.mem_id for link in links}
        for link in links:
            remove(link)
        unlinked_text = "".join([node.text() for node in nodes if node.mem_id not in linked])
        pieces.append(self._piece(unlinked_text, PieceKind.PROSE))
        self.pieces += [piece for piece in pieces if piece.size]

    def _piece(self, text: str, kind: PieceKind) -> Piece:
        """The digest ignores the date in "Last updated ..." and numbers in links. Other numbers, like prices, count."""
        line = " ".join(text.split())
        size, stamp = len(line) - line.count(" "), stamp_of(line)
        digested = stamp or (line if kind is PieceKind.PROSE else without_digits(line))
        is_prose = kind is PieceKind.PROSE and not stamp
        return Piece(
            zlib.crc32(digested.encode(errors="replace")),
            size,
            kind,
            is_a_sentence=is_prose and is_more_than_a_label(line),
            names_the_site=is_prose and not is_more_than_a_label(line) and line.startswith(self._site_names),
        )

    def _kind_of(self, link: Node) -> PieceKind:
        target = link.attrs.sget("href").removeprefix(self._origin)
        if target.startswith("#"):
            return PieceKind.ANCHOR
        has_a_scheme = ":" in target and target.partition(":")[0].isalnum()
        if has_a_scheme or target.startswith("//") or may_be_a_file(target):
            return PieceKind.OTHER_LINK
        return PieceKind.PAGE_LINK


def _described(node: Node, steps: tuple[str, ...], start: int) -> Element:
    before = beside(node, "prev")
    return Element(
        node.tag or "",
        full_name(node),
        steps,
        start,
        has_heading=select_first(node, "h1, h2, h3, h4, h5, h6") is not None,
        follows_a_subheading=before is not None and before.tag in HEADINGS[1:],
        has_authors_markup=select_first(node, _AUTHORS_MARKUP) is not None,
    )


def _is_a_card(node: Node, element: Element) -> bool:
    return element.has_heading and node.tag not in HEADINGS and teaser_link(node) is not None


def _is_a_margin(node: Node) -> bool:
    """A menu, a side note or a footer, but not a footnote."""
    is_marked = node.tag in _MARGIN_TAGS or node.attrs.sget("role") in _MARGIN_ROLES
    return is_marked and "footnote" not in names_of(node)


def _is_leaf(node: Node) -> bool:
    if node.tag == "table":
        return not is_layout(node)
    if node.tag in ("ul", "ol"):
        return node.css_first("h2, h3, h4") is None
    return node.tag in _LEAVES
