"""Decides which URLs a resumed run must fetch again."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from sitecrawl.snapshot.history import SHRINK_FACTOR
from sitecrawl.snapshot.run import Run

_REQUEUE = """UPDATE urls SET (outcome, detail, transient, unchecked, target, document, fingerprint, cluster, canonical)
              = (NULL, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL) WHERE run = :run AND NOT refused AND """
_SIZE_OF = "(SELECT length(markdown) FROM documents WHERE id = {}.document)".format
# A URL that failed, or whose page the last run published and is now missing or much shorter.
_LOOKS_BROKEN = f"""(transient OR unchecked NOT NULL OR outcome = 'robots' OR EXISTS (
    SELECT 1 FROM urls AS old WHERE run = :previous AND key = urls.key AND outcome = 'published'
    AND urls.outcome != 'redirect' AND {SHRINK_FACTOR} * coalesce({_SIZE_OF("urls")}, 0) < {_SIZE_OF("old")}))"""
_SAMPLE_SIZE = 2
_AGE_OF_AN_OLD_RUN = timedelta(days=1)


def is_old(run: Run) -> bool:
    return datetime.now(UTC) - datetime.fromisoformat(run.started) > _AGE_OF_AN_OLD_RUN


def requeue_failures(run: Run) -> None:
    """Queues the URLs that failed or looked broken before the stop, since the site may have been mended."""
    with run.db:
        run.db.execute(f"{_REQUEUE} depth > 0 AND {_LOOKS_BROKEN}", _ids(run))


def sample_of_pages_read(run: Run) -> list[str]:
    """The keys of a few pages that both runs have, and that this run has not rechecked yet."""
    query = """SELECT key FROM urls JOIN urls AS old USING (key)
               WHERE urls.run = :run AND urls.depth > 0 AND urls.document NOT NULL
               AND old.run = :previous AND old.outcome = 'published'
               AND key NOT IN (SELECT key FROM rechecks WHERE run = :run) ORDER BY urls.fingerprint LIMIT :size"""
    return [key for [key] in run.db.execute(query, {**_ids(run), "size": _SAMPLE_SIZE})]


def looks_broken(run: Run, key: str) -> bool:
    query = f"SELECT 1 FROM urls WHERE run = :run AND key = :key AND {_LOOKS_BROKEN}"
    return run.db.execute(query, {**_ids(run), "key": key}).fetchone() is not None


def requeue(run: Run, keys: Iterable[str]) -> None:
    with run.db:
        run.db.executemany(_REQUEUE + "depth > 0 AND key = :key", ({"run": run.id, "key": key} for key in keys))


def pages_read(run: Run) -> list[tuple[str, str]]:
    """The key and URL of each page that this run has read, shallowest first."""
    query = "SELECT key, url FROM urls WHERE run = ? AND document NOT NULL AND unchecked IS NULL ORDER BY depth, url"
    return list(map(tuple, run.db.execute(query, (run.id,))))


def plan_rechecks(run: Run) -> None:
    """Marks the fetched URLs for a recheck. Each gets at most one, or a crawl over several nights would never end."""
    with run.db:
        run.db.execute(
            """INSERT OR IGNORE INTO rechecks (run, key)
               SELECT run, key FROM urls WHERE run = ? AND status NOT NULL AND outcome NOT IN ('trap', 'dropped')""",
            (run.id,),
        )


def plan_recheck(run: Run, key: str) -> None:
    with run.db:
        run.db.execute("INSERT OR IGNORE INTO rechecks (run, key) VALUES (?, ?)", (run.id, key))


def requeue_rechecks(run: Run) -> bool:
    """Queues the planned rechecks, and returns whether there were any."""
    waiting = "rechecks WHERE run = :run AND NOT is_done"
    with run.db:
        run.db.execute(_REQUEUE + f"key IN (SELECT key FROM {waiting})", {"run": run.id})
        return run.db.execute("UPDATE rechecks SET is_done = 1 WHERE run = ? AND NOT is_done", (run.id,)).rowcount > 0


def _ids(run: Run) -> dict[str, int | None]:
    return {"run": run.id, "previous": run.column("previous")}
