"""Finding the stored pages that a new page may merge with."""

from collections.abc import Callable, Iterator

from sitecrawl.snapshot.run import Run


def cluster_of(run: Run, fingerprint: str) -> str | None:
    """The cluster that holds this content already, if one does."""
    row = run.db.execute(
        "SELECT cluster FROM urls INDEXED BY fingerprints WHERE run = ? AND fingerprint = ? LIMIT 1",
        (run.id, fingerprint),
    ).fetchone()
    return row["cluster"] if row else None


def canonical_matches(run: Run, key: str, canonical_key: str | None) -> Iterator[tuple[str, int]]:
    """(cluster, document) of the page at `canonical_key`, and of each page whose canonical is `key`."""
    yield from run.db.execute(
        """SELECT cluster, document FROM urls WHERE run = :run AND key = :canonical AND document NOT NULL
           UNION ALL
           SELECT cluster, document FROM urls INDEXED BY canonicals WHERE run = :run AND canonical = :key""",
        {"run": run.id, "key": key, "canonical": canonical_key},
    ).fetchall()


def cluster_again(run: Run, is_a_copy: Callable[[int, int], bool]) -> None:
    """Groups the duplicates anew, after their text has changed.

    `is_a_copy` compares the documents of a page and of its canonical.
    """
    cluster = "SELECT cluster FROM urls WHERE run = :run AND key = :{}".format
    with run.db:
        run.db.execute("UPDATE urls SET cluster = fingerprint WHERE run = ? AND cluster != fingerprint", (run.id,))
        pairs = run.db.execute(
            """SELECT page.key, page.document, named.key, named.document
               FROM urls AS page JOIN urls AS named ON named.run = page.run AND named.key = page.canonical
               WHERE page.run = ? AND named.document NOT NULL AND named.fingerprint != page.fingerprint""",
            (run.id,),
        ).fetchall()
        run.db.executemany(
            f"""UPDATE urls INDEXED BY clusters SET cluster = ({cluster("named")})
                WHERE run = :run AND cluster = ({cluster("page")})""",
            [
                {"run": run.id, "page": page, "named": named}
                for page, one, named, other in pairs
                if is_a_copy(one, other)
            ],
        )
