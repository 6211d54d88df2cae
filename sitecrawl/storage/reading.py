"""Reading a snapshot that is somewhere else, or in a folder that we may not write to."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from sitecrawl.models import Location
from sitecrawl.snapshot.database import SNAPSHOT, copy_read_only_snapshot, no_snapshot_in, snapshot_path, storage_errors
from sitecrawl.storage.folder import cache_for
from sitecrawl.storage.local import move_unless_in_use
from sitecrawl.storage.remote import RemoteFolder

_SECONDS_TO_KEEP_AN_UNUSED_COPY = 3600


def local_copy(place: Location) -> Path:
    """A writable folder with the snapshot of `place`: `place` itself, or a cached copy that follows its changes."""
    if isinstance(place, Path):
        if not is_read_only(place):
            return place
        stats = (file.stat() for file in sorted(snapshot_path(place).parent.glob("snapshot.db*")))
        version = "-".join(f"{stat.st_size}-{stat.st_mtime_ns}" for stat in stats)
        return _copy(cache_for(str(place.resolve())), version, partial(copy_read_only_snapshot, place))
    folder = RemoteFolder(place)
    if not (version := folder.version(SNAPSHOT)):
        raise no_snapshot_in(folder.address())
    return _copy(folder.scratch, version, partial(folder.get, SNAPSHOT))


def is_read_only(folder: Path) -> bool:
    """Whether the snapshot is unwritable. Even readers write beside it: SQLite's log, and the search index."""
    file = snapshot_path(folder)
    return file.is_file() and not (os.access(file, os.W_OK) and os.access(file.parent, os.W_OK))


def _copy(cache: Path, version: str, fetch: Callable[[Path], None]) -> Path:
    copy = cache / f"reading-{version}"
    with storage_errors(cache):
        if not (copy / SNAPSHOT).exists():
            (copy / SNAPSHOT).parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=copy) as aside:
                fetched = Path(aside, "snapshot.db")
                fetch(fetched)
                # Another reader may have made the copy meanwhile, and have it open.
                if not (copy / SNAPSHOT).exists():
                    move_unless_in_use(fetched, copy / SNAPSHOT)
        copy.touch()
        for older in cache.glob("reading-*"):
            with suppress(OSError):  # Already deleted, or on Windows still open.
                if time.time() - older.stat().st_mtime > _SECONDS_TO_KEEP_AN_UNUSED_COPY:
                    shutil.rmtree(older)
    return copy
