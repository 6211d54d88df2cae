"""The upserts and deletes that turn one run's pages.jsonl or chunks.jsonl into another's."""

import json
from collections.abc import Iterator
from typing import Any

from sitecrawl.errors import UnknownRunError, UsageError
from sitecrawl.options import ChangesOptions
from sitecrawl.snapshot.published_lines import changed_since, deleted_since, has_lines
from sitecrawl.snapshot.run import Run
from sitecrawl.snapshot.store import Store

_KEYS = {"pages": "url", "chunks": "id"}


def operations(store: Store, asked: ChangesOptions, *, from_zero: str = "--from 0") -> Iterator[dict[str, Any]]:
    """Yields the deletes, then the upserts.

    Any UsageError is raised before the first of them. `from_zero` is the caller's syntax for a full sync, for the error
    message.
    """
    assert asked.sync
    file, new = asked.sync, store.kept(asked.run)
    if _lacks_rows(new, file):
        flag = " --chunks" if file == "chunks" else ""
        raise UsageError(
            f"The snapshot has no {file} of run {new.id}; write them with `sitecrawl export DIR --run {new.id}{flag}`."
        )
    since = new.column("previous") if asked.since is None else asked.since
    try:
        old = _synced_run(store, since, file) if since else 0
    except UnknownRunError as error:
        raise UnknownRunError(
            f"{error} Empty your store and start again with {from_zero}, "
            "and raise the crawl's --keep if you sync less often than you crawl."
        ) from None
    yield from ({"op": "delete", _KEYS[file]: name} for name in deleted_since(new, old, file))
    yield from ({"op": "upsert", **json.loads(line)} for line in changed_since(new, old, file))


def _synced_run(store: Store, name: int | str, file: str) -> int:
    run = store.kept(name)
    if file == "chunks" and run.options["chunks"] and _lacks_rows(run, file):
        raise UnknownRunError(f"The snapshot does not know which chunks run {run.id} wrote.")
    return run.id


def _lacks_rows(run: Run, file: str) -> bool:
    """Whether the snapshot lacks the file's rows.

    A run with --chunks may rightly have no chunks, so its pages are checked instead.
    """
    if file == "chunks" and not run.options["chunks"]:
        return not has_lines(run, "chunks")
    return not has_lines(run, "pages")
