"""A run's URLs by family: those of one shape, which one rule may skip once a sample of them has given no page."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitecrawl.models import FrontierUrl, Verdict, Wave
from sitecrawl.rules.shapes import Family
from sitecrawl.rules.skips import Skip
from sitecrawl.rules.url_keys import url_key
from sitecrawl.snapshot.run import Run

_COLUMNS = "key, url, depth, hops, referrer, outcome, status, target, document, in_sitemap, is_settled, is_barren"
_MEMBERS = "FROM shapes INDEXED BY by_shape JOIN urls USING (run, key) WHERE run = ? AND shape = ? AND skip = ?"
_WAITING = f"{_MEMBERS} AND outcome IS NULL AND depth = ? AND hops = ?"
_BATCH = 1000


class UrlRow(NamedTuple):
    """A URL, and what it gave if it was requested."""

    key: str
    url: str
    depth: int
    hops: int
    referrer: str | None
    outcome: str | None
    status: int | None
    target: str | None
    document: int | None
    is_listed: bool
    is_settled: bool | None
    """Its family has since led to a page, so it no longer counts against the family."""
    is_barren: bool | None
    """It was requested, and gave nothing."""

    def found(self) -> FrontierUrl:
        return FrontierUrl(self.key, self.url, Wave(self.depth, self.hops), self.referrer)


class FamilyTable:
    """Reads and writes the families of one run."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._db, self._id = run.db, run.id

    def unsorted(self, wave: Wave) -> Iterator[UrlRow]:
        """The wave's queued URLs that no sitemap lists and that have not been given a family or found to have none."""
        last = ""
        while rows := self._rows(
            """FROM urls INDEXED BY frontier LEFT JOIN shapes USING (run, key)
               WHERE run = ? AND outcome IS NULL AND depth = ? AND hops = ? AND url > ?
               AND NOT in_sitemap AND shape IS NULL ORDER BY url LIMIT ?""",
            *wave, last, _BATCH,
        ):  # fmt: skip
            last = rows[-1].url
            yield from rows

    def add(self, members: Iterable[tuple[str, Family | None, int]]) -> None:
        """Each key with its family, and the number of runs in a row that have not requested it."""
        query = "INSERT OR IGNORE INTO shapes (run, key, skip, shape, waited) VALUES (?, ?, ?, ?, ?)"
        with self._db:
            for key, family, waited in members:
                names = (family.skip.name, family.shape) if family else ("", "")
                self._db.execute(query, (self._id, key, *names, waited))

    def sorted_links(self) -> Iterator[tuple[str, str | None]]:
        yield from self._db.execute(
            "SELECT url, referrer FROM shapes JOIN urls USING (run, key) WHERE run = ?", (self._id,)
        )

    def waiting_in(self, wave: Wave) -> dict[Family, int]:
        rows = self._db.execute(
            """SELECT skip, shape, count(*) FROM urls INDEXED BY frontier CROSS JOIN shapes USING (run, key)
               WHERE run = ? AND outcome IS NULL AND depth = ? AND hops = ? AND shape != '' GROUP BY skip, shape""",
            (self._id, *wave),
        )
        return {Family(Skip[skip], shape): count for skip, shape, count in rows}

    def waiting(self, family: Family, wave: Wave) -> list[UrlRow]:
        return self._rows(_WAITING, family.shape, family.skip.name, *wave)

    def choose(self, family: Family, wave: Wave, count: int) -> list[UrlRow]:
        """The family's next sample: the URLs that have waited longest, shuffled. An unfinished sample comes first."""
        names = family.shape, family.skip.name
        if unfinished := self._rows(f"{_WAITING} AND turn NOT NULL", *names, *wave):
            return unfinished
        rows = self._rows(f"{_WAITING} ORDER BY waited DESC, scatter(key), key LIMIT ?", *names, *wave, count)
        [[last]] = self._db.execute(f"SELECT coalesce(max(turn), 0) {_MEMBERS}", (self._id, *names))
        with self._db:
            turns = ((turn, self._id, row.key) for turn, row in enumerate(rows, last + 1))
            self._db.executemany("UPDATE shapes SET turn = ? WHERE run = ? AND key = ?", turns)
        return rows

    def tried(self, family: Family, most: int = -1) -> list[UrlRow]:
        """The family's URLs that were requested, the latest first and the settled ones last."""
        order = "is_settled, depth DESC, hops DESC, turn DESC NULLS FIRST, key"
        query = f"{_MEMBERS} AND outcome NOT NULL AND NOT is_skipped ORDER BY {order} LIMIT ?"
        return self._rows(query, family.shape, family.skip.name, most)

    def families(self) -> dict[Family, bool]:
        """Each family, with whether any of its URLs is skipped."""
        query = "SELECT skip, shape, max(is_skipped) FROM shapes WHERE run = ? AND skip != '' GROUP BY skip, shape"
        return {Family(Skip[skip], shape): bool(any_) for skip, shape, any_ in self._db.execute(query, (self._id,))}

    def mark_barren(self, key: str) -> None:
        with self._db:
            self._db.execute("UPDATE shapes SET is_barren = 1 WHERE run = ? AND key = ?", (self._id, key))

    def barren_shapes(self) -> list[str]:
        """The shape of each URL that gave nothing."""
        return [
            shape for [shape] in self._db.execute("SELECT shape FROM shapes WHERE run = ? AND is_barren", (self._id,))
        ]

    def barren_keys(self) -> list[str]:
        return [key for [key] in self._db.execute("SELECT key FROM shapes WHERE run = ? AND is_barren", (self._id,))]

    def runs_waited(self, key: str) -> int:
        """In how many runs in a row, up to this one, it was skipped without a request."""
        query = "SELECT waited + 1 FROM shapes WHERE run = ? AND key = ? AND is_skipped AND turn IS NULL"
        row = self._db.execute(query, (self._id, key)).fetchone()
        return int(row[0]) if row else 0

    def skip(self, keys: list[str], verdict: Verdict) -> None:
        """Gives the URLs that verdict, and forgets any page that was stored for them."""
        with self._db:
            for key in keys:
                self._db.execute("UPDATE shapes SET is_skipped = 1 WHERE run = ? AND key = ?", (self._id, key))
                self._db.execute(
                    """UPDATE urls SET (outcome, detail, document, fingerprint, cluster, canonical)
                       = (?, ?, NULL, NULL, NULL, NULL) WHERE run = ? AND key = ?""",
                    (*verdict, self._id, key),
                )

    def reopen(self, family: Family) -> None:
        """Queues its skipped URLs again, and settles the others."""
        members = "run = :run AND shape = :shape AND skip = :skip"
        with self._db:
            for change in (
                f"""UPDATE urls SET outcome = NULL, detail = ''
                    WHERE run = :run AND key IN (SELECT key FROM shapes WHERE {members} AND is_skipped)""",
                f"UPDATE shapes SET is_settled = NOT is_skipped, is_skipped = 0 WHERE {members}",
            ):
                self._db.execute(change, {"run": self._id, "shape": family.shape, "skip": family.skip.name})

    def pages(self) -> Iterator[tuple[UrlRow, Family | None]]:
        """The run's pages that are not barren, each with its family."""
        rows = self._db.execute(
            f"""SELECT skip, shape, {_COLUMNS} FROM urls LEFT JOIN shapes USING (run, key)
                WHERE run = ? AND outcome IN ('published', 'ai-opt-out') AND NOT coalesce(is_barren, 0)""",
            (self._id,),
        )
        return ((UrlRow(*row), Family(Skip[skip], shape) if shape else None) for skip, shape, *row in rows)

    def row(self, key: str) -> UrlRow | None:
        rows = self._rows("FROM urls LEFT JOIN shapes USING (run, key) WHERE run = ? AND key = ?", key)
        return rows[0] if rows else None

    def referrer_of(self, row: UrlRow) -> UrlRow | None:
        return self.row(url_key(row.referrer)) if row.referrer else None

    def _rows(self, rest: str, *values: object) -> list[UrlRow]:
        return [UrlRow(*row) for row in self._db.execute(f"SELECT {_COLUMNS} {rest}", (self._id, *values))]
