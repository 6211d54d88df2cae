"""The shape of a URL: its path and parameters, with only the values that recur on its site."""

import re
from collections import Counter
from collections.abc import Iterable

from sitecrawl.rules.traps import has_a_filter
from sitecrawl.web.urls import site_of, split_origin

ANY, NUMBER = "*", "{n}"
FACETS = " filters)"

_PARTS = re.compile(r"([/?&=:;,+])")
_EXTENSION = re.compile(r"\.[a-z]{2,5}$")
_DIGITS = re.compile(r"\d[\d._-]*")
_RECURS = 5
_MAX_VALUES = 200_000


def _split(url: str) -> tuple[str, list[str], list[str]]:
    """Its skeleton, the text between its values, and its values. A parameter's name is no value."""
    path, mark, query = split_origin(url)[1].replace("%3A", ":").partition("?")
    pieces = _PARTS.split(path)
    joints, values = pieces[1::2], pieces[2::2]
    for number, pair in enumerate(sorted(query.split("&")) if mark else ()):
        name, _, value = pair.partition("=")
        joints.append(f"{'&' if number else '?'}{name}=")
        values.append(value)
    return site_of(url) + "".join(joints), joints, values


def _wildcard(value: str) -> str:
    extension = found[0] if (found := _EXTENSION.search(value)) else ""
    return value and (NUMBER if _DIGITS.fullmatch(value.removesuffix(extension)) else ANY) + extension


class Shapes:
    """Learns which values recur, and then gives each URL its shape, such as example.com/item/{n}/report?step=*."""

    def __init__(self) -> None:
        self._counts = Counter[int]()
        self._known_values: set[int] = set()
        self._new_values: set[int] = set()

    def add(self, urls: Iterable[str]) -> None:
        self._known_values |= self._new_values
        self._new_values = set()
        for url in urls:
            skeleton, _, values = _split(url)
            has_room = len(self._counts) < _MAX_VALUES
            for key in (hash(skeleton), *(hash((skeleton, *each)) for each in enumerate(values))):
                if has_room or key in self._counts:
                    self._counts[key] += 1
            self._new_values.update(map(hash, values) if has_room else ())

    def of(self, url: str) -> str:
        """A value is kept if it recurs in at least the square root of the URLs that share its skeleton.

        On a site with URLs like /PAGE/TOOL, that keeps the few tools and makes a wildcard of the many pages.
        """
        skeleton, joints, values = _split(url)
        least = max(_RECURS, self._counts[hash(skeleton)] ** 0.5)
        recurs = [self._counts[hash((skeleton, *each))] >= least for each in enumerate(values)]
        parts = (
            joint + (value if is_kept and not _DIGITS.fullmatch(value) else _wildcard(value))
            for joint, value, is_kept in zip(joints, values, recurs, strict=True)
        )
        return site_of(url) + "".join(parts)

    def of_facets(self, url: str, referrer: str) -> str | None:
        """One shape for all URLs that name a filter, or add to their referrer's choices what earlier URLs had too."""
        if has_a_filter(url):
            return f"{site_of(url)}/*?(any{FACETS}"
        values = choices_in(url)
        is_a_combination = len(values) > 1 and all(hash(value) in self._known_values for value in values)
        if not (is_a_combination and narrows(url, referrer)) or all(
            map(_DIGITS.fullmatch, set(values) - set(choices_in(referrer)))
        ):
            return None
        return f"{site_of(url)}/({len(values)} folders and{FACETS}"


def choices_in(url: str) -> list[str]:
    return list(filter(None, _split(url)[2]))


def narrows(url: str, referrer: str) -> bool:
    """Whether it has all of the referrer's choices and more, or all but one that it has changed."""
    own, earlier = Counter(choices_in(url)), Counter(choices_in(referrer))
    return bool(earlier) and own.total() >= earlier.total() and (earlier - own).total() <= (earlier.total() > 2)


def is_distinctive(shape: str) -> bool:
    """False for a shape like `/*/*`, whose URLs share only their number of folders."""
    target = shape.partition("/")[2].replace(NUMBER, "")
    return FACETS in shape or shape.count(NUMBER) > 1 or any(map(str.isalpha, _EXTENSION.sub("", target)))


def pattern_of(shape: str) -> re.Pattern[str]:
    """It fits what `in_shape_order` gives for any URL that may have that shape."""
    return re.compile(re.escape(shape).replace(re.escape(ANY), "[^/?&]*").replace(re.escape(NUMBER), r"[\d._-]+"))


def in_shape_order(url: str) -> str:
    """The URL as a shape writes it: with no scheme, and with its parameters sorted."""
    _, joints, values = _split(url)
    return site_of(url) + "".join(map(str.__add__, joints, values))
