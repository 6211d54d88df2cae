"""report.html: the run, for people. `templates/report.html` lays it out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from sitecrawl.models import ChangeKind, Outcome
from sitecrawl.publish.changes.change_set import ChangeSet
from sitecrawl.publish.html import render_html
from sitecrawl.publish.staging import StagedFiles
from sitecrawl.snapshot.findings import Finding, findings
from sitecrawl.snapshot.losses import kept_in_all, losses
from sitecrawl.snapshot.requests import requests_of
from sitecrawl.snapshot.run import Run
from sitecrawl.text.plain import visible

_MAX_URLS = 100_000

_MAX_ROWS = 200
_MAX_DIFF_LINES = 200
_DEEPEST_BAR = 10


class AboutTheSite(NamedTuple):
    """What the report shows that is not in its run."""

    name: str
    home: str
    sections: list[tuple[str, int]]
    """The name of each section of the main index, and its number of entries."""
    tokens: Counter[str]
    """The size of each section, by its name."""
    kept_runs: list[int]


def write_report(run: Run, files: StagedFiles, site: AboutTheSite) -> StagedFiles:
    files.write_pieces("report.html", _report(run, site))
    return files


def _report(run: Run, site: AboutTheSite) -> Iterator[str]:
    outcomes, changes = run.outcome_counts(), ChangeSet.recorded(run).for_people()
    kinds = [kind for kind in ChangeKind if changes.counts[kind] and not changes.first_crawl]
    found = {title: _count_and_first(rows) for title, rows in findings(run).items()}
    published = outcomes.get(Outcome.PUBLISHED, 0)
    headline = {
        "pages published": published,
        "tokens, estimated": site.tokens.total(),
        "changes": 0 if changes.first_crawl else changes.counts.total() - changes.counts[ChangeKind.UNCHECKED],
        "things to mend": sum(count for count, _ in found.values()),
    }
    if requests := requests_of(run):
        headline["requests"] = sum(requests.values())
    charts = {
        "Outcomes": outcomes,
        **_chart_of_requests(requests, published),
        "Pages by depth": _by_depth(run.depth_counts()),
        "Outline: tokens by section (pages)": _by_section(site),
        "Pages over the kept runs": _by_run([Run(run.db, number) for number in site.kept_runs]),
    }
    return render_html(
        "report.html",
        script="report.js",
        title=f"{site.name}: crawl report",
        name=site.name,
        home=site.home,
        run=run,
        headline=headline,
        charts=charts,
        changes=changes,
        changed={kind: list(islice(changes.of_kind(kind), _MAX_ROWS)) for kind in kinds},
        max_diff_lines=_MAX_DIFF_LINES,
        findings=found,
        text=_text_kept(run),
        outcomes=outcomes,
        max_urls=_MAX_URLS,
        rows=([url.url, url.outcome, url.depth, visible(url.detail)] for url in islice(run.urls(), _MAX_URLS)),
    )


def _text_kept(run: Run) -> dict[str, object]:
    """The share of the pages' own text that was kept, how many pages lost some, and the worst of them."""
    pages = lost = 0
    worst = []
    for loss in losses(run):
        pages += 1
        lost += loss.lost
        if pages <= _MAX_ROWS:
            worst.append(loss)
    kept = kept_in_all(run)
    return {"share": kept / (kept + lost) if lost else 1, "pages": pages, "worst": worst}


def _chart_of_requests(requests: dict[str, int], published: int) -> dict[str, dict[str, int]]:
    """The chart under its title, or nothing if no request was sent."""
    if not requests:
        return {}
    per_page = sum(requests.values()) / max(1, published)
    return {f"Requests: {per_page:.2f} for each published page": requests}


def _by_section(site: AboutTheSite) -> dict[str, int]:
    return {f"{name} ({entries:,})": site.tokens[name] for name, entries in site.sections}


def _by_run(runs: list[Run]) -> dict[str, int]:
    return {f"{run.started[:10]}, run {run.id}": run.outcome_counts().get(Outcome.PUBLISHED, 0) for run in runs}


def _by_depth(counts: Mapping[int, int]) -> Counter[str]:
    grouped = Counter[str]()
    for depth, count in sorted(counts.items()):
        grouped[f"Depth {depth}" if depth < _DEEPEST_BAR else f"Depth {_DEEPEST_BAR} or more"] += count
    return grouped


def _count_and_first(rows: Iterable[Finding]) -> tuple[int, list[Finding]]:
    rest = iter(rows)
    shown = list(islice(rest, _MAX_ROWS))
    return len(shown) + sum(1 for _ in rest), shown
