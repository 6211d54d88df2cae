"""Replacing a folder's files so that a reader never sees half of one."""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TextIO

from sitecrawl.errors import StorageError
from sitecrawl.events import WrittenFile
from sitecrawl.publish.paths import folded
from sitecrawl.snapshot.database import PRIVATE_FOLDER
from sitecrawl.storage.folder import Folder, digest_of

OwnFiles = set[tuple[str, str]]
"""The name and digest of files that we wrote."""

_OUR_FRONT_MATTER = re.compile(rb'---\ntitle: ".*"\nurl: "http')
_FRONT_MATTER_BYTES = 2000


class StagedFiles:
    """Some of the files in a staging folder. It can be pickled, so another process can write them."""

    def __init__(self, staging: Path, prefix: str) -> None:
        self.written: dict[str, tuple[str, str]] = {}
        """Each file's name in the staging folder and its digest, by its final name."""
        self._staging, self._prefix = staging, prefix
        self._count = 0

    @contextmanager
    def open(self, name: str) -> Iterator[TextIO]:
        self._count += 1
        staged_as = f"{self._prefix}{self._count}"
        self.written[name] = staged_as, ""  # Files are listed in the order in which they were opened.
        with (self._staging / staged_as).open("w", encoding="utf-8", newline="\n") as file:
            yield file
        self.written[name] = staged_as, digest_of(self._staging / staged_as)

    def write(self, name: str, text: str) -> None:
        self.write_pieces(name, [text])

    def write_pieces(self, name: str, pieces: Iterable[str]) -> None:
        with self.open(name) as file:
            file.writelines(pieces)

    def size(self, name: str) -> int:
        staged_as, _ = self.written[name]
        return (self._staging / staged_as).stat().st_size

    def rename(self, old: str, new: str) -> None:
        self.written[new] = self.written.pop(old)


class StagedFolder:
    """Has files written to a staging folder, and moves them into place only when all are complete."""

    def __init__(self, folder: Folder) -> None:
        self.removed: list[str] = []
        """The files of ours that `commit` has deleted."""
        self._folder = folder
        self._staging = folder.scratch / ".sitecrawl-staging"
        self._staged: dict[str, tuple[str, str]] = {}
        """What all the parts have `written`."""
        self._present: dict[str, str] = {}
        """The digests of the files that are in the folder now, as far as they have been read."""
        self._parts = 0

    def __enter__(self) -> Self:
        shutil.rmtree(self._staging, ignore_errors=True)
        self._staging.mkdir(parents=True)
        return self

    def __exit__(self, *exception: object) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)

    @property
    def digests(self) -> OwnFiles:
        return {(name, digest) for name, (_, digest) in self._staged.items()}

    def new_part(self) -> StagedFiles:
        self._parts += 1
        return StagedFiles(self._staging, f"{self._parts}-")

    def add(self, part: StagedFiles) -> None:
        self._staged |= part.written

    def refuse_to_replace_foreign_pages(self, earlier: OwnFiles) -> None:
        """Raises StorageError if a Markdown copy would overwrite a `.md` file that we did not write."""
        names = {name for name, _ in earlier}
        for name, (_, digest) in self._staged.items():
            is_new = name.endswith(".md") and name not in names and self._folder.digest(name) not in ("", digest)
            if is_new and not self._has_our_front_matter(name):
                raise StorageError(
                    f"A Markdown copy would replace {self._folder.address(name)}, which sitecrawl did not write; "
                    "to keep the site's own copies, crawl with --prefer-markdown in place of --pages, "
                    "or pass --force to replace them."
                )

    def set_aside_foreign_files(self, earlier: OwnFiles, home: Folder) -> Iterator[tuple[str, str]]:
        """Backs up, into `home`, each user file that would be replaced. Yields its address and the backup's."""
        ours = {(folded(name), digest) for name, digest in earlier}
        for name, (_, digest) in self._staged.items():
            present = self._present[name] = self._folder.digest(name)
            if present not in ("", digest) and (folded(name), present) not in ours:
                home.scratch.mkdir(parents=True, exist_ok=True)
                aside = home.scratch / ".sitecrawl-replaced"
                kept = f"{PRIVATE_FOLDER}/replaced/{present[:8]}/{name}"
                self._folder.get(name, aside)
                home.put({kept: aside})
                aside.unlink(missing_ok=True)
                yield self._folder.address(name), home.address(kept)

    def commit(self, earlier: OwnFiles) -> list[WrittenFile]:
        """Move the files in. Delete those of `earlier` that are no longer needed, unless someone has changed them."""
        written = [WrittenFile(self._folder.address(name), self._path(name).stat().st_size) for name in self._staged]
        obsolete = {(name, digest) for name, digest in earlier if name not in self._staged}
        respelled = self._delete_respelled(obsolete)
        # An unchanged file keeps its modification time.
        changed = (name for name, (_, digest) in self._staged.items() if self._digest_of_present(name) != digest)
        self._folder.put({name: self._path(name) for name in changed})
        for name, digest in obsolete - respelled:
            self._delete_if_unchanged(name, digest)
        return written

    def _delete_respelled(self, obsolete: OwnFiles) -> OwnFiles:
        """Deletes and returns the old files whose names differ from a new one's only in case.

        They must go first: where a disk ignores case, deleting `Docs/a.md` later would delete the new `docs/a.md`.
        """
        respelled: OwnFiles = set()
        if not obsolete:
            return respelled
        spellings = {folded(name): name for name in self._staged}
        for name, digest in obsolete:
            if new_name := spellings.get(folded(name)):
                self._delete_if_unchanged(name, digest)
                self._present.pop(new_name, None)
                respelled.add((name, digest))
        return respelled

    def _has_our_front_matter(self, name: str) -> bool:
        """Recognizes our Markdown copies when the snapshot, with its record of our files, was lost or replaced."""
        start = self._folder.start_of(name, _FRONT_MATTER_BYTES) or b""
        return _OUR_FRONT_MATTER.match(start) is not None

    def _delete_if_unchanged(self, name: str, digest: str) -> None:
        if self._folder.digest(name) == digest:
            self._folder.delete(name)
            self.removed.append(name)

    def _digest_of_present(self, name: str) -> str:
        return self._present[name] if name in self._present else self._folder.digest(name)

    def _path(self, name: str) -> Path:
        return self._staging / self._staged[name][0]
