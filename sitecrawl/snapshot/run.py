"""One run, as its readers see it."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sitecrawl.events import Notice
from sitecrawl.models import Outcome, Page
from sitecrawl.snapshot.documents import page_of


class RunState(StrEnum):
    STARTED = "started"
    SEEDED = "seeded"
    CRAWLED = "crawled"
    PUBLISHED = "published"


@dataclass(frozen=True, slots=True)
class UrlRecord:
    """A line of urls.jsonl."""

    url: str
    outcome: Outcome
    detail: str
    status: int | None
    depth: int
    referrer: str | None


@dataclass(frozen=True, slots=True)
class StoredPage:
    """A published page. Its `facts` lack the Markdown and links, which are read only when needed."""

    url: str
    depth: int
    lastmod: str | None
    document: int
    facts: Page


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Run:
    def __init__(self, db: sqlite3.Connection, run_id: int) -> None:
        self.db = db
        self.id = run_id

    @property
    def state(self) -> RunState:
        return RunState(self._column("state"))

    @property
    def options(self) -> dict[str, Any]:
        return dict(json.loads(self._column("options")))

    @property
    def home(self) -> str | None:
        """The start URL after its redirects, once it has answered."""
        home: str | None = self._column("home")
        return home

    def advance(self, state: RunState) -> None:
        finished = now() if state is RunState.PUBLISHED else None
        with self.db:
            self.db.execute("UPDATE runs SET state = ?, finished = ? WHERE id = ?", (state, finished, self.id))

    def pages(self) -> Iterator[StoredPage]:
        """The published pages, by URL."""
        rows = self.db.execute(
            """SELECT url, depth, coalesce(sitemap_lastmod, lastmod), document, facts
               FROM urls JOIN documents ON documents.id = document
               WHERE run = ? AND outcome = 'published' ORDER BY url""",
            (self.id,),
        )
        for url, depth, lastmod, document, facts in rows:
            yield StoredPage(url, depth, lastmod, document, page_of(facts))

    def markdown(self, document: int) -> str:
        return str(self.db.execute("SELECT markdown FROM documents WHERE id = ?", (document,)).fetchone()[0])

    def urls(self, *outcomes: Outcome) -> Iterator[UrlRecord]:
        """The URLs with one of `outcomes`, or with any; shallowest first."""
        rows = self.db.execute(
            """SELECT url, outcome, detail, status, depth, referrer FROM urls
               WHERE run = ? AND outcome IN (SELECT value FROM json_each(?)) ORDER BY depth, url""",
            (self.id, json.dumps(outcomes or list(Outcome))),
        )
        for url, outcome, detail, status, depth, referrer in rows:
            yield UrlRecord(url, Outcome(outcome), detail, status, depth, referrer)

    def outcome_counts(self) -> dict[Outcome, int]:
        rows = self.db.execute("SELECT outcome, count(*) FROM urls WHERE run = ? GROUP BY outcome", (self.id,))
        counts = dict(map(tuple, rows))
        return {outcome: counts[outcome] for outcome in Outcome if outcome in counts}

    def notices(self) -> list[Notice]:
        return [
            Notice(*row) for row in self.db.execute("SELECT message, subject FROM notices WHERE run = ?", (self.id,))
        ]

    def add_notices(self, notices: Iterable[Notice]) -> None:
        rows = ((self.id, notice.message, notice.subject) for notice in notices)
        with self.db:
            self.db.executemany("INSERT OR IGNORE INTO notices VALUES (?, ?, ?)", rows)

    def _column(self, name: str) -> Any:
        return self.db.execute("SELECT * FROM runs WHERE id = ?", (self.id,)).fetchone()[name]
