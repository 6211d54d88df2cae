"""What a site's owner should mend."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from sitecrawl.rules.url_keys import url_key
from sitecrawl.snapshot.run import Run

Finding = tuple[str, str, list[str]]
"""A URL or title, what is wrong, and the pages concerned."""

_PAGES_NAMED = 10
_CACHED_URLS = 10_000


def findings(run: Run) -> dict[str, Iterable[Finding]]:
    def rows(where: str) -> Iterator[Finding]:
        query = f"SELECT url, outcome, detail FROM urls WHERE run = ? AND {where} ORDER BY url"
        for url, outcome, detail in run.db.execute(query, (run.id,)):
            yield url, "" if outcome == "published" else detail or outcome, []

    broken = {url_key(row[0]): row for row in rows("outcome IN ('http-error', 'soft-404', 'failed')")}
    listed = "in_sitemap = 1 AND outcome = 'published' AND depth > 0"
    has_sitemap = any(rows(listed))
    linked = _follow_links(run, broken) if broken or has_sitemap else set()
    return {
        "Broken links": (row for row in broken.values() if row[2]),
        "Redirect chains": _redirect_chains(run),
        "Stale sitemap entries": rows(
            "in_sitemap = 1 AND outcome IN ('http-error', 'soft-404', 'redirect', 'duplicate')"
        ),
        "Sitemap entries that are noindex or disallowed": rows("in_sitemap = 1 AND outcome IN ('noindex', 'robots')"),
        "Pages missing from the sitemap": rows("in_sitemap != 1 AND outcome = 'published'") if has_sitemap else (),
        "Orphans: in the sitemap, but linked from no page": (
            row for row in rows(listed) if hash(url_key(row[0])) not in linked
        ),
        "Repeated titles": _repeated_titles(run),
    }


def _follow_links(run: Run, broken: dict[str, Finding]) -> set[int]:
    """Adds the linking pages to each finding in `broken`. Returns the hashed keys of all link targets."""
    targets = dict(
        map(tuple, run.db.execute("SELECT key, target FROM urls WHERE run = ? AND target NOT NULL", (run.id,)))
    )
    linked: set[int] = set()

    @lru_cache(maxsize=_CACHED_URLS)
    def end_of(url: str) -> str:
        key, seen = url_key(url), set()
        while key in targets and key not in seen:
            seen.add(key)
            key = targets[key]
        return key

    query = """SELECT url, key, links FROM urls JOIN documents ON documents.id = document
               WHERE run = ? AND outcome = 'published' ORDER BY key"""
    for page, own_key, links in run.db.execute(query, (run.id,)):
        keys = {end_of(url) for urls in json.loads(links).values() for url in urls} - {own_key}
        linked.update(map(hash, keys))
        for key in keys & broken.keys():
            _, _, linking_pages = broken[key]
            if len(linking_pages) < _PAGES_NAMED:
                linking_pages.append(page)
    return linked


def _redirect_chains(run: Run) -> Iterator[Finding]:
    query = """SELECT first.url, second.url, second.detail FROM urls AS first
               JOIN urls AS second ON second.run = first.run AND second.key = first.target
               WHERE first.run = ? AND first.outcome = 'redirect' AND second.outcome = 'redirect' ORDER BY first.url"""
    return ((url, f"to {second}, then {detail}", []) for url, second, detail in run.db.execute(query, (run.id,)))


def _repeated_titles(run: Run) -> Iterator[Finding]:
    rows = run.db.execute(
        """SELECT title, url FROM (
               SELECT title, url, count(*) OVER (PARTITION BY title, language) AS uses FROM (
                   SELECT coalesce(json_extract(fields, '$.title'), json_extract(facts, '$.title')) AS title,
                          json_extract(facts, '$.language') AS language, url
                   FROM urls JOIN documents ON documents.id = document
                   LEFT JOIN edits USING (run, key) LEFT JOIN edited_fields USING (digest)
                   WHERE run = ? AND outcome = 'published'
               )
           ) WHERE uses > 1 ORDER BY title, url""",
        (run.id,),
    )
    for title, group in groupby(rows, lambda row: row["title"]):
        urls = [url for _, url in group]
        yield title or "(no title)", f"{len(urls):,} pages", urls[:_PAGES_NAMED]
