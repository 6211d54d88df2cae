"""Which files a run publishes."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from sitecrawl.events import WrittenFile
from sitecrawl.publish import llms
from sitecrawl.publish.addresses import Addresses
from sitecrawl.publish.change_formats import ChangeSet, json_pieces
from sitecrawl.publish.chunks import chunks_of
from sitecrawl.publish.edition import MAIN, Edition, indexed_pages
from sitecrawl.publish.full import write_full
from sitecrawl.publish.index import Index, Indexer
from sitecrawl.publish.jsonl import json_line
from sitecrawl.publish.outline import OPTIONAL, Entry, Section
from sitecrawl.publish.outline.variants import Variant
from sitecrawl.publish.paths import host_folder, safe_folder
from sitecrawl.publish.report import report
from sitecrawl.publish.sitemap import write_sitemap
from sitecrawl.publish.staging import StagedFolder
from sitecrawl.snapshot.store import Store
from sitecrawl.storage.folder import Folder
from sitecrawl.storage.workspace import Workspace
from sitecrawl.web.text import counted
from sitecrawl.web.urls import origin_of, site_of


def publish(edition: Edition, workspace: Workspace, copy: Folder | None = None) -> list[WrittenFile]:
    """A `copy` gets the files in place of the workspace's own folder, and only those that belong on the site."""
    store, place = workspace.store, copy.identity() if copy else ""
    with StagedFolder(copy or workspace.folder) as staged:
        _stage_for_the_site(edition, staged)
        if not copy:
            _stage_records(edition, store, staged)
        earlier = store.own_files(place)
        if not edition.options.force:
            staged.spare_foreign_pages(earlier)
        # Claimed before they appear, so that a kill in between leaves no file that we have forgotten.
        store.set_own_files(place, earlier | staged.digests)
        workspace.checkpoint()
        written = staged.commit(earlier)
        store.set_own_files(place, staged.digests)
        return written


def _stage_for_the_site(edition: Edition, folder: StagedFolder) -> None:
    options = edition.options
    _stage_sitemaps(edition, folder)
    addresses = Addresses(edition.base, is_public=options.base_url is not None)
    if options.pages:
        addresses.add_twins(entry for outline in edition.outlines.values() for entry in indexed_pages(outline))
    indexes = dict(_indexes(edition, addresses))
    indexer = Indexer(addresses, options.index_chars, edition.mentions())
    for variant, index in indexes.items():
        for name, text in indexer.files(index):
            folder.write(name, text)
        # Other versions follow the current one in its file. So do translations, unless a language was picked.
        if options.full and (not variant.version or Variant(variant.language) not in indexes):
            holds_all = variant == MAIN and not options.language
            kin = [other for other in indexes if holds_all or variant in (other, Variant(other.language))]
            pages = edition.pages_in(section for other in kin for section in edition.outlines[other].sections)
            name, heading = index.path.replace("llms.txt", "llms-full.txt"), llms.heading(index.name, index.summary)
            edition.notices += write_full(folder, name, heading, pages, options.split_tokens)
    for entry, name in addresses.twins.items():
        folder.write(name, llms.twin(edition.page(entry, "")))


def _stage_sitemaps(edition: Edition, folder: StagedFolder) -> None:
    """A sitemap may list only one origin, so each further host has its own."""
    is_home, entries = edition.scope.holds_site_of, edition.run.sitemap_entries
    write_sitemap(folder, (entry for entry in entries() if is_home(entry[0])), edition.base)
    others = (entry for entry in entries() if not is_home(entry[0])) if edition.options.allow_host else ()
    for origin, listed in groupby(others, lambda entry: origin_of(entry[0])):
        write_sitemap(folder, listed, f"{origin}/", safe_folder(host_folder(origin)))


def _indexes(edition: Edition, addresses: Addresses) -> Iterator[tuple[Variant, Index]]:
    """The main index first. It links to the others under Optional."""
    main, site = edition.outlines[MAIN], site_of(edition.scope.home)
    others, links = [], []
    for variant, outline in edition.outlines.items():
        if variant != MAIN and (entries := indexed_pages(outline)):
            label = ", ".join(filter(None, variant))
            path = addresses.new_index(label, entries, addresses.root_index)
            kinds = [f"in the language {variant.language}"] if variant.language else []
            kinds += [f"for version {variant.version}"] if variant.version else []
            details = f"An index of {counted(len(entries), 'page')} {' '.join(kinds)}."
            others.append((variant, Index(path, f"{main.name} ({label})", outline.summary, details, outline.sections)))
            links.append(Entry.link(addresses.to_file(path, addresses.root_index), f"{main.name} ({label})", details))
    sections = [section for section in main.sections if section.name != OPTIONAL]
    optional = [*(entry for section in main.sections[len(sections) :] for entry in section.entries), *links]
    sections += [Section(OPTIONAL, optional)] if optional else []
    details = edition.options.details or f"An index of {counted(len(indexed_pages(main)), 'page')} from {site}."
    yield MAIN, Index(addresses.root_index, main.name, main.summary, details, sections)
    yield from others


def _stage_records(edition: Edition, store: Store, folder: StagedFolder) -> None:
    run, tokens = edition.run, Counter[str]()
    with folder.open("pages.jsonl") as file:
        for variant, outline in edition.outlines.items():
            for page in edition.pages_of(outline):
                file.write(json_line(page))
                tokens[page.section] += page.tokens if variant == MAIN and page.section else 0
    if edition.options.chunks:
        chunks = (
            chunk for page in edition.pages() if page.section for chunk in chunks_of(page, edition.options.chunk_tokens)
        )
        with folder.open("chunks.jsonl") as file:
            file.writelines(map(json_line, chunks))
    runs = [*(earlier for earlier in store.published_runs() if earlier.id < run.id), run]
    for name, pieces in (
        ("urls.jsonl", map(json_line, run.urls())),
        ("changes.json", json_pieces(ChangeSet.recorded(run))),
        ("report.html", report(edition, runs[-edition.options.keep :], tokens)),
    ):
        with folder.open(name) as file:
            file.writelines(pieces)
