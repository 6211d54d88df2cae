"""Lists, however they are nested, and definition lists."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.markdown.blocks import Block, Heading, ListBlock, Paragraph
from sitecrawl.extract.markdown.inline import Span, has_link
from sitecrawl.extract.markdown.tables import named, whole_number

Read = Callable[[Iterable[Node]], list[Block]]


def list_blocks(node: Node, read: Read) -> list[Block]:
    """Whatever stands between items, most often a list, belongs to the item before it."""
    items: list[list[Block]] = []
    before: list[Block] = []
    for is_item, nodes in groupby(_entries(node, "li"), lambda child: child.tag == "li"):
        if is_item:
            items += filter(None, (_joined(read(item.iter(include_text=True))) for item in nodes))
        else:
            (items[-1] if items else before).extend(read(nodes))
    start = whole_number(node, "start") if node.tag == "ol" else None
    return [*before, ListBlock(items, start)] if items else before


def _joined(item: list[Block]) -> list[Block]:
    """Joins an item's first two paragraphs if the first ends in a dash, as in `<p>name -</p><p>meaning</p>`."""
    match item:
        case [Paragraph(name), Paragraph([first, *more]), *rest] if name[-1].text in ("-", "–", "—"):
            return [Paragraph([*name, first.after_a_space(), *more]), *rest]
        case _:
            return item


def definitions(node: Node, read: Read) -> list[Block]:
    """An item for each term, in bold, followed by its definition."""
    items: list[list[Block]] = []
    undefined_terms = 0
    for child in _entries(node, "dt", "dd"):
        blocks = read(child.iter(include_text=True) if child.tag in ("dt", "dd") else [child])
        if not blocks:
            # A term with an empty definition does not share the next one.
            if child.tag == "dd":
                undefined_terms = 0
        elif child.tag == "dt":
            items.append(blocks)
            undefined_terms += 1
        elif items:
            _add_definition(items, blocks, undefined_terms)
            undefined_terms = 0
        else:
            items.append(blocks)
    return [ListBlock(items)] if items else []


def _add_definition(items: list[list[Block]], definition: list[Block], terms: int) -> None:
    """Attaches `definition` to the last `terms` items. If `terms` is 0, it continues the previous definition."""
    if terms > 1 and (shared := _shared_term(items[-terms:])):
        items[-terms:] = [[shared]]
    item = items[-1]
    if terms and isinstance(term := item[-1], Paragraph):
        item[-1:] = _define(term, definition)
    else:
        item += definition


def _shared_term(terms: list[list[Block]]) -> Paragraph | None:
    """The terms joined by commas. None if any is a link, since links in a row are the lines of an index."""
    spans: list[Span] = []
    for term, *more in terms:
        if more or not isinstance(term, Paragraph) or _is_a_link(term):
            return None
        comma = [Span("text", ",")] if spans and not spans[-1].text.endswith(",") else []
        spans += [*comma, replace(term.spans[0], spaced=bool(spans)), *term.spans[1:]]
    return Paragraph(spans)


def _is_a_link(term: Paragraph) -> bool:
    return has_link(term.spans[0].marks) or has_link(term.spans[-1].marks)


def _define(term: Paragraph, blocks: list[Block]) -> list[Block]:
    is_link = all(has_link(span.marks[:1]) for span in term.spans)
    if is_link and isinstance(blocks[0], ListBlock | Heading):
        return [term, *blocks]
    return named(term.in_bold(), blocks)


def _entries(node: Node, *tags: str) -> Iterator[Node]:
    """The children of a list. One that only wraps entries, as a `div` may, is replaced by its own children."""
    never_wrappers = (*tags, "-text", "ul", "ol", "dl")
    for child in node.iter(include_text=True):
        if child.tag not in never_wrappers and any(inner.tag in tags for inner in child.iter()):
            yield from _entries(child, *tags)
        else:
            yield child
