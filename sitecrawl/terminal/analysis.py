"""An analysis as tables with bars."""

import math

from rich.console import Console
from rich.table import Table
from rich.text import Text

from sitecrawl.publish.views.analysis import Analysis
from sitecrawl.text.plain import counted, one_line

_BAR_WIDTH = 30
_MAX_ROWS = 24
_VERDICTS = {
    "real": "The dates look real.",
    "build-time": "Nearly all the dates are one moment: they look like a build's time, not edits.",
    "too-few": "There are too few dates to judge them.",
}


def print_analysis(analysis: Analysis) -> None:
    console, total = Console(), analysis.total_urls
    console.print(Text(f"{one_line(analysis.site)}: {counted(total, 'URL')} (source: {analysis.source})", "bold"))
    console.print(Text(f"{analysis.undated_share:.0%} have no lastmod. {_VERDICTS[analysis.lastmod]}"))
    tables = {
        "Group": analysis.groups,
        "Path": analysis.by_prefix,
        "Last modified": dict(reversed(analysis.by_month.items())),
        f"Priority (mean {analysis.priority.mean})": analysis.priority.distribution,
    }
    for title, counts in tables.items():
        if counts and total:
            console.print()
            console.print(_table(title, counts, total))


def _table(title: str, counts: dict[str, int], total: int) -> Table:
    rows = list(counts.items())
    if rest := rows[_MAX_ROWS:]:
        rows[_MAX_ROWS:] = [(f"{len(rest):,} more", sum(count for _, count in rest))]
    table = Table(title, box=None, pad_edge=False)
    table.add_column("URLs", justify="right")
    table.add_column("Share", justify="right")
    largest = max(count for _, count in rows)
    for name, count in rows:
        bar = Text("█" * math.ceil(count * _BAR_WIDTH / largest), "cyan")
        table.add_row(Text(one_line(name)), f"{count:,}", f"{count / total:.0%}", bar)
    return table
