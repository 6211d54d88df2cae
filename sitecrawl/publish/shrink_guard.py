"""Refusing to publish a run that lost most of the last one's pages or text."""

import json

from sitecrawl.errors import CrawlError
from sitecrawl.models import ChangeKind
from sitecrawl.snapshot.history import losses_since, recorded_changes
from sitecrawl.snapshot.run import Run
from sitecrawl.text.plain import counted

# An owner may well shorten or remove a page or two, however much of the site they were.
_FEWEST_PAGES = 3
_LOST: tuple[ChangeKind, ...] = (ChangeKind.UNCHECKED, ChangeKind.REMOVED)


def refuse_if_shrunken(run: Run, previous: Run) -> None:
    """Raises CrawlError."""
    losses = losses_since(run, previous)
    is_many = losses.lost + losses.gutted >= _FEWEST_PAGES
    is_much = losses.lost_text > losses.text / 2 or losses.lost + losses.gutted > losses.pages / 2
    if losses.lost > losses.pages / 2:
        what, kinds = f"lost or could not check {losses.lost:,} of {counted(losses.pages, 'page')}", _LOST
    elif is_many and is_much:
        share = losses.lost_text / max(1, losses.text)
        what = f"lost {share:.0%} of the site's text, on {losses.lost + losses.gutted:,} pages"
        kinds = (ChangeKind.MODIFIED, *_LOST) if losses.gutted else _LOST
    elif losses.alike >= _FEWEST_PAGES:
        what, kinds = f"found one and the same text on {losses.alike:,} pages that differed", (ChangeKind.MODIFIED,)
    else:
        return
    first = next((change for kind in kinds for change in recorded_changes(run, kind)), None)
    example = f", such as {first.url}{f' ({first.reason})' if first.reason else ''}" if first else ""
    is_same = json.loads(run.column("lasting")) == json.loads(previous.column("lasting"))
    remedy = "run it again later" if is_same else "give the URL and options of the last run"
    raise CrawlError(
        f"This run {what}{example}, so the old files stay; "
        f"{remedy}, or pass --force to publish this run in their place."
    )
