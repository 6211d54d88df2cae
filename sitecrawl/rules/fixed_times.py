"""Times that say nothing of a page, such as the one that a build tool gives to every file."""

import re
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache

from sitecrawl.web.dates import parse_date
from sitecrawl.web.headers import conditions

_FIRST_YEAR_OF_THE_WEB = 1991
# Bazel dates its files 1 January 2000, or 1 January 2010.
_LAST_PLACEHOLDER_YEAR = 2010
# The earliest time that a zip file can hold, which is why build tools give it to every file.
_START_OF_1980 = 315_532_800
_SECONDS_IN_A_DAY = 24 * 3600


def is_placeholder(moment: datetime) -> bool:
    """Whether it is the fixed time that a build tool gives every file, such as 1 January 1980."""
    is_new_year = (moment.month, moment.day, moment.hour, moment.minute) == (1, 1, 0, 0)
    return moment.year < _FIRST_YEAR_OF_THE_WEB or (is_new_year and moment.year <= _LAST_PLACEHOLDER_YEAR)


@lru_cache(maxsize=1024)
def real_date(date: str | None, started: str) -> str | None:
    """A normalized date, or None if it is a placeholder or not before the crawl `started`.

    A sitemap or page that is made on request may give the time of that request as its date.
    """
    if not date:
        return None
    start = datetime.fromisoformat(started)
    if "T" in date:
        moment = datetime.fromisoformat(date)
        is_too_late = moment >= start
    else:
        moment = datetime.fromisoformat(f"{date}T00:00Z")
        is_too_late = moment > start
    return None if is_placeholder(moment) or is_too_late else date


def trusted_conditions(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The headers of a conditional request. There are none if the earlier response's `headers` hold a fixed time.

    An ETag is usually a file's time and size, so it then shows a change no better than Last-Modified does.
    """
    validators = dict(headers)
    if _is_a_fixed_time(validators.get("Last-Modified", "")) or _holds_a_fixed_time(validators.get("ETag", "")):
        return {}
    return conditions(validators.items())


def _is_a_fixed_time(date: str) -> bool:
    """An unreadable date counts too, since `parse_date` refuses 1970, the most common fixed time."""
    moment = parse_date(date)
    return bool(date) and (moment is None or is_placeholder(moment))


def _holds_a_fixed_time(tag: str) -> bool:
    """nginx, Express and Apache write the file's time in hexadecimal: in seconds, milliseconds or microseconds."""
    numbers = [int(part, 16) for part in re.findall(r"\b[0-9a-f]{8,13}\b", tag)]
    times = (number / per_second for number in numbers for per_second in (1, 10**3, 10**6))
    return any(abs(time - _START_OF_1980) < _SECONDS_IN_A_DAY for time in times)
