"""The values of HTTP headers: Link, Refresh, Cookie, and the validators of a conditional request."""

import re
from collections.abc import Iterable

_COMPRESSED_ETAG_ENDINGS = ('-gzip"', '-br"', '-deflate"')
_LINK = re.compile(r"<([^>]*)>([^<]*)")
_REL = re.compile(r"""\brel\s*=\s*(?:"([^"]*)"|([^\s;,]*))""")
_REFRESH = re.compile(r"""\s*(\d+)[\d.]*\s*[;,]\s*(?:url\s*=\s*)?(?:"([^"]+)|'([^']+)|([^"'].*))""", re.IGNORECASE)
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
    """The target of a Refresh header or tag, unless it waits too long to count as a redirect."""
    found = _REFRESH.match(value)
    if found is None or float(found[1]) > _MAX_REDIRECT_SECONDS:
        return None
    return found[2] or found[3] or found[4]


def cookie_pairs(header: str) -> dict[str, str]:
    """Each name in a Cookie header, with its `name=value`. Of two with one name, the later counts."""
    return {pair.partition("=")[0]: pair for pair in map(str.strip, header.split(";")) if pair}


def plain_validator(value: str) -> str:
    """An ETag without the marks that compression adds, so that it is equal for equal files."""
    return _without_coding(value.removeprefix("W/"))


def _without_coding(tag: str) -> str:
    return tag.rpartition("-")[0] + '"' if tag.endswith(_COMPRESSED_ETAG_ENDINGS) else tag


def conditions(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The headers of a conditional request, made from the `headers` of the earlier response."""
    validators = dict(headers)
    tag, date = validators.get("ETag", ""), validators.get("Last-Modified", "")
    # Apache adds -gzip to an ETag, but does not recognize that ETag when it comes back.
    if tag.endswith(_COMPRESSED_ETAG_ENDINGS):
        tag = "" if date else f"{tag}, {_without_coding(tag)}"
    return {name: value for name, value in (("If-None-Match", tag), ("If-Modified-Since", date)) if value}


def updated_by_304(stored: Iterable[tuple[str, str]], fresh: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The stored headers stay, except those that the 304 sends anew (RFC 9111, section 3.2)."""
    names = {name for name, _ in fresh}
    return [*fresh, *((name, value) for name, value in stored if name not in names)]
