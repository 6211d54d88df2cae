"""How many requests a run sent, and what for."""

from collections.abc import Mapping

from sitecrawl.snapshot.run import Run

PAGES = "pages"


def add_requests(run: Run, counts: Mapping[tuple[str, str], int]) -> None:
    """A count's key is (URL key, '') for a page's request, and ('', purpose) for any other."""
    with run.db:
        run.db.executemany(
            """INSERT INTO requests VALUES (?, ?, ?, ?)
               ON CONFLICT (run, key, purpose) DO UPDATE SET count = count + excluded.count""",
            ((run.id, key, purpose, count) for (key, purpose), count in counts.items()),
        )


def sum_up_requests(run: Run) -> None:
    """Replaces the counts by URL with totals. A URL's first request counts under its outcome, others as retries."""
    totals = run.db.execute(
        """WITH sent AS (
               SELECT outcome, count FROM requests LEFT JOIN urls USING (run, key) WHERE run = ? AND key != ''
           )
           SELECT CASE outcome WHEN 'published' THEN ? ELSE coalesce(outcome, 'redirect') END, count(*)
           FROM sent GROUP BY 1
           UNION ALL SELECT 'retries', sum(count - 1) FROM sent""",
        (run.id, PAGES),
    ).fetchall()
    run.db.execute("DELETE FROM requests WHERE run = ? AND key != ''", (run.id,))
    add_requests(run, {("", purpose): count for purpose, count in totals if count})


def requests_of(run: Run) -> dict[str, int]:
    """By purpose, most first."""
    query = "SELECT purpose, count FROM requests WHERE run = ? AND key = '' ORDER BY count DESC, purpose"
    return dict(map(tuple, run.db.execute(query, (run.id,))))
