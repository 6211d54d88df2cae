"""Runs the steps that turn the main content into Markdown."""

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

_DEFAULT_CONVERTER = "sitecrawl.extract.markdown.converter:WholeLineConverter"
_MOST_BLOCKS_ABOVE_THE_TITLE = 2
_DIGEST_LENGTH = 32
_TARGETS_DIGEST_LENGTH = 8


@dataclass(frozen=True)
class Rendering:
    """The main content as Markdown, with the blocks that it was written from."""

    markdown: str
    heading: str
    blocks: list[Block]
    every_block: list[Block]
    """Those inside lists and quotes too."""
    fingerprint: str
    losses: list[str]


def render(root: Node, unspaced: str, base: Base, title: str, how: Extraction) -> Rendering:
    """`unspaced` is the text of `root` without its white space."""
    reader = BlockReader(base, how)
    blocks = reader.inside(root)
    every_block = walk(blocks)
    heading = _put_heading_first(blocks, every_block, title)
    _trim_rules(blocks)
    markdown = _convert(blocks, how.converter)
    without_targets = LINK_TARGET.sub("", markdown)
    # A user's converter may spell headings, tables and code in ways that the audit does not know.
    losses = [] if how.has_own_converter else lost_blocks(root, every_block, markdown)
    # Text that looks like a link's target is skipped on both sides, and only its spaces tell whether it does.
    losses += lost_words(root.text() if "](" in unspaced else unspaced, without_targets)
    as_written = _digest([without_targets, unspaced, *reader.references])
    as_meant = _digest([heading or title, *reader.targets])
    return Rendering(markdown, heading, blocks, every_block, as_written + as_meant[:_TARGETS_DIGEST_LENGTH], losses)


def _digest(texts: list[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:_DIGEST_LENGTH]


def _convert(blocks: list[Block], converter: str) -> str:
    if converter == "native":
        return native.write(blocks)
    from sitecrawl.extract.markdown import soup  # A native crawl need not load Beautiful Soup.

    if converter == "markdownify":
        with soup.soup_of_whole_lines(blocks) as document:
            return str(_markdownify(_DEFAULT_CONVERTER).convert_soup(document))
    return str(_markdownify(converter).convert_soup(soup.soup_of(blocks)))


@cache
def _markdownify(converter: str) -> Any:
    return resolve_name(converter)()


def _put_heading_first(blocks: list[Block], every_block: list[Block], title: str) -> str:
    """Leave one h1 at most, at the top, so that no page reads as two in llms-full.txt. Returns its text."""
    found = _main_heading(blocks, title)
    for block in every_block:
        if isinstance(block, Heading) and block.level == 1:
            block.level = 2
    if found is None:
        return ""
    position, heading = found
    heading.level = 1
    blocks.insert(0, blocks.pop(position))
    return heading.content.text


def _main_heading(blocks: list[Block], title: str) -> tuple[int, Heading] | None:
    """The heading of the whole page, with its position among the blocks."""
    headings = [(position, block) for position, block in enumerate(blocks) if isinstance(block, Heading)]
    if not headings:
        return None
    first_position, first = headings[0]
    for position, heading in headings:
        if heading.level == 1:
            # An h1 that follows other headings, and is not the title, only opens a later part of the page.
            return (position, heading) if heading is first or heading.content.text in title else None
    is_the_title = first_position <= _MOST_BLOCKS_ABOVE_THE_TITLE and first.content.text in title
    return headings[0] if is_the_title else None


def _trim_rules(blocks: list[Block]) -> None:
    """Keep a horizontal rule only between two blocks of text."""
    sides = [Rule(), *blocks, Rule()]
    blocks[:] = [
        block
        for before, block, after in zip(sides, blocks, sides[2:], strict=False)
        if not (isinstance(block, Rule) and (isinstance(before, Rule | Heading) or isinstance(after, Rule | Heading)))
    ]
