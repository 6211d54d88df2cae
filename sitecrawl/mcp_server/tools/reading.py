"""The tools that read a crawled site as a whole."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Annotated

from pydantic import BaseModel

from sitecrawl.api import Snapshot
from sitecrawl.errors import StorageError, UsageError
from sitecrawl.mcp_server.replies import Cursor, Paged, Quoting, described, paginate
from sitecrawl.mcp_server.sites import StoredSites
from sitecrawl.mcp_server.tools import parameters
from sitecrawl.models import ChangeKind, Hit, Outcome, PageKind
from sitecrawl.snapshot.search import Filter, IndexedPage
from sitecrawl.snapshot.store import open_for_reading

_MAX_HITS = 25
_MAX_SECTIONS = 50
_LONGEST_LIST_OF_SECTIONS = 2000
_LONGEST_DIFF = 4000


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


class OutlineSection(BaseModel):
    """A section of the index."""

    name: str
    pages: int
    tokens: int


class Outline(Quoting):
    """A site's sections, and its pages in reading order."""

    sections: list[OutlineSection]
    pages: list[OutlinePage]


class Hits(Quoting):
    """The places that a search found."""

    hits: list[Hit]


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

    def __init__(self, sites: StoredSites) -> None:
        self._sites = sites

    def list_sites(self, cursor: Cursor = None) -> Sites:
        """The sites that have been crawled and can be searched."""
        shown, following = paginate(list(self._described_sites()), cursor)
        return Sites(sites=shown, next_cursor=following)

    def get_outline(
        self,
        site: parameters.Site,
        section: Annotated[str | None, described("Only the pages of this section.")] = None,
        cursor: Cursor = None,
    ) -> Outline:
        """A crawled site's sections, then its pages in reading order."""
        with self._sites.index(self._sites.folder(site)) as index:
            pages = [page for page in index.outline() if page.section]
        chosen = pages if section is None else _pages_in(section, pages)
        rows = [
            OutlinePage(section=p.section, title=p.title, url=p.url, note=p.description, tokens=p.tokens)
            for p in chosen
        ]
        shown, following = paginate(rows, cursor)
        return Outline(sections=[] if cursor or section else _sections_of(pages), pages=shown, next_cursor=following)

    def search_site(
        self,
        query: Annotated[str, described('A question, a name or a "phrase".')],
        site: Annotated[str | None, described("Default: all sites.")] = None,
        limit: Annotated[int, described("Up to 25.")] = 10,
        route: Annotated[str | None, described("Only under this path.")] = None,
        kind: Annotated[str | None, described("Such as reference or release-notes.")] = None,
    ) -> Hits:
        """Search crawled sites. Give a hit's url#anchor, or its url and last heading, to read_page."""
        if kind and kind not in set(PageKind):
            raise UsageError(f"There is no kind {kind!r}; give one of {', '.join(PageKind)}.")
        limit = min(max(limit, 1), _MAX_HITS)
        names = [site] if site else self._finished_sites()
        hits: list[Hit] = []
        for name in names:
            with self._sites.index(self._sites.folder(name)) as index:
                hits += index.search(query, limit, Filter.of(route, kind))
        return Hits(hits=paginate(sorted(hits, key=lambda hit: -hit.score)[:limit], None)[0])

    def get_changes(self, site: parameters.Site, cursor: Cursor = None) -> ChangedPages:
        """What changed on a site between its last two crawls, with diffs."""
        found = Snapshot(self._sites.folder(site)).changes()
        rows = [
            ChangedPage(kind=kind, url=change.url, note=change.note, untrusted_diff=_cut(change.diff))
            for kind in ChangeKind
            for change in getattr(found, kind)
        ]
        counts = {kind.value: len(getattr(found, kind)) for kind in ChangeKind} | {"unchanged": found.unchanged}
        shown, following = paginate(rows, cursor)
        return ChangedPages(first_crawl=found.first_crawl, counts=counts, changes=shown, next_cursor=following)

    def _described_sites(self) -> Iterator[Site]:
        for name in self._sites.names():
            with suppress(StorageError), open_for_reading(self._sites.folder(name)) as store:
                run = store.kept()
                pages = run.outcome_counts().get(Outcome.PUBLISHED, 0)
                yield Site(site=name, url=run.home or "", pages=pages, crawled=run.started)

    def _finished_sites(self) -> list[str]:
        if names := [each.site for each in self._described_sites()]:
            return names
        raise UsageError("No site has been crawled into this server's root folder yet.")


def _pages_in(section: str, pages: list[IndexedPage]) -> list[IndexedPage]:
    chosen = [page for page in pages if page.section.lower() == section.lower()]
    if pages and not chosen:
        names = "; ".join(dict.fromkeys(page.section for page in pages))
        raise UsageError(f"There is no such section; give one of: {names[:_LONGEST_LIST_OF_SECTIONS]}.")
    return chosen


def _sections_of(pages: list[IndexedPage]) -> list[OutlineSection]:
    sections = [(name, list(each)) for name, each in groupby(pages, lambda page: page.section)][:_MAX_SECTIONS]
    return [
        OutlineSection(name=name, pages=len(each), tokens=sum(page.tokens for page in each)) for name, each in sections
    ]


def _cut(diff: str) -> str:
    return diff if len(diff) <= _LONGEST_DIFF else f"{diff[:_LONGEST_DIFF]}\n… cut; read_page has the new text."
