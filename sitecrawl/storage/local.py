"""A folder on this machine."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from sitecrawl.errors import StorageError
from sitecrawl.storage.folder import Folder, digest_of

_IN_USE = (5, 32, 33)
"""Windows error codes for a file that another program has open."""
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1, 1, 2)


class LocalFolder(Folder):
    """A Folder whose files are replaced by renaming."""

    def __init__(self, path: Path) -> None:
        self._given = path
        self.scratch = path  # Files are staged inside the folder, since a rename cannot cross file systems.
        self._path = _of_any_length(path)

    def address(self, name: str = "") -> str:
        return str(self._given / name)

    def identity(self) -> str:
        return str(self._given.resolve())

    def has(self, name: str) -> bool:
        return (self._path / name).is_file()

    def start_of(self, name: str, size: int) -> bytes | None:
        with suppress(FileNotFoundError), (self._path / name).open("rb") as file:
            return file.read(size)
        return None

    def digest(self, name: str) -> str:
        return digest_of(self._path / name) if self.has(name) else ""

    def get(self, name: str, target: Path) -> None:
        shutil.copyfile(self._path / name, target)

    def put(self, files: Mapping[str, Path]) -> None:
        for name, source in files.items():
            (self._path / name).parent.mkdir(parents=True, exist_ok=True)
            with source.open("rb+") as file:
                os.fsync(file.fileno())
        for name, source in files.items():
            once_closed(partial(source.replace, self._path / name), self.address(name))

    def delete(self, name: str) -> None:
        once_closed((self._path / name).unlink, self.address(name))
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (self._path / parent).rmdir()


def once_closed(change: Callable[[], object], address: str) -> None:
    """Retries `change`: Windows will not replace or delete a file while a web server or a virus scanner reads it."""
    for pause in (*_PAUSES, 0):
        try:
            change()
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
            time.sleep(pause)
        else:
            return
    raise StorageError(
        f"Cannot change {address}, which is read-only or open in another program; "
        "free it, and run the same command again."
    )


def move_unless_in_use(source: Path, target: Path) -> None:
    """Renames `source`, unless another process has just made `target` and Windows refuses to replace it."""
    try:
        source.replace(target)
    except PermissionError:
        if not target.exists():
            raise


def _of_any_length(folder: Path) -> Path:
    """On Windows, the path with the prefix that lifts the limit of 260 characters."""
    if sys.platform == "win32":
        absolute = str(folder.resolve())
        if absolute.startswith("\\\\?\\"):
            return folder
        is_a_share = absolute.startswith("\\\\")
        return Path(rf"\\?\UNC{absolute[1:]}" if is_a_share else rf"\\?\{absolute}")
    return folder
