"""Reads standardized HTML as Markdown's own blocks. Wrappers vanish, and misnested markup is set straight."""

import re
from collections.abc import Callable, Iterable

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import BLOCKS, CALLOUT, CODE, HEADINGS, LISTS, LITERAL, MATH, SIGNATURE, text_of
from sitecrawl.extract.links import Base
from sitecrawl.extract.markdown.blocks import Block, CodeBlock, Formula, Heading, ListBlock, Paragraph, Quote, Rule
from sitecrawl.extract.markdown.builder import BlockBuilder
from sitecrawl.extract.markdown.inline import Link, Marks, Span, has_link, without
from sitecrawl.extract.markdown.lists import definitions, list_blocks
from sitecrawl.extract.markdown.syntax import without_tex_comments
from sitecrawl.extract.markdown.tables import is_layout, table_blocks
from sitecrawl.models import Extraction
from sitecrawl.text.markdown import DEEPEST_HEADING
from sitecrawl.text.plain import one_line

_MARK_OF = {"em": "em", "i": "em", "var": "em", "strong": "strong", "b": "strong", "del": "del", "s": "del"}
_INLINE_CODE = ("code", "kbd", "samp", "tt")
_SCHEMES = ("http:", "https:", "mailto:", "tel:", "ftp:")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_EXPONENT = re.compile(r"[-+−]?\d+(?:\.\d+)?|[a-zA-Z]|\w{1,3} ?[-+−] ?\w{1,3}")


class BlockReader:
    """Has one rule for each kind of element."""

    def __init__(self, base: Base, how: Extraction) -> None:
        self.references: list[str] = []
        """Each link and image as the page wrote it."""
        self.targets: list[str] = []
        """Each of `references` resolved. `#x` and `?x` stay as written, so that copies of a page at two URLs match."""
        self._base = base
        self._how = how
        self._level = 1
        self._rules: dict[str | None, Callable[[Node, BlockBuilder, Marks], None]] = {
            **dict.fromkeys(BLOCKS, self._container),
            **dict.fromkeys(_MARK_OF, self._emphasis),
            **dict.fromkeys(_INLINE_CODE, self._code_span),
            **dict.fromkeys(HEADINGS, self._heading),
            **dict.fromkeys(LISTS, self._list),
            **dict.fromkeys(("blockquote", CALLOUT), self._quote),
            **dict.fromkeys(("summary", "legend"), self._label),
            "a": self._link,
            "br": lambda node, builder, marks: builder.line_break(),
            "dl": self._definitions,
            "hr": lambda node, builder, marks: builder.add([Rule()]),
            "img": self._image,
            "li": self._stray_item,
            "sub": self._subscript,
            "sup": self._superscript,
            "table": self._table,
            CODE: lambda node, builder, marks: builder.add([CodeBlock(node.text(), node.attrs.sget("language"))]),
            LITERAL: lambda node, builder, marks: builder.inline("markdown", node.text(), marks),
            MATH: self._math,
            SIGNATURE: self._signature,
        }

    def blocks(self, nodes: Iterable[Node], marks: Marks = ()) -> list[Block]:
        builder = BlockBuilder()
        for node in nodes:
            self._read(node, builder, marks)
        return builder.finish()

    def inside(self, node: Node, marks: Marks = ()) -> list[Block]:
        builder = BlockBuilder()
        self._children(node, builder, marks)
        return builder.finish()

    def _read(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        if text := node.text_content:
            builder.inline("text", text, marks)
        else:
            self._rules.get(node.tag, self._children)(node, builder, marks)

    def _children(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        """`_read` for each child, inlined for speed: this runs for every node of the content."""
        child = node.first_child
        while child is not None:
            if text := child.text_content:
                builder.inline("text", text, marks)
            elif rule := self._rules.get(child.tag):
                rule(child, builder, marks)
            else:
                self._children(child, builder, marks)
            child = child.next

    def _container(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        builder.end_paragraph()
        self._children(node, builder, marks)
        builder.end_paragraph()

    def _emphasis(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        mark = _MARK_OF[node.tag or ""]
        self._children(node, builder, marks if mark in marks else (*marks, mark))

    def _code_span(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        text = node.text()
        if "\n" in text and node.css_first(CODE):
            self._children(node, builder, marks)
        else:
            builder.inline("code", text, without(marks, "em") if "em" in marks else marks)

    def _superscript(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        """2<sup>32</sup> must not read as 232."""
        text = text_of(node)
        if _EXPONENT.fullmatch(text) and not node.css_first("a"):
            is_a_sum = any(sign in text[1:] for sign in "-+−")
            builder.inline("text", f"^({text})" if is_a_sum else f"^{text}", marks)
        else:
            self._children(node, builder, marks)

    def _subscript(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        text = text_of(node)
        if text.isdecimal():
            builder.inline("text", text.translate(_LOWERED), marks)
        elif _EXPONENT.fullmatch(text):
            builder.inline("text", f"_{text}" if text.isalnum() else f"_({text})", marks)
        else:
            self._children(node, builder, marks)

    def _link(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        reference = (node.attributes.get("href") or "").strip()
        url = self._target(reference, self._how.links == "keep") if reference not in ("", "#") else None
        if url and not has_link(marks):
            marks = (*marks, Link(url))
        builder.start_link()
        self._children(node, builder, marks)
        builder.end_link()

    def _image(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        alt = one_line(node.attrs.sget("alt"))
        if url := self._target(node.attrs.sget("src"), self._how.images == "keep"):
            builder.put(Span("image", alt, marks, url=url))
        elif alt and self._how.images != "drop":
            builder.inline("text", f" {alt} ", marks)

    def _target(self, reference: str, is_wanted: bool) -> str | None:
        self.references.append(reference)
        url = (self._base.target(reference) or "") if reference else ""
        is_to_this_page = reference.startswith(("#", "?"))
        self.targets.append(reference if is_to_this_page else url)
        return url if is_wanted and url.startswith(_SCHEMES) else None

    def _math(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        if node.attrs.sget("mode") == "display":
            builder.add([Formula(node.text())])
        else:
            builder.inline("math", without_tex_comments(node.text()).strip(), marks)

    def _heading(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        self._level = HEADINGS.index(node.tag) + 1
        blocks = self.inside(node, marks)
        spans = [span for block in blocks if isinstance(block, Paragraph) for span in _heading_spans(block)]
        builder.add([Heading(self._level, Paragraph(spans))] if spans else [])
        builder.add([block for block in blocks if not isinstance(block, Paragraph)])

    def _signature(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        if text := one_line(node.text()):
            builder.add([Heading(min(self._level + 1, DEEPEST_HEADING), Paragraph([Span("code", text)]))])

    def _label(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        builder.add([block.in_bold() if isinstance(block, Paragraph) else block for block in self.inside(node, marks)])

    def _quote(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        if blocks := self.inside(node, marks):
            builder.add([Quote(blocks, node.attrs.sget("kind") if node.tag == CALLOUT else "")])

    def _list(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        builder.add(list_blocks(node, lambda nodes: self.blocks(nodes, marks)))

    def _stray_item(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        if blocks := self.inside(node, marks):
            builder.add([ListBlock([blocks])])

    def _definitions(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        level = self._level
        if not any(child.tag == SIGNATURE for child in node.iter()):
            builder.add(definitions(node, lambda nodes: self.blocks(nodes, marks)))
            return
        for child in node.iter(include_text=True):
            # A class's methods rank below it.
            self._level = level if child.tag == SIGNATURE else level + 1
            self._read(child, builder, marks)
        self._level = level

    def _table(self, node: Node, builder: BlockBuilder, marks: Marks) -> None:
        if is_layout(node):
            self._container(node, builder, marks)
        else:
            builder.add(table_blocks(node, lambda cell: self.inside(cell, marks)))


def _heading_spans(paragraph: Paragraph) -> list[Span]:
    """Line breaks, images and bold are taken out of a heading."""
    spans, spaced = [], True
    for span in paragraph.spans:
        if span.kind in ("image", "break"):
            spaced = True
        else:
            spans.append(Span(span.kind, span.text, without(span.marks, "strong"), spaced or span.spaced))
            spaced = False
    return spans
