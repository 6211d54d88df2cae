"""index.html: a batch, for people, with a link to each site's report."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from sitecrawl.models import Place, SiteResult, failed_first
from sitecrawl.publish.report import opening, parts
from sitecrawl.publish.report.parts import text
from sitecrawl.snapshot.database import storage_errors
from sitecrawl.snapshot.run import now
from sitecrawl.storage.workspace import folder_at
from sitecrawl.web.dates import spell_duration

_TITLE = "sitecrawl batch"


def write_index(output: Place, results: list[SiteResult]) -> str:
    """Returns its address. Someone else's index.html stays. Raises StorageError."""
    folder = folder_at(output)
    with storage_errors(folder.scratch):
        present = folder.start_of("index.html", 2000)
        is_ours = present is None or f"<title>{_TITLE}</title>".encode() in present
        name = "index.html" if is_ours else "sitecrawl-index.html"
        folder.scratch.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".sitecrawl-", dir=folder.scratch) as aside:
            Path(aside, name).write_text("".join(_page(results)), encoding="utf-8")
            folder.put({name: Path(aside, name)})
    return folder.address(name)


def _page(results: list[SiteResult]) -> Iterator[str]:
    failed = sum(bool(result.error) for result in results)
    yield opening(_TITLE)
    yield f"<header><h1>{_TITLE}</h1><p>{now()[:16].replace('T', ' ')} UTC</p></header>\n"
    yield parts.figures(
        {
            "sites published": len(results) - failed,
            "sites failed": failed,
            "pages": sum(result.pages for result in results),
        }
    )
    yield '<section><table class="sites"><thead><tr><th>Site<th class="number">Pages<th class="number">Warnings'
    yield '<th class="number">Time<th>Result<th>Files<tbody id="shown">\n'
    for result in failed_first(results):
        links = (f'<a href="{quote(result.folder)}/{name}">{name}</a>' for name in ("report.html", "llms.txt"))
        yield f'<tr><td>{parts.link(result.url)}<td class="number">{result.pages:,}'
        yield f'<td class="number">{result.warnings:,}<td class="number">{spell_duration(result.seconds)}'
        yield f"<td>{'<b>Failed.</b> ' * bool(result.error)}{text(result.remark)}"
        yield f"<td>{'' if result.error else '<br>'.join(links)}\n"
    yield "</table></section>\n</html>\n"
