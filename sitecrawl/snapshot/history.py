"""Two runs side by side, and the changes that were found between them."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitecrawl.models import Change, ChangeKind, Outcome
from sitecrawl.snapshot.run import Run

_STATE = "url, outcome, detail, target, unchecked, document, fingerprint, sitemap_lastmod"


class UrlState(NamedTuple):
    """What one run knows of a URL, for comparing it with another run."""

    url: str
    outcome: Outcome
    detail: str
    target: str | None
    unchecked: str | None
    document: int
    fingerprint: str
    sitemap_lastmod: str | None


def state_of(run: Run, key: str) -> UrlState | None:
    row = run.db.execute(f"SELECT {_STATE} FROM urls WHERE run = ? AND key = ?", (run.id, key)).fetchone()
    return _state(row) if row else None


def published_states(run: Run) -> Iterator[tuple[str, UrlState]]:
    query = f"SELECT key, {_STATE} FROM urls WHERE run = ? AND outcome = 'published' ORDER BY key"
    return ((row["key"], _state(row)) for row in run.db.execute(query, (run.id,)))


def record_changes(run: Run, changes: Iterable[Change]) -> None:
    with run.db:
        run.db.execute("DELETE FROM changes WHERE run = ?", (run.id,))
        for change in changes:
            run.db.execute("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)", (run.id, *change))


def date_pages(run: Run) -> None:
    """By the recorded changes. A page that did not change keeps its date, whatever its server now says."""
    if previous := run.previous:
        with run.db:
            run.db.execute(
                """UPDATE urls SET seen_lastmod = CASE
                       WHEN urls.url NOT IN (SELECT url FROM changes WHERE run = :run AND kind = 'modified')
                           AND (urls.document OR urls.fingerprint = old.fingerprint) THEN old.seen_lastmod
                       WHEN urls.seen_lastmod > coalesce(old.seen_lastmod, '') THEN urls.seen_lastmod
                       ELSE :day END
                   FROM urls AS old
                   WHERE urls.run = :run AND old.run = :previous AND old.key = urls.key AND old.cluster NOT NULL""",
                {"run": run.id, "previous": previous.id, "day": run.started[:10]},
            )


def recorded_changes(run: Run, kind: ChangeKind) -> Iterator[Change]:
    query = "SELECT kind, url, reason, origin, diff FROM changes WHERE run = ? AND kind = ? ORDER BY url"
    return (Change(kind, *row[1:]) for row in run.db.execute(query, (run.id, kind)))


def change_counts(run: Run) -> Counter[ChangeKind]:
    rows = run.db.execute("SELECT kind, count(*) FROM changes WHERE run = ? GROUP BY kind", (run.id,))
    return Counter({ChangeKind(kind): count for kind, count in rows})


def change_of(run: Run, url: str) -> Change | None:
    query = "SELECT kind, url, reason, origin, diff FROM changes WHERE run = ? AND ? IN (url, origin)"
    row = run.db.execute(query, (run.id, url)).fetchone()
    return Change(ChangeKind(row[0]), *row[1:]) if row else None


def count_lost(run: Run, previous: Run) -> tuple[int, int]:
    """How many of the pages in the last sitemap this run lost or could not check, and how many there were."""
    [[lost, total]] = run.db.execute(
        """SELECT total(NOT (coalesce(new.outcome, '') IN ('published', 'ai-opt-out') AND new.unchecked IS NULL)
                        AND old.url NOT IN (SELECT origin FROM changes WHERE run = :run AND kind = 'moved')), count(*)
           FROM urls AS old LEFT JOIN urls AS new ON new.run = :run AND new.key = old.key
           WHERE old.run = :previous AND old.outcome IN ('published', 'ai-opt-out')""",
        {"run": run.id, "previous": previous.id},
    )
    return int(lost), total


def _state(row: sqlite3.Row) -> UrlState:
    url, outcome, *rest = (row[name] for name in UrlState._fields)
    return UrlState(url, Outcome(outcome or Outcome.MAX_PAGES), *rest)
