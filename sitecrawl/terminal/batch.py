"""One display for all the sites of a batch, and their summary."""

import json
import time
from collections.abc import Iterable
from dataclasses import asdict

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from sitecrawl.events import BatchProgress, Phase
from sitecrawl.models import SiteResult, failed_first
from sitecrawl.terminal.display import Display
from sitecrawl.terminal.output import result_stream
from sitecrawl.text.plain import counted, format_duration, one_line

_MAX_WAIT_SECONDS = 15
_UNWRAPPED_WIDTH = 10_000


def follow(updates: Iterable[BatchProgress], total: int, display: Display, if_idle: str = "") -> list[SiteResult]:
    """`if_idle` is printed once if no site has started after a while."""
    results: list[SiteResult] = []
    began = time.monotonic()
    display(Phase("Crawling"))
    for update in updates:
        for result in update.ended:
            results.append(result)
            said = f"failed: {result.error}" if result.error else counted(result.pages, "page")
            display.say(one_line(f"[{len(results):,}/{total:,}] {result.url}: {said}"), "red" if result.error else "")
        if update.running or any(result.folder for result in update.ended):
            if_idle = ""
        elif if_idle and time.monotonic() - began > _MAX_WAIT_SECONDS:
            display.say(if_idle, "yellow")
            if_idle = ""
        counts = f"{len(results):,} of {counted(total, 'site')} done, {update.running:,} running"
        display.advance(len(results), total, f"{counts} ({counted(update.urls, 'URL')} so far)")
    return results


def print_summary(results: list[SiteResult], index: str | None, *, as_json: bool) -> None:
    failed = sum(bool(result.error) for result in results)
    published = len(results) - failed
    with result_stream() as out:
        if as_json:
            sites = [asdict(result) for result in failed_first(results)]
            whole = {"published": published, "failed": failed, "index": index, "sites": sites}
            print(json.dumps(whole, indent=2), file=out)
            return
        console = Console(width=None if out.isatty() else _UNWRAPPED_WIDTH)
        with console.capture() as printed:
            console.print(_table(results))
        out.writelines(f"{line.rstrip()}\n" for line in printed.get().splitlines())
        pointer = f" See {index}" if index else ""
        print(f"{published:,} published, {failed:,} failed.{pointer}", file=out)


def _table(results: list[SiteResult]) -> Table:
    numbers = (Column(name, justify="right", no_wrap=True) for name in ("Pages", "Warnings", "Time"))
    table = Table(Column("Site", overflow="fold"), *numbers, Column("Result", overflow="fold"), box=None)
    for result in failed_first(results):
        remark = Text(one_line(f"Failed. {result.error}"), "red") if result.error else Text(result.remark)
        figures = f"{result.pages:,}", f"{result.warnings:,}", format_duration(result.seconds)
        table.add_row(Text(one_line(result.url)), *figures, remark)
    return table
