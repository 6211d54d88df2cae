"""Which files a run publishes."""

from collections import Counter
from itertools import groupby

from sitecrawl.events import WrittenFile
from sitecrawl.publish.changes.change_set import ChangeSet, json_pieces
from sitecrawl.publish.paths import host_folder, safe_folder
from sitecrawl.publish.site import MAIN, PublishedSite
from sitecrawl.publish.staging import StagedFolder
from sitecrawl.publish.writers.chunks import chunks_of
from sitecrawl.publish.writers.jsonl import json_line
from sitecrawl.publish.writers.llms_files import LlmsFiles
from sitecrawl.publish.writers.report import report
from sitecrawl.publish.writers.sitemap import write_sitemap
from sitecrawl.snapshot.store import Store
from sitecrawl.storage.folder import Folder
from sitecrawl.storage.workspace import Workspace
from sitecrawl.web.urls import origin_of


def publish_run(site: PublishedSite, workspace: Workspace, copy: Folder | None = None) -> list[WrittenFile]:
    """A `copy` gets the files in place of the workspace's own folder, and only those that belong on the site."""
    store, place = workspace.store, copy.identity() if copy else ""
    with StagedFolder(copy or workspace.folder) as staged:
        _stage_sitemaps(site, staged)
        LlmsFiles(site, staged).write()
        if not copy:
            _stage_records(site, store, staged)
        earlier = store.own_files(place)
        if not site.options.force:
            staged.refuse_to_replace_foreign_pages(earlier)
        # Recorded as ours before they are moved in, so that after a kill no file of ours is taken for the user's.
        store.set_own_files(place, earlier | staged.digests)
        workspace.checkpoint()
        with workspace.replacing_files:
            written = staged.commit(earlier)
        store.set_own_files(place, staged.digests)
        return written


def _stage_sitemaps(site: PublishedSite, folder: StagedFolder) -> None:
    """A sitemap may list only one origin, so each further host has its own."""
    is_home, entries = site.scope.holds_site_of, site.run.sitemap_entries
    write_sitemap(folder, (entry for entry in entries() if is_home(entry[0])), site.base)
    others = (entry for entry in entries() if not is_home(entry[0])) if site.options.allow_host else ()
    for origin, listed in groupby(others, lambda entry: origin_of(entry[0])):
        write_sitemap(folder, listed, f"{origin}/", safe_folder(host_folder(origin)))


def _stage_records(site: PublishedSite, store: Store, folder: StagedFolder) -> None:
    run, tokens = site.run, Counter[str]()
    with folder.open("pages.jsonl") as file:
        for variant, outline in site.outlines.items():
            for page in site.pages_of(outline):
                file.write(json_line(page))
                tokens[page.section] += page.tokens if variant == MAIN and page.section else 0
    if site.options.chunks:
        chunks = (
            chunk for page in site.pages() if page.section for chunk in chunks_of(page, site.options.chunk_tokens)
        )
        with folder.open("chunks.jsonl") as file:
            file.writelines(map(json_line, chunks))
    runs = [*(earlier for earlier in store.published_runs() if earlier.id < run.id), run]
    for name, pieces in (
        ("urls.jsonl", map(json_line, run.urls())),
        ("changes.json", json_pieces(ChangeSet.recorded(run))),
        ("report.html", report(site, runs[-site.options.keep :], tokens)),
    ):
        with folder.open(name) as file:
            file.writelines(pieces)
