"""A page's own title, without the site's name around it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice

_ENOUGH_TITLES = 20_000
_SEPARATOR = re.compile(r"(\s+(?:[-–—|·•»›/]|::)\s+|\s*[|｜]\s*|:\s+)")
_AFTER_HEADING, _BEFORE_HEADING = re.compile(r"\s*[-–—|·•»›｜]\s"), re.compile(r"\s[-–—|·•»›｜]\s*$")


def parts_of(title: str) -> list[str]:
    return _SEPARATOR.split(title)[::2]


def repeated_parts(titles: Iterable[str]) -> Counter[str]:
    """The parts that more than half of a site's titles share, and in how many they stand."""
    counts, total = Counter[str](), 0
    for parts in map(parts_of, islice(titles, _ENOUGH_TITLES)):
        counts.update(dict.fromkeys(parts, 1) if len(parts) > 1 else {})
        total += 1
    return Counter({part: count for part, count in counts.items() if count > max(1, total / 2)})


def own_title(title: str, heading: str, site_parts: Collection[str]) -> str:
    """`site_parts` are cut from both ends. Where the h1 is one end of what is left, the rest is the site's too."""
    pieces = _SEPARATOR.split(title)
    while len(pieces) > 1 and pieces[-1] in site_parts:
        del pieces[-2:]
    while len(pieces) > 1 and pieces[0] in site_parts:
        del pieces[:2]
    title = "".join(pieces)
    if heading and heading not in site_parts and (title in site_parts or _is_one_end(heading, title)):
        return heading
    return title or heading


def _is_one_end(heading: str, title: str) -> bool:
    return bool(
        (title.startswith(heading) and _AFTER_HEADING.match(title, len(heading)))
        or (title.endswith(heading) and _BEFORE_HEADING.search(title, 0, len(title) - len(heading)))
    )
