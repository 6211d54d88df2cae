"""`--converter native`: the blocks are written straight to Markdown."""

from sitecrawl.extract.markdown import syntax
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
from sitecrawl.text.plain import markdown_url

_DELIMITERS = {"em": "*", "strong": "**", "del": "~~"}


def write(blocks: list[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    if isinstance(block, Paragraph):  # The commonest block is tested first, since `match` is several times slower.
        return line(block.spans, "paragraph")
    match block:
        case Heading(level, content):
            return f"{'#' * level} {line(content.spans, 'heading')}"
        case CodeBlock(code, language):
            return syntax.fenced(code, language)
        case Formula(tex):
            return syntax.formula(tex, is_display=True)
        case Rule():
            return syntax.RULE
        case Quote(blocks, kind):
            return syntax.quoted(write(blocks), kind, block.has_gap_after_kind)
        case ListBlock():
            return _list(block)
        case Table(rows):
            return _table(rows)


def _table(rows: list[list[Paragraph]]) -> str:
    header, *body = [f"| {' | '.join([line(cell.spans, 'cell') for cell in row])} |" for row in rows]
    return "\n".join([header, "|" + " --- |" * len(rows[0]), *body])


def _list(block: ListBlock) -> str:
    items = []
    for number, item in enumerate(block.items, block.start or 0):
        markdown = "\n".join(map(_block, item)) if is_compact(item) else write(item)
        items.append(syntax.list_item("- " if block.start is None else f"{number}. ", markdown))
    return ("\n\n" if block.is_loose else "\n").join(items)


def line(spans: list[Span], context: syntax.Context) -> str:
    """The content of a paragraph, a heading or a cell."""
    spans = tagged(spans)
    parts: list[str] = []
    in_link, starts_line = False, True
    for number, span in enumerate(spans):
        kind = span.kind
        if span.spaced and not starts_line and kind != "break":
            parts.append(" ")
        if kind != "text":
            parts.append(_markup(span, context))
            if span.url and kind != "image":
                in_link = kind == "open"
        elif syntax.may_need_escaping(span.text):
            parts.append(_escaped(spans, number, context, in_link=in_link))
        else:
            parts.append(span.text)
        starts_line = kind == "break"
    return "".join(parts)


def _escaped(spans: list[Span], number: int, context: syntax.Context, *, in_link: bool) -> str:
    ends_line = number + 1 == len(spans)
    return syntax.escaped(
        spans[number].text,
        context,
        in_link=in_link,
        starts_line=number == 0 or spans[number - 1].kind == "break",
        ends_line=ends_line,
        is_touched=not ends_line and not spans[number + 1].spaced,
    )


def _markup(span: Span, context: syntax.Context) -> str:
    match span.kind:
        case "code":
            return syntax.with_pipes_escaped(syntax.code_span(span.text), context)
        case "open" | "close" if span.url:
            return "[" if span.kind == "open" else f"]({markdown_url(span.url)})"
        case "open" | "close":
            return _DELIMITERS[span.text]
        case "break":
            return syntax.LINE_BREAKS[context]
        case "image":
            return syntax.image(span.text, span.url, context)
        case "math":
            return syntax.with_pipes_escaped(syntax.formula(span.text, is_display=False), context)
        case _:
            return syntax.with_pipes_escaped(span.text, context)
