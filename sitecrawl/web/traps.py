"""URLs and pages that a site can make without end."""

import hashlib
import re
from collections import Counter
from functools import lru_cache
from urllib.parse import parse_qsl

from sitecrawl.web.markdown import LINK_TARGET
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
_MONTH_OR_DAY = (
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)"
    r"(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember|s?day|nesday|rsday|urday)?\b|(?<=\d)(?:st|nd|rd|th)\b"
)
_DATES_AND_MARKS = re.compile(rf"(?:[\d\W]|{_MONTH_OR_DAY})++", re.IGNORECASE)
_DATES = re.compile(
    rf"(?:\b\d\d?\b\W*+){{20,}}"  # The grid of a month, or the hours of a day.
    rf"|\b\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}\b|\b[12]\d{{3}}(?:[-/]\d\d?)?\b|\bweek \d+"
    rf"|(?:\b\d\d?\W{{0,2}})?(?:{_MONTH_OR_DAY})(?:\W{{1,2}}\d\d?(?!\d))?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<![\d.])\d+(?!\d|\.\d)")
_TEXT_LINK_TARGET = re.compile(r"(?<!!)(\[[^\[\]]*\])\([^)\s]*\)")
_DATE_IN_A_URL = re.compile(r"(?<!\d)(?:19|2[01])\d\d(?:[01]\d[0-3]\d)?(?!\d)")
_LONGEST_SHAPE = 20_000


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
    """The query's parameters, less one that only selects the first page."""
    pairs = {(name, each) for name, value in parse_qsl(url.lower().partition("?")[2]) for each in value.split(",")}
    return {(name, value) for name, value in pairs if not (_PAGES.fullmatch(name) and value in ("0", "1"))}


def shape_of(markdown: str) -> str | None:
    """Equal for pages that differ only in numbers and dates. None for one too long to be a calendar."""
    if len(markdown) > _LONGEST_SHAPE:
        return None
    return hashlib.sha256(_DATES_AND_MARKS.sub("", LINK_TARGET.sub("", markdown)).encode()).hexdigest()[:12]


def has_a_date(url: str) -> bool:
    return bool(_DATE_IN_A_URL.search(split_origin(url)[1]))


def without_dates(markdown: str, url: str) -> str:
    """Equal for the empty days of a calendar. Other numbers and the addresses of images stay."""
    if len(markdown) > _LONGEST_SHAPE:
        return markdown
    text = _DATES.sub("", _TEXT_LINK_TARGET.sub(lambda link: _NUMBER.sub("", link[1]), markdown))
    own = {number.lstrip("0") for number in re.findall(r"\d+", split_origin(url)[1])}
    return re.sub(r"\W+", "", _NUMBER.sub(lambda number: "" if number[0].lstrip("0") in own else number[0], text))


@lru_cache(maxsize=10_000)
def without_tokens(url: str) -> str | None:
    """The key of a URL with what looks like a session id masked. None if it has none."""
    masked, count = _TOKEN.subn("*", url_key(url))
    return masked if count else None


def text_digest(markdown: str) -> int:
    return hash(LINK_TARGET.sub("", markdown))
