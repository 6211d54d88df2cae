"""The folders in which a site keeps the versions of its documentation."""

import re

from sitecrawl.web.urls import segments_of

Path = tuple[str, ...]

CURRENT = ("stable", "current", "latest")
UNRELEASED = ("dev", "devel", "next", "nightly", "unstable", "unreleased", "master", "main")

_VERSION = re.compile("|".join([r"(?:[a-z]+-)?(?:v?\d+(?:\.[\dx]+)+|v\d+)(?:-\w+)?", *CURRENT, *UNRELEASED]))
_PARAMETER = re.compile(r"[?&](?:version|ver|v|view|release)=([^&#]+)")


def version_in(path: Path) -> tuple[Path, str] | None:
    """What comes before the first segment that may be a version, and that segment."""
    return next(((path[:n], segment) for n, segment in enumerate(path) if _VERSION.fullmatch(segment)), None)


def preference(name: str, wanted: str | None, start: str | None) -> tuple[int, list[int]]:
    """Sorts the main version first. `name` is empty for pages in no version's folder; `start` is the start page's."""
    order = [wanted, *([] if start in UNRELEASED else [start]), "", *CURRENT]
    tier = order.index(name) if name in order else len(order) + (name in UNRELEASED)
    return tier, [-int(number) for number in re.findall(r"\d+", name)]


def path_with_version(url: str) -> Path:
    """Its segments. A version that is a parameter, as in `?version=2.0`, counts as a folder above them all."""
    parameter = _PARAMETER.search(url) if "?" in url else None
    is_a_version = parameter and _VERSION.fullmatch(parameter[1])
    return (*([parameter[1]] if parameter and is_a_version else []), *segments_of(url))


def version_of(url: str) -> str:
    return found[1] if (found := version_in(path_with_version(url))) else ""
