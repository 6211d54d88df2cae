"""An output folder that is open for writing. A remote folder's snapshot is worked on locally, and uploaded."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sitecrawl.errors import StorageError
from sitecrawl.models import Location
from sitecrawl.snapshot.database import SNAPSHOT, copy_snapshot, locked, storage_errors
from sitecrawl.snapshot.store import Store, open_for_writing
from sitecrawl.storage.folder import Folder, digest_of
from sitecrawl.storage.local import LocalFolder
from sitecrawl.storage.remote import RemoteFolder

_PROBE = f"{SNAPSHOT}.probe"
_SECONDS_TO_REPLACE_FILES = 3


class OvertakenError(StorageError):
    """Another writer has replaced the remote snapshot."""


def folder_at(place: Location) -> Folder:
    return LocalFolder(place) if isinstance(place, Path) else RemoteFolder(place)


class Workspace:
    """An output folder with its snapshot, which this process alone may write."""

    def __init__(self, store: Store, folder: Folder) -> None:
        self.store = store
        self.folder = folder
        self.replacing_files = threading.Lock()
        """Held while the new files take the old ones' places."""

    def stop_replacing_files(self) -> None:
        """Call before exiting: waits briefly for a replacement in progress, and blocks any new one."""
        self.replacing_files.acquire(timeout=_SECONDS_TO_REPLACE_FILES)

    def checkpoint(self) -> None:
        """Upload what is committed, if the folder is remote. Any thread may call it."""


class RemoteWorkspace(Workspace):
    """A workspace whose snapshot is a local copy, which each checkpoint uploads."""

    folder: RemoteFolder

    def __init__(self, store: Store, folder: RemoteFolder, local: Path, version: str) -> None:
        super().__init__(store, folder)
        self._local = local
        self._version = version
        self._saved_at: int | None = store.revision()
        self._unconfirmed: set[str] = set()
        self._saving = threading.Lock()

    def checkpoint(self) -> None:
        with self._saving, storage_errors(self._local):
            if (revision := self.store.revision()) is not None and revision == self._saved_at:
                return
            copy = self._local / "checkpoint.db"
            copy_snapshot(self._local, copy)
            # A changed remote snapshot may be our own: an upload that seemed to fail can still have arrived.
            if self.folder.version(SNAPSHOT) != self._version and self.folder.digest(SNAPSHOT) not in self._unconfirmed:
                raise OvertakenError(
                    f"Another sitecrawl is writing to {self.folder.address()}; wait for it, or choose another --output."
                )
            self._unconfirmed.add(digest_of(copy))
            self.folder.put({SNAPSHOT: copy})
            self._version, self._saved_at = self.folder.version(SNAPSHOT), revision
            self._unconfirmed.clear()


@contextmanager
def open_workspace(place: Location, *, replace_damaged: bool = False) -> Iterator[Workspace]:
    if isinstance(place, Path):
        with storage_errors(place), locked(place), open_for_writing(place, replace_damaged=replace_damaged) as store:
            yield Workspace(store, LocalFolder(place))
        return
    folder = RemoteFolder(place)
    local = folder.scratch / "writing"
    with storage_errors(folder.scratch), locked(folder.scratch, folder.address()), _emptied(local):
        # Test write access first, so that a failure does not come after hours of crawling.
        (local / _PROBE).touch()
        folder.put({_PROBE: local / _PROBE})
        folder.delete(_PROBE)
        if folder.has(wal := f"{SNAPSHOT}-wal") and folder.start_of(wal, 1):
            raise StorageError(
                f"The snapshot in {folder.address()} is open as a plain folder, or was when a crawl was killed; "
                "let that crawl finish first."
            )
        if version := folder.version(SNAPSHOT):
            folder.get(SNAPSHOT, local / SNAPSHOT)
        with open_for_writing(local, replace_damaged=replace_damaged) as store:
            workspace = RemoteWorkspace(store, folder, local, version)
            try:
                yield workspace
            finally:
                # A failed upload must not hide the error that stopped the work. The next run resumes from the previous
                # checkpoint.
                with suppress(StorageError):
                    workspace.checkpoint()


@contextmanager
def _emptied(local: Path) -> Iterator[None]:
    shutil.rmtree(local, ignore_errors=True)
    (local / SNAPSHOT).parent.mkdir(parents=True)
    try:
        yield
    finally:
        shutil.rmtree(local, ignore_errors=True)
