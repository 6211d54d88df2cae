"""A folder on this machine."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from sitecrawl.storage.folder import Folder, digest_of


class LocalFolder(Folder):
    """A Folder whose files are replaced by renaming."""

    def __init__(self, path: Path) -> None:
        # A rename cannot cross file systems.
        self._path = self.scratch = path

    def address(self, name: str = "") -> str:
        return str(self._path / name)

    def identity(self) -> str:
        return str(self._path.resolve())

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
            source.replace(self._path / name)

    def delete(self, name: str) -> None:
        (self._path / name).unlink()
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (self._path / parent).rmdir()
