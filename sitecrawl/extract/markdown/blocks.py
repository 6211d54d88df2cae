"""The few kinds of block that Markdown has. The reader builds a tree of them, and a converter writes it."""

from dataclasses import dataclass, field
from functools import cached_property

from sitecrawl.extract.markdown.inline import Span, without


@dataclass(slots=True)
class Paragraph:
    """A run of inline content. It is also what a heading or a table cell holds."""

    spans: list[Span]

    @property
    def text(self) -> str:
        words = [f" {span.shown}" if span.spaced or span.kind == "break" else span.shown for span in self.spans]
        return "".join(words).strip()

    def in_bold(self) -> "Paragraph":
        return Paragraph([span.with_marks(("strong", *without(span.marks, "em", "strong"))) for span in self.spans])


@dataclass(slots=True)
class Heading:
    """A heading of level 1 to 6."""

    level: int
    content: Paragraph


@dataclass(slots=True)
class CodeBlock:
    """Code, exactly as written."""

    code: str
    language: str


@dataclass(slots=True)
class Formula:
    """A formula on lines of its own."""

    tex: str


@dataclass(slots=True)
class Rule:
    """A horizontal rule."""


@dataclass(slots=True)
class Quote:
    """A block quote, or a callout if it has a `kind` such as NOTE."""

    blocks: list["Block"]
    kind: str = ""

    @property
    def has_gap_after_kind(self) -> bool:
        """Whether a blank line follows a callout's `[!NOTE]` line."""
        return bool(self.kind) and not isinstance(self.blocks[0], Paragraph | CodeBlock | Formula | Rule)


@dataclass
class ListBlock:
    """A bulleted list, or a numbered one if it has a `start`."""

    items: list[list["Block"]] = field(default_factory=list)
    start: int | None = None

    @cached_property
    def is_loose(self) -> bool:
        """Whether blank lines go between the items, as they do if any item has one. Ask only when the list is whole."""
        return any(_holds_a_gap(item[1:] if is_compact(item) else item) for item in self.items)


@dataclass(slots=True)
class Table:
    """A table whose first row is its header."""

    rows: list[list[Paragraph]]


Block = Paragraph | Heading | CodeBlock | Formula | Rule | Quote | ListBlock | Table


def is_compact(item: list[Block]) -> bool:
    """Whether a list item is one line of text, perhaps with a list right below it."""
    match item:
        case [Paragraph()]:
            return True
        case [Paragraph(), ListBlock(start=start)]:
            # In CommonMark, a numbered list may interrupt a paragraph only if it starts at 1.
            return start in (None, 1)
        case _:
            return False


def _holds_a_gap(blocks: list[Block]) -> bool:
    if len(blocks) != 1:
        return len(blocks) > 1
    if isinstance(only := blocks[0], Quote):
        return only.has_gap_after_kind or _holds_a_gap(only.blocks)
    return isinstance(only, ListBlock) and only.is_loose


def walk(blocks: list[Block]) -> list[Block]:
    """Each block, and those inside it."""
    found: list[Block] = []
    for block in blocks:
        found.append(block)
        if isinstance(block, Quote):
            found += walk(block.blocks)
        elif isinstance(block, ListBlock):
            found += walk([inner for item in block.items for inner in item])
    return found
