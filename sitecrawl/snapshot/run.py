"""One run, as its readers see it."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sitecrawl.events import Notice
from sitecrawl.models import Menu, Outcome, Page
from sitecrawl.snapshot.documents import page_of
from sitecrawl.web.urls import url_key

_SAMPLE = 2000
_LONGEST_CHAIN = 25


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
    ai_signals: list[str]


@dataclass(frozen=True, slots=True)
class StoredPage:
    """A published page. Its `facts` lack the Markdown, links and menus, which are read only when needed."""

    url: str
    depth: int
    lastmod: str | None
    document: int
    facts: Page
    menus: list[str]
    ai_signals: list[str]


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
        """The published pages, shallowest first."""
        # Sorted apart from the documents, or SQLite would copy them all to sort them.
        keys = "SELECT key FROM urls WHERE run = ? AND outcome = 'published' ORDER BY depth, length(url), url"
        return (self._page(key) for (key,) in self.db.execute(keys, (self.id,)))

    def page(self, url: str) -> StoredPage:
        return self._page(url_key(url))

    def _page(self, key: str) -> StoredPage:
        url, depth, lastmod, document, facts, menus, signals = self.db.execute(
            """SELECT url, depth, coalesce(sitemap_lastmod, lastmod), document, facts, menus, ai_signals
               FROM urls JOIN documents ON documents.id = document WHERE run = ? AND key = ?""",
            (self.id, key),
        ).fetchone()
        return StoredPage(url, depth, lastmod, document, page_of(facts), json.loads(menus), json.loads(signals or "[]"))

    def sitemap_entries(self) -> Iterator[tuple[str, str | None]]:
        """URL and lastmod, by URL. A hash route is no URL to a search engine."""
        yield from self.db.execute(
            """SELECT url, coalesce(sitemap_lastmod, lastmod) FROM urls
               WHERE run = ? AND outcome IN ('published', 'ai-opt-out') AND NOT instr(url, '#') ORDER BY url""",
            (self.id,),
        )

    def sample(self) -> Iterator[tuple[str, str]]:
        """URL and Markdown of all pages, or of a few thousand that are chosen by their URLs alone."""
        self.db.create_function("scatter", 1, lambda key: zlib.crc32(key.encode()), deterministic=True)
        query = (
            "SELECT url, document FROM urls WHERE run = ? AND outcome = 'published' ORDER BY scatter(key), key LIMIT ?"
        )
        return ((url, self.markdown(document)) for url, document in self.db.execute(query, (self.id, _SAMPLE)))

    def stands_for(self, url: str) -> str | None:
        """The published URL that `url` is, redirects to or merged into."""
        key = url_key(url)
        for _ in range(_LONGEST_CHAIN):
            row = self.db.execute("SELECT * FROM urls WHERE run = ? AND key = ?", (self.id, key)).fetchone()
            if row is None or row["target"] is None:
                return row["url"] if row and row["outcome"] == Outcome.PUBLISHED else None
            key = row["target"]
        return None

    def menus(self, digests: Iterable[str]) -> list[Menu]:
        """The longest first."""
        rows = self.db.execute(
            """SELECT lines FROM menus WHERE digest IN (SELECT value FROM json_each(?))
               ORDER BY json_array_length(lines) DESC, digest LIMIT ?""",
            (json.dumps(list(digests)), _SAMPLE),
        )
        return [json.loads(lines) for (lines,) in rows]

    def links(self, document: int) -> list[str]:
        [[links]] = self.db.execute("SELECT links FROM documents WHERE id = ?", (document,))
        return list(json.loads(links)["links"])

    def markdown(self, document: int) -> str:
        return str(self.db.execute("SELECT markdown FROM documents WHERE id = ?", (document,)).fetchone()[0])

    def urls(self, *outcomes: Outcome) -> Iterator[UrlRecord]:
        """The URLs with one of `outcomes`, or with any; shallowest first."""
        rows = self.db.execute(
            """SELECT url, outcome, detail, status, depth, referrer, ai_signals FROM urls
               WHERE run = ? AND outcome IN (SELECT value FROM json_each(?)) ORDER BY depth, url""",
            (self.id, json.dumps(outcomes or list(Outcome))),
        )
        for url, outcome, detail, status, depth, referrer, signals in rows:
            yield UrlRecord(url, Outcome(outcome), detail, status, depth, referrer, json.loads(signals or "[]"))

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
