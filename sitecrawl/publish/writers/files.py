"""Which files a run publishes."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from sitecrawl.events import WrittenFile
from sitecrawl.publish.changes.change_set import ChangeSet, json_pieces
from sitecrawl.publish.outline import OPTIONAL, Entry, Section
from sitecrawl.publish.outline.variants import Variant
from sitecrawl.publish.paths import host_folder, safe_folder
from sitecrawl.publish.site import MAIN, PublishedSite, indexed_pages
from sitecrawl.publish.staging import StagedFolder
from sitecrawl.publish.writers import llms
from sitecrawl.publish.writers.addresses import Addresses
from sitecrawl.publish.writers.chunks import chunks_of
from sitecrawl.publish.writers.index import Index, Indexer
from sitecrawl.publish.writers.jsonl import json_line
from sitecrawl.publish.writers.llms_full import write_full
from sitecrawl.publish.writers.report import report
from sitecrawl.publish.writers.sitemap import write_sitemap
from sitecrawl.snapshot.store import Store
from sitecrawl.storage.folder import Folder
from sitecrawl.storage.workspace import Workspace
from sitecrawl.web.text import counted
from sitecrawl.web.urls import origin_of, site_of


def publish_run(site: PublishedSite, workspace: Workspace, copy: Folder | None = None) -> list[WrittenFile]:
    """A `copy` gets the files in place of the workspace's own folder, and only those that belong on the site."""
    store, place = workspace.store, copy.identity() if copy else ""
    with StagedFolder(copy or workspace.folder) as staged:
        _stage_for_the_site(site, staged)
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


def _stage_for_the_site(site: PublishedSite, folder: StagedFolder) -> None:
    options = site.options
    _stage_sitemaps(site, folder)
    addresses = Addresses(site.base, is_public=options.base_url is not None)
    if options.pages:
        addresses.add_markdown_copies(entry for outline in site.outlines.values() for entry in indexed_pages(outline))
    indexes = dict(_indexes(site, addresses))
    indexer = Indexer(addresses, options.index_chars, site.mentions())
    for variant, index in indexes.items():
        for name, text in indexer.files(index):
            folder.write(name, text)
        # Other versions follow the current one in its file. So do translations, unless a language was picked.
        if options.full and (not variant.version or Variant(variant.language) not in indexes):
            holds_all = variant == MAIN and not options.language
            included = [other for other in indexes if holds_all or variant in (other, Variant(other.language))]
            pages = site.pages_in(section for other in included for section in site.outlines[other].sections)
            name, heading = index.path.replace("llms.txt", "llms-full.txt"), llms.heading(index.name, index.summary)
            site.warn(write_full(folder, name, heading, pages, options.split_tokens))
    for entry, name in addresses.markdown_copies.items():
        folder.write(name, llms.markdown_copy(site.page(entry, "")))


def _stage_sitemaps(site: PublishedSite, folder: StagedFolder) -> None:
    """A sitemap may list only one origin, so each further host has its own."""
    is_home, entries = site.scope.holds_site_of, site.run.sitemap_entries
    write_sitemap(folder, (entry for entry in entries() if is_home(entry[0])), site.base)
    others = (entry for entry in entries() if not is_home(entry[0])) if site.options.allow_host else ()
    for origin, listed in groupby(others, lambda entry: origin_of(entry[0])):
        write_sitemap(folder, listed, f"{origin}/", safe_folder(host_folder(origin)))


def _indexes(site: PublishedSite, addresses: Addresses) -> Iterator[tuple[Variant, Index]]:
    """The main index first. It links to the others under Optional."""
    main, host = site.outlines[MAIN], site_of(site.scope.home)
    others, links = [], []
    for variant, outline in site.outlines.items():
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
    details = site.options.details or f"An index of {counted(len(indexed_pages(main)), 'page')} from {host}."
    yield MAIN, Index(addresses.root_index, main.name, main.summary, details, sections)
    yield from others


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
