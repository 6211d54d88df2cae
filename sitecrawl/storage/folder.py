"""What publishing needs of a folder, wherever it is."""

import hashlib
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from io import BufferedIOBase
from pathlib import Path


class Folder(ABC):
    """An output folder. Each `name` is a file's path relative to it."""

    scratch: Path
    """A local folder in which files can be made ready for `put`."""

    @abstractmethod
    def address(self, name: str = "") -> str:
        """A file's path or URL, for messages."""

    @abstractmethod
    def identity(self) -> str:
        """A canonical address, equal for all ways of writing the same folder."""

    @abstractmethod
    def has(self, name: str) -> bool: ...

    @abstractmethod
    def start_of(self, name: str, size: int) -> bytes | None:
        """The file's first `size` bytes. None if there is no such file."""

    @abstractmethod
    def digest(self, name: str) -> str:
        """A hash of the file's content. Empty if there is no such file."""

    @abstractmethod
    def get(self, name: str, target: Path) -> None:
        """Copy a file to this machine."""

    @abstractmethod
    def put(self, files: Mapping[str, Path]) -> None:
        """Stores each local file under its name, atomically: a reader never sees part of a file."""

    @abstractmethod
    def delete(self, name: str) -> None: ...


def cache_for(identity: str) -> Path:
    """The folder in the user's cache that holds local files for a remote or read-only output folder."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "sitecrawl")
    return cache / hashlib.sha256(identity.encode()).hexdigest()[:16]


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return digest_of_open(file)


def digest_of_open(file: BufferedIOBase) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()[:32]
