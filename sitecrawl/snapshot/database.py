"""Opening the snapshot file, and saying plainly when that fails."""

import errno
import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock, Timeout

from sitecrawl.errors import StorageError
from sitecrawl.rules.fixed_times import real_date
from sitecrawl.snapshot.library import open_database
from sitecrawl.snapshot.migration import FORMAT_VERSION, format_version, migrate
from sitecrawl.web.dates import later_date

PRIVATE_FOLDER = ".sitecrawl"
SNAPSHOT = f"{PRIVATE_FOLDER}/snapshot.db"

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def snapshot_path(folder: Path) -> Path:
    return folder / SNAPSHOT


def connect(path: Path | str) -> sqlite3.Connection:
    """An empty `path` gives a temporary file that SQLite deletes."""
    # Publishing uses the connection from another thread, but never at the same time as other work.
    db = open_database(path, check_same_thread=False)
    try:
        _configure_and_migrate(db, path)
    except BaseException:
        db.close()
        raise
    return db


def _configure_and_migrate(db: sqlite3.Connection, path: Path | str) -> None:
    db.row_factory = sqlite3.Row
    # ORDER BY scatter(key) is a shuffle that is the same in every run.
    db.create_function("scatter", 1, lambda key: zlib.crc32(key.encode()), deterministic=True)
    db.create_function("real_date", 2, real_date, deterministic=True)
    db.create_function("later_date", 2, later_date, deterministic=True)
    version = format_version(db)
    if version > FORMAT_VERSION:
        raise StorageError(
            f"{path} has snapshot format {version}, and this sitecrawl reads up to format {FORMAT_VERSION}; "
            "upgrade sitecrawl, or choose another folder with --output."
        )
    # With these two settings, a power cut can lose the last commits but cannot corrupt the file.
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = NORMAL")
    # Digest keys cause random writes to the indexes. A larger cache and WAL avoid rewriting pages at each commit.
    db.execute("PRAGMA cache_size = -16000")
    db.execute("PRAGMA wal_autocheckpoint = 8000")
    if version < FORMAT_VERSION:
        migrate(db)


def file_of(db: sqlite3.Connection) -> str:
    return str(db.execute("PRAGMA database_list").fetchone()["file"])


def copy_snapshot(folder: Path, target: Path) -> None:
    """Copy the committed state to the file `target`. Safe while another connection writes."""
    target.unlink(missing_ok=True)
    with closing(sqlite3.connect(snapshot_path(folder))) as source, closing(sqlite3.connect(target)) as copy:
        source.backup(copy)


def copy_read_only_snapshot(folder: Path, target: Path) -> None:
    """Copies a snapshot from a read-only folder. Without a -wal file no writer has it open, so it is immutable."""
    file = snapshot_path(folder).resolve()
    mode = "mode=ro" if Path(f"{file}-wal").exists() else "immutable=1"
    # Not `Path.as_uri`: SQLite rejects the URI that it makes for a Windows network share.
    with (
        closing(sqlite3.connect(f"file:{quote(bytes(file))}?{mode}", uri=True)) as source,
        closing(sqlite3.connect(target)) as copy,
    ):
        source.backup(copy)


def set_aside_if_damaged(path: Path) -> None:
    try:
        with closing(connect(path)) as db:
            if db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok":
                return
    except sqlite3.DatabaseError as error:
        if not getattr(error, "sqlite_errorname", "").startswith(_DAMAGE):
            raise
    for suffix in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").replace(f"{path}.damaged{suffix}")


@contextmanager
def locked(folder: Path, known_as: str = "") -> Iterator[None]:
    """Keep other writers out of `folder`. The system frees the lock however the process ends."""
    (folder / PRIVATE_FOLDER).mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / PRIVATE_FOLDER / "lock", thread_local=False).acquire(blocking=False)
    except Timeout:
        raise StorageError(
            f"Another sitecrawl is already running in {known_as or folder}; "
            "wait for it to end, or choose another --output."
        ) from None
    with held:
        # Keep the snapshot out of git: it holds raw pages, including text that a pipeline redacted.
        with suppress(FileExistsError), (folder / PRIVATE_FOLDER / ".gitignore").open("x", encoding="utf-8") as file:
            file.write("*\n")
        yield


@contextmanager
def storage_errors(folder: Path) -> Iterator[None]:
    """Turn the errors of disks and of SQLite into one sentence each."""
    full = f"The disk that holds {folder} is full; free some space and run the same command again."
    unwritable = "Cannot write to {} ({}); choose another folder with --output, or mend its permissions."
    try:
        yield
    except (zlib.error, json.JSONDecodeError) as error:
        raise _damaged(folder, error) from error
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        raise StorageError(full if is_full else unwritable.format(folder, error.strerror or error)) from error
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith("SQLITE_FULL"):
            raise StorageError(full) from error
        if code.startswith("SQLITE_IOERR"):
            raise StorageError(
                f"The disk that holds {folder} is full or failing ({error}); check it, then run the same command again."
            ) from error
        if code.startswith(_DAMAGE):
            raise _damaged(folder, error) from error
        if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM", "SQLITE_BUSY")):
            raise StorageError(unwritable.format(folder, error)) from error
        raise


def no_snapshot_in(folder: Path | str) -> StorageError:
    return StorageError(f"There is no snapshot in {folder}; give the output folder of a crawl.")


def _damaged(folder: Path, error: Exception) -> StorageError:
    return StorageError(
        f"The snapshot {snapshot_path(folder)} is damaged ({error}); "
        "the published files are whole, and a crawl with --fresh starts a new snapshot."
    )
