"""The tools that list and count the URLs of sitemaps."""

from collections import Counter
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from pydantic import BaseModel

from sitecrawl.errors import UsageError
from sitecrawl.mcp_server.hosts import Hosts
from sitecrawl.mcp_server.replies import MAX_BYTES, MaybeUnfinished, described, few, paginate
from sitecrawl.mcp_server.tools.listings import list_urls
from sitecrawl.mcp_server.tools.parameters import Exclude, Include, SiteOrSitemap
from sitecrawl.mcp_server.work import Pages, current_work, in_thread
from sitecrawl.models import UrlList
from sitecrawl.publish.views.analysis import PriorityStats, analyze
from sitecrawl.scope.groups import UrlGroups
from sitecrawl.snapshot.listing import Listing

_LEVELS = UrlGroups(["degree-level"])
_LEVEL_NAMES = {"ug": "undergraduate", "pg": "postgraduate"}
_MAX_ROWS = 60
_MAX_PREFIX_LENGTH = 200
# The rest of a reply is for `split`, which lists each URL again.
_MAX_BYTES_OF_URLS = MAX_BYTES * 2 // 3


class Url(BaseModel):
    """A URL and its date."""

    url: str
    lastmod: str | None


class Urls(MaybeUnfinished):
    """A site's URLs, with counts."""

    total: int
    source: str
    ug_count: int
    pg_count: int
    unknown_count: int
    urls: list[Url]
    split: dict[str, list[str]]
    """This page's URLs by group, or else by degree level."""
    warnings: list[str]


class Analysis(MaybeUnfinished):
    """A site's URLs, counted in several ways."""

    total_urls: int
    by_pattern: dict[str, int]
    by_last_modified: dict[str, int]
    by_degree_level: dict[str, int]
    priority_stats: PriorityStats
    lastmod: str
    """real, build-time or too-few."""
    warnings: list[str]


class SitemapTools:
    """Lists and counts the URLs of sitemaps."""

    def __init__(self, hosts: Hosts) -> None:
        self._hosts = hosts

    async def fetch_sitemap(
        self,
        url: SiteOrSitemap,
        include_patterns: Include = None,
        exclude_patterns: Exclude = None,
        use_llm: Annotated[bool, described("Have a language model filter the URLs by user_intent.")] = False,
        user_intent: Annotated[str | None, described("Which pages you want, in a sentence.")] = None,
        degree_level: Annotated[
            Literal["ug", "pg", "both"], described("For universities: only undergraduate or postgraduate URLs.")
        ] = "both",
        groups: Annotated[dict[str, str] | None, described("Name to regular expression, for split.")] = None,
        path_prefix: Annotated[str | None, described("Only URLs under this path, like /docs.")] = None,
        since: Annotated[str | None, described("Only URLs changed on or after this date, like 2026-01-31.")] = None,
        limit: Annotated[int | None, described("Stop after this many URLs.")] = None,
    ) -> Pages[Urls]:
        """List a site's URLs, with their dates."""
        if use_llm and not user_intent:
            raise UsageError("use_llm needs user_intent; say in a sentence which pages you want.")
        work = current_work()

        def chosen(listed: UrlList) -> UrlList:
            rows = listed.urls
            if degree_level != "both":
                rows = [row for row in rows if _LEVELS.of(row.url) == _LEVEL_NAMES[degree_level]]
            return replace(listed, urls=rows[: limit or None])

        def offer(listed: UrlList) -> None:
            listed = chosen(listed)
            work.so_far, work.items_so_far = partial(_urls_reply, listed, may_grow=True), len(listed.urls)

        given = {
            "include": include_patterns,
            "exclude": exclude_patterns,
            "route": path_prefix,
            "since": since,
            "group": [f"{name}={pattern}" for name, pattern in (groups or {}).items()],
            "intent": user_intent if use_llm else None,
            "limit": limit if degree_level == "both" else None,
        }
        _, listed = await list_urls(self._hosts, url, given, offer)
        return partial(_urls_reply, chosen(listed))

    async def analyze_sitemap(self, url: SiteOrSitemap) -> Analysis:
        """Count a site's URLs by path, month of change, degree level and priority."""
        work = current_work()

        def offer(listed: UrlList) -> None:
            work.so_far = lambda cursor: _analysis(listed) if listed.urls else None

        _, listed = await list_urls(self._hosts, url, {}, offer)
        work.so_far = lambda cursor: None  # No partial answer while the complete list is being counted.
        return await in_thread(partial(_analysis, listed))


def _analysis(listed: UrlList) -> Analysis:
    with closing(Listing.of(listed, _LEVELS)) as listing:
        found = analyze(listing)
    return Analysis(
        total_urls=found.total_urls,
        by_pattern={prefix[:_MAX_PREFIX_LENGTH]: count for prefix, count in list(found.by_prefix.items())[:_MAX_ROWS]},
        by_last_modified=dict(list(found.by_month.items())[-_MAX_ROWS:]) | {"undated": found.undated},
        by_degree_level=found.groups,
        priority_stats=found.priority,
        lastmod=found.lastmod,
        warnings=few(listed.warnings),
    )


def _urls_reply(listed: UrlList, cursor: str, *, may_grow: bool = False) -> Urls:
    levels = Counter(_LEVELS.of(row.url) for row in listed.urls)
    rows, following = paginate(listed.urls, cursor, _MAX_BYTES_OF_URLS, may_grow=may_grow)
    split: dict[str, list[str]] = {}
    for row in rows:
        split.setdefault(row.group or _LEVELS.of(row.url) or "", []).append(row.url)
    return Urls(
        total=len(listed.urls),
        source=listed.source,
        ug_count=levels["undergraduate"],
        pg_count=levels["postgraduate"],
        unknown_count=levels["unknown"],
        urls=[Url(url=row.url, lastmod=row.lastmod) for row in rows],
        split=split,
        warnings=few(listed.warnings),
        next_cursor=following,
    )
