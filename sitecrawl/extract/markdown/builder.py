"""Collects one container's content into paragraphs and other blocks, with white space as a browser shows it."""

from sitecrawl.extract.markdown.blocks import Block, ListBlock, Paragraph
from sitecrawl.extract.markdown.inline import Kind, Marks, Span
from sitecrawl.text.plain import one_line


class BlockBuilder:
    """Takes inline content and finished blocks in document order."""

    def __init__(self) -> None:
        self._after_link = False
        self._blocks: list[Block] = []
        self._spans: list[Span] = []
        self._spaced = False

    def inline(self, kind: Kind, text: str, marks: Marks) -> None:
        if text.isspace():
            self._spaced = True
        elif words := one_line(text):
            self._spans.append(Span(kind, words, marks, self._spaced or text[0].isspace()))
            self._spaced, self._after_link = text[-1].isspace(), False

    def put(self, span: Span) -> None:
        span.spaced, self._spaced = self._spaced, False
        self._spans.append(span)

    def start_link(self) -> None:
        """Two links that touch get a space between them, as a style sheet would have given them."""
        if self._after_link and self._spans and self._spans[-1].marks:
            self._spaced = True

    def end_link(self) -> None:
        self._after_link = True

    def line_break(self) -> None:
        """Two line breaks in a row end the paragraph."""
        if self._spans and self._spans[-1].kind == "break":
            self.end_paragraph()
        elif self._spans:
            self._spans.append(Span("break", ""))

    def end_paragraph(self) -> None:
        if self._spans:
            self._blocks.append(Paragraph(self._spans[:-1] if self._spans[-1].kind == "break" else self._spans))
            self._spans = []

    def add(self, blocks: list[Block]) -> None:
        self.end_paragraph()
        for block in blocks:
            last = self._blocks[-1] if self._blocks else None
            # Two bulleted lists in a row are joined, since Markdown would read them as one anyway.
            if isinstance(last, ListBlock) and isinstance(block, ListBlock) and last.start is block.start is None:
                last.items += block.items
            else:
                self._blocks.append(block)

    def finish(self) -> list[Block]:
        self.end_paragraph()
        return self._blocks
