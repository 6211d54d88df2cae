"""Refusing to publish a run that lost most of the last one's pages or text."""

import json

from sitecrawl.errors import CrawlError
from sitecrawl.models import ChangeKind
from sitecrawl.snapshot.history import MissingPages, missing_since, recorded_changes
from sitecrawl.snapshot.run import Run
from sitecrawl.text.plain import counted

# Shortening or removing a page or two is normal, even if they held most of the site's text.
_FEWEST_PAGES = 3
_MAX_SHARE_LOST = 0.5
_LOST: tuple[ChangeKind, ...] = (ChangeKind.UNCHECKED, ChangeKind.REMOVED)


def refuse_if_shrunken(run: Run, previous: Run) -> None:
    """Raises CrawlError."""
    problem = _problem_with(missing_since(run, previous))
    if problem is None:
        return
    what, kinds = problem
    has_same_options = json.loads(run.column("lasting")) == json.loads(previous.column("lasting"))
    remedy = "run it again later" if has_same_options else "give the URL and options of the last run"
    raise CrawlError(
        f"This run {what}{_example(run, kinds)}, so the old files stay; "
        f"{remedy}, or pass --force to publish this run in their place."
    )


def _problem_with(missing: MissingPages) -> tuple[str, tuple[ChangeKind, ...]] | None:
    """What went wrong, in words, and the kinds of change that show it. None if the run may be published."""
    if missing.lost > _MAX_SHARE_LOST * missing.pages:
        return f"lost or could not check {missing.lost:,} of {counted(missing.pages, 'page')}", _LOST

    damaged = missing.lost + missing.gutted
    is_most_of_the_text = missing.lost_text > _MAX_SHARE_LOST * missing.text
    is_most_of_the_pages = damaged > _MAX_SHARE_LOST * missing.pages
    if damaged >= _FEWEST_PAGES and (is_most_of_the_text or is_most_of_the_pages):
        share = missing.lost_text / max(1, missing.text)
        kinds = (ChangeKind.MODIFIED, *_LOST) if missing.gutted else _LOST
        return f"lost {share:.0%} of the site's text, on {damaged:,} pages", kinds

    if missing.alike >= _FEWEST_PAGES:
        return f"found one and the same text on {missing.alike:,} pages that differed", (ChangeKind.MODIFIED,)
    return None


def _example(run: Run, kinds: tuple[ChangeKind, ...]) -> str:
    first = next((change for kind in kinds for change in recorded_changes(run, kind)), None)
    if first is None:
        return ""
    reason = f" ({first.reason})" if first.reason else ""
    return f", such as {first.url}{reason}"
