"""Counts what went into a conversion against what came out."""

import re
import string
from collections import Counter

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import CODE
from sitecrawl.web.markdown import LINK_TARGET
from sitecrawl.web.text import counted

_INSIDE = r"^(?: *(?:>|-|\d+\.) )* *"
_HEADING = re.compile(_INSIDE + r"#{1,6} ", re.MULTILINE)
_TABLE = re.compile(_INSIDE + r"\| --- ", re.MULTILINE)
_FENCE = re.compile(_INSIDE + r"`{3,}[^`\n]*$", re.MULTILINE)
_NOT_LETTERS = (string.punctuation + string.whitespace).encode()
_TOLERANCE = 0.02
_LETTERS_IN_A_WORD = 5


def losses(root: Node, expected: Counter[str], converted: str, markdown: str) -> list[str]:
    """`converted` is the converter's output, in which no code can pass for a heading or a table."""
    missing = {
        "code block": len(root.css(CODE)) - len(_FENCE.findall(markdown)) // 2,
        "table": expected["table"] - len(_TABLE.findall(converted)),
        "heading": expected["heading"] - len(_HEADING.findall(converted)),
    }
    found = [counted(count, name) for name, count in missing.items() if count > 0]
    before = _letters(LINK_TARGET.sub("", root.text()))
    lost = before - _letters(LINK_TARGET.sub("", markdown))
    if lost > max(before * _TOLERANCE, 4 * _LETTERS_IN_A_WORD):
        found.append(f"about {counted(lost // _LETTERS_IN_A_WORD, 'word')}")
    return found


def _letters(text: str) -> int:
    return len(text.replace("\xa0", "").replace("\u200b", "").encode(errors="ignore").translate(None, _NOT_LETTERS))
