"""Undo what typesetting does to words: ligatures, loose accents and hyphens at the ends of lines."""

import re
import unicodedata
from collections import Counter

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
_UNSPACED_SCRIPT = re.compile("[\u3000-\u9fff\uff00-\uffef]{2}")
_OPEN_URL = re.compile(r"https?:(?:\S*[/_=?.])?$")
_REST_OF_URL = re.compile(r"(?!\S*https?:)\S*(?:/|\w\.\w\w)")


def clean(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = text.translate(_REPLACEMENTS).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        text = _LOOSE_ACCENT.sub(_accented, text)
    return " ".join(text.split())


def _accented(found: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])
    return letter if len(letter) == 1 else found[0]


def shifted(text: str, shift: int) -> str:
    """As a superscript if `shift` is 1, and as a subscript if it is -1."""
    if not shift or not any(map(str.isalnum, text)) or text in _ORDINAL_ENDINGS:
        return text
    written = text.translate(_SUPERSCRIPTS if shift > 0 else _SUBSCRIPTS)
    if not any(letter.isalnum() and letter in text for letter in written):
        return written
    mark = "^" if shift > 0 else "_"
    return f"{mark}{text}" if len(text) == 1 else f"{mark}({text})"


def count_words(lines: list[str]) -> Counter[str]:
    """The words of a document, less the halves of those that a line break divides."""
    whole = re.sub(r"\b\w+-\n\w+", " ", "\n".join(lines))
    return Counter(_WORD.findall(whole.lower()))


def join_lines(lines: list[str], words: Counter[str]) -> str:
    parts = lines[:1]
    for line in lines[1:]:
        end, start = parts[-1].rpartition(" ")[2], line.partition(" ")[0]
        if _HYPHENATED.search(end):
            if not _keeps_hyphen(end, start, words):
                parts[-1] = parts[-1][:-1]
        elif not (_UNSPACED_SCRIPT.match(end[-1] + start) or divides_url(end, start)):
            parts.append(" ")
        parts.append(line)
    return "".join(parts).replace("\xad", "")


def divides_url(line: str, following: str) -> bool:
    return bool(_OPEN_URL.search(line) and _REST_OF_URL.match(following))


def _keeps_hyphen(end: str, start: str, words: Counter[str]) -> bool:
    """The spelling elsewhere in the document decides; failing that, whether both halves are words."""
    head, tail = _WORD.findall(end)[-1].lower(), "".join(_WORD.findall(start)[:1]).lower()
    solid, hyphenated = words[head + tail], words[f"{head}-{tail}"]
    if solid or hyphenated:
        return hyphenated > solid
    # A compound, a path or a file name is broken at a hyphen that it has anyway.
    if (
        re.search(r"\w[-./]\w", end + " " + start)
        or not (head + tail).isalpha()
        or start[0].isupper() != end[-2].isupper()
    ):
        return True
    return len(head) > 3 and len(tail) > 3 and head in words and tail in words
