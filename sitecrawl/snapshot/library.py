"""What we need of the SQLite library. Python loads the system's, which can be much older than Python itself."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from sitecrawl.errors import StorageError

# The SQLite version of RHEL 9 and Debian 11.
MINIMUM_VERSION = (3, 34)


def open_database(path: Path | str, **options: Any) -> sqlite3.Connection:
    """As `sqlite3.connect`, but refuses a library that cannot run our SQL."""
    if sqlite3.sqlite_version_info < MINIMUM_VERSION:
        raise _unfit("is too old")
    # The JSON functions are optional before SQLite 3.38, though the usual builds have them.
    _require("SELECT json('1')", "was built without the JSON functions")
    db: sqlite3.Connection = sqlite3.connect(path, **options)
    return db


def require_fts5() -> None:
    _require("CREATE VIRTUAL TABLE trial USING fts5(text)", "was built without FTS5")


def _require(statement: str, fault: str) -> None:
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute(statement)
        except sqlite3.OperationalError as error:
            raise _unfit(fault) from error


def _unfit(fault: str) -> StorageError:
    minimum = ".".join(map(str, MINIMUM_VERSION))
    return StorageError(
        f"This Python's SQLite, {sqlite3.sqlite_version}, {fault}. sitecrawl needs SQLite {minimum} or later with the "
        "JSON functions, and with FTS5 for search; upgrade the system's SQLite, or install sitecrawl in a Python that "
        "comes with its own, such as one from uv or conda-forge."
    )
