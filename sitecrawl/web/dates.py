"""Dates as sites write them, and the one form in which we store them."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache

ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")

_DAY_LENGTH = len("2026-03-01")
_USUAL_TIME = re.compile(r"(T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:\.\d+)?(?:Z|([+-](?:0\d|1[0-3]):[0-5]\d))", re.ASCII)
_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:-(\d\d))?")
_TIMESTAMP = re.compile(r"(\d{10})(?:\d{3}|\.\d+)?")
_ALL_NUMBERS = re.compile(r"(\d\d?)([/.-])(\d\d?)\2\d{2,4}\b")
_ZONE_HOURS = {
    "EST": -5,
    "EDT": -4,
    "CST": -6,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
    "UT": 0,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "MSK": 3,
    "JST": 9,
    "KST": 9,
}
_MAX_DATE_LENGTH = 99
_MAX_ZONE_OFFSET = timedelta(hours=14)
_MONTHS_IN_A_YEAR = 12
# A date before 1971 is a database's zero value.
_YEARS = range(1971, 2200)


def normalize_date(text: str) -> str | None:
    """A W3C date, or date and time, from any common spelling. None if it is unreadable or ambiguous."""
    # Times rarely repeat but days do, so the usual spelling needs only its day parsed, once.
    if (time := _USUAL_TIME.fullmatch(text, _DAY_LENGTH)) and (day := _normalize(text[:_DAY_LENGTH])):
        return f"{day}{time[1]}{time[2] or '+00:00'}"
    return _normalize(text.strip())


@lru_cache(maxsize=8192)
def _normalize(text: str) -> str | None:
    moment = parse_date(text)
    if moment is None:
        return None
    has_time = ":" in text or _TIMESTAMP.fullmatch(text) or re.search(r"\dT\d", text)
    return moment.isoformat(timespec="seconds") if has_time else moment.date().isoformat()


@lru_cache(maxsize=1024)
def parse_date(text: str) -> datetime | None:
    """The moment that `text` names, taken as UTC where it gives no zone."""
    if len(text) > _MAX_DATE_LENGTH:
        return None
    try:
        moment = _parse(text.strip())
        if moment is None or moment.year not in _YEARS:
            return None
        offset = moment.utcoffset()
    except (ValueError, ArithmeticError):
        return None
    if offset is None:
        return moment.replace(tzinfo=UTC)
    is_a_real_zone = offset.seconds % 60 == 0 and abs(offset) <= _MAX_ZONE_OFFSET
    return moment if is_a_real_zone else moment.astimezone(UTC)


def _parse(text: str) -> datetime | None:
    if stamp := _TIMESTAMP.fullmatch(text):
        return datetime.fromtimestamp(int(stamp[1]), UTC)
    if short := _YEAR_OR_MONTH.fullmatch(text):
        return datetime(int(short[1]), int(short[2] or 1), 1, tzinfo=UTC)
    with suppress(ValueError):
        return _parse_http_date(text) if text.endswith(" GMT") else datetime.fromisoformat(text)
    if not text or ISO_DAY.fullmatch(text):
        return None  # dateutil would make a date of 2026-13-01 by swapping its month and day.
    return _parse_loosely(text)


def _parse_http_date(text: str) -> datetime:
    """`Sun, 06 Nov 1994 08:49:37 GMT`. The weekday is skipped, since some servers translate it."""
    return datetime.strptime(text[len("Sun") :], ", %d %b %Y %H:%M:%S GMT").replace(tzinfo=UTC)


def _parse_loosely(text: str) -> datetime | None:
    from dateutil import parser

    day_first = False
    if numbers := _ALL_NUMBERS.match(text):
        first, second = int(numbers[1]), int(numbers[3])
        day_first = numbers[2] == "." or first > _MONTHS_IN_A_YEAR
        if not day_first and first != second and second <= _MONTHS_IN_A_YEAR:
            return None  # 01/02/2024 is January or February.
    text = re.sub(r"(\d{4})[年년]\s*(\d\d?)[月월]\s*(\d\d?)[日일]", r"\1-\2-\3 ", text)
    # JavaScript writes "GMT+0100 (Central European Time)", whose sign dateutil would reverse.
    text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)|\s*\([^()]*\)$", "", text)
    zones = {name: hours * 3600 for name, hours in _ZONE_HOURS.items()}
    with warnings.catch_warnings(action="ignore"):
        # Parse with two different defaults: the results agree only if the text has a year, a month and a day.
        one, other = (
            parser.parse(text, default=datetime(n, n, n), dayfirst=day_first, tzinfos=zones)  # noqa: DTZ001
            for n in (1, 3)
        )
    return one if one.date() == other.date() else None


def is_on_or_after(date: str, since: str) -> bool:
    """Compare two normalized dates; by the day as written, unless both have a time."""
    if "T" in date and "T" in since:
        return datetime.fromisoformat(date) >= datetime.fromisoformat(since)
    return date[:_DAY_LENGTH] >= since[:_DAY_LENGTH]


def later_date(one: str | None, other: str | None) -> str | None:
    """The later of two normalized dates, whatever their zones. Equal moments go by spelling, so order is no matter."""
    if one is None or other is None:
        return one or other
    return max(one, other, key=lambda date: (parse_date(date), date))


def retry_after(value: str, now: datetime) -> float | None:
    """Seconds to wait, from either form of a Retry-After header (RFC 9110, section 10.2.3)."""
    if value.strip().replace(".", "", 1).isdecimal():
        return float(value)
    moment = parse_date(value)
    return max(0.0, (moment - now).total_seconds()) if moment else None
