"""Reads standardized HTML as Markdown's own blocks. Wrappers vanish, and misnested markup is set straight."""

import re
from collections.abc import Callable, Iterable

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import BLOCKS, CALLOUT, CODE, HEADINGS, LISTS, LITERAL, MATH, SIGNATURE, text_of
from sitecrawl.extract.links import Base
from sitecrawl.extract.markdown.blocks import Block, Heading, Items, Paragraph, Quote, Verbatim
from sitecrawl.extract.markdown.flow import Flow
from sitecrawl.extract.markdown.held import Held
from sitecrawl.extract.markdown.inline import Marks, Piece
from sitecrawl.extract.markdown.lists import definitions, list_blocks
from sitecrawl.extract.markdown.tables import is_layout, table_blocks
from sitecrawl.extract.markdown.verbatim import fenced, formula
from sitecrawl.models import Extraction
from sitecrawl.web.text import one_line

_MARK_OF = {"em": "em", "i": "em", "var": "em", "strong": "strong", "b": "strong", "del": "del", "s": "del"}
_INLINE_CODE = ("code", "kbd", "samp", "tt")
_SCHEMES = ("http:", "https:", "mailto:", "tel:", "ftp:")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_EXPONENT = re.compile(r"[-+−]?\d+(?:\.\d+)?|[a-zA-Z]|\w{1,3} ?[-+−] ?\w{1,3}")


class Reader:
    def __init__(self, held: Held, base: Base, how: Extraction) -> None:
        self.references: list[str] = []
        """Each link and image as the page wrote it."""
        self._held = held
        self._base = base
        self._how = how
        self._level = 1
        self._rules: dict[str | None, Callable[[Node, Flow, Marks], None]] = {
            **dict.fromkeys(BLOCKS, self._container),
            **dict.fromkeys(_MARK_OF, self._emphasis),
            **dict.fromkeys(_INLINE_CODE, self._code_span),
            **dict.fromkeys(HEADINGS, self._heading),
            **dict.fromkeys(LISTS, self._list),
            **dict.fromkeys(("blockquote", CALLOUT), self._quote),
            **dict.fromkeys(("summary", "legend"), self._label),
            "a": self._link,
            "br": lambda node, flow, marks: flow.line_break(),
            "dl": self._definitions,
            "hr": lambda node, flow, marks: flow.add([Verbatim("***")]),
            "img": self._image,
            "li": self._stray_item,
            "sub": self._subscript,
            "sup": self._superscript,
            "table": self._table,
            CODE: lambda node, flow, marks: flow.add([Verbatim(fenced(node.text(), node.attrs.sget("language")))]),
            LITERAL: lambda node, flow, marks: flow.inline("markdown", node.text(), marks),
            MATH: self._math,
            SIGNATURE: self._signature,
        }

    def blocks(self, nodes: Iterable[Node], marks: Marks = ()) -> list[Block]:
        flow = Flow()
        self._read(nodes, flow, marks)
        return flow.finish()

    def inside(self, node: Node, marks: Marks = ()) -> list[Block]:
        return self.blocks(node.iter(include_text=True), marks)

    def _read(self, nodes: Iterable[Node], flow: Flow, marks: Marks) -> None:
        rules = self._rules
        for node in nodes:
            tag = node.tag
            if tag == "-text":
                flow.inline("text", node.text_content or "", marks)
            elif tag in rules:
                rules[tag](node, flow, marks)
            else:
                self._read(node.iter(include_text=True), flow, marks)

    def _children(self, node: Node, flow: Flow, marks: Marks) -> None:
        self._read(node.iter(include_text=True), flow, marks)

    def _container(self, node: Node, flow: Flow, marks: Marks) -> None:
        flow.end_paragraph()
        self._read(node.iter(include_text=True), flow, marks)
        flow.end_paragraph()

    def _emphasis(self, node: Node, flow: Flow, marks: Marks) -> None:
        mark = _MARK_OF[node.tag or ""]
        self._children(node, flow, marks if mark in marks else (*marks, mark))

    def _code_span(self, node: Node, flow: Flow, marks: Marks) -> None:
        text = node.text()
        if "\n" in text and node.css_first(CODE):
            self._children(node, flow, marks)
        else:
            flow.inline("code", text, tuple([mark for mark in marks if mark != "em"]) if "em" in marks else marks)

    def _superscript(self, node: Node, flow: Flow, marks: Marks) -> None:
        """2<sup>32</sup> must not read as 232."""
        text = text_of(node)
        if _EXPONENT.fullmatch(text) and not node.css_first("a"):
            flow.inline("text", f"^{text}" if re.fullmatch(r"\W?[\w.]+", text) else f"^({text})", marks)
        else:
            self._children(node, flow, marks)

    def _subscript(self, node: Node, flow: Flow, marks: Marks) -> None:
        text = text_of(node)
        if text.isdecimal():
            flow.inline("text", text.translate(_LOWERED), marks)
        elif _EXPONENT.fullmatch(text):
            flow.inline("text", f"_{text}" if text.isalnum() else f"_({text})", marks)
        else:
            self._children(node, flow, marks)

    def _link(self, node: Node, flow: Flow, marks: Marks) -> None:
        reference = (node.attributes.get("href") or "").strip()
        number = self._target(reference, self._how.links == "keep") if reference not in ("", "#") else None
        is_nested = any(map(str.isdigit, marks))
        flow.part_links()
        self._children(node, flow, marks if number is None or is_nested else (*marks, number))
        flow.after_link = True

    def _image(self, node: Node, flow: Flow, marks: Marks) -> None:
        alt = one_line(node.attrs.sget("alt"))
        number = self._target(node.attrs.sget("src"), self._how.images == "keep")
        if number is not None:
            flow.put(Piece("image", f"{number} {alt}", marks))
        elif alt and self._how.images != "drop":
            flow.inline("text", f" {alt} ", marks)

    def _target(self, reference: str, is_wanted: bool) -> str | None:
        self.references.append(reference)
        url = self._base.target(reference) if reference and is_wanted else None
        return str(self._held.url(url)) if url and url.startswith(_SCHEMES) else None

    def _math(self, node: Node, flow: Flow, marks: Marks) -> None:
        if node.attrs.sget("mode") == "display":
            flow.add([Verbatim(formula(node.text(), is_display=True))])
        else:
            flow.inline("markdown", formula(node.text(), is_display=False), marks)

    def _heading(self, node: Node, flow: Flow, marks: Marks) -> None:
        self._level = HEADINGS.index(node.tag) + 1
        blocks = self.inside(node, marks)
        pieces = [piece for block in blocks if isinstance(block, Paragraph) for piece in _heading_pieces(block)]
        flow.add([Heading(self._level, Paragraph(pieces))] if pieces else [])
        flow.add([block for block in blocks if not isinstance(block, Paragraph)])

    def _signature(self, node: Node, flow: Flow, marks: Marks) -> None:
        if text := one_line(node.text()):
            flow.add([Heading(min(self._level + 1, 6), Paragraph([Piece("code", text)]))])

    def _label(self, node: Node, flow: Flow, marks: Marks) -> None:
        flow.add([block.in_bold() if isinstance(block, Paragraph) else block for block in self.inside(node, marks)])

    def _quote(self, node: Node, flow: Flow, marks: Marks) -> None:
        if blocks := self.inside(node, marks):
            flow.add([Quote(blocks, node.attrs.sget("kind") if node.tag == CALLOUT else "")])

    def _list(self, node: Node, flow: Flow, marks: Marks) -> None:
        flow.add(list_blocks(node, lambda nodes: self.blocks(nodes, marks)))

    def _stray_item(self, node: Node, flow: Flow, marks: Marks) -> None:
        if blocks := self.inside(node, marks):
            flow.add([Items([blocks])])

    def _definitions(self, node: Node, flow: Flow, marks: Marks) -> None:
        level = self._level
        if not any(child.tag == SIGNATURE for child in node.iter()):
            flow.add(definitions(node, lambda nodes: self.blocks(nodes, marks)))
            return
        for child in node.iter(include_text=True):
            # A class's methods rank below it.
            self._level = level if child.tag == SIGNATURE else level + 1
            self._read([child], flow, marks)
        self._level = level

    def _table(self, node: Node, flow: Flow, marks: Marks) -> None:
        if is_layout(node):
            self._container(node, flow, marks)
        else:
            flow.add(table_blocks(node, lambda cell: self.inside(cell, marks)))


def _heading_pieces(paragraph: Paragraph) -> list[Piece]:
    """A heading is one line, is bold already, and has no room for pictures."""
    pieces, spaced = [], True
    for piece in paragraph.pieces:
        if piece.kind in ("image", "break"):
            spaced = True
        else:
            marks = tuple(mark for mark in piece.marks if mark != "strong")
            pieces.append(Piece(piece.kind, piece.text, marks, spaced or piece.spaced))
            spaced = False
    return pieces
