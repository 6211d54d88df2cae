"""The pieces of the report. All of a site's text passes through `text`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from itertools import islice

from sitecrawl.models import Change, ChangeKind, Outcome
from sitecrawl.publish.change_formats import ChangeSet
from sitecrawl.snapshot.findings import Finding
from sitecrawl.web.text import visible

_MOST_ROWS = 200
_MOST_DIFF_LINES = 200
_DEEPEST_BAR = 10


def text(value: str) -> str:
    return escape(visible(value))


def link(url: str) -> str:
    return (
        f'<a href="{text(url)}" rel="noreferrer">{text(url)}</a>'
        if url.startswith(("http://", "https://"))
        else text(url)
    )


def figures(values: Mapping[str, int]) -> str:
    return f'<div class="figures">{"".join(f"<p><b>{value:,}</b>{name}</p>" for name, value in values.items())}</div>\n'


def bars(title: str, values: Mapping[str, int]) -> str:
    most = max(values.values(), default=0) or 1
    rows = (
        f'<tr><th scope="row">{text(name)}<td class="number">{value:,}'
        f'<td class="bar"><i style="width:{value / most:.1%}"></i>'
        for name, value in values.items()
    )
    return f'<section><h2>{title}</h2><table class="chart">{"".join(rows)}</table></section>\n'


def depths(counts: Mapping[int, int]) -> Counter[str]:
    grouped = Counter[str]()
    for depth, count in sorted(counts.items()):
        grouped[f"Depth {depth}" if depth < _DEEPEST_BAR else f"Depth {_DEEPEST_BAR} or more"] += count
    return grouped


def changes(found: ChangeSet) -> Iterator[str]:
    yield f'<section id="changes"><h2>Changes</h2><p>{"This is the first crawl" if found.first_crawl else found}.</p>'
    for kind in (kind for kind in ChangeKind if found.counts[kind] and not found.first_crawl):
        rows = "".join(map(_change, islice(found.of_kind(kind), _MOST_ROWS)))
        yield _fold(kind.capitalize(), found.counts[kind], rows, "changes.json has them all")
    yield "</section>\n"


def abridged(rows: Iterable[Finding]) -> tuple[int, list[Finding]]:
    """How many there are, and those that are shown."""
    rest = iter(rows)
    shown = list(islice(rest, _MOST_ROWS))
    return len(shown) + sum(1 for _ in rest), shown


def to_mend(found: Mapping[str, tuple[int, list[Finding]]]) -> Iterator[str]:
    rest = "mend these to see the rest"
    folds = [_fold(title, count, "".join(map(_finding, rows)), rest) for title, (count, rows) in found.items() if count]
    yield f'<section id="mend"><h2>To mend</h2>{"".join(folds) or "<p>Nothing was found.</p>"}</section>\n'


def url_table(outcomes: Mapping[Outcome, int], limit: int) -> str:
    choices = "".join(f"<option>{name}</option>" for name in outcomes)
    cut = f"<p>Only the first {limit:,} are here; urls.jsonl has them all.</p>" * (sum(outcomes.values()) > limit)
    return f"""<section id="urls"><h2>URLs</h2>{cut}
<p class="controls"><input type="search" id="search" placeholder="Search URLs and reasons" aria-label="Search">
<select id="outcome" aria-label="Outcome"><option value="">all outcomes</option>{choices}</select>
<output id="count"></output></p>
<table><thead><tr><th>URL<th>Outcome<th class="number">Depth<th>Detail<tbody id="shown"></table>
<button id="more" hidden>Show more</button></section>
"""


def _fold(title: str, count: int, rows: str, where_else: str) -> str:
    more = f"<li>And {count - _MOST_ROWS:,} more; {where_else}." if count > _MOST_ROWS else ""
    return f"<details><summary>{title} <b>{count:,}</b></summary><ul>{rows}{more}</ul></details>"


def _change(change: Change) -> str:
    lines = change.diff.split("\n")[2:-1]
    kinds = {"+": "ins", "-": "del"}
    shown = "".join(
        f"<{kinds.get(s[:1], 'span')}>{text(s)}</{kinds.get(s[:1], 'span')}>" for s in lines[:_MOST_DIFF_LINES]
    )
    more = f"<span>… and {len(lines) - _MOST_DIFF_LINES:,} more lines</span>" if len(lines) > _MOST_DIFF_LINES else ""
    return f"<li>{link(change.url)} <small>{text(change.note)}</small>" + (f"<pre>{shown}{more}</pre>" if lines else "")


def _finding(finding: Finding) -> str:
    subject, problem, pages = finding
    on = f"<ul>{''.join(f'<li>on {link(page)}' for page in pages)}</ul>" if pages else ""
    return f"<li>{link(subject)} <small>{text(problem)}</small>{on}"
