"""The blocks as a Beautiful Soup tree, for markdownify. docs/extending.md lists the elements that it holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import NavigableString, PageElement, Tag

from sitecrawl.extract.markdown import native
from sitecrawl.extract.markdown.blocks import (
    Block,
    CodeBlock,
    Formula,
    Heading,
    ListBlock,
    Paragraph,
    Quote,
    Rule,
    Table,
    is_compact,
)
from sitecrawl.extract.markdown.inline import Span, tagged
from sitecrawl.extract.markdown.syntax import Context


def soup_of(blocks: list[Block]) -> BeautifulSoup:
    soup = BeautifulSoup("", "html.parser")
    _SoupBuilder(soup).add_blocks(soup, blocks)
    return soup


@contextmanager
def soup_of_whole_lines(blocks: list[Block]) -> Iterator[Tag]:
    """As `soup_of`, but each line is one string of Markdown. That is much quicker than an element for each span."""
    document = _Tag(name=BeautifulSoup.ROOT_TAG_NAME)
    _WholeLineBuilder(document).add_blocks(document, blocks)
    yield document
    document.decompose()  # The nodes form cycles, which the garbage collector is slower to free.


class _Tag(Tag):
    def find_parent(self, name: Any = None, *args: Any, **kwargs: Any) -> Any:
        """A quicker search for a plain tag name, since markdownify looks for a `pre` above every element."""
        if args or kwargs or not isinstance(name, str):
            return super().find_parent(name, *args, **kwargs)
        parent = self.parent
        while parent is not None and parent.name != name:
            parent = parent.parent
        return parent


class _SoupBuilder:
    """Adds nodes in document order, as a parser does. `Tag.append` would search the tree for each."""

    def __init__(self, root: Tag) -> None:
        self._last: PageElement = root

    def add_blocks(self, parent: Tag, blocks: list[Block]) -> None:
        for block in blocks:
            self._block(parent, block)

    def _block(self, parent: Tag, block: Block) -> None:
        match block:
            case Paragraph(spans):
                self._line(self._tag(parent, "p"), spans, "paragraph")
            case Heading(level, content):
                self._line(self._tag(parent, f"h{level}"), content.spans, "heading")
            case CodeBlock(code, language):
                self._code(self._tag(parent, "pre"), code, language)
            case Formula(tex):
                self._text(self._tag(parent, "math", display="block"), tex)
            case Rule():
                self._tag(parent, "hr")
            case Quote(blocks, kind):
                attributes = {"data-callout": kind} if kind else {}
                self.add_blocks(self._tag(parent, "blockquote", **attributes), blocks)
            case ListBlock():
                self._list(parent, block)
            case Table(rows):
                self._rows(self._tag(parent, "table"), rows)

    def _code(self, pre: Tag, code: str, language: str) -> None:
        attributes = {"class": [f"language-{language}"]} if language else {}
        self._text(self._tag(pre, "code", **attributes), code)

    def _rows(self, table: Tag, rows: list[list[Paragraph]]) -> None:
        for number, cells in enumerate(rows):
            row = self._tag(table, "tr")
            for cell in cells:
                self._line(self._tag(row, "td" if number else "th"), cell.spans, "cell")

    def _list(self, parent: Tag, block: ListBlock) -> None:
        element = self._tag(parent, "ul") if block.start is None else self._tag(parent, "ol", start=str(block.start))
        if block.is_loose:
            element["data-loose"] = ""
        for number, blocks in enumerate(block.items, block.start or 0):
            item = self._tag(element, "li") if block.start is None else self._tag(element, "li", value=str(number))
            if isinstance(first := blocks[0], Paragraph) and is_compact(blocks):
                self._line(item, first.spans, "paragraph")
                blocks = blocks[1:]
            self.add_blocks(item, blocks)

    def _line(self, parent: Tag, spans: list[Span], context: Context) -> None:
        text, starts_line = "", True
        for span in tagged(spans):
            kind = span.kind
            if span.spaced and not starts_line and kind != "break":
                text += " "
            starts_line = kind == "break"
            if kind == "text":
                text += span.text
                continue
            if text:
                self._text(parent, text)
                text = ""
            parent = self._markup(parent, span)
        if text:
            self._text(parent, text)

    def _markup(self, parent: Tag, span: Span) -> Tag:
        """Add a span that is not text. Returns the parent for the spans after it."""
        match span.kind:
            case "open":
                return self._tag(parent, "a", href=span.url) if span.url else self._tag(parent, span.text)
            case "close":
                return parent.parent or parent
            case "break":
                self._tag(parent, "br")
            case "image":
                self._tag(parent, "img", src=span.url, alt=span.text)
            case _:
                self._text(self._tag(parent, span.kind), span.text)
        return parent

    def _tag(self, parent: Tag, name: str, **attributes: Any) -> Tag:
        self._last = tag = _Tag(name=name, attrs=attributes or None, parent=parent, previous=self._last)
        parent.contents.append(tag)
        return tag

    def _text(self, parent: Tag, text: str) -> None:
        node = NavigableString(text)
        node.setup(parent, self._last)
        parent.contents.append(node)
        self._last = node


class _WholeLineBuilder(_SoupBuilder):
    def _line(self, parent: Tag, spans: list[Span], context: Context) -> None:
        self._text(parent, native.line(spans, context))
