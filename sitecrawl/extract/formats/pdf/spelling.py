"""Undo what typesetting does to words: ligatures, loose accents and hyphens at the ends of lines."""

import re
import unicodedata
from collections import Counter
from enum import Enum, auto

from sitecrawl.text.plain import CJK_LETTERS, CJK_SIGNS

_CHINESE_OR_JAPANESE = re.compile(f"[{CJK_LETTERS}{CJK_SIGNS}]")
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "¸": "\u0327"}
_LOOSE_ACCENT = re.compile(f"(?<=\\w)([{''.join(_ACCENTS)}])([aceinorsuzı])")
_REPLACEMENTS = {
    **dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0xFEFF, 0xFFFF], ""),
    **dict.fromkeys(map(ord, "\t\r\n"), " "),
    **dict.fromkeys([0x02, 0xFFFE], "-"),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    # TeX's bitmap fonts have ligatures at these codes, and no table that says so.
    **dict(enumerate(["ff", "fi", "fl", "ffi", "ffl"], start=0x1B)),
}
_SUPERSCRIPTS = str.maketrans("0123456789+-−=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")
_SUBSCRIPTS = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th", "er", "re", "ème")
_WORD = re.compile(r"\w+(?:-\w+)*")
_HYPHENATED = re.compile(r"\w[-‐\xad]$")
_DIVIDED_WORD = re.compile(r"\b\w+-\n\w+")
_COMPOUND = re.compile(r"\w[-./]\w")
_OPEN_URL = re.compile(r"https?:(?:\S*[/_=?.])?$")
_REST_OF_URL = re.compile(r"(?!\S*https?:)\S*(?:/|\w\.\w\w)")
# In letters. A shorter word may be a syllable by chance, as in "car-pet".
_SHORTEST_PART_OF_A_COMPOUND = 4

Vocabulary = Counter[str]
"""How often a document has each word, in lower case."""


class Shift(Enum):
    """Where text stands against the baseline."""

    NONE = auto()
    SUPERSCRIPT = auto()
    SUBSCRIPT = auto()


def clean(text: str) -> str:
    """Expands ligatures, joins loose accents to their letters, collapses spaces and drops control characters."""
    if not (text.isascii() and text.isprintable()):
        text = text.translate(_REPLACEMENTS)
        # Joins each pair of surrogates, and drops a lone one.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        text = _LOOSE_ACCENT.sub(_accented, text)
    return " ".join(text.split())


def _accented(found: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])
    return letter if len(letter) == 1 else found[0]


def shifted(text: str, shift: Shift) -> str:
    """`text` in Unicode's superscripts or subscripts if they all exist, and else as `^n` or `_(ij)`."""
    if shift is Shift.NONE or not any(map(str.isalnum, text)) or text in _ORDINAL_ENDINGS:
        return text
    characters, mark = (_SUPERSCRIPTS, "^") if shift is Shift.SUPERSCRIPT else (_SUBSCRIPTS, "_")
    written = text.translate(characters)
    if not any(letter.isalnum() and letter in text for letter in written):
        return written
    return f"{mark}{text}" if len(text) == 1 else f"{mark}({text})"


def count_words(lines: list[str]) -> Vocabulary:
    """The halves of a word that a line break divides are not counted."""
    whole = _DIVIDED_WORD.sub(" ", "\n".join(lines))
    return Counter(_WORD.findall(whole.lower()))


def join_lines(lines: list[str], vocabulary: Vocabulary) -> str:
    parts = lines[:1]
    for line in lines[1:]:
        end, start = parts[-1].rpartition(" ")[2], line.partition(" ")[0]
        if _HYPHENATED.search(end):
            if not _keeps_hyphen(end, start, vocabulary):
                parts[-1] = parts[-1][:-1]
        elif _needs_a_space(end, start):
            parts.append(" ")
        parts.append(line)
    return "".join(parts).replace("\N{SOFT HYPHEN}", "")


def _needs_a_space(end: str, start: str) -> bool:
    if _CHINESE_OR_JAPANESE.match(end[-1]) and _CHINESE_OR_JAPANESE.match(start):
        return False
    return not divides_url(end, start)


def divides_url(line: str, following: str) -> bool:
    return bool(_OPEN_URL.search(line) and _REST_OF_URL.match(following))


def _keeps_hyphen(end: str, start: str, vocabulary: Vocabulary) -> bool:
    """The spelling elsewhere in the document decides; failing that, whether both halves are words."""
    head = _WORD.findall(end)[-1].lower()
    tail = found[0].lower() if (found := _WORD.search(start)) else ""
    solid, hyphenated = vocabulary[head + tail], vocabulary[f"{head}-{tail}"]
    if solid or hyphenated:
        return hyphenated > solid
    # A compound, a path or a file name is broken at a hyphen that it has anyway.
    if _COMPOUND.search(f"{end} {start}") or not (head + tail).isalpha():
        return True
    changes_case = start[0].isupper() != end[-2].isupper()
    return changes_case or all(
        len(half) >= _SHORTEST_PART_OF_A_COMPOUND and half in vocabulary for half in (head, tail)
    )
