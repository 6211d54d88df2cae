"""The search index of an output folder, built on first use."""

import hashlib
import json
import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from sitecrawl.models import PageKind, PublishedPage
from sitecrawl.publish.places import names_defined_by
from sitecrawl.publish.site import PublishedSite, stored_site
from sitecrawl.snapshot.database import PRIVATE_FOLDER
from sitecrawl.snapshot.run import Run
from sitecrawl.snapshot.search import FORMAT, IndexedPage, IndexedPlace, SearchIndex
from sitecrawl.snapshot.store import open_for_reading
from sitecrawl.storage.local import move_unless_in_use
from sitecrawl.text.markdown import without_markup
from sitecrawl.version import __version__
from sitecrawl.web.urls import resolve

_LINK = re.compile(r"\[((?:\\.|`[^`]*`|[^\[\]\\`]){1,200})\]\((http[^\s)#]*)#?([^\s)]*)\)")
_AN_INDEX = 0.5
_MOST_LABELS = 50
_URLS_KEPT = 20_000


@contextmanager
def open_index(directory: Path) -> Iterator[SearchIndex]:
    with open_for_reading(directory) as store:
        run = store.kept()
        stamp = hashlib.sha256(
            json.dumps([__version__, FORMAT, run.id, run.started, run.options]).encode()
        ).hexdigest()[:12]
        path = directory / PRIVATE_FOLDER / f"search-{stamp}.db"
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

    @lru_cache(_URLS_KEPT)
    def published_at(address: str) -> str | None:
        url = resolve(address)  # One inside code is as its author typed it.
        return site.run.published_url_for(url) if url else None

    for page in site.pages():
        if not page.section or site.run.page(page.url).facts.link_share >= _AN_INDEX:
            continue
        for label, address, fragment in set(_LINK.findall(page.markdown)):
            if url := published_at(address):
                own = labels[url].setdefault(unquote(fragment), [])
                own += [without_markup(label)] if len(own) < _MOST_LABELS else []
    return labels


def _indexed(
    site: PublishedSite, page: PublishedPage, labels: dict[str, list[str]]
) -> tuple[IndexedPage, list[IndexedPlace]]:
    is_history = page.kind == PageKind.RELEASE_NOTES or bool(site.version_of(page.url))
    facts = page.url, page.title, page.description, page.section, page.tokens, page.kind, is_history, page.markdown
    places, indexed = site.places_in(page), []
    for place in places.all if page.section else ():
        ids = {*filter(None, place.ids), *([] if place.parent else [""])}
        own_labels = sorted(label for name in ids for label in labels.get(name, ()))
        text, names = without_markup("\n".join(place.own_lines)), names_defined_by(place.name or page.title)
        indexed.append(IndexedPlace(place.path, place.anchor, text, names, own_labels))
    return IndexedPage(*facts, places.anchors()), indexed
