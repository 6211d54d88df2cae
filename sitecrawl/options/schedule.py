"""The options of a crawl that runs again and again, and of the commands that look back at its runs."""

from typing import Annotated, Literal

from pydantic import Field

from sitecrawl.options.base import MAIN, REPEAT, Flag, Options
from sitecrawl.options.values import OutputFolder, Patterns, RunName, Seconds, WebLink

DEFAULT_KEEP = 10


class ScheduleOptions(Options):
    """The options of a crawl that matter when it is repeated."""

    trust_lastmod: Annotated[bool, Flag(REPEAT)] = False
    """Do not request a page whose date in the sitemap has not changed since the last run."""
    ignore_changes: Annotated[Patterns, Flag(REPEAT, "REGEX")] = []
    """A change in text that matches does not count as a change. Repeatable."""
    keep: Annotated[int | None, Field(ge=1), Flag(REPEAT, "N")] = None
    """Keep this many runs, for changes and export. The output folder remembers it. Default: 10."""
    max_time: Annotated[Seconds | None, Field(gt=0), Flag(REPEAT, "TIME")] = None
    """Stop after this long, like 90s, 30m or 2h. The same command goes on from there."""
    webhook: Annotated[WebLink | None, Flag(REPEAT, "URL", variable="SITECRAWL_WEBHOOK")] = None
    """Post a summary here when something has changed."""
    checkpoint: Annotated[Seconds, Field(gt=0), Flag(REPEAT, "SECONDS")] = 60
    """With an s3:// output, upload the crawl's progress this often, so that it can be resumed."""
    fresh: Annotated[bool, Flag(REPEAT)] = False
    """Ignore earlier runs, and crawl as if for the first time."""

    @property
    def runs_to_keep(self) -> int:
        return self.keep or DEFAULT_KEEP


class ChangesOptions(Options):
    """The options of `sitecrawl changes`."""

    directory: OutputFolder
    since: Annotated[RunName | None, Flag(MAIN, "RUN", ("--from",))] = None
    """The run to compare with, by its number, its id or a date. Default: the one before."""
    run: Annotated[RunName | None, Flag(MAIN, "RUN", ("--to",))] = None
    """The run to describe. Default: the latest."""
    format: Annotated[Literal["diff", "markdown", "json"], Flag(MAIN)] = "diff"
    """How to write the changes."""
    urls: Annotated[bool, Flag(MAIN)] = False
    """Print only the URLs to fetch again: added, modified and moved."""
    sync: Annotated[Literal["pages", "chunks"] | None, Flag(MAIN)] = None
    """Print the rows of pages.jsonl or chunks.jsonl to upsert and delete, as JSON Lines. --from 0 gives all rows."""
    page: Annotated[str | None, Flag(MAIN, "URL")] = None
    """Show that page's changes in each of the kept runs."""
    runs: Annotated[bool, Flag(MAIN)] = False
    """List the kept runs."""
    exit_code: Annotated[bool, Flag(MAIN)] = False
    """Exit with status 3 if anything changed."""
    ignore_changes: Annotated[Patterns, Flag(MAIN, "REGEX")] = []
    """Also leave text that matches out of the comparison. Repeatable."""


class ExplainOptions(Options):
    """The arguments of `sitecrawl explain`."""

    directory: OutputFolder
    url: str
    dropped: Annotated[bool, Flag(MAIN)] = False
    """Print the text that was left out of the page, with the rule that cut each part."""
