"""URLs that a site can make without end."""

import re
from collections import Counter
from functools import lru_cache
from urllib.parse import parse_qsl

from sitecrawl.web.urls import path_of, split_origin, url_key

REPEATS = 4
CHAIN = 25

_ARRANGES = re.compile(r"(?:sort|order)(?:_?(?:by|order|dir|field))?|dir(?:ection)?|limit|per_?page|page_?size|layout")
_FILTERS = re.compile(
    r"(?:\w*filter|\w*facet|refine|attr(?:ibute)?s?(?![a-z])|f[\[_]|fq$).*"
    r"|colou?rs?|sizes?|brands?|.*price.*|rating|material|.*\[\]"
)
_PAGES = re.compile(r"p|pg|paged?|start|offset|lang|locale|hl")
_TOKEN = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z0-9]{16,}|(?<==)\d{10,}|(?<==)0\.\d{8,}")
_DATE_IN_A_URL = re.compile(r"(?<!\d)(?:19|2[01])\d\d(?:[01]\d[0-3]\d)?(?!\d)")


def repetition_in(url: str) -> str | None:
    segments = [segment for segment in path_of(url).split("/") if segment]
    if len(segments) >= REPEATS and (most := Counter(segments).most_common(1)[0])[1] >= REPEATS:
        return f"/{most[0][:40]}/ repeats in the path"
    pairs = parse_qsl(url.partition("?")[2], keep_blank_values=True) if "&" in url else []
    name, count = Counter(name.replace("amp;", "") for name, _ in pairs).most_common(1)[0] if pairs else ("", 0)
    if count >= REPEATS:
        return f"the parameter {name[:40]} repeats"
    if twice := next(
        (name for (name, _), count in Counter(pairs).items() if count > 1 and _FILTERS.fullmatch(name)), None
    ):
        return f"the parameter {twice[:40]} repeats"
    # A link to the login page that names the page it is on, followed from there.
    return "the URL holds itself" if "%252525" in url else None


def permutation_of(url: str, referrer: str) -> str | None:
    """For a link that only sorts, or further filters, the list that it is on."""
    if "?" not in url or path_of(url) != path_of(referrer):
        return None
    pairs, before = _choices(url), _choices(referrer)
    added = sorted(name for name, _ in pairs - before)
    if sets_the_page(url, referrer):
        return None
    if arranged := next(filter(_ARRANGES.fullmatch, added), None):
        return f"the same list, arranged by {arranged}="
    earlier = {pair for pair in before if not _PAGES.fullmatch(pair[0])}
    filters = sum(bool(_FILTERS.fullmatch(name)) for name, _ in pairs)
    is_narrower = added and earlier and earlier < pairs and (filters > 1 or len(earlier) > 1)
    return "the same list, with ever more filters" if is_narrower else None


def has_a_filter(url: str) -> bool:
    return "?" in url and any(_FILTERS.fullmatch(name) for name, _ in _choices(url))


def sets_the_page(url: str, referrer: str) -> bool:
    """Whether it leads to another page of the same list, or to another language."""
    return any(_PAGES.fullmatch(name) for name, _ in _choices(url) - _choices(referrer))


def _choices(url: str) -> set[tuple[str, str]]:
    """The query's parameters, without one that only selects the first page."""
    pairs = {(name, each) for name, value in parse_qsl(url.lower().partition("?")[2]) for each in value.split(",")}
    return {(name, value) for name, value in pairs if not (_PAGES.fullmatch(name) and value in ("0", "1"))}


def has_a_date(url: str) -> bool:
    return bool(_DATE_IN_A_URL.search(split_origin(url)[1]))


@lru_cache(maxsize=10_000)
def without_tokens(url: str) -> str | None:
    """The key of a URL with what looks like a session id masked. None if it has none."""
    masked, count = _TOKEN.subn("*", url_key(url))
    return masked if count else None
