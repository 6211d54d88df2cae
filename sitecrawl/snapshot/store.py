"""The snapshot of one output folder, and its runs."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sitecrawl.errors import StorageError, UnknownRunError, UsageError
from sitecrawl.snapshot.database import connect, no_snapshot_in, set_aside_if_damaged, snapshot_path, storage_errors
from sitecrawl.snapshot.documents import delete_unused_documents
from sitecrawl.snapshot.run import Run, RunState, now

_TABLES_OF_A_RUN = (
    "urls",
    "notices",
    "changes",
    "edits",
    "layouts",
    "own_indexes",
    "assumed_redirects",
    "shapes",
    "requests",
    "rechecks",
    "former_pages",
    "published_lines",
    "style_sheets",
)
_HYPHENS_IN_A_DATE = 2


class Store:
    """Starts, finds and discards the runs of a snapshot."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def begin(self, options: Mapping[str, Any], resume_options: Mapping[str, Any], previous: Run | None = None) -> Run:
        """Go on with the unfinished run if it had the same `resume_options`; otherwise start a new one."""
        unfinished = self.unfinished()
        others = self._runs("state != 'published'")
        if unfinished and json.loads(unfinished.column("lasting")) == resume_options:
            self.discard(run for run in others if run.id != unfinished.id)
            with self._db:
                self._db.execute("UPDATE runs SET options = ? WHERE id = ?", (json.dumps(options), unfinished.id))
            return unfinished
        self.discard(others)
        with self._db:
            inserted = self._db.execute(
                """INSERT INTO runs (id, previous, state, started, options, lasting, nonce)
                   SELECT coalesce(max(id), 0) + 1, ?, ?, ?, ?, ?, lower(hex(randomblob(4)))
                   FROM (SELECT id FROM runs UNION SELECT run FROM written_runs)""",
                (previous and previous.id, RunState.STARTED, now(), json.dumps(options), json.dumps(resume_options)),
            )
        return Run(self._db, inserted.lastrowid or 0)

    def reserve_number(self, run: Run) -> None:
        """Keeps later runs from reusing this run's number, which readers may see once its files are written."""
        with self._db:
            self._db.execute("INSERT OR IGNORE INTO written_runs VALUES (?)", (run.id,))

    def unfinished(self) -> Run | None:
        """The run that can be resumed. A run that was stopped while reading sitemaps cannot be, and starts again."""
        return next(iter(self._runs("state NOT IN ('started', 'copy', 'published')")), None)

    def latest(self) -> Run | None:
        """The last run that was begun and not discarded."""
        runs = self._runs("state != 'copy'")
        return runs[-1] if runs else None

    def published_runs(self) -> list[Run]:
        """Oldest first."""
        return self._runs("state = 'published'")

    def kept(self, name: int | str | None = None) -> Run:
        """The published run that `name` gives: a number, an id, or a UTC date (the last run ended by then).

        None gives the latest run.
        """
        runs = self.published_runs()
        if not runs:
            raise StorageError(
                "No crawl has finished in this folder; run its crawl again, and it goes on where it was."
            )
        if name is None:
            return runs[-1]
        if isinstance(name, str) and name.count("-") == _HYPHENS_IN_A_DATE:
            return _last_ended_by(name, runs)
        for run in runs:
            if name in (run.id, run.unique_id):
                return run
        kept = (run.unique_id if isinstance(name, str) else str(run.id) for run in runs)
        raise UnknownRunError(f"There is no run {name}; the kept ones are {', '.join(kept)}.")

    @contextmanager
    def copy_of_unfinished(self) -> Iterator[Run]:
        """A temporary copy, which can be finalized while the run itself stays resumable."""
        if (run := self.unfinished()) is None:
            raise UsageError("There is no unfinished run in this folder; leave out --partial.")
        columns = ", ".join(row["name"] for row in self._db.execute("PRAGMA table_info(urls)") if row["name"] != "run")
        with self._db:
            inserted = self._db.execute(
                """INSERT INTO runs (previous, state, started, options, lasting, home)
                   SELECT previous, 'copy', started, options, lasting, home FROM runs WHERE id = ?""",
                (run.id,),
            )
            copy = inserted.lastrowid or 0
            self._db.execute(
                f"INSERT INTO urls (run, {columns}) SELECT ?, {columns} FROM urls WHERE run = ?", (copy, run.id)
            )
            self._db.execute(
                "UPDATE urls SET outcome = 'max-pages', detail = 'not reached yet' WHERE run = ? AND outcome IS NULL",
                (copy,),
            )
        try:
            yield Run(self._db, copy)
        finally:
            self.discard([Run(self._db, copy)])

    def discard(self, runs: Iterable[Run]) -> None:
        ids = [(run.id,) for run in runs]
        if not ids:
            return
        with self._db:
            self._db.executemany("DELETE FROM runs WHERE id = ?", ids)
            for table in _TABLES_OF_A_RUN:
                self._db.executemany(f"DELETE FROM {table} WHERE run = ?", ids)
            self._db.execute("DELETE FROM edited_fields WHERE digest NOT IN (SELECT digest FROM edits)")
            self._db.execute("DELETE FROM lines WHERE id NOT IN (SELECT line FROM published_lines WHERE line NOT NULL)")
            delete_unused_documents(self._db)

    def _runs(self, where: str) -> list[Run]:
        return [Run(self._db, row["id"]) for row in self._db.execute(f"SELECT id FROM runs WHERE {where} ORDER BY id")]

    def revision(self) -> int | None:
        """A number that grows with every write. None during a transaction."""
        count = self._db.total_changes
        return None if self._db.in_transaction else count

    def own_files(self, place: str) -> set[tuple[str, str]]:
        return set(map(tuple, self._db.execute("SELECT path, digest FROM files WHERE place = ?", (place,))))

    def set_own_files(self, place: str, files: Iterable[tuple[str, str]]) -> None:
        with self._db:
            self._db.execute("DELETE FROM files WHERE place = ?", (place,))
            self._db.executemany("INSERT INTO files VALUES (?, ?, ?)", ((place, *file) for file in files))


@contextmanager
def open_for_writing(folder: Path, *, replace_damaged: bool = False) -> Iterator[Store]:
    """The caller must hold the folder's lock."""
    if replace_damaged:
        set_aside_if_damaged(snapshot_path(folder))
    with closing(connect(snapshot_path(folder))) as db:
        yield Store(db)


@contextmanager
def open_for_reading(folder: Path) -> Iterator[Store]:
    if not snapshot_path(folder).is_file():
        raise no_snapshot_in(folder)
    with storage_errors(folder), closing(connect(snapshot_path(folder))) as db:
        yield Store(db)


@contextmanager
def open_temporary() -> Iterator[Store]:
    with closing(connect("")) as db:
        yield Store(db)


def _last_ended_by(date: str, runs: list[Run]) -> Run:
    days = {run: run.column("finished")[: len(date)] for run in runs}
    if earlier := [run for run in runs if days[run] <= date]:
        return earlier[-1]
    raise UnknownRunError(f"No kept run had ended by {date}; the first ended on {days[runs[0]]}.")
