"""Refusing to publish a run that lost most of the last one's pages."""

import json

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
        is_same = json.loads(run.column("lasting")) == json.loads(previous.column("lasting"))
        remedy = "run it again later" if is_same else "give the URL and options of the last run"
        raise CrawlError(
            f"This run lost or could not check {lost:,} of {total:,} pages{example}, so the old files stay; "
            f"{remedy}, or pass --force to publish this run in their place."
        )
