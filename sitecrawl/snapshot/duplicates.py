"""Finding the stored pages that a new page may merge with."""

from collections.abc import Iterator

from sitecrawl.snapshot.run import Run


def cluster_of(run: Run, fingerprint: str) -> str | None:
    """The cluster that holds this content already, if one does."""
    row = run.db.execute(
        "SELECT cluster FROM urls INDEXED BY fingerprints WHERE run = ? AND fingerprint = ? LIMIT 1",
        (run.id, fingerprint),
    ).fetchone()
    return row["cluster"] if row else None


def canonical_matches(run: Run, key: str, canonical_key: str | None) -> Iterator[tuple[str, int]]:
    """(cluster, document) of the page that this one names as canonical, and of each page that names this one."""
    yield from run.db.execute(
        """SELECT cluster, document FROM urls WHERE run = :run AND key = :canonical AND document NOT NULL
           UNION ALL
           SELECT cluster, document FROM urls INDEXED BY canonicals WHERE run = :run AND canonical = :key""",
        {"run": run.id, "key": key, "canonical": canonical_key},
    ).fetchall()
