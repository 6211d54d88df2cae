"""Secrets in URLs: a token that opens a site, and the id of a session."""

import re
from collections.abc import Iterable

_SECRET_NAMES = {"sig", "auth", "pw", "pwd"}
_SECRET_NAME_ENDINGS = (
    *("token", "secret", "password", "passwd", "signature", "credential", "jwt", "bypass"),
    *(f"{kind}{joint}key" for kind in ("api", "access", "auth") for joint in ("", "-", "_")),
)
# A random value under such a name picks a page, as `?docid=` and `?commit=` do.
_PAGE_NAMES = {"page", "doc", "document", "title", "name", "slug", "path", "file", "commit", "ref", "rev", "hash"}
_SHORTEST_RANDOM_VALUE = 12
_MIN_CHANGES_IN_A_RANDOM_VALUE = 3
_SEPARATOR = rb"(?:&amp;|&#0*38;|\\u0026|&)"
_BEFORE_A_PAIR = rb"(?:(?P<first>\?)|%b|;)" % _SEPARATOR
# The value must end here. `more` is the separator before the next pair.
_AFTER_A_PAIR = rb"(?![\w%.~+/=-]*\w)" + rb"(?P<more>%b)?" % _SEPARATOR
_REFERENCE_START = re.compile(rb"""[^\s"'<>()`]*$""")
_REFERENCE_END = re.compile(rb"""[^\s"'<>()`]*""")
_LONGEST_REFERENCE = 2000


def tokens_in(query: str) -> list[str]:
    """The `name=value` pairs that are secrets, by their name or by their look."""
    return [pair for pair in query.split("&") if _is_a_token(pair)]


def _is_a_token(pair: str) -> bool:
    name, _, value = pair.partition("=")
    name = name.lower()
    if name in _SECRET_NAMES or name.endswith(_SECRET_NAME_ENDINGS):
        return bool(value)
    return looks_random(value) and not _picks_a_page(name)


def _picks_a_page(name: str) -> bool:
    is_one_letter = len(name) == 1 and (name.isalnum() or name == "_")
    return is_one_letter or name in _PAGE_NAMES or name.endswith("id")


def looks_random(value: str) -> bool:
    """It is long, and changes between letters and digits more often than `release-2026-notes` does."""
    if len(value) < _SHORTEST_RANDOM_VALUE:
        return False
    return len(re.findall(r"[A-Za-z]\d|\d[A-Za-z]", value)) >= _MIN_CHANGES_IN_A_RANDOM_VALUE


def without_pairs(url: str, pairs: Iterable[str]) -> str:
    return remove_pairs(url.encode(), [re.escape(pair) for pair in pairs])[0].decode()


def remove_pairs(text: bytes, patterns: Iterable[str]) -> tuple[bytes, list[bytes]]:
    """`text` with each `name=value` that matches taken out of its URLs, and those URLs as they were written."""
    references: list[bytes] = []

    def remove(found: re.Match[bytes]) -> bytes:
        start = _REFERENCE_START.search(text, max(0, found.start() - _LONGEST_REFERENCE), found.start())
        end = _REFERENCE_END.match(text, found.end(), found.end() + _LONGEST_REFERENCE)
        references.append((start[0] if start else b"") + found[0] + (end[0] if end else b""))
        return b"?" if found["first"] and found["more"] else found["more"] or b""

    for pattern in patterns:
        text = re.sub(_BEFORE_A_PAIR + b"(?:%b)" % pattern.encode() + _AFTER_A_PAIR, remove, text)
    return text, references
