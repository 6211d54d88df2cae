"""Which files a run publishes."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

from sitecrawl.events import Notice, WrittenFile
from sitecrawl.options import PublishOptions
from sitecrawl.publish.site import MAIN, PublishedSite
from sitecrawl.publish.staging import StagedFolder
from sitecrawl.publish.writers.llms_files import LlmsFiles
from sitecrawl.publish.writers.pages import write_pages
from sitecrawl.publish.writers.records import write_urls_and_changes
from sitecrawl.publish.writers.report import AboutTheSite, write_report
from sitecrawl.publish.writers.sitemap import write_sitemaps
from sitecrawl.snapshot.store import Store
from sitecrawl.storage.folder import Folder
from sitecrawl.storage.workspace import Workspace


def publish_run(site: PublishedSite, workspace: Workspace, copy: Folder | None = None) -> list[WrittenFile]:
    """Writes the run's files. With `copy`, writes only the files meant to be served, and to that folder."""
    store = workspace.store
    destination = copy.identity() if copy else ""
    with StagedFolder(copy or workspace.folder) as staged:
        _stage(site, store, staged, with_records=not copy)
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


def _stage(site: PublishedSite, store: Store, staged: StagedFolder, *, with_records: bool) -> None:
    """Files that need the outline are written here. Meanwhile any idle workers write the others."""
    start = site.side_work.start
    sitemaps = start(
        write_sitemaps, staged.new_part(), site.scope, site.base, has_other_hosts=bool(site.options.allow_host)
    )
    llms_files, pages = staged.new_part(), staged.new_part()
    records = []
    if with_records:
        records.append(start(write_urls_and_changes, staged.new_part()))
        tokens = write_pages(site, pages)
        records.append(start(write_report, staged.new_part(), _about(site, store, tokens)))
    LlmsFiles(site, llms_files).write()
    for part in (sitemaps(), llms_files, pages, *(result() for result in records)):
        staged.add(part)


def _about(site: PublishedSite, store: Store, tokens: Counter[str]) -> AboutTheSite:
    outline = site.outlines[MAIN]
    sections = [(section.name, len(section.entries)) for section in outline.sections]
    runs = [*(run.id for run in store.published_runs() if run.id < site.run.id), site.run.id]
    return AboutTheSite(outline.name, site.scope.home, sections, tokens, runs[-site.options.runs_to_keep :])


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
