"""report.html: the run, for people. It is one file, and asks the network for nothing."""

import base64
import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from itertools import islice

from sitecrawl.models import ChangeKind, Outcome
from sitecrawl.publish.change_formats import ChangeSet
from sitecrawl.publish.edition import MAIN, Edition
from sitecrawl.publish.report import parts
from sitecrawl.publish.report.parts import text
from sitecrawl.snapshot.findings import findings
from sitecrawl.snapshot.run import Run
from sitecrawl.web.text import visible

MOST_URLS = 100_000


def opening(title: str, script: str = "") -> str:
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{digest}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<link rel="icon" href="data:,">
<title>{text(title)}</title>
<style>{_asset("report.css")}</style>
"""  # noqa: E501


def report(edition: Edition, runs: list[Run], tokens: Counter[str]) -> Iterator[str]:
    """`tokens` has the size of each section of the main index."""
    run, outline, script = edition.run, edition.outlines[MAIN], _asset("report.js")
    outcomes, changes = run.outcome_counts(), ChangeSet.recorded(run)
    found = {title: parts.abridged(rows) for title, rows in findings(run).items()}
    yield opening(f"{outline.name}: crawl report", script)
    yield f"<header><h1>{text(outline.name)}</h1><p>{parts.link(edition.scope.home)} · run {run.id} · "
    yield f"{text(run.started[:16].replace('T', ' '))} UTC</p></header>\n"
    changed = changes.counts.total() - changes.counts[ChangeKind.UNCHECKED]
    yield parts.figures(
        {
            "pages published": outcomes.get(Outcome.PUBLISHED, 0),
            "tokens, estimated": tokens.total(),
            "changes": 0 if changes.first_crawl else changed,
            "things to mend": sum(count for count, _ in found.values()),
        }
    )
    yield '<div class="columns">'
    yield parts.bars("Outcomes", {str(name): count for name, count in outcomes.items()})
    yield parts.bars("Pages by depth", parts.depths(run.depth_counts()))
    sizes = {f"{section.name} ({len(section.entries):,})": tokens[section.name] for section in outline.sections}
    yield parts.bars("Outline: tokens by section (pages)", sizes)
    history = {f"{each.started[:10]}, run {each.id}": each.outcome_counts().get(Outcome.PUBLISHED, 0) for each in runs}
    yield parts.bars("Pages over the kept runs", history)
    yield "</div>\n"
    yield from parts.changes(changes)
    yield from parts.to_mend(found)
    yield parts.url_table(outcomes, MOST_URLS)
    yield '<script type="application/json" id="rows">['
    for number, record in enumerate(islice(run.urls(), MOST_URLS)):
        row = json.dumps([record.url, record.outcome, record.depth, visible(record.detail)], separators=(",", ":"))
        yield ("," if number else "") + row.replace("<", "\\u003c")
    yield f"]</script>\n<script>{script}</script>\n</html>\n"


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
