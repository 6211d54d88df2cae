"""A page's own title, without the site's name around it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice

ENOUGH_TITLES = 20_000

_SEPARATOR = re.compile(r"(\s+(?:[-–—|·•»›/>]|::|--)\s+|\s*[|｜]\s*|:\s+)")
_BRACKETED = re.compile(r"(.+?) (?:\(((?:[^()]|\([^()]*\))+)\)|\[([^\[\]]+)\])")
_AFTER_HEADING, _BEFORE_HEADING = re.compile(r"\s*[-–—|·•»›｜]\s"), re.compile(r"\s[-–—|·•»›｜]\s*$")
_STRAY = re.compile(r"^[-–—|·•»›:]\s+|\s+[-–—|·•»›:]$")
_IDENTIFIER = re.compile(r"[a-z][\w.:-]*(?:\(\))?")
_LONGEST = 500


def parts_of(title: str) -> list[str]:
    """What stands in brackets at its end is one part."""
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
    """`site_parts` are cut from both ends. Where the h1 is one end of what is left, the rest is the site's too.

    If `site_parts` were learnt from the whole site, a rest that is a function's name is the page's own, and stays.
    """
    front, bracketed = _without_brackets(title)
    pieces = _SEPARATOR.split(front if bracketed and bracketed in site_parts else _STRAY.sub("", title))
    while len(pieces) > 1 and pieces[-1] in site_parts:
        del pieces[-2:]
    while len(pieces) > 1 and pieces[0] in site_parts:
        del pieces[:2]
    title = "".join(pieces)
    if knows_the_site and len(pieces) == 3 and pieces[0] == heading and _IDENTIFIER.fullmatch(pieces[2]):
        return title
    if heading and heading not in site_parts and (title in site_parts or _is_one_end(heading, title)):
        return heading
    return title or heading


def _without_brackets(title: str) -> tuple[str, str]:
    found = _BRACKETED.fullmatch(title) if title.endswith((")", "]")) and len(title) < _LONGEST else None
    return (found[1], found[2] or found[3]) if found else (_STRAY.sub("", title), "")


def _is_one_end(heading: str, title: str) -> bool:
    return bool(
        (title.startswith(heading) and _AFTER_HEADING.match(title, len(heading)))
        or (title.endswith(heading) and _BEFORE_HEADING.search(title, 0, len(title) - len(heading)))
    )
