"""Collects one container's content into paragraphs and other blocks, with white space as a browser shows it."""

from sitecrawl.extract.markdown.blocks import Block, Items, Paragraph
from sitecrawl.extract.markdown.inline import Kind, Marks, Piece
from sitecrawl.web.text import one_line


class Flow:
    def __init__(self) -> None:
        self.after_link = False
        self._blocks: list[Block] = []
        self._pieces: list[Piece] = []
        self._spaced = False

    def inline(self, kind: Kind, text: str, marks: Marks) -> None:
        if text.isspace():
            self._spaced = True
        elif words := one_line(text):
            self._pieces.append(Piece(kind, words, marks, self._spaced or text[0].isspace()))
            self._spaced, self.after_link = text[-1].isspace(), False

    def put(self, piece: Piece) -> None:
        piece.spaced, self._spaced = self._spaced, False
        self._pieces.append(piece)

    def part_links(self) -> None:
        """Links that touch are set apart by a style sheet."""
        self._spaced |= self.after_link and bool(self._pieces) and bool(self._pieces[-1].marks)

    def line_break(self) -> None:
        if self._pieces and self._pieces[-1].kind == "break":
            self.end_paragraph()
        elif self._pieces:
            self._pieces.append(Piece("break", ""))

    def end_paragraph(self) -> None:
        if self._pieces:
            self._blocks.append(Paragraph(self._pieces[:-1] if self._pieces[-1].kind == "break" else self._pieces))
            self._pieces = []

    def add(self, blocks: list[Block]) -> None:
        self.end_paragraph()
        for block in blocks:
            last = self._blocks[-1] if self._blocks else None
            # Markdown would join two such lists anyway.
            if isinstance(last, Items) and isinstance(block, Items) and last.start is block.start is None:
                last.items += block.items
            else:
                self._blocks.append(block)

    def finish(self) -> list[Block]:
        self.end_paragraph()
        return self._blocks
