"""Which URLs are alike, and how each is related to the page that it was found on.

An *entry* is one of many pages that a list or a text leads to, and is always fetched. Any other URL has a family.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from sitecrawl.rules.dates import stands_for_a_date
from sitecrawl.rules.skips import Skip
from sitecrawl.web.urls import path_of, site_of, split_origin

ANY, NUMBER = "*", "{n}"
OWN = "{page}"
"""In a tool's address, a part that is taken from the address of its page."""

_PARTS = re.compile(r"([/?&=:;,+])")
_EXTENSION = re.compile(r"\.[a-z][a-z0-9]{1,4}$")
_DIGITS = re.compile(r"\d[\d._-]*")
_FILE = re.compile(
    r"\.(jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|heic|mp[34]|m4[av]|og[gv]|wav|flac|webm|mov|avi|mkv|zip|t?gz|bz2|xz"
    r"|zst|tar|7z|rar|jar|whl|deb|rpm|dmg|exe|msi|iso|apk|woff2?|pdf|epub|docx?|xlsx?|pptx?|[ct]sv|rss|atom|xml|ics"
    r"|txt|md)$",
    re.IGNORECASE,
)
_PAGER = re.compile(r"[?&](?:\w*page\w*|pg?|offset|start|skip|after|cursor|next)=", re.IGNORECASE)
_A_BUCKET = re.compile(r"[\d._-]+|[0-9a-f]{1,2}|[0-9a-f]{16,}")
_FOLDERS_IN_A_FAMILY = 3
_RECURS = 5
_PAGES_WITH_A_TOOL = 3
_QUERIES_OF_A_PLAIN_PAGE = 2
_MAX_VALUES = 400_000


class Family(NamedTuple):
    """URLs that are sampled together, and the rule that may skip the rest of them."""

    skip: Skip
    shape: str


def file_family(url: str, referrer: str | None) -> Family | None:
    """For a URL that ends like a file. The folders of one post or one month are like those of the next."""
    path = unquote(path_of(url))
    ending = _FILE.search(path)
    if ending is None:
        return None
    own = set(_values_of(referrer)[-1:]) if referrer else set()
    folders = path.split("/")[1:-1][:_FOLDERS_IN_A_FAMILY]
    general = [ANY if folder in own or _A_BUCKET.fullmatch(folder) else folder for folder in folders]
    # A wiki's page about a picture is called File:Jar.jpg.
    namespace = "*:" if ":" in path.rpartition("/")[2] else ""
    return Family(Skip.FILE_FAMILY, "/".join([site_of(url), *general, f"{namespace}*.{ending[1].lower()}"]))


class Families:
    """Learns which parts of a site's URLs recur, and then gives each URL its family."""

    def __init__(self) -> None:
        self._counts = Counter[int]()
        self._known_values: set[int] = set()
        self._new_values: set[int] = set()

    def add(self, links: Iterable[tuple[str, str | None]]) -> None:
        """Each URL of a wave, with its referrer."""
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
        """None for an entry."""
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
        """If the URL is made from that page's address, as others are from other pages'."""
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
        least = max(_RECURS, self._counts[hash(skeleton)] ** 0.5)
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
        """It has several, and each is in other URLs too. An entry has an id of its own."""
        pairs, path = _pairs_of(url), path_of(url)
        if len(pairs) < 2 or path != path_of(referrer):
            return False
        return all(self._counts[hash((path, pair))] > 1 for pair in pairs)

    def _combines_folders(self, url: str, referrer: str) -> bool:
        """It adds to its referrer's folders, or swaps one of them, a name that earlier URLs had too."""
        values, earlier = Counter(_values_of(url)), Counter(_values_of(referrer))
        if "?" in url or len(values) < 2 or not all(hash(value) in self._known_values for value in values):
            return False
        if not earlier or values.total() < earlier.total() or (earlier - values).total() > (earlier.total() > 2):
            return False
        return not all(map(_DIGITS.fullmatch, values - earlier))


def traits_of(shape: str) -> list[str]:
    """What a family of views may share with others: its path, and each of its parameters."""
    path, mark, query = shape.partition("?")
    return [path, *query.split("&")] if mark else []


def turns_a_page(shape: str) -> bool:
    """A guess by a parameter's name, which only makes a sample larger."""
    return _PAGER.search(shape) is not None


def pattern_of(template: str) -> re.Pattern[str]:
    """It fits what `as_in_a_template` gives for any URL of that tool."""
    pattern = re.escape(template).replace(re.escape(OWN), "[^/?&]*").replace(re.escape(NUMBER), r"[\d._-]+")
    return re.compile(pattern)


def as_in_a_template(url: str) -> str:
    return site_of(url) + unquote(split_origin(url)[1])


def _templates_in(url: str, referrer: str | None) -> set[str | None]:
    """What is counted to find tools. Its address with an empty query counts that page's queries."""
    address, mark, _ = url.partition("?")
    templates = {_template_of(url, referrer)} if referrer else set()
    if mark:
        templates |= {address + mark, _template_of(url, address), _query_template_of(url, address)}
    return templates


def _query_template_of(url: str, page: str) -> str | None:
    """A query that is only added to a page's address is one tool in every folder, unless it turns a page."""
    address, mark, query = url.partition("?")
    return f"{site_of(url)}/{OWN}?{unquote(query)}" if mark and address == page and not turns_a_page(url) else None


def _template_of(url: str, referrer: str) -> str | None:
    """The URL with OWN for what it takes from its referrer's address. None if that is not what names the referrer."""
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
    """The end of its path, or of each of its parameters."""
    texts = [pair.partition("=")[2] for pair in _pairs_of(url)] or [path_of(url).removesuffix("/index.html")]
    ends = (_PARTS.split(unquote(text).rstrip("/"))[-1] for text in texts)
    return {_EXTENSION.sub("", end) for end in ends}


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


def _values_of(url: str) -> list[str]:
    return list(filter(None, _split(url)[2]))


def _pairs_of(url: str) -> set[str]:
    return set(filter(None, url.partition("?")[2].split("&")))


def _wildcard(value: str) -> str:
    extension = found[0] if (found := _EXTENSION.search(value)) else ""
    return value and (NUMBER if _DIGITS.fullmatch(value.removesuffix(extension)) else ANY) + extension
