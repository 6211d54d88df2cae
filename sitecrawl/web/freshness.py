"""For how long a private cache may use an answer again without asking, by RFC 9111."""

from collections.abc import Mapping
from http import HTTPStatus

from sitecrawl.web.dates import parse_date

# The lifetime of a response that states none. Section 4.2.2 leaves it to the cache.
_SECONDS_IF_UNSTATED = 3600
_CACHEABLE_STATUSES = (HTTPStatus.OK, HTTPStatus.NOT_FOUND)
_MAX_DIGITS = 10


def seconds_fresh(status: int, headers: Mapping[str, str]) -> float:
    """The names in `headers` are in lower case."""
    parts = (part.partition("=") for part in headers.get("cache-control", "").lower().split(","))
    directives = {name.strip(): value.strip(' "') for name, _, value in parts}
    forbids_reuse = directives.keys() & {"no-store", "no-cache"} or "*" in headers.get("vary", "")
    if forbids_reuse or status not in _CACHEABLE_STATUSES:
        return 0
    age = _seconds(headers.get("age", ""))
    if "max-age" in directives:
        return _seconds(directives["max-age"]) - age
    if "expires" in headers:
        expires, now = parse_date(headers["expires"]), parse_date(headers.get("date", ""))
        return (expires - now).total_seconds() - age if expires and now else 0
    return _SECONDS_IF_UNSTATED


def _seconds(text: str) -> int:
    return int(text[:_MAX_DIGITS]) if text.isascii() and text.isdigit() else 0
