"""The tools that read stored snapshots."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from sitecrawl.api import Snapshot
from sitecrawl.errors import StorageError, UsageError
from sitecrawl.mcp_server.crawls import site_name
from sitecrawl.mcp_server.replies import MAX_BYTES, UNTRUSTED, Paged, page_of
from sitecrawl.models import ChangeKind, Hit, Outcome
from sitecrawl.publish.views.search import open_index
from sitecrawl.publish.writers.chunks import packed, sections_of
from sitecrawl.snapshot.database import snapshot_path
from sitecrawl.snapshot.store import open_for_reading
from sitecrawl.storage.reading import local_copy
from sitecrawl.web.text import shorten
from sitecrawl.web.urls import resolve, route_in

_MAX_HITS = 25
_MAX_HEADINGS = 60
_LONGEST_DIFF = 4000
_PART_CHARS = MAX_BYTES // 4


class Quoting(Paged):
    """A reply that holds text from a site."""

    notice: str = UNTRUSTED


class Site(BaseModel):
    """A crawled site."""

    site: str
    url: str
    pages: int
    crawled: str


class Sites(Paged):
    """The crawled sites."""

    sites: list[Site]


class OutlinePage(BaseModel):
    """A page, as the index lists it."""

    section: str
    title: str
    url: str
    note: str
    tokens: int


class Outline(Quoting):
    """A site's pages in reading order."""

    pages: list[OutlinePage]


class Hits(Quoting):
    """The pages that a search found."""

    hits: list[Hit]


class PageText(Quoting):
    """A page, or one section of it."""

    url: str
    title: str
    sections: list[str]
    untrusted_markdown: str


class ChangedPage(BaseModel):
    """One change, with its diff."""

    kind: str
    url: str
    note: str
    untrusted_diff: str


class ChangedPages(Quoting):
    """What changed between a site's last two crawls."""

    first_crawl: bool
    counts: dict[str, int]
    changes: list[ChangedPage]


class ReadingTools:
    """Reads the snapshots in the server's root folder."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def tools(self) -> list[Callable[..., Any]]:
        return [self.list_sites, self.get_outline, self.search_site, self.read_page, self.get_changes]

    def list_sites(self, cursor: str | None = None) -> Sites:
        """The sites that have been crawled and can be searched."""
        sites = []
        for name, folder in self._folders().items():
            with suppress(StorageError), open_for_reading(folder) as store:
                run = store.kept()
                pages = run.outcome_counts().get(Outcome.PUBLISHED, 0)
                sites.append(Site(site=name, url=run.home or "", pages=pages, crawled=run.started))
        shown, following = page_of(sites, cursor)
        return Sites(sites=shown, next_cursor=following)

    def get_outline(self, site: str, section: str | None = None, cursor: str | None = None) -> Outline:
        """A crawled site's pages in reading order, or those of one section. site is its name or URL."""
        with open_index(self._folder(site)) as index:
            pages = [page for page in index.outline() if page.section]
        chosen = [page for page in pages if section is None or page.section.lower() == section.lower()]
        if pages and not chosen:
            raise UsageError(
                f"There is no such section; give one of: {'; '.join({p.section: 0 for p in pages})[:2000]}."
            )
        rows = [
            OutlinePage(section=p.section, title=p.title, url=p.url, note=p.description, tokens=p.tokens)
            for p in chosen
        ]
        shown, following = page_of(rows, cursor)
        return Outline(pages=shown, next_cursor=following)

    def search_site(self, site: str, query: str, limit: int = 10) -> Hits:
        """Search a crawled site in plain words. Give a hit's url and last heading to read_page."""
        return Hits(hits=page_of(Snapshot(self._folder(site)).search(query, min(max(limit, 1), _MAX_HITS)), None)[0])

    def read_page(
        self, url: str, section: str | None = None, site: str | None = None, cursor: str | None = None
    ) -> PageText:
        """A crawled page as Markdown, or only the section under one of its headings."""
        with open_index(self._folder(site or url)) as index:
            page = index.page(
                (resolve(url) or resolve(f"https://{url}") or "https://-/") + route_in(url.partition("#")[2])
            )
        if page is None:
            raise UsageError(f"{url} is not in the crawl; find pages with search_site or get_outline.")
        sections = list(sections_of(page.markdown))
        names = list(dict.fromkeys(path[0] for path, _ in sections if path))[:_MAX_HEADINGS]
        names = [shorten(name, 80) for name in names]
        text = "\n\n".join(_under(sections, section)) if section else page.markdown
        if not text:
            raise UsageError(f"No heading has that text; the page's are: {'; '.join(names)}.")
        parts = [
            part[n : n + _PART_CHARS]
            for part in packed(text, _PART_CHARS // 4)
            for n in range(0, len(part), _PART_CHARS)
        ]
        shown, following = page_of(parts, cursor)
        markdown = "\n\n".join(shown)
        return PageText(
            url=page.url, title=page.title, sections=names, untrusted_markdown=markdown, next_cursor=following
        )

    def get_changes(self, site: str, cursor: str | None = None) -> ChangedPages:
        """What changed on a site between its last two crawls, with diffs."""
        found = Snapshot(self._folder(site)).changes()
        rows = [
            ChangedPage(kind=kind, url=change.url, note=change.note, untrusted_diff=_cut(change.diff))
            for kind in ChangeKind
            for change in getattr(found, kind)
        ]
        counts = {kind.value: len(getattr(found, kind)) for kind in ChangeKind} | {"unchanged": found.unchanged}
        shown, following = page_of(rows, cursor)
        return ChangedPages(first_crawl=found.first_crawl, counts=counts, changes=shown, next_cursor=following)

    def _folders(self) -> dict[str, Path]:
        return {each.name: local_copy(each) for each in sorted(self._root.glob("*")) if snapshot_path(each).is_file()}

    def _folder(self, site: str) -> Path:
        """Looked up among the folders that exist, so that an agent's argument is never used as a path."""
        folders = self._folders()
        if folder := folders.get(site) or folders.get(site_name(site)):
            return folder
        raise UsageError(f"{site} has not been crawled; see list_sites, or start with crawl_site.")


def _under(sections: list[tuple[list[str], str]], heading: str) -> list[str]:
    wanted = heading.lower().strip("#`… ")
    exact = [text for path, text in sections if wanted in map(str.lower, path)]
    return exact or [text for path, text in sections if any(wanted in name.lower() for name in path)]


def _cut(diff: str) -> str:
    return diff if len(diff) <= _LONGEST_DIFF else f"{diff[:_LONGEST_DIFF]}\n… cut; read_page has the new text."
