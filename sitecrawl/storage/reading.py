"""Reading a snapshot that may be somewhere else."""

import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from sitecrawl.models import Place
from sitecrawl.snapshot.database import SNAPSHOT, no_snapshot_in, storage_errors
from sitecrawl.storage.remote import RemoteFolder

_UNUSED_SECONDS = 3600


def local_copy(place: Place) -> Path:
    """A local folder with the snapshot of `place`. A remote one is fetched again only when it has changed."""
    if isinstance(place, Path):
        return place
    folder = RemoteFolder(place)
    if not (version := folder.version(SNAPSHOT)):
        raise no_snapshot_in(folder.address())
    copy = folder.scratch / f"reading-{version}"
    with storage_errors(folder.scratch):
        if not (copy / SNAPSHOT).exists():
            _fetch(folder, copy)
        copy.touch()
        for older in folder.scratch.glob("reading-*"):
            with suppress(FileNotFoundError):
                if time.time() - older.stat().st_mtime > _UNUSED_SECONDS:
                    shutil.rmtree(older)
    return copy


def _fetch(folder: RemoteFolder, copy: Path) -> None:
    (copy / SNAPSHOT).parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=copy) as aside:
        folder.get(SNAPSHOT, fetched := Path(aside, "snapshot.db"))
        # Another reader may have been quicker, and have it open.
        if not (copy / SNAPSHOT).exists():
            fetched.replace(copy / SNAPSHOT)
