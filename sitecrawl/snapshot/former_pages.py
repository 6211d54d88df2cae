"""Pages that the last run published, but that no link or sitemap leads to any more."""

from typing import NamedTuple

from sitecrawl.snapshot.run import Run


class FormerPage(NamedTuple):
    """The result of requesting a former page once more. `target` is the key of the URL it redirects to."""

    reason: str
    target: str | None = None


def unasked_former_pages(run: Run, previous: Run) -> list[tuple[str, str]]:
    """The key and URL of each former page that this run has not requested yet."""
    rows = run.db.execute(
        """SELECT key, url FROM urls AS old WHERE run = :previous AND outcome = 'published'
           AND NOT EXISTS (SELECT 1 FROM urls WHERE run = :run AND key = old.key)
           AND NOT EXISTS (SELECT 1 FROM former_pages WHERE run = :run AND key = old.key) ORDER BY url""",
        {"run": run.id, "previous": previous.id},
    )
    return list(map(tuple, rows))


def save_former_page(run: Run, key: str, page: FormerPage) -> None:
    with run.db:
        run.db.execute("INSERT OR REPLACE INTO former_pages VALUES (?, ?, ?, ?)", (run.id, key, *page))


def former_page(run: Run, key: str) -> FormerPage | None:
    row = run.db.execute("SELECT reason, target FROM former_pages WHERE run = ? AND key = ?", (run.id, key)).fetchone()
    return FormerPage(*row) if row else None
