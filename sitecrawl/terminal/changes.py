"""Changes as coloured diffs."""

from rich.console import Console
from rich.text import Text

from sitecrawl.models import Change, ChangeKind
from sitecrawl.publish.changes.change_set import ChangeSet
from sitecrawl.snapshot.run import Run
from sitecrawl.text.plain import one_line, visible

_KIND_STYLES = {ChangeKind.ADDED: "bold green", ChangeKind.REMOVED: "bold red", ChangeKind.UNCHECKED: "bold yellow"}
_LINE_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_DIFF_HEADER_LINES = 2


def print_changes(changes: ChangeSet) -> None:
    console = Console(soft_wrap=True)
    for kind in ChangeKind:
        for change in changes.of_kind(kind):
            _print_change(console, change)
    console.print(Text(str(changes), "bold"))


def print_history(history: list[tuple[Run, Change]]) -> None:
    console = Console(soft_wrap=True)
    for run, change in history:
        console.print(Text(f"Run {run.id}, {run.started}", "bold"))
        _print_change(console, change)
    if not history:
        console.print("It has not changed in those runs.")


def _print_change(console: Console, change: Change) -> None:
    note = f"  ({one_line(change.note)})" if change.note else ""
    console.print(Text.assemble((f"{change.kind:10}", _KIND_STYLES.get(change.kind, "bold")), change.url, note))
    for line in visible(change.diff).split("\n")[_DIFF_HEADER_LINES:-1]:
        console.print(Text(line, _LINE_STYLES.get(line[:1], "")))
