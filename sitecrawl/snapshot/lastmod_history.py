"""Remembers sitemap dates under a user's key, to tell which URLs changed without fetching any."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from sitecrawl.models import ListedUrl, UrlList
from sitecrawl.options import ListingOptions, UrlsOptions
from sitecrawl.rules.fixed_times import is_placeholder
from sitecrawl.rules.url_keys import url_key
from sitecrawl.snapshot.database import storage_errors
from sitecrawl.snapshot.library import open_database
from sitecrawl.web.dates import parse_date

_SECONDS_TO_WAIT_FOR_THE_LOCK = 60


@dataclass
class DateChanges:
    """A sitemap's URLs, by how their dates compare with the last call's."""

    is_first: bool
    added: list[ListedUrl] = field(default_factory=list)
    modified: list[ListedUrl] = field(default_factory=list)
    unchanged: list[ListedUrl] = field(default_factory=list)
    undated: list[ListedUrl] = field(default_factory=list)
    """Known before, but with no date to compare."""
    removed: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        kinds = ("added", "modified", "unchanged", "undated", "removed")
        return ", ".join(f"{len(getattr(self, kind)):,} {kind}" for kind in kinds)


@contextmanager
def compared(listed: UrlList, options: ListingOptions, folder: Path, key: str) -> Iterator[DateChanges]:
    """Compares each URL's date with its stored one. The new dates are saved only if the `with` block succeeds."""
    path = folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.db"
    with storage_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with closing(open_database(path, timeout=_SECONDS_TO_WAIT_FOR_THE_LOCK)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS dates (key TEXT PRIMARY KEY, url, lastmod) WITHOUT ROWID")
            db.execute("BEGIN IMMEDIATE")
            changes = _compare(db, listed, options)
            yield changes
            _save(db, changes)


def only_changed(listed: UrlList, options: UrlsOptions) -> UrlList:
    if not options.changed:
        return listed
    with compared(listed, options, options.history_folder, options.changed) as changes:
        return replace(listed, urls=[*changes.added, *changes.modified])


def _compare(db: sqlite3.Connection, listed: UrlList, options: ListingOptions) -> DateChanges:
    known = {key: (url, lastmod) for key, url, lastmod in db.execute("SELECT * FROM dates")}
    changes = DateChanges(is_first=not known)
    for row in listed.urls:
        _kind_of(row, known.pop(url_key(row.url), None), changes).append(row)
    # A URL is not gone if it was only cut off, filtered out or in a sitemap that is down.
    is_narrowed = options.limit or options.since or options.intent
    if listed.is_whole and not is_narrowed:
        changes.removed = [url for url, _ in known.values() if not options.filters.refuse(url)]
    return changes


def _save(db: sqlite3.Connection, changes: DateChanges) -> None:
    db.executemany("DELETE FROM dates WHERE key = ?", ((url_key(url),) for url in changes.removed))
    rows = ((url_key(row.url), row.url, row.lastmod) for row in (*changes.added, *changes.modified))
    db.executemany("INSERT OR REPLACE INTO dates VALUES (?, ?, ?)", rows)
    db.commit()


def _kind_of(row: ListedUrl, before: tuple[str, str | None] | None, changes: DateChanges) -> list[ListedUrl]:
    if before is None:
        return changes.added
    date = parse_date(row.lastmod or "")
    if date is None or is_placeholder(date):
        return changes.undated
    return changes.unchanged if date == parse_date(before[1] or "") else changes.modified
