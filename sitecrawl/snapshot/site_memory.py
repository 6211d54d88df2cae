"""Facts about the whole site that are kept from run to run."""

from collections.abc import Iterable

from sitecrawl.snapshot.run import Run


class SiteFiles:
    """Keeps the last good robots.txt and tdmrep.json, for a run in which they cannot be fetched."""

    def __init__(self, run: Run) -> None:
        self._db = run.db

    def last_good(self, url: str) -> bytes | None:
        row = self._db.execute("SELECT body FROM site_files WHERE url = ?", (url,)).fetchone()
        return bytes(row[0]) if row else None

    def keep(self, url: str, body: bytes | None) -> None:
        """Stores the file's body. None means that the site has removed the file."""
        if body != self.last_good(url):
            with self._db:
                self._db.execute("DELETE FROM site_files WHERE url = ?", (url,))
                if body is not None:
                    self._db.execute("INSERT INTO site_files VALUES (?, ?)", (url, body))

    def forget_all(self) -> None:
        with self._db:
            self._db.execute("DELETE FROM site_files")


def stuck_dates(run: Run) -> set[str]:
    """The Last-Modified values that stayed the same while a page changed, and so cannot tell two builds apart."""
    return {value for (value,) in run.db.execute("SELECT value FROM stuck_dates")}


def save_stuck_date(run: Run, value: str) -> None:
    run.db.execute("INSERT OR IGNORE INTO stuck_dates VALUES (?)", (value,))


def token_urls(run: Run) -> set[str]:
    """Keys of the URLs that the site links to with the start URL's token. Stored because a 304 shows no links."""
    return {key for (key,) in run.db.execute("SELECT key FROM token_urls")}


def save_token_urls(run: Run, keys: Iterable[str]) -> None:
    with run.db:
        run.db.executemany("INSERT OR IGNORE INTO token_urls VALUES (?)", ((key,) for key in keys))
