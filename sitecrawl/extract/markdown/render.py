"""The order in which the main content becomes Markdown."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Any

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.links import Base
from sitecrawl.extract.markdown import native
from sitecrawl.extract.markdown.audit import lost_blocks, lost_words
from sitecrawl.extract.markdown.blocks import Block, Heading, Rule, walk
from sitecrawl.extract.markdown.reader import BlockReader
from sitecrawl.models import Extraction
from sitecrawl.text.markdown import LINK_TARGET

_DEFAULT_CONVERTER = "sitecrawl.extract.markdown.converter:MarkdownConverter"


@dataclass(frozen=True)
class Rendering:
    """The main content as Markdown, with the blocks that it was written from."""

    markdown: str
    heading: str
    blocks: list[Block]
    fingerprint: str
    losses: list[str]


def render(root: Node, base: Base, title: str, how: Extraction) -> Rendering:
    reader = BlockReader(base, how)
    blocks = reader.inside(root)
    heading = _put_heading_first(blocks, title)
    _trim_rules(blocks)
    markdown, text = _convert(blocks, how.converter), root.text()
    # A user's converter may spell headings, tables and code in ways that the audit does not know.
    losses = [*([] if how.has_own_converter else lost_blocks(root, blocks, markdown)), *lost_words(text, markdown)]
    as_written = _digest([LINK_TARGET.sub("", markdown), "".join(text.split()), *reader.references])
    as_meant = _digest([heading or title, *(_meaning_of(reference, base) for reference in reader.references)])
    return Rendering(markdown, heading, blocks, as_written + as_meant[:8], losses)


def _digest(texts: list[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:32]


def _meaning_of(reference: str, base: Base) -> str:
    """A link to a place on the page, or to another view of it, means the same at each of its addresses."""
    return reference if reference[:1] in ("", "#", "?") else base.target(reference) or ""


def _convert(blocks: list[Block], converter: str) -> str:
    if converter == "native":
        return native.write(blocks)
    from sitecrawl.extract.markdown.soup import soup_of  # A native crawl need not load Beautiful Soup.

    return str(_markdownify(converter).convert_soup(soup_of(blocks)))


@cache
def _markdownify(converter: str) -> Any:
    return resolve_name(_DEFAULT_CONVERTER if converter == "markdownify" else converter)()


def _put_heading_first(blocks: list[Block], title: str) -> str:
    """Leave one h1 at most, at the top, so that no page reads as two in llms-full.txt. Returns its text."""
    headings = [(n, block) for n, block in enumerate(blocks) if isinstance(block, Heading)]
    first = next(((n, block) for n, block in headings if block.level == 1), None)
    if first is None and headings and headings[0][0] < 3 and headings[0][1].content.text in title:
        first = headings[0]
    for block in walk(blocks):
        if isinstance(block, Heading):
            block.level = max(block.level, 2)
    # One that comes after other headings, and is not the title, opens a later part of the page.
    if first is None or (first[0] > headings[0][0] and first[1].content.text not in title):
        return ""
    first[1].level = 1
    blocks.insert(0, blocks.pop(first[0]))
    return first[1].content.text


def _trim_rules(blocks: list[Block]) -> None:
    """Keep a horizontal rule only between two blocks of text."""
    sides = [Rule(), *blocks, Rule()]
    blocks[:] = [
        block
        for before, block, after in zip(sides, blocks, sides[2:], strict=False)
        if not (isinstance(block, Rule) and (isinstance(before, Rule | Heading) or isinstance(after, Rule | Heading)))
    ]
