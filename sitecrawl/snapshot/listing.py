"""A list of URLs of any length, merged and kept in a temporary file."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from sitecrawl.models import ListedUrl, SitemapEntry, UrlList
from sitecrawl.options import CrawlOptions, ListingOptions
from sitecrawl.rules.url_keys import url_key
from sitecrawl.scope.groups import UrlGroups
from sitecrawl.scope.selection import Selection
from sitecrawl.snapshot.library import open_database
from sitecrawl.snapshot.store import open_for_reading
from sitecrawl.web.dates import later_date
from sitecrawl.web.urls import origin_of

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -8000;
    CREATE TABLE listed (key TEXT UNIQUE, url, lastmod, changefreq, priority, alternates, status, detail, excerpt);
"""
# A URL that is listed twice keeps its first place and its latest date.
_ADD = """
    INSERT INTO listed (key, url, lastmod, changefreq, priority, alternates)
    VALUES (?, ?, nullif(?, ''), nullif(?, ''), nullif(?, ''), nullif(?, ''))
    ON CONFLICT (key) DO UPDATE SET
        lastmod = later_date(lastmod, excluded.lastmod),
        changefreq = coalesce(changefreq, excluded.changefreq),
        priority = coalesce(priority, excluded.priority),
        alternates = coalesce(alternates, excluded.alternates)
"""
_COLUMNS = "url, lastmod, changefreq, priority, alternates, status, detail, excerpt"
_BATCH = 256


class Listing:
    """The URLs that `urls` or `analyze` found, each once, and how they were found."""

    def __init__(self, site: str, grouping: UrlGroups) -> None:
        self.site = site
        self.grouping = grouping
        self.source = "direct"
        self.sitemaps: list[str] = []
        self.warnings: list[str] = []
        self.latency_ms = 0
        self.is_whole = True
        self._db = open_database("", check_same_thread=False)
        self._db.create_function("later_date", 2, later_date, deterministic=True)
        self._db.executescript(_SCHEMA)

    @classmethod
    def of(cls, listed: UrlList, grouping: UrlGroups) -> Self:
        listing = cls(listed.site, grouping)
        listing.add(SitemapEntry(*row[:5]) for row in listed.urls)
        return listing

    def whole(self) -> UrlList:
        """The whole list, in memory."""
        return UrlList(self.site, self.source, self.sitemaps, list(self), self.warnings, self.latency_ms, self.is_whole)

    def keep_only(self, urls: Iterable[str]) -> None:
        self._db.execute("CREATE TEMP TABLE kept AS SELECT * FROM listed WHERE 0")
        self._db.executemany("INSERT INTO kept SELECT * FROM listed WHERE key = ?", ((url_key(url),) for url in urls))
        self._db.executescript("DELETE FROM listed; INSERT INTO listed SELECT * FROM kept; DROP TABLE kept;")

    def __len__(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(rowid), 0) FROM listed").fetchone()[0])

    def __iter__(self) -> Iterator[ListedUrl]:
        """In the order in which they were listed."""
        return map(self._listed, self._db.execute(f"SELECT {_COLUMNS} FROM listed ORDER BY rowid"))

    def sorted_by(self, key: Callable[[str], str]) -> Iterator[ListedUrl]:
        """Ordered by `key(url)`, then by URL."""
        self._db.create_function("sort_key", 1, key, deterministic=True)
        return map(self._listed, self._db.execute(f"SELECT {_COLUMNS} FROM listed ORDER BY sort_key(url), url"))

    def add(self, entries: Iterable[SitemapEntry]) -> None:
        # The sqlite3 module is slow to bind None, so an empty string stands for it.
        rows = (
            (
                url_key(url),
                url,
                lastmod or "",
                changefreq or "",
                "" if priority is None else priority,
                json.dumps(alternates) if alternates else "",
            )
            for url, lastmod, changefreq, priority, alternates in entries
        )
        self._db.executemany(_ADD, rows)

    def truncate(self, limit: int) -> None:
        self._db.execute("DELETE FROM listed WHERE rowid > ?", (limit,))

    def urls(self) -> Iterator[str]:
        """Quicker than iterating, and safe while `annotate` writes."""
        for start in range(0, len(self), _BATCH):
            query = "SELECT url FROM listed WHERE rowid > ? ORDER BY rowid LIMIT ?"
            yield from [url for (url,) in self._db.execute(query, (start, _BATCH))]

    def annotate(self, url: str, status: int | None, detail: str | None, excerpt: str | None) -> None:
        query = "UPDATE listed SET (status, detail, excerpt) = (?, ?, ?) WHERE key = ?"
        self._db.execute(query, (status, detail, excerpt, url_key(url)))

    def close(self) -> None:
        self._db.close()

    def _listed(self, row: tuple[Any, ...]) -> ListedUrl:
        url, lastmod, changefreq, priority, alternates, status, detail, excerpt = row
        pairs = tuple(map(tuple, json.loads(alternates))) if alternates else ()
        return ListedUrl(url, lastmod, changefreq, priority, pairs, status, detail, excerpt, self.grouping.of(url))


def list_snapshot(folder: Path, options: ListingOptions) -> Listing:
    """The pages that the last crawl into `folder` published."""
    with open_for_reading(folder) as store:
        run = store.kept()
        listing = Listing(origin_of(run.home or CrawlOptions.restore(run.options).start_url), UrlGroups(options.group))
        selection = Selection(options.filters, options.since)
        listing.add(selection.keep(SitemapEntry(*entry) for entry in run.sitemap_entries()))
    listing.truncate(options.limit or len(listing))
    listing.source, listing.warnings = "crawl", list(map(str, selection.notices()))
    return listing
