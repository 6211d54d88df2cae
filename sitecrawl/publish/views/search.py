"""The search index of an output folder, built on first use."""

import hashlib
import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

from sitecrawl.models import PageKind, PublishedPage
from sitecrawl.publish.places import Place, names_defined_by
from sitecrawl.publish.site import PublishedSite, stored_site
from sitecrawl.snapshot.database import PRIVATE_FOLDER
from sitecrawl.snapshot.run import Run
from sitecrawl.snapshot.search import FORMAT, IndexedPage, IndexedPlace, SearchIndex
from sitecrawl.snapshot.store import open_for_reading
from sitecrawl.storage.local import move_unless_in_use
from sitecrawl.text.markdown import lines_outside_code, links_in, without_markup
from sitecrawl.version import __version__
from sitecrawl.web.urls import resolve

_LINK_SHARE_OF_A_TABLE_OF_CONTENTS = 0.5
_LONGEST_LABEL = 200
_MAX_LABELS_OF_A_PLACE = 50
_CACHED_URLS = 20_000


@contextmanager
def open_index(directory: Path) -> Iterator[SearchIndex]:
    with open_for_reading(directory) as store:
        run = store.kept()
        made_from = json.dumps([__version__, FORMAT, run.id, run.started, run.options])
        digest = hashlib.sha256(made_from.encode()).hexdigest()[:12]
        path = directory / PRIVATE_FOLDER / f"search-{digest}.db"
        if not path.exists():
            _build(run, path)
        with closing(SearchIndex(path)) as index:
            yield index


def _build(run: Run, path: Path) -> None:
    site = stored_site(run)
    labels = _labels_of_links(site)
    pages = (_indexed(site, page, labels.get(page.url, {})) for page in site.pages())
    handle, partial = tempfile.mkstemp(".partial", "search-", path.parent)
    os.close(handle)
    try:
        with closing(SearchIndex(partial)) as index:
            index.fill(pages)
        move_unless_in_use(Path(partial), path)
    finally:
        Path(partial).unlink(missing_ok=True)
    for stale in set(path.parent.glob("search-*.db")) - {path}:
        with suppress(OSError):  # It has gone, or on Windows is still open.
            stale.unlink()


def _labels_of_links(site: PublishedSite) -> dict[str, dict[str, list[str]]]:
    """By the URL and the fragment that they lead to. A table of contents only repeats headings, and is left out."""
    labels = defaultdict[str, dict[str, list[str]]](dict)

    @lru_cache(_CACHED_URLS)
    def published_at(address: str) -> str | None:
        url = resolve(address)
        return site.run.published_url_for(url) if url else None

    for page in site.pages():
        if not page.section or site.run.page(page.url).facts.link_share >= _LINK_SHARE_OF_A_TABLE_OF_CONTENTS:
            continue
        for label, address, fragment in _labelled_links(page.markdown):
            if url := published_at(address):
                own = labels[url].setdefault(unquote(fragment), [])
                if len(own) < _MAX_LABELS_OF_A_PLACE:
                    own.append(without_markup(label))
    return labels


def _labelled_links(markdown: str) -> Iterator[tuple[str, str, str]]:
    """The label, address and fragment of each distinct link."""
    lines = (line for _, line in lines_outside_code(markdown.split("\n")) if "](" in line)
    for link in dict.fromkeys(chain.from_iterable(map(links_in, lines))):
        if 0 < len(link.text) <= _LONGEST_LABEL:
            address, _, fragment = link.target.partition("#")
            yield link.text, address, fragment


def _indexed(
    site: PublishedSite, page: PublishedPage, labels: dict[str, list[str]]
) -> tuple[IndexedPage, list[IndexedPlace]]:
    """A page that is in no section gets no places, so it can be read but is never a hit."""
    places = site.places_in(page)
    indexed = IndexedPage(
        url=page.url,
        title=page.title,
        description=page.description,
        section=page.section,
        tokens=page.tokens,
        kind=page.kind,
        is_history=page.kind == PageKind.RELEASE_NOTES or bool(site.version_of(page.url)),
        markdown=page.markdown,
        anchors=places.anchors(),
    )
    if not page.section:
        return indexed, []
    return indexed, [_indexed_place(place, page.title, labels) for place in places.all]


def _indexed_place(place: Place, title: str, labels: dict[str, list[str]]) -> IndexedPlace:
    fragments = set(filter(None, place.ids))
    if place.parent is None:
        fragments.add("")  # A link without a fragment leads to the page itself.
    return IndexedPlace(
        path=place.path,
        anchor=place.anchor,
        text=without_markup("\n".join(place.own_lines)),
        names=names_defined_by(place.name or title),
        labels=sorted(label for fragment in fragments for label in labels.get(fragment, ())),
    )
