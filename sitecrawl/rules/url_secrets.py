"""Secrets in URLs: a token that opens a site, and the id of a session."""

import re
from collections.abc import Iterable

_NAMED_AS_A_SECRET = re.compile(
    r"(?:token|secret|passw(?:or)?d|signature|credential|jwt|bypass|(?:api|access|auth)[-_]?key)$|^(?:sig|auth|pwd?)$",
    re.IGNORECASE,
)
# A random value under such a name picks a page, as `?docid=` and `?commit=` do.
_NAMES_A_PAGE = re.compile(
    r"id$|^(?:\w|page|doc|document|title|name|slug|path|file|commit|ref|rev|hash)$", re.IGNORECASE
)
_SHORTEST_RANDOM_VALUE = 12
_SEPARATOR = rb"(?:&amp;|&#0*38;|\\u0026|&)"
_END_OF_A_VALUE = rb"(?![\w%.~+/=-]*\w)"
_REFERENCE = re.compile(rb"""[^\s"'<>()`]*$""")
_LONGEST_REFERENCE = 2000


def tokens_in(query: str) -> list[str]:
    """The `name=value` pairs that are secrets, by their name or by their look."""
    tokens = []
    for pair in query.split("&"):
        name, _, value = pair.partition("=")
        if (value and _NAMED_AS_A_SECRET.search(name)) or (looks_random(value) and not _NAMES_A_PAGE.search(name)):
            tokens.append(pair)
    return tokens


def looks_random(value: str) -> bool:
    """It is long, and changes between letters and digits more often than `release-2026-notes` does."""
    return len(value) >= _SHORTEST_RANDOM_VALUE and len(re.findall(r"[A-Za-z]\d|\d[A-Za-z]", value)) > 2


def without_pairs(url: str, pairs: Iterable[str]) -> str:
    return remove_pairs(url.encode(), [re.escape(pair) for pair in pairs])[0].decode()


def remove_pairs(text: bytes, patterns: Iterable[str]) -> tuple[bytes, list[bytes]]:
    """`text` with each `name=value` that matches taken out of its URLs, and those URLs as they were written."""
    references: list[bytes] = []

    def remove(found: re.Match[bytes]) -> bytes:
        start = _REFERENCE.search(text, max(0, found.start() - _LONGEST_REFERENCE), found.start())
        end = re.match(rb"""[^\s"'<>()`]*""", text[found.end() : found.end() + _LONGEST_REFERENCE])
        references.append((start[0] if start else b"") + found[0] + (end[0] if end else b""))
        return b"?" if found["first"] and found["more"] else found["more"] or b""

    for pattern in patterns:
        pair = rb"(?:(?P<first>\?)|%b|;)(?:%b)%b(?P<more>%b)?" % (
            _SEPARATOR,
            pattern.encode(),
            _END_OF_A_VALUE,
            _SEPARATOR,
        )
        text = re.sub(pair, remove, text)
    return text, references
