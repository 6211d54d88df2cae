"""Replacing a folder's files so that a reader never sees half of one."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TextIO

from sitecrawl.errors import StorageError
from sitecrawl.events import WrittenFile
from sitecrawl.storage.folder import Folder, digest_of

OwnFiles = set[tuple[str, str]]
"""The name and digest of files that we wrote."""


class StagedFolder:
    """Files are written aside, and take their places only once all of them are complete."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._staging = folder.scratch / ".sitecrawl-staging"
        self._staged: dict[str, tuple[int, str]] = {}
        self._count = 0

    def __enter__(self) -> Self:
        shutil.rmtree(self._staging, ignore_errors=True)
        self._staging.mkdir(parents=True)
        return self

    def __exit__(self, *exception: object) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)

    @property
    def digests(self) -> OwnFiles:
        return {(name, digest) for name, (_, digest) in self._staged.items()}

    @contextmanager
    def open(self, name: str) -> Iterator[TextIO]:
        self._count += 1
        number, self._staged[name] = self._count, (0, "")
        with (self._staging / str(number)).open("w", encoding="utf-8", newline="\n") as file:
            yield file
        self._staged[name] = number, digest_of(self._staging / str(number))

    def write(self, name: str, text: str) -> None:
        with self.open(name) as file:
            file.write(text)

    def size(self, name: str) -> int:
        return self._path(name).stat().st_size

    def rename(self, old: str, new: str) -> None:
        self._staged[new] = self._staged.pop(old)

    def refuse_to_replace_foreign_pages(self, earlier: OwnFiles) -> None:
        """Raises StorageError if a Markdown copy would overwrite a `.md` file that we did not write."""
        names = {name for name, _ in earlier}
        for name, (_, digest) in self._staged.items():
            if name.endswith(".md") and name not in names and self._folder.digest(name) not in ("", digest):
                raise StorageError(
                    f"A Markdown copy would replace {self._folder.address(name)}, which sitecrawl did not write; "
                    "move that file, or pass --force."
                )

    def commit(self, earlier: OwnFiles) -> list[WrittenFile]:
        """Move the files in. Delete those of `earlier` that are no longer needed, unless someone has changed them."""
        written = [WrittenFile(self._folder.address(name), self.size(name)) for name in self._staged]
        # An unchanged file keeps its modification time.
        changed = (name for name, (_, digest) in self._staged.items() if self._folder.digest(name) != digest)
        self._folder.put({name: self._path(name) for name in changed})
        for name, digest in earlier:
            if name not in self._staged and self._folder.digest(name) == digest:
                self._folder.delete(name)
        return written

    def _path(self, name: str) -> Path:
        return self._staging / str(self._staged[name][0])
