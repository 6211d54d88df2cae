"""Keys that are equal for pages which differ only in their links, numbers or dates."""

import hashlib
import re

from sitecrawl.web.markdown import LINK_TARGET
from sitecrawl.web.urls import split_origin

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
_LONGEST_CALENDAR_PAGE = 20_000


def text_digest(markdown: str) -> int:
    """Equal for pages that differ only in where their links lead. It holds for this process only."""
    return hash(LINK_TARGET.sub("", markdown))


def template_digest(markdown: str) -> str | None:
    """Equal for pages that differ only in numbers and dates. None for one too long to be a calendar."""
    if len(markdown) > _LONGEST_CALENDAR_PAGE:
        return None
    return hashlib.sha256(_DATES_AND_MARKS.sub("", LINK_TARGET.sub("", markdown)).encode()).hexdigest()[:12]


def without_dates(markdown: str, url: str) -> str:
    """Equal for the empty days of a calendar. Other numbers and the addresses of images stay."""
    if len(markdown) > _LONGEST_CALENDAR_PAGE:
        return markdown
    text = _DATES.sub("", _TEXT_LINK_TARGET.sub(lambda link: _NUMBER.sub("", link[1]), markdown))
    own = {number.lstrip("0") for number in re.findall(r"\d+", split_origin(url)[1])}
    return re.sub(r"\W+", "", _NUMBER.sub(lambda number: "" if number[0].lstrip("0") in own else number[0], text))
