"""index.html: a batch, for people, with a link to each site's report."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from sitecrawl.models import Location, SiteResult, failed_first
from sitecrawl.publish.html import render_html
from sitecrawl.snapshot.database import storage_errors
from sitecrawl.snapshot.run import now
from sitecrawl.storage.workspace import folder_at

_TITLE = "sitecrawl batch"
_TITLE_WITHIN_BYTES = 2000


def write_index(output: Location, results: list[SiteResult]) -> str:
    """Writes the index page and returns its address. A foreign index.html is left alone. Raises StorageError."""
    folder = folder_at(output)
    with storage_errors(folder.scratch):
        present = folder.start_of("index.html", _TITLE_WITHIN_BYTES)
        is_ours = present is None or f"<title>{_TITLE}</title>".encode() in present
        name = "index.html" if is_ours else "sitecrawl-index.html"
        folder.scratch.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".sitecrawl-", dir=folder.scratch) as aside:
            Path(aside, name).write_text("".join(_page(results)), encoding="utf-8", newline="\n")
            folder.put({name: Path(aside, name)})
    return folder.address(name)


def _page(results: list[SiteResult]) -> Iterator[str]:
    failed = sum(bool(result.error) for result in results)
    pages = sum(result.pages for result in results)
    headline = {"sites published": len(results) - failed, "sites failed": failed, "pages": pages}
    return render_html("batch.html", title=_TITLE, now=now(), headline=headline, results=failed_first(results))
