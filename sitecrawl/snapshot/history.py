"""Two runs side by side, and the changes that were found between them."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitecrawl.models import Change, ChangeKind, Outcome
from sitecrawl.snapshot.run import Run

_STATE = "url, outcome, detail, target, unchecked, document, fingerprint, sitemap_lastmod"
SHRINK_FACTOR = 3
"""A page counts as broken if its text is this many times shorter than in the last run."""

# A page's Markdown below its first line, which is the heading.
_BODY = "substr({0}.markdown, instr({0}.markdown || char(10), char(10)))"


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


class MissingPages(NamedTuple):
    """How many of the last run's pages, and how much of their text, this run has lost."""

    lost: int
    """Gone, or not checked."""
    gutted: int
    """Still there, but their source changed and their text shrank by SHRINK_FACTOR."""
    pages: int
    lost_text: int
    text: int
    alike: int
    """The size of the largest set of pages whose bodies differed in the last run and are identical in this one."""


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
            run.db.execute("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (run.id, *change))


def date_pages(run: Run) -> None:
    """Set each lastmod from the recorded changes.

    A page that did not change keeps its date, even if that came from a sitemap which no longer gives one.
    """
    if previous := run.previous:
        with run.db:
            run.db.execute(
                """UPDATE urls SET seen_lastmod = CASE
                       WHEN urls.url NOT IN (SELECT url FROM changes WHERE run = :run AND kind = 'modified')
                           AND (urls.document OR substr(urls.fingerprint, 1, 32) = substr(old.fingerprint, 1, 32))
                       THEN coalesce(iif(urls.in_sitemap AND urls.sitemap_lastmod IS NULL, old.sitemap_lastmod, NULL),
                                     old.seen_lastmod)
                       WHEN urls.seen_lastmod > coalesce(old.seen_lastmod, '') THEN urls.seen_lastmod
                       ELSE :day END
                   FROM urls AS old
                   WHERE urls.run = :run AND old.run = :previous AND old.key = urls.key AND old.cluster NOT NULL""",
                {"run": run.id, "previous": previous.id, "day": run.started[:10]},
            )


def recorded_changes(run: Run, kind: ChangeKind) -> Iterator[Change]:
    rows = run.db.execute(
        "SELECT url, reason, origin, diff, page_kind, is_a_shift FROM changes WHERE run = ? AND kind = ? ORDER BY url",
        (run.id, kind),
    )
    for url, reason, origin, diff, page_kind, is_a_shift in rows:
        yield Change(kind, url, reason, origin, diff, page_kind, bool(is_a_shift))


def change_counts(run: Run) -> Counter[ChangeKind]:
    rows = run.db.execute("SELECT kind, count(*) FROM changes WHERE run = ? GROUP BY kind", (run.id,))
    return Counter({ChangeKind(kind): count for kind, count in rows})


def change_of(run: Run, url: str) -> Change | None:
    query = "SELECT kind, url, reason, origin, diff FROM changes WHERE run = ? AND ? IN (url, origin)"
    row = run.db.execute(query, (run.id, url)).fetchone()
    return Change(ChangeKind(row[0]), *row[1:]) if row else None


def missing_since(run: Run, previous: Run) -> MissingPages:
    """Counts what `run` has lost since `previous`. A page that moved is not lost."""
    [[*counts]] = run.db.execute(
        f"""WITH pages AS (
               SELECT coalesce(length(was.markdown), 0) AS size,
                      old.url NOT IN (SELECT origin FROM changes WHERE run = :run AND kind = 'moved') AND NOT (
                          coalesce(new.outcome, '') IN ('published', 'ai-opt-out') AND new.unchecked IS NULL
                      ) AS is_lost,
                      new.outcome IS 'published' AND new.unchecked NOT NULL AS has_a_copy,
                      CASE WHEN now.source != was.source
                           THEN {SHRINK_FACTOR} * length(now.markdown) < length(was.markdown) ELSE 0
                      END AS is_gutted, now.source != was.source AS is_changed, was.id AS was, now.id AS now
               FROM urls AS old LEFT JOIN urls AS new ON new.run = :run AND new.key = old.key
               LEFT JOIN documents AS was ON was.id = old.document LEFT JOIN documents AS now ON now.id = new.document
               WHERE old.run = :previous AND old.outcome IN ('published', 'ai-opt-out')
           )
           SELECT total(is_lost), total(is_gutted AND NOT is_lost), count(*),
                  total(size * (is_gutted OR (is_lost AND NOT has_a_copy))), total(size),
                  coalesce((SELECT count(DISTINCT {_BODY.format("was")}) FROM pages
                            JOIN documents AS was ON was.id = pages.was JOIN documents AS now ON now.id = pages.now
                            WHERE is_changed GROUP BY {_BODY.format("now")} ORDER BY 1 DESC), 0)
           FROM pages""",
        {"run": run.id, "previous": previous.id},
    )
    return MissingPages(*map(int, counts))


def _state(row: sqlite3.Row) -> UrlState:
    url, outcome, *rest = (row[name] for name in UrlState._fields)
    return UrlState(url, Outcome(outcome or Outcome.MAX_PAGES), *rest)
