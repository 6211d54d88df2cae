"""What the last published run knows of a URL."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from sitecrawl.models import Outcome, SitemapEntry, Staleness
from sitecrawl.snapshot.run import Run

SPOT_CHECK_TURNS = 20
"""With --trust-lastmod, it takes this many runs to check every page once."""

_HAS_SAME_DATE = "real_date(old.sitemap_lastmod, :started) = new.sitemap_lastmod AND old.unchecked IS NULL"
# A URL that was first found in a sitemap or another list, and not through a link.
_IS_AN_ORPHAN = "depth = 1 AND referrer != (SELECT coalesce(home, '') FROM runs WHERE id = :previous)"


class CachedPage(NamedTuple):
    """What is needed to revalidate a page of the last run."""

    url: str
    document: int
    extractor: str
    source: str
    origin: str
    """`html` if the text came from the URL's own response alone; else `browser`, `markdown` or `api`."""
    headers: list[tuple[str, str]]
    has_same_date: bool
    """Its lastmod in the sitemap is the same as in the last run."""
    is_unfinished: bool
    """The page's scripts may add content, but it was not rendered."""
    staleness: Staleness


class PreviousRun:
    """Answers the current run's questions about the last published run."""

    def __init__(self, run: Run, previous: Run) -> None:
        self.db = run.db
        self._runs = {"run": run.id, "previous": previous.id, "started": run.started}

    def cached_page(self, key: str) -> CachedPage | None:
        row = self.db.execute(
            f"""SELECT old.url, old.document, recipe, source, origin, old.headers,
                      {_HAS_SAME_DATE},
                      json_extract(facts, '$.unfinished'), old.unchecked_since, old.refusals
               FROM urls AS old JOIN documents ON documents.id = old.document
               LEFT JOIN urls AS new ON new.run = :run AND new.key = old.key
               WHERE old.run = :previous AND old.key = :key""",
            self._runs | {"key": key},
        ).fetchone()
        if row is None:
            return None
        url, document, extractor, source, origin, kept, has_same_date, unfinished, *staleness = row
        headers = [(name, value) for name, value in json.loads(kept or "[]")]
        flags = bool(has_same_date), bool(unfinished)
        return CachedPage(url, document, extractor, source, origin, headers, *flags, Staleness(*staleness))

    def former_links(self, key: str) -> list[str]:
        """Where an unpublished URL led in the last run: a redirect's target, or the links of a noindex page."""
        old = self.db.execute("SELECT * FROM urls WHERE run = :previous AND key = :key", self._runs | {"key": key})
        row = old.fetchone()
        if row is None or row["refused"] or row["outcome"] in (Outcome.NOT_HTML, Outcome.HTTP_ERROR):
            return []
        where = "key = :target" if row["target"] else "referrer = :url AND NOT refused"
        values = self._runs | {"target": row["target"], "url": row["url"]}
        return [url for (url,) in self.db.execute(f"SELECT url FROM urls WHERE run = :previous AND {where}", values)]

    def with_same_date(self) -> list[str]:
        """The keys of the unrendered pages whose sitemap date is unchanged, in the same order in every run."""
        rows = self.db.execute(
            f"""SELECT old.key FROM urls AS old JOIN documents ON documents.id = old.document
               JOIN urls AS new ON new.run = :run AND new.key = old.key
               WHERE old.run = :previous AND {_HAS_SAME_DATE}
                 AND origin = 'html' AND old.depth > 0 ORDER BY scatter(old.key), old.key""",
            self._runs,
        )
        return [key for (key,) in rows]

    def listed(self) -> Iterator[tuple[str | None, bool, SitemapEntry]]:
        """(source, is in a sitemap, entry) for each listed URL. `source` is the list's URL if no link came first."""
        rows = self.db.execute(
            f"""SELECT iif({_IS_AN_ORPHAN}, referrer, NULL) AS source, in_sitemap = 1, url, sitemap_lastmod FROM urls
                WHERE run = :previous AND in_sitemap AND NOT refused ORDER BY source, in_sitemap""",
            self._runs,
        )
        return ((source, bool(is_a_sitemap), SitemapEntry(*entry)) for source, is_a_sitemap, *entry in rows.fetchall())

    def written_sitemaps(self) -> set[str]:
        """The digests of the sitemaps that were last written from this snapshot, into any folder."""
        return {digest for [digest] in self.db.execute("SELECT digest FROM files WHERE path GLOB '*sitemap*.xml'")}

    def sitemaps(self) -> set[str]:
        """The URLs of the sitemaps through which the last run found pages."""
        query = f"SELECT DISTINCT referrer FROM urls WHERE run = :previous AND in_sitemap AND {_IS_AN_ORPHAN}"
        return {url for (url,) in self.db.execute(query, self._runs)}
