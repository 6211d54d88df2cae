import json
import sys
from typing import TextIO

from sitecrawl.cli.flags import with_flags
from sitecrawl.models import Change, ChangeKind
from sitecrawl.options import ChangesOptions
from sitecrawl.publish.changes.asked_for import changes_asked_for
from sitecrawl.publish.changes.change_set import ChangeSet, json_pieces, markdown_pieces
from sitecrawl.publish.changes.page_history import changes_of_page
from sitecrawl.publish.changes.sync import operations
from sitecrawl.publish.writers.jsonl import json_line
from sitecrawl.snapshot.run import Run
from sitecrawl.snapshot.store import Store, open_for_reading
from sitecrawl.storage.reading import local_copy
from sitecrawl.terminal.changes import print_changes, print_history
from sitecrawl.terminal.exits import FOUND_SOMETHING
from sitecrawl.terminal.output import result_stream


@with_flags(ChangesOptions, directory="The output folder of a crawl.")
def command(options: ChangesOptions) -> None:
    """Show what changed between two runs."""
    with open_for_reading(local_copy(options.directory)) as store, result_stream() as out:
        if options.sync:
            has_changes = _write_sync(store, options, out)
        elif options.page:
            history = changes_of_page(store, options.page, options)
            _write_history(history, options, out)
            has_changes = bool(history)
        else:
            changes = changes_asked_for(store, options)
            if options.runs:
                _write_runs(store, out)
            else:
                _write_changes(changes, options, out)
            has_changes = changes.has_changes
    if options.exit_code and has_changes:
        sys.exit(FOUND_SOMETHING)


def _write_sync(store: Store, options: ChangesOptions, out: TextIO) -> bool:
    """Returns whether there was anything to write."""
    has_written = False
    for operation in operations(store, options):
        out.write(json_line(operation))
        has_written = True
    return has_written


def _write_runs(store: Store, out: TextIO) -> None:
    for run in store.published_runs():
        print(run.id, run.started, ChangeSet.recorded(run), run.unique_id, sep="\t", file=out)


def _write_changes(changes: ChangeSet, options: ChangesOptions, out: TextIO) -> None:
    if options.urls:
        for kind in (ChangeKind.ADDED, ChangeKind.MODIFIED, ChangeKind.MOVED):
            out.writelines(f"{change.url}\n" for change in changes.of_kind(kind))
    elif options.format == "diff":
        print_changes(changes.for_people())
    elif options.format == "json":
        out.writelines(json_pieces(changes))
    else:
        out.writelines(markdown_pieces(changes.for_people()))


def _write_history(history: list[tuple[Run, Change]], options: ChangesOptions, out: TextIO) -> None:
    if options.format != "json":
        print_history(history)
        return
    rows = (
        {
            "run": run.id,
            "started": run.started,
            "kind": each.kind,
            "url": each.url,
            "note": each.note,
            "diff": each.diff,
        }
        for run, each in history
    )
    print(json.dumps(list(rows), indent=2), file=out)
