"""What a run that goes on after a stop must read again."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from sitecrawl.snapshot.run import Run

_REQUEUE = """UPDATE urls SET (outcome, detail, transient, unchecked, target, document, fingerprint, cluster, canonical)
              = (NULL, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL) WHERE run = :run AND NOT refused AND """


def is_old(run: Run) -> bool:
    return datetime.now(UTC) - datetime.fromisoformat(run.started) > timedelta(days=1)


def requeue_failures(run: Run) -> None:
    """And the last run's pages that were found missing or much shorter: what was wrong then may be mended now."""
    size = "(SELECT length(markdown) FROM documents WHERE id = {}.document)".format
    with run.db:
        run.db.execute(
            f"""{_REQUEUE} depth > 0 AND (transient OR unchecked NOT NULL OR outcome = 'robots' OR EXISTS (
                    SELECT 1 FROM urls AS old WHERE run = :previous AND key = urls.key AND outcome = 'published'
                    AND urls.outcome != 'redirect' AND 3 * coalesce({size("urls")}, 0) < {size("old")}))""",
            {"run": run.id, "previous": run.column("previous")},
        )


def requeue(run: Run, keys: Iterable[str]) -> None:
    with run.db:
        run.db.executemany(_REQUEUE + "depth > 0 AND key = :key", ({"run": run.id, "key": key} for key in keys))


def pages_read(run: Run) -> list[tuple[str, str]]:
    """The key and URL of each, shallowest first."""
    query = "SELECT key, url FROM urls WHERE run = ? AND document NOT NULL AND unchecked IS NULL ORDER BY depth, url"
    return list(map(tuple, run.db.execute(query, (run.id,))))


def plan_rechecks(run: Run) -> None:
    """Each URL at most once, or a crawl that takes several nights would never end."""
    with run.db:
        run.db.execute(
            """INSERT OR IGNORE INTO rechecks (run, key)
               SELECT run, key FROM urls WHERE run = ? AND status NOT NULL AND outcome NOT IN ('trap', 'dropped')""",
            (run.id,),
        )


def requeue_rechecks(run: Run) -> bool:
    """Whether there were any."""
    waiting = "rechecks WHERE run = :run AND NOT is_done"
    with run.db:
        run.db.execute(_REQUEUE + f"key IN (SELECT key FROM {waiting})", {"run": run.id})
        return run.db.execute("UPDATE rechecks SET is_done = 1 WHERE run = ? AND NOT is_done", (run.id,)).rowcount > 0
