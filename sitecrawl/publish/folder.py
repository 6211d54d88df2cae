"""Replacing a folder's files so that a reader never sees half of one."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from sitecrawl.events import WrittenFile


class StagedFolder:
    """Files are written aside, and take their places only once all of them are complete."""

    def __init__(self, folder: Path, staging: Path) -> None:
        self._folder = folder
        self._staging = staging
        self._staged: dict[str, Path] = {}
        self._count = 0
        self.discard()
        staging.mkdir(parents=True)

    @property
    def names(self) -> set[str]:
        return set(self._staged)

    @contextmanager
    def open(self, name: str) -> Iterator[TextIO]:
        self._count += 1
        self._staged[name] = self._staging / str(self._count)
        with self._staged[name].open("w", encoding="utf-8", newline="\n") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())

    def write(self, name: str, text: str) -> None:
        with self.open(name) as file:
            file.write(text)

    def rename(self, old: str, new: str) -> None:
        self._staged[new] = self._staged.pop(old)

    def commit(self, earlier_names: set[str]) -> list[WrittenFile]:
        """Move the files in, and delete those of `earlier_names` that are no longer needed."""
        written = []
        for name, staged in self._staged.items():
            final = self._folder / name
            written.append(WrittenFile(str(final), staged.stat().st_size))
            # An unchanged file keeps its modification time.
            if not (final.is_file() and filecmp.cmp(staged, final, shallow=False)):
                final.parent.mkdir(parents=True, exist_ok=True)
                staged.replace(final)
        for name in earlier_names - self.names:
            self._delete(Path(name))
        return written

    def discard(self) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)

    def _delete(self, name: Path) -> None:
        (self._folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            for parent in name.parents[:-1]:
                (self._folder / parent).rmdir()
