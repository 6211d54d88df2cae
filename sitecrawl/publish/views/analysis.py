"""The structure and freshness of a list of URLs."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from posixpath import commonpath
from typing import Literal

from sitecrawl.publish.views.url_formats import group_counts
from sitecrawl.snapshot.listing import Listing
from sitecrawl.web.urls import path_of

_MIN_DATES_TO_JUDGE = 5
_BUILD_MINUTES = 60
_BUILD_SHARE = 0.9

LastmodVerdict = Literal["real", "build-time", "too-few"]


@dataclass(frozen=True)
class PriorityStats:
    """The sitemap priorities of the URLs that have one."""

    count: int
    mean: float | None
    distribution: dict[str, int]


@dataclass(frozen=True)
class Analysis:
    """What `sitecrawl analyze --format json` writes."""

    site: str
    source: str
    total_urls: int
    by_prefix: dict[str, int]
    by_month: dict[str, int]
    undated: int
    undated_share: float
    lastmod: LastmodVerdict
    priority: PriorityStats
    groups: dict[str, int]
    warnings: list[str]


def analyze(listing: Listing) -> Analysis:
    folders: Counter[str] = Counter()
    minutes: Counter[int] = Counter()
    months: Counter[str] = Counter()
    priorities: Counter[float] = Counter()
    parents = _folders_above(listing.urls())
    for row in listing:
        path = path_of(row.url).rstrip("/") or "/"
        folders[path if path in parents else _parent(path)] += 1
        if row.lastmod:
            months[row.lastmod[:7]] += 1
            minutes[_minute_of(row.lastmod)] += 1
        if row.priority is not None:
            priorities[row.priority] += 1
    total, undated = folders.total(), folders.total() - months.total()
    return Analysis(
        site=listing.site,
        source=listing.source,
        total_urls=total,
        by_prefix=_by_prefix(folders),
        by_month=dict(sorted(months.items())),
        undated=undated,
        undated_share=round(undated / total, 4) if total else 0,
        lastmod=_judge_dates(minutes),
        priority=_priority_stats(priorities),
        groups=group_counts(listing),
        warnings=listing.warnings,
    )


def _folders_above(urls: Iterable[str]) -> set[str]:
    folders: set[str] = set()
    for path in map(path_of, urls):
        while (path := _parent(path)) not in folders:
            folders.add(path)
    return folders


def _parent(path: str) -> str:
    return path.rstrip("/").rpartition("/")[0] or "/"


def _minute_of(date: str) -> int:
    return int(datetime.fromisoformat(date if "T" in date else f"{date}T00:00Z").timestamp()) // 60


def _by_prefix(folders: Counter[str]) -> dict[str, int]:
    """URL counts by the first folder below the shared prefix, largest first."""
    shared = commonpath(list(folders)).rstrip("/") if folders else ""
    prefixes: Counter[str] = Counter()
    for folder, count in sorted(folders.items()):
        first = folder.removeprefix(shared).strip("/").partition("/")[0]
        prefixes[f"{shared}/{first}/" if first else f"{shared}/"] += count
    return dict(prefixes.most_common())


def _judge_dates(minutes: Counter[int]) -> LastmodVerdict:
    """Dates that nearly all fall within one hour are the time of a build, not of edits."""
    if minutes.total() < _MIN_DATES_TO_JUDGE:
        return "too-few"
    times = sorted(minutes)
    dates_before = [0, *accumulate(minutes[time] for time in times)]
    most_in_an_hour = 0
    for start, time in enumerate(times):
        end = bisect_right(times, time + _BUILD_MINUTES)
        most_in_an_hour = max(most_in_an_hour, dates_before[end] - dates_before[start])
    return "build-time" if most_in_an_hour >= _BUILD_SHARE * minutes.total() else "real"


def _priority_stats(priorities: Counter[float]) -> PriorityStats:
    count = priorities.total()
    mean = round(sum(value * times for value, times in priorities.items()) / count, 3) if count else None
    tenths: Counter[str] = Counter()
    for value, times in sorted(priorities.items()):
        tenths[f"{value:.1f}"] += times
    return PriorityStats(count, mean, dict(tenths))
