"""The values of HTTP headers: Link, Refresh, Cookie, and the validators of a conditional request."""

import re
from collections.abc import Iterable

from sitecrawl.web.dates import is_placeholder, parse_date

_COMPRESSED = re.compile(r'-(?:gzip|br|deflate)"$')
_LINK = re.compile(r"<([^>]*)>([^<]*)")
_REL = re.compile(r"""\brel\s*=\s*(?:"([^"]*)"|([^\s;,]*))""")
_REFRESH = re.compile(r"""\s*(\d+)[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
# A page that waits longer than this is meant to be read.
_MAX_REDIRECT_SECONDS = 5
_START_OF_1980 = 315_532_800
_DAY = 24 * 3600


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


def cookie_pairs(header: str) -> dict[str, str]:
    """Each name in a Cookie header, with its `name=value`. Of two with one name, the later counts."""
    return {pair.partition("=")[0]: pair for pair in map(str.strip, header.split(";")) if pair}


def plain_validator(value: str) -> str:
    """An ETag as it is for the same file, however that was compressed."""
    return _COMPRESSED.sub('"', value.removeprefix("W/"))


def conditions(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The request headers that ask whether the answer that had `headers` has changed."""
    validators = dict(headers)
    tag, date = validators.get("ETag", ""), validators.get("Last-Modified", "")
    # Where every build has one fixed time, the ETag is usually made from that time and the file's size.
    if _is_a_fixed_time(date) or _holds_a_fixed_time(tag):
        return {}
    # Apache adds -gzip to an ETag, and then does not know it as its own.
    if _COMPRESSED.search(tag):
        tag = "" if date else ", ".join([tag, _COMPRESSED.sub('"', tag)])
    return {name: value for name, value in (("If-None-Match", tag), ("If-Modified-Since", date)) if value}


def updated_by_304(stored: Iterable[tuple[str, str]], fresh: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The stored headers stay, except those that the 304 sends anew (RFC 9111, section 3.2)."""
    names = {name for name, _ in fresh}
    return [*fresh, *((name, value) for name, value in stored if name not in names)]


def _is_a_fixed_time(date: str) -> bool:
    """One that cannot be read, as 1970 cannot, is no better."""
    moment = parse_date(date)
    return bool(date) and (moment is None or is_placeholder(moment))


def _holds_a_fixed_time(tag: str) -> bool:
    """nginx, Express and Apache write the file's time in hexadecimal: in seconds, milliseconds or microseconds."""
    numbers = [int(part, 16) for part in re.findall(r"\b[0-9a-f]{8,13}\b", tag)]
    return any(abs(number / unit - _START_OF_1980) < _DAY for number in numbers for unit in (1, 10**3, 10**6))
