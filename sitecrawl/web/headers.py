"""The Link and Refresh headers, which a page's head can also hold."""

import re

_LINK = re.compile(r"<([^>]*)>([^<]*)")
_REL = re.compile(r"""\brel\s*=\s*(?:"([^"]*)"|([^\s;,]*))""")
_REFRESH = re.compile(r"""\s*(\d+)[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
# A page that waits longer than this is meant to be read.
_MAX_REDIRECT_SECONDS = 5


def linked_as(header: str, relation: str, media_type: str = "") -> str | None:
    """The first reference in a Link header that has that relation (RFC 8288)."""
    for reference, parameters in _LINK.findall(header):
        rel = _REL.search(parameters.lower())
        if rel and relation in (rel[1] or rel[2] or "").split() and media_type in parameters:
            return str(reference)
    return None


def refresh_reference(value: str) -> str | None:
    """Where a refresh sends the reader at once."""
    found = _REFRESH.match(value)
    return found[2] if found and float(found[1]) <= _MAX_REDIRECT_SECONDS else None
