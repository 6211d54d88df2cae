"""A page's own title, without the site's name around it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice

ENOUGH_TITLES = 20_000

_SEPARATOR = re.compile(r"(\s+(?:[-–—|·•»›/>]|::|--)\s+|\s*[|｜]\s*|:\s+)")
_BRACKETED = re.compile(r"(.+?) (?:\(((?:[^()]|\([^()]*\))+)\)|\[([^\[\]]+)\])")
_MARKS = "-–—|·•»›"
_MARKS_AFTER_A_HEADING = tuple(f"{mark} " for mark in f"{_MARKS}｜")
_MARKS_BEFORE_A_HEADING = tuple(f" {mark}" for mark in f"{_MARKS}｜")
_STRAY_MARKS = {*_MARKS, ":"}
_IDENTIFIER = re.compile(r"[a-z][\w.:-]*(?:\(\))?")
_LONGEST_TITLE_WITH_BRACKETS = 499


def parts_of(title: str) -> list[str]:
    """The title, split at its separators. Text in brackets at its end is one part."""
    front, bracketed = _without_brackets(title)
    return [*_SEPARATOR.split(front)[::2], *filter(None, [bracketed])]


def repeated_parts(titles: Iterable[str]) -> Counter[str]:
    """The parts that more than half of the titles share, and in how many they stand."""
    counts, total = Counter[str](), 0
    for parts in map(parts_of, islice(titles, ENOUGH_TITLES)):
        counts.update(dict.fromkeys(parts, 1) if len(parts) > 1 else {})
        total += 1
    return Counter({part: count for part, count in counts.items() if count > max(1, total / 2)})


def own_title(title: str, heading: str, site_parts: Collection[str], *, knows_the_site: bool = False) -> str:
    """The title without `site_parts` at its ends. If what is left starts or ends with the h1, just the h1.

    `knows_the_site` says that `site_parts` were learnt from the whole site. A title like "Read a file — read_csv"
    then stays whole, since the function's name cannot be the site's.
    """
    pieces = _without_site_parts(title, site_parts)
    title = "".join(pieces)
    if knows_the_site and _is_heading_and_identifier(pieces[::2], heading):
        return title
    if heading and heading not in site_parts and (title in site_parts or _is_one_end(heading, title)):
        return heading
    return title or heading


def _without_site_parts(title: str, site_parts: Collection[str]) -> list[str]:
    """The parts that are left, with the separators between them. At least one part stays."""
    front, bracketed = _without_brackets(title)
    pieces = _SEPARATOR.split(front if bracketed and bracketed in site_parts else _without_stray_marks(title))
    while len(pieces) > 1 and pieces[-1] in site_parts:
        del pieces[-2:]
    while len(pieces) > 1 and pieces[0] in site_parts:
        del pieces[:2]
    return pieces


def _is_heading_and_identifier(parts: list[str], heading: str) -> bool:
    return parts[:-1] == [heading] and bool(_IDENTIFIER.fullmatch(parts[-1]))


def _without_brackets(title: str) -> tuple[str, str]:
    """`Knots (Pilot 2.0)` gives `Knots` and `Pilot 2.0`."""
    may_match = title.endswith((")", "]")) and len(title) <= _LONGEST_TITLE_WITH_BRACKETS
    if may_match and (found := _BRACKETED.fullmatch(title)):
        return found[1], found[2] or found[3]
    return _without_stray_marks(title), ""


def _without_stray_marks(title: str) -> str:
    """A template leaves its separator at one end, as in `Knots |`, when the site's name is empty."""
    first, space, rest = title.partition(" ")
    if space and first in _STRAY_MARKS:
        title = rest.lstrip()
    rest, space, last = title.rpartition(" ")
    return rest.rstrip() if space and last in _STRAY_MARKS else title


def _is_one_end(heading: str, title: str) -> bool:
    """Whether the title starts or ends with the heading, and a separator divides that from the rest."""
    if title.startswith(heading) and title.removeprefix(heading).lstrip().startswith(_MARKS_AFTER_A_HEADING):
        return True
    return title.endswith(heading) and title.removesuffix(heading).rstrip().endswith(_MARKS_BEFORE_A_HEADING)
