"""Counts what went into a conversion against what came out."""

import string

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import CODE, select
from sitecrawl.extract.markdown.blocks import Block, CodeBlock, Heading, Table, walk
from sitecrawl.text.markdown import LINK_TARGET, count_code_blocks, count_headings, count_tables
from sitecrawl.text.plain import counted

_NOT_LETTERS = string.punctuation.encode() + bytes([*range(0x21), 0x7F])
_SHARE_THAT_MAY_BE_LOST = 0.02
_WORDS_THAT_MAY_BE_LOST = 4
_LETTERS_IN_A_WORD = 5


def lost_blocks(root: Node, blocks: list[Block], markdown: str) -> list[str]:
    """Says how many code blocks, tables and headings are missing from `markdown`."""
    every = list(walk(blocks))
    kinds = list(map(type, every))
    # Lines of code that look like a heading or a table are counted on both sides.
    code = "\n".join([block.code for block in every if isinstance(block, CodeBlock)])
    missing = {
        "code block": len(select(root, CODE)) - count_code_blocks(markdown),
        "table": kinds.count(Table) + count_tables(code) - count_tables(markdown),
        "heading": kinds.count(Heading) + count_headings(code) - count_headings(markdown),
    }
    return [counted(count, name) for name, count in missing.items() if count > 0]


def lost_words(text: str, without_targets: str) -> list[str]:
    """Says how much of the content's `text` is missing from its Markdown, if that is more than a little.

    `without_targets` is the Markdown with the URLs of its links removed.
    """
    before = _letters(LINK_TARGET.sub("", text))
    lost = before - _letters(without_targets)
    is_much = lost > max(before * _SHARE_THAT_MAY_BE_LOST, _WORDS_THAT_MAY_BE_LOST * _LETTERS_IN_A_WORD)
    return [f"about {counted(lost // _LETTERS_IN_A_WORD, 'word')}"] if is_much else []


def _letters(text: str) -> int:
    return len(text.replace("\xa0", "").replace("\u200b", "").encode(errors="ignore").translate(None, _NOT_LETTERS))
