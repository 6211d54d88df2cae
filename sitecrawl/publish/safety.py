"""A bad run never replaces good files."""

from sitecrawl.errors import CrawlError
from sitecrawl.models import ChangeKind
from sitecrawl.snapshot.history import count_lost, recorded_changes
from sitecrawl.snapshot.run import Run


def refuse_if_shrunken(run: Run, previous: Run) -> None:
    """Raises CrawlError."""
    lost, total = count_lost(run, previous)
    if lost > total / 2:
        kinds = (ChangeKind.UNCHECKED, ChangeKind.REMOVED)
        first = next((change for kind in kinds for change in recorded_changes(run, kind)), None)
        example = f", such as {first.url} ({first.reason})" if first else ""
        raise CrawlError(
            f"This run lost or could not check {lost:,} of {total:,} pages{example}, so the old files stay; "
            "run it again later, or pass --force to publish it."
        )
