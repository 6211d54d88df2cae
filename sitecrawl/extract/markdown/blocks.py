"""The few kinds of block that Markdown has, and their plain HTML. A newline in that HTML stands for a blank line."""

from collections import Counter
from dataclasses import dataclass, field, replace

from sitecrawl.extract.markdown.held import Held
from sitecrawl.extract.markdown.inline import Piece, inline_html


@dataclass(slots=True)
class Paragraph:
    pieces: list[Piece]

    @property
    def text(self) -> str:
        words = ((p.spaced or p.kind == "break", p.text if p.kind != "image" else "") for p in self.pieces)
        return "".join([f" {text}" if spaced else text for spaced, text in words]).strip()

    def in_bold(self) -> "Paragraph":
        plain = [(piece, tuple(mark for mark in piece.marks if mark not in ("em", "strong"))) for piece in self.pieces]
        return Paragraph([replace(piece, marks=("strong", *marks)) for piece, marks in plain])


@dataclass(slots=True)
class Heading:
    level: int
    content: Paragraph


@dataclass(slots=True)
class Verbatim:
    """A code block, a formula or a rule."""

    markdown: str


@dataclass(slots=True)
class Quote:
    blocks: list["Block"]
    kind: str = ""


@dataclass(slots=True)
class Items:
    items: list[list["Block"]] = field(default_factory=list)
    start: int | None = None
    """None for bullets."""


@dataclass(slots=True)
class Table:
    """The first row is the header."""

    rows: list[list[Paragraph]]


Block = Paragraph | Heading | Verbatim | Quote | Items | Table


class PlainHtml:
    def __init__(self, held: Held) -> None:
        self._held = held
        self.counts: Counter[str] = Counter()

    def of(self, blocks: list[Block]) -> str:
        return "\n".join(map(self._block, blocks))

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph(pieces):
                return f"<p>{inline_html(pieces, self._held, 'paragraph')}</p>"
            case Heading(level, content):
                self.counts["heading"] += 1
                return f"<h{level}>{inline_html(content.pieces, self._held, 'heading')}</h{level}>"
            case Verbatim(markdown):
                return f"<p>{self._held.text(markdown)}</p>"
            case Quote(blocks, kind):
                return f"<blockquote>{self._callout(kind, blocks) if kind else self.of(blocks)}</blockquote>"
            case Items():
                return self._items(block)
            case Table(rows):
                self.counts["table"] += 1
                return f"<table>{''.join(self._row(row, 'td' if n else 'th') for n, row in enumerate(rows))}</table>"

    def _callout(self, kind: str, blocks: list[Block]) -> str:
        if isinstance(blocks[0], Paragraph | Verbatim):
            return self.of(blocks).replace("<p>", "<p>" + self._held.text(f"[!{kind}]\n"), 1)
        return self.of([Verbatim(f"[!{kind}]"), *blocks])

    def _items(self, block: Items) -> str:
        items = list(map(self._item, block.items))
        gap = "\n" if any("\n" in item for item in items) else ""
        html = f"<li>{f'{gap}</li><li>'.join(items)}</li>"
        return f"<ul>{html}</ul>" if block.start is None else f'<ol start="{block.start}">{html}</ol>'

    def _item(self, blocks: list[Block]) -> str:
        match blocks:
            case [Paragraph(pieces)]:
                return inline_html(pieces, self._held, "paragraph")
            # Only a list that starts at 1 may follow a line with no blank one between.
            case [Paragraph(pieces), Items(start=None | 1) as inner]:
                return inline_html(pieces, self._held, "paragraph") + self._items(inner)
            case _:
                return self.of(blocks)

    def _row(self, cells: list[Paragraph], tag: str) -> str:
        html = "".join(f"<{tag}>{inline_html(cell.pieces, self._held, 'cell')}</{tag}>" for cell in cells)
        return f"<tr>{html}</tr>"
