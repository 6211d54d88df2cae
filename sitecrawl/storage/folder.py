"""What publishing needs of a folder, wherever it is."""

import hashlib
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from io import BufferedIOBase
from pathlib import Path


class Folder(ABC):
    """Files are named by their paths in it."""

    scratch: Path
    """A local folder in which files can be made ready for `put`."""

    @abstractmethod
    def address(self, name: str = "") -> str:
        """A file's path or URL, for messages."""

    @abstractmethod
    def identity(self) -> str:
        """The same however the folder was spelled."""

    @abstractmethod
    def has(self, name: str) -> bool: ...

    @abstractmethod
    def start_of(self, name: str, size: int) -> bytes | None:
        """None if there is no such file."""

    @abstractmethod
    def digest(self, name: str) -> str:
        """Empty if there is no such file."""

    @abstractmethod
    def get(self, name: str, target: Path) -> None:
        """Copy a file to this machine."""

    @abstractmethod
    def put(self, files: Mapping[str, Path]) -> None:
        """A reader finds the old file or the new one, never part of one."""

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
