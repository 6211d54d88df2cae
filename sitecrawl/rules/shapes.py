"""Which URLs are alike, and how each is related to the page that it was found on.

An *entry* is one of many pages that a list or a text leads to, and is always fetched. Any other URL has a *family*,
of which a sample is fetched first. A *tool* is a link that every page has for itself, like /PAGE/edit.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from sitecrawl.rules.dates import stands_for_a_date
from sitecrawl.rules.files import file_extension
from sitecrawl.rules.skips import Skip
from sitecrawl.web.urls import path_of, site_of, split_origin

ANY, NUMBER = "*", "{n}"
OWN = "{page}"
"""In a tool's address, a part that is taken from the address of its page."""

_PARTS = re.compile(r"([/?&=:;,+])")
_EXTENSION = re.compile(r"\.[a-z][a-z0-9]{1,4}$")
_DIGITS = re.compile(r"\d[\d._-]*")
_PAGER = re.compile(r"[?&](?:\w*page\w*|pg?|offset|start|skip|after|cursor|next)=", re.IGNORECASE)
# A folder named for a date, a number or a hash.
_A_BUCKET = re.compile(r"[\d._-]+|[0-9a-f]{1,2}|[0-9a-f]{16,}")
_FOLDERS_IN_A_FAMILY = 3
_MIN_RECURRENCES = 5
_MIN_FOLDERS_FOR_A_SWAP = 3
_PAGES_WITH_A_TOOL = 3
_QUERIES_OF_A_PLAIN_PAGE = 2
_MAX_VALUES = 400_000


class Family(NamedTuple):
    """URLs that are sampled together, and the rule that may skip the rest of them."""

    skip: Skip
    shape: str


def file_family(url: str, referrer: str | None) -> Family | None:
    """The family of a URL with a file's extension. Folders named for one post or one month become wildcards."""
    extension = file_extension(url)
    if not extension:
        return None
    own = set(_values_of(referrer)[-1:]) if referrer else set()
    path = unquote(path_of(url))
    folders = path.split("/")[1:-1][:_FOLDERS_IN_A_FAMILY]
    general = [ANY if folder in own or _A_BUCKET.fullmatch(folder) else folder for folder in folders]
    # A wiki's page about a picture is called File:Jar.jpg.
    namespace = "*:" if ":" in path.rpartition("/")[2] else ""
    return Family(Skip.FILE_FAMILY, "/".join([site_of(url), *general, f"{namespace}*.{extension}"]))


class Families:
    """Learns which parts of a site's URLs recur, and then gives each URL its family."""

    def __init__(self) -> None:
        self._counts = Counter[int]()
        self._known_values: set[int] = set()
        self._new_values: set[int] = set()

    def add(self, links: Iterable[tuple[str, str | None]]) -> None:
        """Count the parts of each URL of a wave. `links` are (URL, referrer)."""
        self._known_values |= self._new_values
        self._new_values = set()
        for url, referrer in links:
            skeleton, _, values = _split(url)
            keys = [skeleton, *((skeleton, *each) for each in enumerate(values))]
            keys += [(path_of(url), pair) for pair in _pairs_of(url)]
            keys += filter(None, _templates_in(url, referrer))
            has_room = len(self._counts) < _MAX_VALUES
            self._counts.update(key for key in map(hash, keys) if has_room or key in self._counts)
            self._new_values.update(map(hash, values) if has_room else ())

    def of(self, url: str, referrer: str) -> Family | None:
        """The URL's family, or None for an entry."""
        if self._combines_parameters(url, referrer):
            return Family(Skip.FILTER, self._with_changed_parameters(url, referrer))
        if tool := self.tool(url, referrer):
            return tool
        if self._combines_folders(url, referrer):
            return Family(Skip.FILTER, f"{site_of(url)}/{_values_of(url)[0]}/…")
        shape = self._shape_of(url)
        if shape == self._shape_of(referrer) or (stands_for_a_date(url) and stands_for_a_date(referrer)):
            return Family(Skip.SERIES, shape)
        return Family(Skip.VIEW, self._with_changed_parameters(url, referrer)) if "?" in url else None

    def tool(self, url: str, page: str) -> Family | None:
        """The URL's family, if it is made from the address of `page` in the same way as several other pages' links."""
        # A page with many queries for itself is a list, and those are its filters.
        has_few_queries = self._counts[hash(f"{page}?")] <= _QUERIES_OF_A_PLAIN_PAGE
        for template in (_query_template_of(url, page) if has_few_queries else None, _template_of(url, page)):
            if template and self._counts[hash(template)] >= _PAGES_WITH_A_TOOL:
                return Family(Skip.TOOL, _DIGITS.sub(NUMBER, template))
        return None

    def _shape_of(self, url: str) -> str:
        """Such as example.com/item/{n}/report?step=*.

        A value is kept if it recurs in at least the square root of the URLs that share its skeleton. On a site with
        URLs like /PAGE/TOOL, that keeps the few tools and makes a wildcard of the many pages.
        """
        skeleton, joints, values = _split(url)
        least = max(_MIN_RECURRENCES, self._counts[hash(skeleton)] ** 0.5)
        shape = site_of(url)
        for number, (joint, value) in enumerate(zip(joints, values, strict=True)):
            recurs = self._counts[hash((skeleton, number, value))] >= least and not _DIGITS.fullmatch(value)
            shape += joint + (value if recurs else _wildcard(value))
        return shape.removesuffix("/")

    def _with_changed_parameters(self, url: str, referrer: str) -> str:
        """Its path, and the parameters that its link sets. So a pager is in another family than a sorting."""
        before = _pairs_of(referrer) if path_of(url) == path_of(referrer) else set()
        names = sorted({pair.partition("=")[0] for pair in (_pairs_of(url) - before) or _pairs_of(url)})
        return f"{site_of(url)}{_DIGITS.sub(NUMBER, path_of(url))}?{'&'.join(f'{name}={ANY}' for name in names)}"

    def _combines_parameters(self, url: str, referrer: str) -> bool:
        """Whether it has several parameters that other URLs have too, as a filter does. An entry has a unique id."""
        pairs, path = _pairs_of(url), path_of(url)
        if len(pairs) <= 1 or path != path_of(referrer):
            return False
        return all(self._counts[hash((path, pair))] > 1 for pair in pairs)

    def _combines_folders(self, url: str, referrer: str) -> bool:
        """Whether it is a filter like /shop/red/large: its referrer's folders, and a name that earlier URLs had."""
        if "?" in url:
            return False
        values = Counter(_values_of(url))
        if len(values) <= 1 or not all(hash(value) in self._known_values for value in values):
            return False
        earlier = Counter(_values_of(referrer))
        adds_only_numbers = all(map(_DIGITS.fullmatch, values - earlier))
        return _extends_or_swaps(values, earlier) and not adds_only_numbers


def _extends_or_swaps(folders: Counter[str], earlier: Counter[str]) -> bool:
    """Whether `folders` has all of `earlier`. In a long path, one of them may have been swapped for another."""
    if not earlier or folders.total() < earlier.total():
        return False
    swaps_allowed = 1 if earlier.total() >= _MIN_FOLDERS_FOR_A_SWAP else 0
    return (earlier - folders).total() <= swaps_allowed


def traits_of(shape: str) -> list[str]:
    """What a family of views may share with others: its path, and each of its parameters."""
    path, mark, query = shape.partition("?")
    return [path, *query.split("&")] if mark else []


def turns_a_page(shape: str) -> bool:
    """Whether a parameter is named like a pager's. This guess only makes a sample larger."""
    return _PAGER.search(shape) is not None


def pattern_of(template: str) -> re.Pattern[str]:
    """A pattern that matches every URL of a tool, once `as_in_a_template` has respelled the URL."""
    pattern = re.escape(template).replace(re.escape(OWN), "[^/?&]*").replace(re.escape(NUMBER), r"[\d._-]+")
    return re.compile(pattern)


def as_in_a_template(url: str) -> str:
    return site_of(url) + unquote(split_origin(url)[1])


def _templates_in(url: str, referrer: str | None) -> set[str | None]:
    """The keys that are counted to find tools. The key `ADDRESS?` counts how many queries that address has."""
    address, mark, _ = url.partition("?")
    templates = {_template_of(url, referrer)} if referrer else set()
    if mark:
        templates |= {address + mark, _template_of(url, address), _query_template_of(url, address)}
    return templates


def _query_template_of(url: str, page: str) -> str | None:
    """The template of a query added to `page`, like /{page}?print=1, whatever its folder. None for a pager's query."""
    address, mark, query = url.partition("?")
    return f"{site_of(url)}/{OWN}?{unquote(query)}" if mark and address == page and not turns_a_page(url) else None


def _template_of(url: str, referrer: str) -> str | None:
    """The URL with OWN in place of its referrer's name, like /{page}/edit. None if it does not hold that name."""
    naming = _naming_values(referrer)
    pieces = _PARTS.split(unquote(split_origin(url)[1]))
    is_taken = False
    for number in range(0, len(pieces), 2):
        value = _EXTENSION.sub("", pieces[number])
        is_a_name = pieces[number + 1 : number + 2] == ["="]
        if value and value in naming and not is_a_name:
            pieces[number], is_taken = OWN + pieces[number].removeprefix(value), True
    return site_of(url) + "".join(pieces) if is_taken else None


def _naming_values(url: str) -> set[str]:
    """What names a page: the last part of each parameter's value, or else of its path."""
    texts = [pair.partition("=")[2] for pair in _pairs_of(url)] or [path_of(url).removesuffix("/index.html")]
    ends = (_PARTS.split(unquote(text).rstrip("/"))[-1] for text in texts)
    return {_EXTENSION.sub("", end) for end in ends}


def _split(url: str) -> tuple[str, list[str], list[str]]:
    """The URL's skeleton, the joints between its values, and its values. A parameter's name is part of a joint."""
    path, mark, query = split_origin(url)[1].replace("%3A", ":").partition("?")
    pieces = _PARTS.split(path)
    joints, values = pieces[1::2], pieces[2::2]
    pairs = sorted(query.split("&")) if mark else []
    for number, pair in enumerate(pairs):
        name, _, value = pair.partition("=")
        joints.append(f"{'&' if number else '?'}{name}=")
        values.append(value)
    return site_of(url) + "".join(joints), joints, values


def _values_of(url: str) -> list[str]:
    return list(filter(None, _split(url)[2]))


def _pairs_of(url: str) -> set[str]:
    return set(filter(None, url.partition("?")[2].split("&")))


def _wildcard(value: str) -> str:
    """`{n}.html` for `12.html`, and `*` for `knots`."""
    if not value:
        return ""
    extension = found[0] if (found := _EXTENSION.search(value)) else ""
    is_a_number = _DIGITS.fullmatch(value.removesuffix(extension))
    return (NUMBER if is_a_number else ANY) + extension
