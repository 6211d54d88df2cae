"""The tools that read sitemaps."""

import asyncio
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from sitecrawl.errors import UsageError
from sitecrawl.mcp_server.hosts import Hosts
from sitecrawl.mcp_server.replies import MAX_BYTES, Cursors, Paged, few, page_of
from sitecrawl.models import UrlList
from sitecrawl.options import ListingOptions
from sitecrawl.publish.views.analysis import PriorityStats, analyze
from sitecrawl.snapshot.lastmod_history import DateChanges, compared
from sitecrawl.snapshot.listing import Listing
from sitecrawl.web.groups import Grouping

_LEVELS = Grouping(["degree-level"])
_WANTED = {"ug": ("undergraduate",), "pg": ("postgraduate",), "both": _LEVELS.names}
_MAX_ROWS = 60
# With no sitemap, links are followed. This keeps such a call short.
_MAX_PAGES_CRAWLED = 40


class Url(BaseModel):
    """A URL and its date."""

    url: str
    lastmod: str | None


class Urls(Paged):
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


class Analysis(BaseModel):
    """A site's URLs, counted in several ways."""

    total_urls: int
    by_pattern: dict[str, int]
    by_last_modified: dict[str, int]
    by_degree_level: dict[str, int]
    priority_stats: PriorityStats
    lastmod: str
    """real, build-time or too-few."""
    warnings: list[str]


class ChangeSummary(BaseModel):
    """How many URLs changed in each way."""

    modified_count: int
    unchanged_count: int
    added_count: int
    removed_count: int
    undated_count: int
    should_crawl: bool


class DetectedChanges(Paged):
    """What the sitemap's dates show to have changed."""

    is_first_crawl: bool
    summary: ChangeSummary
    modified_urls: list[str]
    added_urls: list[str]
    removed_urls: list[str]
    undated_urls: list[str]
    unchanged_urls: list[str]


class SitemapTools:
    """Lists, counts and compares the URLs of sitemaps."""

    def __init__(self, hosts: Hosts, root: Path) -> None:
        self._hosts = hosts
        self._root = root
        self._lists = Cursors[UrlList]()
        self._changes = Cursors[DateChanges]()

    async def fetch_sitemap(
        self,
        url: str,
        include_patterns: list[str] | None = None,
        exclude_patterns: list[str] | None = None,
        use_llm: bool = False,
        user_intent: str | None = None,
        degree_level: Literal["ug", "pg", "both"] = "both",
        groups: dict[str, str] | None = None,
        path_prefix: str | None = None,
        since: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Urls:
        """List a site's URLs. url is the site or a sitemap. Patterns are regular expressions; groups maps a name to
        one. since is a date. use_llm filters by user_intent. degree_level is for universities."""
        if cursor is None:
            if use_llm and not user_intent:
                raise UsageError("use_llm needs user_intent; say in a sentence which pages you want.")
            given = {"include": include_patterns, "exclude": exclude_patterns, "route": path_prefix, "since": since}
            more = {"group": [f"{name}={pattern}" for name, pattern in (groups or {}).items()]}
            _, listed = await self._list(
                url,
                given
                | more
                | {"intent": user_intent if use_llm else None, "limit": limit if degree_level == "both" else None},
            )
            rows = [row for row in listed.urls if _LEVELS.of(row.url) in _WANTED[degree_level]]
            cursor = self._lists.keep(replace(listed, urls=rows[: limit or None]))
        return _urls_reply(self._lists.answer(cursor), cursor)

    async def analyze_sitemap(self, url: str) -> Analysis:
        """Count a site's URLs by path, month of change, degree level and priority."""
        _, listed = await self._list(url, {})
        with closing(Listing.of(listed, _LEVELS)) as listing:
            found = await asyncio.to_thread(analyze, listing)
        return Analysis(
            total_urls=found.total_urls,
            by_pattern={prefix[:200]: count for prefix, count in list(found.by_prefix.items())[:_MAX_ROWS]},
            by_last_modified=dict(list(found.by_month.items())[-_MAX_ROWS:]) | {"undated": found.undated},
            by_degree_level=found.groups,
            priority_stats=found.priority,
            lastmod=found.lastmod,
            warnings=few(listed.warnings),
        )

    async def detect_changes(
        self,
        sitemap_url: str,
        key: str | None = None,
        university_key: str | None = None,
        include_patterns: list[str] | None = None,
        exclude_patterns: list[str] | None = None,
        cursor: str | None = None,
    ) -> DetectedChanges:
        """Tell from sitemap dates alone what changed since the last call with this key, any name of your choice.
        university_key is another name for key. Paging does not move the history on."""
        if cursor is None:
            if not (name := key or university_key):
                raise UsageError("key is missing; give any name, and use the same one next time.")
            given = {"include": include_patterns, "exclude": exclude_patterns, "follows_links": False}
            options, listed = await self._list(sitemap_url, given)
            with compared(listed, options, self._root / ".history", name) as changes:
                cursor = self._changes.keep(changes)
        return _changes_reply(self._changes.answer(cursor), cursor)

    async def _list(self, url: str, given: dict[str, Any]) -> tuple[ListingOptions, UrlList]:
        options = self._hosts.options(ListingOptions, url, given | {"max_pages": _MAX_PAGES_CRAWLED})
        return options, await self._hosts.run(options)


def _urls_reply(listed: UrlList, cursor: str) -> Urls:
    levels = Counter(_LEVELS.of(row.url) for row in listed.urls)
    rows, following = page_of(listed.urls, cursor, MAX_BYTES * 2 // 3)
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


def _changes_reply(changes: DateChanges, cursor: str) -> DetectedChanges:
    lists = {
        kind: [row.url for row in getattr(changes, kind)] for kind in ("modified", "added", "undated", "unchanged")
    }
    lists = {"removed": changes.removed, **lists}
    shown, following = page_of([(kind, url) for kind, urls in lists.items() for url in urls], cursor)
    counts = {f"{kind}_count": len(urls) for kind, urls in lists.items()}
    summary = ChangeSummary(**counts, should_crawl=bool(changes.added or changes.modified or changes.removed))
    pages = {f"{kind}_urls": [url for its_kind, url in shown if its_kind == kind] for kind in lists}
    return DetectedChanges(**pages, is_first_crawl=changes.is_first, summary=summary, next_cursor=following)
