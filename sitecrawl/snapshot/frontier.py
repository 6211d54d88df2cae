"""A run's frontier: the rows that a crawl adds, takes and gives an outcome."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sitecrawl.models import IN_SITEMAP, Document, FrontierUrl, Outcome, PageItem, Verdict, Wave
from sitecrawl.snapshot.documents import save_document
from sitecrawl.snapshot.duplicates import cluster_of
from sitecrawl.snapshot.run import Run

_BATCH = 256
_CACHED_URLS = 20_000
_FROM_TEMPORARY_REDIRECTS = """
    FROM urls AS source JOIN urls AS goal ON goal.run = source.run AND goal.key = source.target
    WHERE source.run = ? AND source.status IN (302, 303, 307) AND source.depth > 0"""
# The values of `urls.in_sitemap`.
_IN_A_SITEMAP = 1
_IN_ANOTHER_LIST = 2

# A URL may be found many times, in any order. To be deterministic, the best find wins: admitted before refused, then
# the shallowest, the shortest spelling, the first by URL and by referrer. `_rank` must use the same order.
_ADD = """
    INSERT INTO urls (run, key, refused, depth, hops, url, referrer, outcome, detail) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (run, key) DO UPDATE SET
        (refused, depth, hops, url, referrer, outcome, detail) = (excluded.refused, excluded.depth, excluded.hops,
                                                 excluded.url, excluded.referrer, excluded.outcome, excluded.detail)
    WHERE (refused OR outcome IS NULL)
      AND (excluded.refused, excluded.depth, excluded.hops, length(excluded.url), excluded.url,
           coalesce(excluded.referrer, ''))
        < (refused, depth, hops, length(url), url, coalesce(referrer, ''))
"""

Rank = tuple[bool, Wave, int, str, str]


def _rank(found: FrontierUrl) -> Rank:
    return found.refusal is not None, found.wave, len(found.url), found.url, found.referrer or ""


class Frontier:
    """A URL is queued until it has an outcome."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._db = run.db
        self._run = run.id
        # The best rank seen for each key. Menus repeat the same links on every page, and this saves their SQL.
        self._best: dict[str, Rank] = {}

    def add(self, urls: Iterable[FrontierUrl]) -> None:
        with self._db:
            self._add(urls)

    def add_listed(self, listed: list[tuple[FrontierUrl, str | None]], *, is_a_sitemap: bool = True) -> None:
        """Add the URLs of a sitemap, a feed or another list, each with its lastmod. The latest real date wins."""
        mark = _IN_A_SITEMAP if is_a_sitemap else _IN_ANOTHER_LIST
        shared = {"mark": mark, "run": self._run, "started": self.run.started}
        with self._db:
            self._add(found for found, _ in listed)
            self._db.executemany(
                """UPDATE urls
                   SET in_sitemap = iif(in_sitemap = 1, 1, :mark),
                       sitemap_lastmod = iif(sitemap_lastmod IS NULL, :date, coalesce(
                           later_date(real_date(sitemap_lastmod, :started), real_date(:date, :started)),
                           later_date(sitemap_lastmod, :date)))
                   WHERE run = :run AND key = :key""",
                (shared | {"date": lastmod, "key": found.key} for found, lastmod in listed),
            )

    def add_alternates(self, alternates: Mapping[str, list[tuple[str, str]]]) -> None:
        """Stores the (hreflang, URL) pairs that a sitemap gives, by the key of a URL that is already added."""
        with self._db:
            rows = ((json.dumps(pairs), self._run, key) for key, pairs in alternates.items())
            self._db.executemany("UPDATE urls SET alternates = ? WHERE run = ? AND key = ?", rows)

    def is_listed(self, key: str) -> bool:
        query = "SELECT 1 FROM urls WHERE run = ? AND key = ? AND in_sitemap"
        return self._db.execute(query, (self._run, key)).fetchone() is not None

    def next_wave(self, after: Wave) -> Wave | None:
        row = self._db.execute(
            """SELECT depth, hops FROM urls INDEXED BY frontier
               WHERE run = ? AND outcome IS NULL AND (depth, hops) > (?, ?) ORDER BY depth, hops LIMIT 1""",
            (self._run, *after),
        ).fetchone()
        return Wave(*row) if row else None

    def queued(self, wave: Wave) -> Iterator[FrontierUrl]:
        """The wave's queued URLs, in order. A URL stays queued until it has an outcome, so a killed run loses none."""
        last = ""
        while rows := self._db.execute(
            """SELECT key, url, referrer FROM urls INDEXED BY frontier
               WHERE run = ? AND outcome IS NULL AND depth = ? AND hops = ? AND url > ? ORDER BY url LIMIT ?""",
            (self._run, *wave, last, _BATCH),
        ).fetchall():
            last = rows[-1]["url"]
            yield from (FrontierUrl(key, url, wave, referrer) for key, url, referrer in rows)

    def store(self, item: PageItem) -> None:
        """Write a page, its links and its outcome in one transaction. The caller must `commit`."""
        target = item.links[0].key if item.redirect and item.links else None
        try:
            self._add(item.links)
            self._db.execute(
                """UPDATE urls SET (url, outcome, detail, status, transient, target) = (?, ?, ?, ?, ?, ?),
                       (document, fingerprint, cluster, canonical, unchecked) = (NULL, NULL, NULL, NULL, NULL)
                   WHERE run = ? AND key = ?""",
                (item.url, *item.verdict, item.status, item.is_transient, target, self._run, item.frontier_url.key),
            )
            if item.document and item.verdict.outcome in IN_SITEMAP:
                self._store_page(item, item.document)
            if item.home:
                self._db.execute("UPDATE runs SET home = ? WHERE id = ?", (item.home, self._run))
        except BaseException:
            self._db.rollback()
            raise

    def forget_ranks(self) -> None:
        """Clears the cache of seen URLs. Call it after deleting rows, or those URLs could not be added again."""
        self._best.clear()

    def commit(self) -> None:
        self._db.commit()

    def refuse(self, urls: Iterable[FrontierUrl], verdict: Verdict) -> None:
        with self._db:
            query = "UPDATE urls SET (outcome, detail, transient) = (?, ?, NULL) WHERE run = ? AND key = ?"
            self._db.executemany(query, ((*verdict, self._run, found.key) for found in urls))

    def transient_failures(self) -> list[FrontierUrl]:
        query = "SELECT key, url, depth, hops, referrer FROM urls WHERE run = ? AND transient ORDER BY depth, url"
        rows = self._db.execute(query, (self._run,))
        return [FrontierUrl(key, url, Wave(depth, hops), referrer) for key, url, depth, hops, referrer in rows if depth]

    def redirects_to_failures(self) -> list[tuple[FrontierUrl, str, Verdict]]:
        """Each temporary redirect whose target could not be checked, with that target and its outcome."""
        rows = self._db.execute(
            f"""SELECT source.key, source.url, source.depth, source.hops, source.referrer,
                       goal.url, goal.outcome, goal.detail
                {_FROM_TEMPORARY_REDIRECTS}
                AND (goal.outcome IN ('failed', 'blocked') OR (goal.outcome = 'http-error' AND goal.status = 403))""",
            (self._run,),
        )
        return [
            (FrontierUrl(key, url, Wave(depth, hops), referrer), target, Verdict(Outcome(outcome), detail))
            for key, url, depth, hops, referrer, target, outcome, detail in rows
        ]

    def temporary_redirects_to_pages(self) -> list[tuple[str, FrontierUrl, int]]:
        """The key of each temporary redirect to a page first found by a redirect, that page, and its document."""
        rows = self._db.execute(
            f"""SELECT source.key, goal.key, goal.url, goal.depth, goal.hops, goal.referrer, goal.document
                {_FROM_TEMPORARY_REDIRECTS}
                AND goal.hops > 0 AND goal.document NOT NULL""",
            (self._run,),
        )
        return [
            (source, FrontierUrl(key, url, Wave(depth, hops), referrer), document)
            for source, key, url, depth, hops, referrer, document in rows
        ]

    def has_content(self, fingerprint: str) -> bool:
        return cluster_of(self.run, fingerprint) is not None

    def count_queued(self) -> int:
        return self._count("SELECT count(*) FROM urls INDEXED BY frontier WHERE run = ? AND outcome IS NULL")

    def has_more_than(self, count: int, wave: Wave) -> bool:
        query = """SELECT 1 FROM urls INDEXED BY frontier
                   WHERE run = ? AND outcome IS NULL AND depth = ? AND hops = ? LIMIT 1 OFFSET ?"""
        return self._db.execute(query, (self._run, *wave, count)).fetchone() is not None

    def count_done(self) -> int:
        return self._count("SELECT count(*) FROM urls WHERE run = ? AND outcome NOT NULL AND NOT refused")

    def count_distinct_pages(self, without: Sequence[str] = ()) -> int:
        """`without` are the keys of pages that do not count."""
        query = """SELECT count(DISTINCT cluster) FROM urls
                   WHERE run = ? AND cluster NOT NULL AND key NOT IN (SELECT value FROM json_each(?))"""
        return self._count(query, json.dumps(without))

    def last_page_at(self, depth: int) -> str:
        query = "SELECT max(url) FROM urls WHERE run = ? AND depth = ? AND cluster NOT NULL"
        return self._db.execute(query, (self._run, depth)).fetchone()[0] or ""

    def _store_page(self, item: PageItem, document: Document) -> None:
        cluster = min(item.clusters, default=item.frontier_url.key)
        self._db.executemany(
            "UPDATE urls INDEXED BY clusters SET cluster = ? WHERE run = ? AND cluster = ?",
            ((cluster, self._run, other) for other in item.clusters - {cluster}),
        )
        stored = save_document(self._db, document) if item.verdict.outcome is Outcome.PUBLISHED else None
        signals = json.dumps(item.ai_signals) if item.ai_signals else None
        canonical = item.canonical_key if stored else None
        seen_lastmod = document.page.published or item.served_lastmod
        content = stored, item.fingerprint, cluster, canonical, document.page.modified, signals
        freshness = seen_lastmod, json.dumps(item.headers), item.unchecked, *item.staleness
        self._db.execute(
            """UPDATE urls SET (document, fingerprint, cluster, canonical, lastmod, ai_signals,
                                seen_lastmod, headers, unchecked, unchecked_since, refusals)
                   = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
               WHERE run = ? AND key = ?""",
            (*content, *freshness, self._run, item.frontier_url.key),
        )

    def _count(self, query: str, *values: str) -> int:
        return int(self._db.execute(query, (self._run, *values)).fetchone()[0])

    def _add(self, urls: Iterable[FrontierUrl]) -> None:
        if len(self._best) > _CACHED_URLS:
            self._best.clear()
        rows = []
        for found in urls:
            rank, best = _rank(found), self._best.get(found.key)
            if best is None or rank < best:
                self._best[found.key] = rank
                verdict = found.refusal or (None, "")
                is_refused = found.refusal is not None
                rows.append((self._run, found.key, is_refused, *found.wave, found.url, found.referrer, *verdict))
        self._db.executemany(_ADD, rows)
