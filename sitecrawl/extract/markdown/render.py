"""The order in which the main content becomes Markdown."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.links import Base
from sitecrawl.extract.markdown.audit import losses
from sitecrawl.extract.markdown.blocks import Block, Heading, Items, PlainHtml, Quote, Verbatim
from sitecrawl.extract.markdown.held import Held
from sitecrawl.extract.markdown.reader import Reader
from sitecrawl.models import Extraction

_RULE = Verbatim("***")


@dataclass(frozen=True)
class Rendering:
    markdown: str
    heading: str
    blocks: list[Block]
    fingerprint: str
    losses: list[str]


def render(root: Node, base: Base, title: str, how: Extraction) -> Rendering:
    held = Held()
    reader, plain = Reader(held, base, how), PlainHtml(held)
    blocks = reader.inside(root)
    heading = _put_heading_first(blocks, title)
    _trim_rules(blocks)
    html = plain.of(blocks)
    # Imported by name, so that a crawl loads only the converter that it uses.
    converted = import_module(f"{__package__}.with_{how.converter}").convert(html).strip("\n")
    markdown = held.restore(converted)
    content = "\0".join([html, *held.texts, *reader.references])
    return Rendering(
        markdown,
        heading,
        blocks,
        hashlib.sha256(content.encode(errors="replace")).hexdigest()[:32],
        losses(root, plain.counts, converted, markdown),
    )


def _put_heading_first(blocks: list[Block], title: str) -> str:
    """A page has one h1 at most, at its top, so no page can pass for two. Returns its text."""
    headings = [(n, block) for n, block in enumerate(blocks) if isinstance(block, Heading)]
    first = next(((n, block) for n, block in headings if block.level == 1), None)
    if first is None and headings and headings[0][0] < 3 and headings[0][1].content.text in title:
        first = headings[0]
    for heading in _headings_in(blocks):
        heading.level = max(heading.level, 2)
    # One that comes after other headings, and is not the title, opens a later part of the page.
    if first is None or (first[0] > headings[0][0] and first[1].content.text not in title):
        return ""
    first[1].level = 1
    blocks.insert(0, blocks.pop(first[0]))
    return first[1].content.text


def _headings_in(blocks: list[Block]) -> Iterator[Heading]:
    for block in blocks:
        if isinstance(block, Heading):
            yield block
        elif isinstance(block, Quote | Items):
            for inner in [block.blocks] if isinstance(block, Quote) else block.items:
                yield from _headings_in(inner)


def _trim_rules(blocks: list[Block]) -> None:
    """A rule says something only between two blocks of text."""
    if not any(isinstance(block, Verbatim) and block == _RULE for block in blocks):
        return
    sides = [_RULE, *blocks, _RULE]
    blocks[:] = [
        block
        for before, block, after in zip(sides, blocks, sides[2:], strict=False)
        if block != _RULE or not any(side == _RULE or isinstance(side, Heading) for side in (before, after))
    ]
