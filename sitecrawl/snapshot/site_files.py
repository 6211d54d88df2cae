"""The last good answers for the files that govern a crawl."""

from sitecrawl.snapshot.run import Run


class SiteFiles:
    """Keeps a site's robots.txt and tdmrep.json, for a night on which they cannot be read."""

    def __init__(self, run: Run) -> None:
        self._db = run.db

    def last_good(self, url: str) -> bytes | None:
        row = self._db.execute("SELECT body FROM site_files WHERE url = ?", (url,)).fetchone()
        return bytes(row[0]) if row else None

    def keep(self, url: str, body: bytes | None) -> None:
        """None says that the file is gone."""
        if body != self.last_good(url):
            with self._db:
                self._db.execute("DELETE FROM site_files WHERE url = ?", (url,))
                if body is not None:
                    self._db.execute("INSERT INTO site_files VALUES (?, ?)", (url, body))

    def forget_all(self) -> None:
        with self._db:
            self._db.execute("DELETE FROM site_files")
