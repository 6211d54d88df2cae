"""Counts what went into a conversion against what came out."""

import string

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import CODE, select
from sitecrawl.extract.markdown.blocks import Block, CodeBlock, Heading, Table
from sitecrawl.text.markdown import LINK_TARGET, count_blocks
from sitecrawl.text.plain import counted

_NOT_LETTERS = string.punctuation.encode() + bytes([*range(0x21), 0x7F])
_SHARE_THAT_MAY_BE_LOST = 0.02
_WORDS_THAT_MAY_BE_LOST = 4
_LETTERS_IN_A_WORD = 5


def lost_blocks(root: Node, every_block: list[Block], markdown: str) -> list[str]:
    """Says how many code blocks, tables and headings are missing from `markdown`."""
    kinds = list(map(type, every_block))
    # Lines of code that look like a heading or a table are counted on both sides.
    in_code = count_blocks("\n".join([block.code for block in every_block if isinstance(block, CodeBlock)]))
    written = count_blocks(markdown)
    missing = {
        "code block": len(select(root, CODE)) - written.code_blocks,
        "table": kinds.count(Table) + in_code.tables - written.tables,
        "heading": kinds.count(Heading) + in_code.headings - written.headings,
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
