"""Progress while the work runs, and its summary."""

import math
import os
import sys
import time
from collections.abc import Iterable
from typing import Self

from rich.console import Console
from rich.filesize import decimal
from rich.progress import BarColumn, SpinnerColumn, TextColumn
from rich.progress import Progress as Bar
from rich.text import Text

from sitecrawl.events import Event, Notice, Phase, Progress, Summary
from sitecrawl.models import Location, Outcome
from sitecrawl.options import Options
from sitecrawl.text.plain import BYTES_PER_TOKEN, counted, format_duration, one_line, visible

_PLAIN_LINE_SECONDS = 5
_EXAMPLES_OF_A_WARNING = 3
_MAX_FILES_LISTED = 10
_BAR_WIDTH = 20
_VERBOSITY_WITH_EACH_URL = 2
_VERBOSITY_WITH_THE_LOG = 3


class Display:
    """A listener that writes to standard error: a live bar on a terminal, plain lines elsewhere."""

    def __init__(self, options: Options) -> None:
        self._verbosity = options.verbose
        self._console = Console(stderr=True, quiet=options.quiet, soft_wrap=True)
        columns = (
            SpinnerColumn(),
            TextColumn("{task.description}"),
            BarColumn(_BAR_WIDTH),
            TextColumn("{task.fields[counts]}"),
        )
        self._is_live = self._console.is_interactive and not options.quiet and options.verbose < _VERBOSITY_WITH_THE_LOG
        self._bar = Bar(*columns, console=self._console, transient=True, redirect_stdout=False, refresh_per_second=5)
        self._task = self._bar.add_task("Starting", total=None, counts="")
        self._first: tuple[float, int] | None = None
        self._last_line_at = time.monotonic()
        self._held_notices: list[Notice] = []
        if config := getattr(options, "config", None):
            self.say(f"Using the options in {config}", "dim")

    def __enter__(self) -> Self:
        if self._is_live:
            self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        """Warnings are shown even when the work fails: they often explain why."""
        self.finish()

    def __call__(self, event: Event) -> None:
        match event:
            case Phase(name):
                self._bar.update(self._task, description=name)
                if self._verbosity:
                    self.say(name, "bold")
            case Progress():
                self._show_progress(event)
            case Notice(urgent=True):
                self._warn([event])
            case Notice():
                self._held_notices.append(event)

    def say(self, line: str, style: str = "") -> None:
        self._console.print(Text(visible(line), style))

    def advance(self, done: int, total: int, counts: str) -> None:
        if self._is_live:
            self._bar.update(self._task, completed=done, total=total, counts=counts)
        elif (now := time.monotonic()) - self._last_line_at >= _PLAIN_LINE_SECONDS:
            self._last_line_at = now
            self.say(counts)

    def finish(self) -> None:
        if self._is_live:
            self._bar.stop()
        self._warn(self._held_notices)
        self._held_notices = []

    def summarize(self, summary: Summary) -> None:
        self._held_notices = list(summary.notices)
        self.finish()
        pages = counted(summary.outcomes.get(Outcome.PUBLISHED, 0), "page")
        self.say(f"Published {pages} of {summary.site} in {format_duration(summary.seconds)}", "bold green")
        for outcome, count in summary.outcomes.items():
            self.say(f"{count:>10,}  {outcome}")
        if summary.requests:
            total, published = sum(summary.requests.values()), summary.outcomes.get(Outcome.PUBLISHED, 0)
            purposes = "; ".join(f"{count:,} for {purpose}" for purpose, count in summary.requests.items())
            each = f", {total / published:.2f} for each published page" if published else ""
            self.say(f"{counted(total, 'request')}{each}: {purposes}")
        if summary.advice:
            self.say(summary.advice)
        if summary.changes:
            self.say(f"Since the last run: {summary.changes}")
        self._show_files_and_next_step(summary)

    def summarize_export(self, summary: Summary, folder: Location) -> None:
        self._warn(summary.notices)
        files, pages = counted(len(summary.files), "file"), counted(summary.outcomes.get(Outcome.PUBLISHED, 0), "page")
        self.say(f"Wrote {files} to {folder}, from {summary.run} ({pages} of {summary.site})", "bold green")
        self._show_files_and_next_step(summary)

    def _show_files_and_next_step(self, summary: Summary) -> None:
        self.say("Files", "bold")
        files = sorted(summary.files, key=lambda file: (file.path.endswith(".md"), file.path.count(os.sep)))
        for file in files[:_MAX_FILES_LISTED]:
            line = f"{decimal(file.size):>10}  {file.path}"
            if file.path.endswith(".txt"):
                line += f"  (about {math.ceil(file.size / BYTES_PER_TOKEN):,} tokens)"
            self.say(line)
        if more := files[_MAX_FILES_LISTED:]:
            self.say(f"{decimal(sum(file.size for file in more)):>10}  in {counted(len(more), 'more file')}")
        if summary.next_step:
            self.say(f"Next: {summary.next_step}.", "bold")

    def _show_progress(self, progress: Progress) -> None:
        now = time.monotonic()
        self._first = self._first or (now, progress.done)
        began, done_at_first = self._first
        counts = f"{progress.done:,} done, {progress.queued:,} queued"
        if progress.done > done_at_first and now > began:
            rate = (progress.done - done_at_first) / (now - began)
            counts += f", {rate:.1f}/s, {format_duration(progress.queued / rate)} left"
        if self._verbosity >= _VERBOSITY_WITH_EACH_URL:
            self.say(f"{progress.outcome:>12}  {progress.url}  {one_line(progress.detail)}".rstrip())
        self.advance(progress.done, progress.done + progress.queued + 1, counts)

    def _warn(self, notices: Iterable[Notice]) -> None:
        """Each message is printed once, above its subjects."""
        subjects_of: dict[str, list[str]] = {}
        for notice in notices:
            if notice.even_if_quiet and self._console.quiet:
                print(f"Warning: {visible(one_line(str(notice)))}.", file=sys.stderr)
            subjects = subjects_of.setdefault(notice.message, [])
            if notice.subject:
                subjects.append(notice.subject)
        for message, subjects in subjects_of.items():
            self._print_warning(message, subjects)

    def _print_warning(self, message: str, subjects: list[str]) -> None:
        count = f" ({len(subjects):,})" if len(subjects) > 1 else ""
        self.say(f"Warning: {one_line(message)}{count}{':' if subjects else '.'}", "yellow")
        shown = subjects if self._verbosity else subjects[:_EXAMPLES_OF_A_WARNING]
        for subject in shown:
            self.say(f"  {one_line(subject)}")
        if len(shown) < len(subjects):
            self.say(f"  and {len(subjects) - len(shown):,} more; -v lists them all", "dim")
