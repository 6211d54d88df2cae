"""Which files a run publishes."""

from contextlib import ExitStack
from pathlib import Path

from sitecrawl.events import WrittenFile
from sitecrawl.publish import llms
from sitecrawl.publish.edition import Edition
from sitecrawl.publish.folder import StagedFolder
from sitecrawl.publish.jsonl import json_line
from sitecrawl.publish.sitemap import write_sitemap
from sitecrawl.snapshot.database import PRIVATE_FOLDER
from sitecrawl.snapshot.store import Store
from sitecrawl.web.urls import origin_of


def publish(edition: Edition, store: Store, folder: Path) -> list[WrittenFile]:
    staged = StagedFolder(folder, folder / PRIVATE_FOLDER / "staging")
    try:
        _stage(edition, staged)
        # Claimed before they appear, so that a kill in between leaves no file that we have forgotten.
        earlier = store.own_files()
        store.set_own_files(earlier | staged.names)
        written = staged.commit(earlier)
        store.set_own_files(staged.names)
        return written
    finally:
        staged.discard()


def _stage(edition: Edition, folder: StagedFolder) -> None:
    scope = edition.scope
    base = f"{origin_of(scope.home)}{'' if scope.filters.routes else scope.folder}/"
    write_sitemap(folder, ((page.url, page.lastmod) for page in edition.stored), base)
    folder.write("llms.txt", llms.index(edition.outline))
    _stage_pages(edition, folder)
    with folder.open("urls.jsonl") as file:
        file.writelines(map(json_line, edition.run.urls()))


def _stage_pages(edition: Edition, folder: StagedFolder) -> None:
    with ExitStack() as files:
        full = files.enter_context(folder.open("llms-full.txt")) if edition.options.full else None
        records = files.enter_context(folder.open("pages.jsonl"))
        if full:
            full.write(llms.heading(edition.outline))
        for page in edition.pages():
            records.write(json_line(page))
            if full:
                full.write(llms.full_text(page))
