"""The outcomes that can only be decided once everything is fetched."""

from functools import partial

from sitecrawl.rules.versions import preference, version_of
from sitecrawl.snapshot.requests import sum_up_requests
from sitecrawl.snapshot.run import Run, RunState

# One URL of each cluster of duplicates survives. In order of preference: the preferred version, most often named as
# canonical, no query, shallowest, shortest, first by URL.
_MERGE_DUPLICATES = """
    WITH merging AS (
        SELECT cluster FROM urls WHERE run = :run AND cluster NOT NULL GROUP BY cluster HAVING count(*) > 1
    ), members AS (
        SELECT key, url, depth, cluster, (
            SELECT count(*) FROM urls INDEXED BY canonicals
            WHERE run = :run AND canonical = page.key AND cluster = page.cluster
        ) AS votes
        FROM urls AS page WHERE run = :run AND cluster IN merging
    ), ranked AS (
        SELECT key, first_value(key) OVER best AS survivor, first_value(url) OVER best AS survivor_url,
               min(depth) OVER (PARTITION BY cluster) AS least_depth
        FROM members
        WINDOW best AS (PARTITION BY cluster ORDER BY version_rank(url), votes DESC, instr(url, '?') > 0, depth,
                        length(url), url)
    )
    UPDATE urls SET
        outcome = iif(urls.key = survivor, outcome, 'duplicate'),
        detail = iif(urls.key = survivor, detail, 'same content as ' || survivor_url),
        target = nullif(survivor, urls.key),
        depth = iif(urls.key = survivor, least_depth, depth)
    FROM ranked WHERE run = :run AND urls.key = ranked.key
"""
_APPLY_MAX_PAGES = """
    UPDATE urls SET outcome = 'max-pages', detail = 'past --max-pages ' || :limit
    WHERE run = :run AND (outcome IS NULL OR key IN (
        SELECT key FROM urls WHERE run = :run AND outcome IN ('published', 'ai-opt-out')
        ORDER BY depth, url LIMIT -1 OFFSET :limit
    ))
"""


def finalize_run(run: Run, max_pages: int, docs_version: str | None = None) -> None:
    start = version_of(run.home) if run.home else ""
    run.db.create_function("version_rank", 1, partial(_version_rank, docs_version, start or None))
    with run.db:
        _fail_redirect_loops(run)
        run.db.execute(_MERGE_DUPLICATES, {"run": run.id})
        if max_pages:
            run.db.execute(_APPLY_MAX_PAGES, {"run": run.id, "limit": max_pages})
        for table in ("assumed_redirects", "rechecks"):
            run.db.execute(f"DELETE FROM {table} WHERE run = ?", (run.id,))
        run.db.execute("DELETE FROM shapes WHERE run = ? AND NOT is_skipped", (run.id,))
        run.advance(RunState.CRAWLED)
    sum_up_requests(run)


def _version_rank(wanted: str | None, start: str | None, url: str) -> str:
    """`preference` as one string that SQLite can sort by. The offset keeps negative numbers in order."""
    tier, newest_first = preference(version_of(url), wanted, start)
    return f"{tier:02}" + "".join(f"{10**9 + number:010}" for number in newest_first)


def _fail_redirect_loops(run: Run) -> None:
    rows = run.db.execute("SELECT key, target FROM urls WHERE run = ? AND outcome = 'redirect'", (run.id,))
    targets: dict[str, str] = dict(map(tuple, rows))
    loops: dict[str, bool] = {}
    for key in targets:
        chain = set()
        while key in targets and key not in loops and key not in chain:
            chain.add(key)
            key = targets[key]
        ends_in_a_loop = key in chain or loops.get(key, False)
        loops |= dict.fromkeys(chain, ends_in_a_loop)
    run.db.executemany(
        "UPDATE urls SET outcome = 'failed', detail = 'redirect loop' WHERE run = ? AND key = ?",
        ((run.id, key) for key, is_loop in loops.items() if is_loop),
    )
