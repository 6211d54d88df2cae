"""Counts what went into a conversion against what came out."""

import re
import string
from collections import Counter

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import CODE
from sitecrawl.web.markdown import LINK_TARGET
from sitecrawl.web.text import counted

# A pattern that opens with a newline is found many times sooner than one that opens with ^.
_INSIDE = r"\n(?: *+(?:>|-|\d++\.) )*+ *+"
_HEADING = re.compile(_INSIDE + r"#{1,6} ")
_TABLE = re.compile(_INSIDE + r"\| --- ")
_FENCE = re.compile(_INSIDE + r"`{3,}+[^`\n]*+$", re.MULTILINE)
_NOT_LETTERS = (string.punctuation + string.whitespace).encode()
_TOLERANCE = 0.02
_LETTERS_IN_A_WORD = 5


def losses(root: Node, expected: Counter[str], converted: str, markdown: str) -> list[str]:
    """`converted` is the converter's output, in which no code can pass for a heading or a table."""
    missing = {
        "code block": len(root.css(CODE)) - _count(_FENCE, "```", markdown) // 2,
        "table": expected["table"] - _count(_TABLE, "| --- ", converted),
        "heading": expected["heading"] - _count(_HEADING, "# ", converted),
    }
    found = [counted(count, name) for name, count in missing.items() if count > 0]
    before = _letters(LINK_TARGET.sub("", root.text()))
    lost = before - _letters(LINK_TARGET.sub("", markdown))
    if lost > max(before * _TOLERANCE, 4 * _LETTERS_IN_A_WORD):
        found.append(f"about {counted(lost // _LETTERS_IN_A_WORD, 'word')}")
    return found


def _count(line: re.Pattern[str], sign: str, markdown: str) -> int:
    return len(line.findall(f"\n{markdown}")) if sign in markdown else 0


def _letters(text: str) -> int:
    return len(text.replace("\xa0", "").replace("\u200b", "").encode(errors="ignore").translate(None, _NOT_LETTERS))
