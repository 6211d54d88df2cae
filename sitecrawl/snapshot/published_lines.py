"""The lines of pages.jsonl and chunks.jsonl exactly as they were published, so that a sync can compare runs."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator

from isal import isal_zlib

from sitecrawl.snapshot.run import Run, RunState


def store_lines(run: Run, file: str, lines: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Stores each (id, line) and yields the line.

    If the run is written again and a line differs, it is marked `is_varied`: a reader may hold either version.
    """
    db, where = run.db, {"run": run.id, "file": file}
    is_another_version = has_lines(run, file) or run.state is RunState.PUBLISHED
    db.execute("CREATE TEMP TABLE IF NOT EXISTS written (id TEXT PRIMARY KEY, line INTEGER) WITHOUT ROWID")
    db.execute("DELETE FROM written")
    for name, line in lines:
        db.execute("INSERT OR REPLACE INTO written VALUES (?, ?)", (name, _id_of(run, line.encode(errors="replace"))))
        yield line
    with db:
        db.execute(
            """UPDATE published_lines SET line = NULL, is_varied = 1
               WHERE run = :run AND file = :file AND id NOT IN (SELECT id FROM written)""",
            where,
        )
        db.execute(
            """INSERT INTO published_lines SELECT :run, :file, id, line, :varied FROM written WHERE true
               ON CONFLICT (run, file, id)
               DO UPDATE SET line = excluded.line, is_varied = is_varied OR line IS NOT excluded.line""",
            where | {"varied": is_another_version},
        )


def has_lines(run: Run, file: str) -> bool:
    query = "SELECT 1 FROM published_lines WHERE run = ? AND file = ? AND line NOT NULL LIMIT 1"
    return run.db.execute(query, (run.id, file)).fetchone() is not None


def deleted_since(run: Run, since: int, file: str) -> Iterator[str]:
    rows = run.db.execute(
        """SELECT id FROM published_lines AS old WHERE run = :since AND file = :file AND NOT EXISTS (
               SELECT 1 FROM published_lines WHERE run = :run AND file = :file AND id = old.id AND line NOT NULL)""",
        {"run": run.id, "since": since, "file": file},
    )
    return (name for (name,) in rows)


def changed_since(run: Run, since: int, file: str) -> Iterator[str]:
    rows = run.db.execute(
        """SELECT packed FROM published_lines AS new JOIN lines ON lines.id = new.line
           WHERE run = :run AND file = :file AND NOT EXISTS (
               SELECT 1 FROM published_lines
               WHERE run = :since AND file = :file AND id = new.id AND line = new.line AND NOT is_varied)""",
        {"run": run.id, "since": since, "file": file},
    )
    return (zlib.decompress(packed).decode() for (packed,) in rows)


def _id_of(run: Run, line: bytes) -> int:
    digest = hashlib.sha256(line).digest()[:16]
    if known := run.db.execute("SELECT id FROM lines WHERE digest = ?", (digest,)).fetchone():
        return int(known[0])
    return run.db.execute("INSERT INTO lines VALUES (NULL, ?, ?)", (digest, isal_zlib.compress(line, 1))).lastrowid or 0
