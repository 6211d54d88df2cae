"""The folders in which a site keeps the versions of its documentation."""

import re
from urllib.parse import parse_qsl

from sitecrawl.text.plain import numbers_in
from sitecrawl.web.urls import segments_of

Path = tuple[str, ...]

CURRENT = ("stable", "current", "latest")
UNRELEASED = ("dev", "devel", "next", "nightly", "unstable", "unreleased", "master", "main")

VERSION_NUMBER = re.compile(r"\d+(?:\.[\dx]+)+")

_NUMBERED_FOLDER = rf"(?:[a-z]+-)?(?:v?{VERSION_NUMBER.pattern}|v\d+)(?:-\w+)?"
_VERSION = re.compile("|".join([_NUMBERED_FOLDER, *CURRENT, *UNRELEASED]))
_VERSION_PARAMETERS = {"version", "ver", "v", "view", "release"}


def version_in(path: Path) -> tuple[Path, str] | None:
    """What comes before the first segment that may be a version, and that segment."""
    return next(((path[:n], segment) for n, segment in enumerate(path) if _VERSION.fullmatch(segment)), None)


def preference(name: str, wanted: str | None, start: str | None) -> tuple[int, list[int]]:
    """A sort key that puts the main version first, and higher numbers before lower ones.

    `name` is empty for pages in no version's folder. `start` is the version of the start page.
    """
    order = [wanted, "", *CURRENT] if start in UNRELEASED else [wanted, start, "", *CURRENT]
    if name in order:
        tier = order.index(name)
    elif name in UNRELEASED:
        tier = len(order) + 1
    else:
        tier = len(order)
    return tier, [-int(number) for number in numbers_in(name)]


def path_with_version(url: str) -> Path:
    """The URL's path segments. A version in its query, as in `?version=2.0`, counts as the first of them."""
    version = _version_in_query(url) if "?" in url else None
    return (version, *segments_of(url)) if version else tuple(segments_of(url))


def _version_in_query(url: str) -> str | None:
    query = url.partition("?")[2].partition("#")[0]
    value = next((value for name, value in parse_qsl(query) if name in _VERSION_PARAMETERS), "")
    return value if _VERSION.fullmatch(value) else None


def version_of(url: str) -> str:
    return found[1] if (found := version_in(path_with_version(url))) else ""
