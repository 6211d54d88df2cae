"""Reading what a crawl stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from sitecrawl.events import Notice, Summary
from sitecrawl.models import Change, ChangeKind, Hit, PublishedPage, location_of
from sitecrawl.options import ChangesOptions, ReadOptions, SearchOptions
from sitecrawl.publish.changes.asked_for import changes_asked_for
from sitecrawl.publish.changes.sync import operations
from sitecrawl.publish.site import stored_site
from sitecrawl.publish.views.reading import read
from sitecrawl.publish.views.search import open_index
from sitecrawl.snapshot.run import UrlRecord
from sitecrawl.snapshot.search import Filter
from sitecrawl.snapshot.store import open_for_reading
from sitecrawl.storage.reading import local_copy


@dataclass(frozen=True)
class Changes:
    """As in changes.json. A move's `from` is its `origin`."""

    first_crawl: bool
    unchanged: int
    added: list[Change]
    modified: list[Change]
    moved: list[Change]
    removed: list[Change]
    unchecked: list[Change]


class Snapshot:
    """The latest run in an output folder. It holds no file open, so it needs no closing."""

    def __init__(self, directory: Path, summary: Summary | None = None) -> None:
        self.directory = directory.absolute()
        self.warnings: list[Notice] = summary.notices if summary else []
        """The warnings of the crawl that returned this snapshot. Empty after `open_snapshot`."""

    def __repr__(self) -> str:
        return f"Snapshot({str(self.directory)!r})"

    def pages(self) -> Iterator[PublishedPage]:
        """The lines of pages.jsonl, one in memory at a time."""
        with open_for_reading(self.directory) as store:
            yield from stored_site(store.kept()).pages()

    def urls(self) -> Iterator[UrlRecord]:
        """The lines of urls.jsonl."""
        with open_for_reading(self.directory) as store:
            yield from store.kept().urls()

    def changes(self, since: int | str | None = None, run: int | str | None = None) -> Changes:
        """The changes between two kept runs, each given by number, id or date. By default, the last two."""
        with open_for_reading(self.directory) as store:
            asked = ChangesOptions.validated({"directory": self.directory, "since": since, "run": run})
            found = changes_asked_for(store, asked)
            return Changes(found.first_crawl, found.unchanged, *(list(found.of_kind(kind)) for kind in ChangeKind))

    @property
    def run(self) -> int:
        """The latest run's number."""
        with open_for_reading(self.directory) as store:
            return store.kept().id

    @property
    def run_id(self) -> str:
        """The latest run's id. Unlike the run's number, it is never reused by a new or restored snapshot."""
        with open_for_reading(self.directory) as store:
            return store.kept().unique_id

    def sync(
        self, what: str = "pages", since: int | str | None = None, run: int | str | None = None
    ) -> Iterator[dict[str, Any]]:
        """The upserts and deletes that turn the "pages" or "chunks" of run `since` into those of `run`.

        By default, these are the last two runs; `since=0` gives every row. Raises UnknownRunError, before yielding
        anything, if the snapshot does not hold `since`.
        """
        asked = ChangesOptions.validated({"directory": self.directory, "sync": what, "since": since, "run": run})
        with open_for_reading(self.directory) as store:
            yield from operations(store, asked, from_zero="since=0")

    def search(self, query: str, limit: int = 10, *, route: str | None = None, kind: str | None = None) -> list[Hit]:
        """The best sections and definitions. Any text is a safe query. The first call builds the index."""
        asked = SearchOptions.validated({"directory": self.directory, "query": query, "route": route, "kind": kind})
        with open_index(self.directory) as index:
            return index.search(query, limit, Filter.of(asked.route, asked.kind))

    def read(self, url: str, run: int | str | None = None) -> str:
        """A page as Markdown. With an anchor, a heading or a term after a #, that part alone. Raises UsageError."""
        asked = ReadOptions.validated({"directory": self.directory, "url": url, "run": run})
        return read(self.directory, url, asked.run)


def open_snapshot(directory: str | PathLike[str]) -> Snapshot:
    """Raises StorageError unless a crawl has finished in `directory`. For s3://bucket/path, opens a local copy."""
    path = local_copy(location_of(fspath(directory)))
    with open_for_reading(path) as store:
        store.kept()
    return Snapshot(path)
