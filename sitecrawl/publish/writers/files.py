"""Which files a run publishes."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePosixPath

from sitecrawl.events import Notice, WrittenFile
from sitecrawl.models import PublishedPage
from sitecrawl.options import PublishOptions
from sitecrawl.publish.changes.change_set import ChangeSet, json_pieces
from sitecrawl.publish.paths import host_folder, safe_folder
from sitecrawl.publish.site import MAIN, PublishedSite
from sitecrawl.publish.staging import StagedFolder
from sitecrawl.publish.writers.jsonl import chunk_lines, json_line, page_lines
from sitecrawl.publish.writers.llms_files import LlmsFiles
from sitecrawl.publish.writers.report import report
from sitecrawl.publish.writers.sitemap import write_sitemap
from sitecrawl.snapshot.published_lines import store_lines
from sitecrawl.snapshot.store import Store
from sitecrawl.snapshot.translations import Translations
from sitecrawl.storage.folder import Folder
from sitecrawl.storage.workspace import Workspace
from sitecrawl.web.urls import origin_of


def publish_run(site: PublishedSite, workspace: Workspace, copy: Folder | None = None) -> list[WrittenFile]:
    """Writes the run's files. With `copy`, writes only the files meant to be served, and to that folder."""
    store = workspace.store
    destination = copy.identity() if copy else ""
    with StagedFolder(copy or workspace.folder) as staged:
        _stage_sitemaps(site, staged)
        LlmsFiles(site, staged).write()
        if not copy:
            _stage_records(site, store, staged)
        earlier = store.own_files(destination)
        if not site.options.force:
            staged.refuse_to_replace_foreign_pages(earlier)
        for name, kept in staged.set_aside_foreign_files(earlier, workspace.folder):
            message = "A file that sitecrawl did not write was replaced; if you need it, take the copy"
            site.warn([Notice(message, f"{name} (kept as {kept})")])
        # Record the files as ours first, so that after a kill the next run does not mistake them for the user's.
        store.set_own_files(destination, earlier | staged.digests)
        workspace.checkpoint()
        with workspace.replacing_files:
            written = staged.commit(earlier)
        store.set_own_files(destination, staged.digests)
        site.warn(_removal_notices(staged.removed, site.options))
        return written


def _removal_notices(removed: list[str], options: PublishOptions) -> Iterator[Notice]:
    """Warns of files that were deleted because the flag that makes them was not given this time."""
    for name in sorted(removed):
        if name.endswith(".md") and not options.pages:
            flag = "--pages"
        elif name == "chunks.jsonl":
            flag = "--chunks"
        elif PurePosixPath(name).match("llms-full-*.txt") and options.full and not options.split_tokens:
            flag = "--split-tokens"
        else:
            continue
        yield Notice(f"Removed, since {flag} was not given; `sitecrawl export DIR {flag}` writes it again", name)


def _stage_sitemaps(site: PublishedSite, folder: StagedFolder) -> None:
    """A sitemap may list only one origin, so each further host has its own."""
    is_home, entries = site.scope.holds_site_of, site.run.sitemap_entries
    translations = Translations(site.run)
    write_sitemap(folder, (entry for entry in entries() if is_home(entry[0])), site.base, translations=translations)
    if not site.options.allow_host:
        return
    others = (entry for entry in entries() if not is_home(entry[0]))
    for origin, listed in groupby(others, lambda entry: origin_of(entry[0])):
        write_sitemap(folder, listed, f"{origin}/", safe_folder(host_folder(origin)), translations)


def _stage_records(site: PublishedSite, store: Store, folder: StagedFolder) -> None:
    run, tokens = site.run, Counter[str]()

    def counted_pages() -> Iterator[PublishedPage]:
        for variant, outline in site.outlines.items():
            for page in site.pages_of(outline):
                if variant == MAIN and page.section:
                    tokens[page.section] += page.tokens
                yield page

    with folder.open("pages.jsonl") as file:
        file.writelines(store_lines(run, "pages", page_lines(counted_pages())))
    if site.options.chunks:
        with folder.open("chunks.jsonl") as file:
            file.writelines(store_lines(run, "chunks", chunk_lines(site)))
    runs = [*(earlier for earlier in store.published_runs() if earlier.id < run.id), run]
    for name, pieces in (
        ("urls.jsonl", map(json_line, run.urls())),
        ("changes.json", json_pieces(ChangeSet.recorded(run))),
        ("report.html", report(site, runs[-site.options.runs_to_keep :], tokens)),
    ):
        with folder.open(name) as file:
            file.writelines(pieces)
