"""Reads one run's URLs, outcomes and pages from the snapshot."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from sitecrawl.events import Notice
from sitecrawl.models import Anchor, LayoutRule, Menu, Outcome, Page, PageKind
from sitecrawl.rules.url_keys import url_key
from sitecrawl.snapshot.documents import page_of

_RECORD = "url, outcome, detail, status, depth, referrer, ai_signals"
SAMPLE_SIZE = 2000
_LAYOUTS_CACHED = 256
_LASTMOD = """coalesce(real_date(sitemap_lastmod, :started), real_date(lastmod, :started),
                       real_date(seen_lastmod, :started))"""
# The outline and the boilerplate are worked out before the user's pipelines drop any page, and stay the same after.
_IS_PAGE = "outcome IN ('published', 'dropped') AND document NOT NULL"


class RunState(StrEnum):
    """How far a run has come. A `copy` is a temporary one, for `export --partial`."""

    STARTED = "started"
    SEEDED = "seeded"
    CRAWLED = "crawled"
    COPY = "copy"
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


class PageText(NamedTuple):
    """A page's Markdown. `content_path` is the path of its content element, if a layout rule found that element."""

    url: str
    markdown: str
    content_path: str = ""
    closing_boxes: tuple[str, ...] = ()


class PageToWrite(NamedTuple):
    """What the published files need of a page, besides its entry in the outline."""

    text: PageText
    depth: int
    lastmod: str | None
    ai_signals: list[str]
    language: str | None
    published: str | None
    is_rendered: bool
    authors: list[str]
    tags: list[str]


class VariantFacts(NamedTuple):
    """What a page says of its language and version. The fields are those of a StoredPage and its facts."""

    url: str
    depth: int
    language: str | None
    canonical: str | None
    versions: list[tuple[str, bool]]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _record(row: sqlite3.Row) -> UrlRecord:
    url, outcome, detail, status, depth, referrer, signals = row
    return UrlRecord(url, Outcome(outcome), detail, status, depth, referrer, json.loads(signals) if signals else [])


@lru_cache(maxsize=_LAYOUTS_CACHED)
def _content_path(layout: str, rule: str | None) -> str:
    return LayoutRule.parse(rule).content_path(layout) if rule else ""


class Run:
    """One crawl of a site, finished or not: its URLs, their outcomes and its pages."""

    def __init__(self, db: sqlite3.Connection, run_id: int) -> None:
        self.db = db
        self.id = run_id

    @property
    def unique_id(self) -> str:
        """Like `3-9f2c1a7e`. Unlike the run's number, it is not used again after a snapshot is lost or restored."""
        return f"{self.id}-{self.column('nonce')}"

    @property
    def state(self) -> RunState:
        return RunState(self.column("state"))

    @property
    def options(self) -> dict[str, Any]:
        return dict(json.loads(self.column("options")))

    @property
    def home(self) -> str | None:
        """The start URL after its redirects, once it has answered."""
        home: str | None = self.column("home")
        return home

    @cached_property
    def started(self) -> str:
        return str(self.column("started"))

    @property
    def previous(self) -> "Run | None":
        row = self.db.execute("SELECT id FROM runs WHERE id = ?", (self.column("previous"),)).fetchone()
        return Run(self.db, row["id"]) if row else None

    def advance(self, state: RunState) -> None:
        """`finished` is set when the crawl ends, before publishing, so that the files can state it."""
        finished = now() if state in (RunState.CRAWLED, RunState.PUBLISHED) else None
        query = "UPDATE runs SET state = ?, finished = coalesce(finished, ?) WHERE id = ? AND state != ?"
        with self.db:
            self.db.execute(query, (state, finished, self.id, RunState.COPY))

    def pages(self) -> Iterator[StoredPage]:
        """The published pages and those that a pipeline dropped, shallowest first."""
        return map(self._page, self._keys_of_pages())

    def _keys_of_pages(self) -> Iterator[str]:
        # Sort the keys alone: with the documents joined in, SQLite would copy them all to sort them.
        query = f"SELECT key FROM urls WHERE run = ? AND {_IS_PAGE} ORDER BY depth, length(url), url"
        return (key for (key,) in self.db.execute(query, (self.id,)))

    def count_pages(self) -> int:
        return int(self.db.execute(f"SELECT count(*) FROM urls WHERE run = ? AND {_IS_PAGE}", (self.id,)).fetchone()[0])

    def share_of_pages(self, number: int, shares: int) -> Iterator[StoredPage]:
        """Deals out `pages` in turn to so many shares, and gives those of one. Shares are numbered from 0."""
        return map(self._page, islice(self._keys_of_pages(), number, None, shares))

    def variant_facts(self) -> Iterator[VariantFacts]:
        """The language and version facts of `pages`, in the same order. Several times faster than loading the pages."""
        rows = self.db.execute(
            f"""SELECT url, depth, json_extract(facts, '$.language'), json_extract(facts, '$.canonical'),
                       json_extract(facts, '$.versions')
                FROM urls JOIN documents ON documents.id = document
                WHERE run = ? AND {_IS_PAGE} ORDER BY depth, length(url), url""",
            (self.id,),
        )
        for url, depth, language, canonical, versions in rows:
            yield VariantFacts(url, depth, language, canonical, json.loads(versions) if versions else [])

    def page(self, url: str) -> StoredPage:
        return self._page(url_key(url))

    def _page(self, key: str) -> StoredPage:
        url, depth, lastmod, document, facts, menus, signals = self.db.execute(
            f"""SELECT url, depth, {_LASTMOD}, document, facts, menus, ai_signals
                FROM urls JOIN documents ON documents.id = document WHERE run = :run AND key = :key""",
            {"run": self.id, "key": key, "started": self.started},
        ).fetchone()
        page = page_of(facts)
        if page.kind == PageKind.DOCUMENT and not page.title:
            page.title = self._file_labels.get(url, "")
        return StoredPage(
            url, depth, lastmod, document, page, json.loads(menus), json.loads(signals) if signals else []
        )

    @cached_property
    def _file_labels(self) -> dict[str | None, str]:
        """For each published file, such as a PDF, the text of the link to it on the shallowest page that has one."""
        rows = self.db.execute(
            """SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]')
               FROM urls JOIN documents ON documents.id = document, json_each(facts, '$.file_labels')
               WHERE run = ? ORDER BY depth DESC, url DESC""",
            (self.id,),
        )
        return {self.published_url_for(link): text for link, text in rows}

    def copies(self) -> Iterator[tuple[str, str]]:
        """The URL of each page and of each duplicate, with the URL under which it is published."""
        yield from self.db.execute(
            """SELECT page.url, coalesce(kept.url, page.url)
               FROM urls AS page LEFT JOIN urls AS kept ON kept.run = page.run AND kept.key = page.target
               WHERE page.run = ? AND page.document NOT NULL AND page.outcome != 'max-pages'""",
            (self.id,),
        )

    def sitemap_entries(self) -> Iterator[tuple[str, str | None]]:
        """URL and lastmod, by URL. Hash routes are left out, since search engines ignore fragments."""
        yield from self.db.execute(
            f"""SELECT url, iif(json_type(fields, '$.lastmod') IS NULL, {_LASTMOD}, json_extract(fields, '$.lastmod'))
                FROM urls LEFT JOIN edits USING (run, key) LEFT JOIN edited_fields USING (digest)
                WHERE run = :run AND outcome IN ('published', 'ai-opt-out') AND NOT instr(url, '#') ORDER BY url""",
            {"run": self.id, "started": self.started},
        )

    def sample(self) -> Iterator[PageText]:
        """The text of up to SAMPLE_SIZE pages. The choice depends only on the URLs, so it is stable between runs."""
        query = f"SELECT url, document FROM urls WHERE run = ? AND {_IS_PAGE} ORDER BY scatter(key), key LIMIT ?"
        return (self.text(url, document) for url, document in self.db.execute(query, (self.id, SAMPLE_SIZE)))

    def published_url_for(self, url: str) -> str | None:
        """The published URL that `url` is, redirects to or merged into."""
        rows = list(self.chain_from(url_key(url)))
        return rows[-1]["url"] if rows and rows[-1]["outcome"] in (Outcome.PUBLISHED, Outcome.DROPPED) else None

    def chain_from(self, key: str) -> Iterator[sqlite3.Row]:
        """The key, URL and outcome of a URL, then of each that it redirects to or merged into."""
        query, seen = "SELECT key, url, outcome, target FROM urls WHERE run = ? AND key = ?", set()
        while key not in seen and (row := self.db.execute(query, (self.id, key)).fetchone()):
            seen.add(key)
            yield row
            key = row["target"]

    def menus(self, digests: list[str]) -> Iterator[tuple[str, Menu]]:
        """The digest and the menu, for the first few thousand of `digests`."""
        for digest in digests[:SAMPLE_SIZE]:
            [[lines]] = self.db.execute("SELECT lines FROM menus WHERE digest = ?", (digest,))
            yield digest, json.loads(lines)

    def anchors(self, document: int) -> list[Anchor]:
        [[anchors]] = self.db.execute("SELECT anchors FROM documents WHERE id = ?", (document,))
        return list(json.loads(anchors))

    def links(self, document: int) -> list[str]:
        [[links]] = self.db.execute("SELECT links FROM documents WHERE id = ?", (document,))
        return list(json.loads(links)["links"])

    def markdown(self, document: int) -> str:
        return str(self.db.execute("SELECT markdown FROM documents WHERE id = ?", (document,)).fetchone()[0])

    def text(self, url: str, document: int) -> PageText:
        [[markdown, facts]] = self.db.execute(
            """SELECT markdown, json_extract(facts, '$.layout', '$.layout_rule', '$.closing_boxes')
               FROM documents WHERE id = ?""",
            (document,),
        )
        layout, rule, boxes = json.loads(facts)
        return PageText(url, markdown, _content_path(layout, rule), tuple(boxes or ()))

    def page_to_write(self, url: str) -> PageToWrite:
        """Several times faster than `page` and `text`. Each full file of a large site reads its pages anew."""
        depth, lastmod, signals, markdown, facts = self.db.execute(
            f"""SELECT depth, {_LASTMOD}, ai_signals, markdown, json_extract(facts, '$.layout', '$.layout_rule',
                       '$.closing_boxes', '$.language', '$.published', '$.rendered_because', '$.authors', '$.tags')
                FROM urls JOIN documents ON documents.id = document WHERE run = :run AND key = :key""",
            {"run": self.id, "key": url_key(url), "started": self.started},
        ).fetchone()
        layout, rule, boxes, language, published, rendered_because, authors, tags = json.loads(facts)
        return PageToWrite(
            text=PageText(url, markdown, _content_path(layout, rule), tuple(boxes or ())),
            depth=depth,
            lastmod=lastmod,
            ai_signals=json.loads(signals) if signals else [],
            language=language,
            published=published,
            is_rendered=bool(rendered_because),
            authors=authors or [],
            tags=tags or [],
        )

    def urls(self, *outcomes: Outcome) -> Iterator[UrlRecord]:
        """The URLs with one of `outcomes`, or with any; shallowest first."""
        rows = self.db.execute(
            f"""SELECT {_RECORD} FROM urls
               WHERE run = ? AND outcome IN (SELECT value FROM json_each(?)) ORDER BY depth, url""",
            (self.id, json.dumps(outcomes or list(Outcome))),
        )
        return map(_record, rows)

    def record(self, url: str) -> UrlRecord | None:
        row = self.db.execute(
            f"SELECT {_RECORD} FROM urls WHERE run = ? AND key = ?", (self.id, url_key(url))
        ).fetchone()
        return _record(row) if row else None

    def has_listed_urls(self) -> bool:
        """Whether a sitemap or a list named any URL."""
        return self.db.execute("SELECT 1 FROM urls WHERE run = ? AND in_sitemap", (self.id,)).fetchone() is not None

    def depth_counts(self) -> dict[int, int]:
        query = "SELECT depth, count(*) FROM urls WHERE run = ? AND outcome = 'published' GROUP BY depth"
        return dict(map(tuple, self.db.execute(query, (self.id,))))

    def page_warnings(self) -> Iterator[tuple[str, str, str]]:
        """(URL, message, detail)"""
        rows = self.db.execute(
            """SELECT url, unchecked, json_extract(facts, '$.warnings')
               FROM urls JOIN documents ON documents.id = document
               WHERE run = ? AND outcome = 'published' AND (unchecked NOT NULL OR instr(facts, '"warnings"'))""",
            (self.id,),
        )
        for url, unchecked, warnings in rows:
            if unchecked:
                message = "Could not be checked, so its last good copy is published; the next run tries again"
                yield url, message, unchecked
            yield from ((url, message, detail) for message, detail in json.loads(warnings or "[]"))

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

    def column(self, name: str) -> Any:
        return self.db.execute("SELECT * FROM runs WHERE id = ?", (self.id,)).fetchone()[name]
