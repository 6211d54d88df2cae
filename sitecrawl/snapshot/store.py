"""The snapshot of one output folder, and its runs."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sitecrawl.errors import StorageError
from sitecrawl.snapshot.database import connect, locked, snapshot_path, storage_errors
from sitecrawl.snapshot.run import Run, RunState, now


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def begin(self, options: Mapping[str, Any], lasting: Mapping[str, Any]) -> Run:
        """Go on with the unfinished run if it had the same lasting options; otherwise start a new one."""
        for row in self._db.execute("SELECT id, lasting FROM runs WHERE state != ?", (RunState.PUBLISHED,)).fetchall():
            unfinished = Run(self._db, row["id"])
            # One that was still reading sitemaps has nothing worth keeping.
            if json.loads(row["lasting"]) == lasting and unfinished.state is not RunState.STARTED:
                with self._db:
                    self._db.execute("UPDATE runs SET options = ? WHERE id = ?", (json.dumps(options), row["id"]))
                return unfinished
            self.discard([unfinished])
        with self._db:
            [[run_id]] = self._db.execute(
                "INSERT INTO runs (state, started, options, lasting) VALUES (?, ?, ?, ?) RETURNING id",
                (RunState.STARTED, now(), json.dumps(options), json.dumps(lasting)),
            )
        return Run(self._db, run_id)

    def published_runs(self) -> list[Run]:
        """Oldest first."""
        rows = self._db.execute("SELECT id FROM runs WHERE state = ? ORDER BY id", (RunState.PUBLISHED,))
        return [Run(self._db, row["id"]) for row in rows]

    def latest(self) -> Run:
        if runs := self.published_runs():
            return runs[-1]
        raise StorageError("No crawl has finished in this folder; run its crawl again, and it goes on where it was.")

    def discard(self, runs: Iterable[Run]) -> None:
        ids = [(run.id,) for run in runs]
        if not ids:
            return
        with self._db:
            self._db.executemany("DELETE FROM runs WHERE id = ?", ids)
            self._db.executemany("DELETE FROM urls WHERE run = ?", ids)
            self._db.executemany("DELETE FROM notices WHERE run = ?", ids)
            self._db.execute(
                "DELETE FROM documents WHERE id NOT IN (SELECT document FROM urls WHERE document NOT NULL)"
            )
            self._db.execute("DELETE FROM menus WHERE digest NOT IN (SELECT value FROM documents, json_each(menus))")

    def own_files(self, place: str) -> set[tuple[str, str]]:
        return set(map(tuple, self._db.execute("SELECT path, digest FROM files WHERE place = ?", (place,))))

    def set_own_files(self, place: str, files: Iterable[tuple[str, str]]) -> None:
        with self._db:
            self._db.execute("DELETE FROM files WHERE place = ?", (place,))
            self._db.executemany("INSERT INTO files VALUES (?, ?, ?)", ((place, *file) for file in files))


@contextmanager
def open_for_writing(folder: Path) -> Iterator[Store]:
    with locked(folder), closing(connect(snapshot_path(folder))) as db:
        yield Store(db)


@contextmanager
def open_for_reading(folder: Path) -> Iterator[Store]:
    if not snapshot_path(folder).is_file():
        raise StorageError(f"There is no snapshot in {folder}; give the output folder of a crawl.")
    with storage_errors(folder), closing(connect(snapshot_path(folder))) as db:
        yield Store(db)


@contextmanager
def open_temporary() -> Iterator[Store]:
    with closing(connect("")) as db:
        yield Store(db)
