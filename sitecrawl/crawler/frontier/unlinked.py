"""The pages of a build folder that no link and no sitemap leads to."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from selectolax.lexbor import LexborHTMLParser

from sitecrawl.models import FrontierUrl, Outcome, Verdict, Wave
from sitecrawl.options import CrawlOptions
from sitecrawl.rules.same_page import loose_key
from sitecrawl.rules.url_keys import url_key
from sitecrawl.scope import Scope
from sitecrawl.snapshot.frontier import Frontier
from sitecrawl.web.urls import resolve

_UNLINKED = Verdict(Outcome.UNLINKED, "in the build folder, but no link or sitemap leads to it")
_ERROR_PAGES = {
    *("400", "401", "402", "403", "404", "405", "410"),
    *("500", "501", "502", "503", "504", "50x"),
    *("not-found", "not_found", "_not-found", "_not_found"),
}
_ASSET_FOLDERS = ("_static", "node_modules")
_NOT_FOR_INDEXING = "meta[http-equiv=refresh i][content*=url i], meta[name=robots i][content*=noindex i]"
_SEARCH_OR_INDEX = "link[rel~=search i][href], link[rel~=index i][href]"


def record_unlinked_files(frontier: Frontier, options: CrawlOptions, scope: Scope) -> None:
    """Records them as `unlinked`, but only after a whole crawl: under a limit, the linking page may be unread."""
    folder, counts = options.source_folder, frontier.run.outcome_counts()
    if folder is None or options.urls or frontier.count_queued() or Outcome.MAX_DEPTH in counts:
        return
    seen = {_file_key(record.url) for record in frontier.run.urls()}
    urls = _unseen_pages(folder, options.start_url, seen)
    frontier.add([FrontierUrl(url_key(url), url, Wave(1), None, _UNLINKED) for url in urls if not scope.refuse(url)])


def _file_key(url: str) -> int:
    """Equal for all URLs of one file. A link may write a bracket or a comma as it is, or escape it."""
    return hash(unquote(loose_key(url)))


def _unseen_pages(folder: Path, address: str, seen: set[int]) -> Iterator[str]:
    """`seen` has the file key of each known URL."""
    for file in folder.rglob("*.htm*"):
        if not is_a_page(file, folder) or _is_another_name(file, folder):
            continue
        url = _url_of(file.relative_to(folder), address)
        if url and _file_key(url) not in seen and not _is_dispensable(file, url):
            yield url


def is_a_page(file: Path, folder: Path) -> bool:
    """Whether a visitor is meant to reach the file by a link, judged by its path."""
    if file.suffix not in (".html", ".htm"):
        return False
    if any(part.startswith(".") or part in _ASSET_FOLDERS for part in file.relative_to(folder).parts):
        return False
    is_our_report = file.name == "report.html" and (file.parent / "urls.jsonl").exists()
    name = file.parent.name if file.stem == "index" else file.stem
    return not is_our_report and name not in _ERROR_PAGES


def _is_another_name(file: Path, folder: Path) -> bool:
    """Whether the file is a symbolic link to another file of the build, which is checked under its own name."""
    return file.is_symlink() and file.resolve().is_relative_to(folder.resolve())


def _url_of(path: Path, address: str) -> str | None:
    reference = quote(path.as_posix(), errors="surrogateescape")
    if path.name == "index.html":
        reference = reference.removesuffix("index.html")
    return resolve(f"./{reference}", address)


def _is_dispensable(file: Path, url: str) -> bool:
    """Whether nobody would miss the file: it is a meta refresh, noindex, or the site's search page or word index."""
    try:
        tree = LexborHTMLParser(file.read_bytes())
    except OSError:
        return False
    if tree.css_first(_NOT_FOR_INDEXING) is not None:
        return True
    # A theme names those two in the head of every page, and so in their own.
    return any(resolve(link.attrs.sget("href"), url) == url for link in tree.css(_SEARCH_OR_INDEX))
