"""The pages of a build folder that no link and no sitemap leads to."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser

from sitecrawl.models import FrontierUrl, Outcome, Verdict, Wave
from sitecrawl.options import CrawlOptions
from sitecrawl.scope import Scope
from sitecrawl.snapshot.frontier import Frontier
from sitecrawl.web.urls import loose_key, resolve, url_key

_UNLINKED = Verdict(Outcome.UNLINKED, "in the build folder, but no link or sitemap leads to it")
_ERROR_PAGE = re.compile(r"40[0-5]|410|50[0-4x]|_?not[-_]found")
_NOT_FOR_INDEXING = "meta[http-equiv=refresh i][content*=url i], meta[name=robots i][content*=noindex i]"


def record_unlinked_files(frontier: Frontier, options: CrawlOptions, scope: Scope) -> None:
    """Only after a whole crawl: under a limit, the page with the link may just not have been read."""
    folder, counts = options.source_folder, frontier.run.outcome_counts()
    if folder is None or options.urls or frontier.count_queued() or Outcome.MAX_DEPTH in counts:
        return
    seen = {hash(loose_key(record.url)) for record in frontier.run.urls()}
    unseen = ((url, file) for url, file in _pages_in(folder, options.start_url) if hash(loose_key(url)) not in seen)
    urls = (url for url, file in unseen if not _is_a_stub(file))
    frontier.add([FrontierUrl(url_key(url), url, Wave(1), None, _UNLINKED) for url in urls if not scope.refuse(url)])


def _pages_in(folder: Path, address: str) -> Iterator[tuple[str, Path]]:
    for file in folder.rglob("*.htm*"):
        path = file.relative_to(folder)
        is_hidden = any(part.startswith(".") or part in ("_static", "node_modules") for part in path.parts)
        is_ours = file.name == "report.html" and (file.parent / "urls.jsonl").exists()
        is_an_error_page = _ERROR_PAGE.fullmatch(file.parent.name if file.stem == "index" else file.stem)
        if file.suffix in (".html", ".htm") and not (is_hidden or is_ours or is_an_error_page):
            name = quote(path.as_posix(), errors="surrogateescape")
            if url := resolve(f"./{name.removesuffix('index.html') if file.name == 'index.html' else name}", address):
                yield url, file


def _is_a_stub(file: Path) -> bool:
    """It redirects, or asks not to be indexed, and so is not missed."""
    try:
        return LexborHTMLParser(file.read_bytes()).css_first(_NOT_FOR_INDEXING) is not None
    except OSError:
        return False
