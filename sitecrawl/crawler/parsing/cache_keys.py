"""Digests of a page's HTML and of the extractor, so that a page is parsed again only when one of them changes."""

import hashlib
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pkgutil import resolve_name

from sitecrawl.models import Extraction, Page
from sitecrawl.switches import RULES_OFF

_EXTRACTOR_DIGITS, _LEARNT_DIGITS, _SOURCE_DIGITS = 16, 8, 32
_EXTRACTOR = (
    "extract",
    "rules",
    "scope",
    "text",
    "web",
    "models/pages.py",
    "models/layouts.py",
    "models/style_sheets.py",
)


@cache
def extractor_digest(how: Extraction) -> str:
    """A hash of the options and of the extractor's source files, since a version number is easily left unchanged."""
    digest = hashlib.sha256(f"{how!r} {sorted(RULES_OFF)}".encode())
    for name in _EXTRACTOR:
        for file in _sources_in(files("sitecrawl") / name):
            digest.update(file.read_bytes())
    if how.has_own_converter:
        for source in _converter_sources(how.converter):
            digest.update(source.encode())
    return digest.hexdigest()[:_EXTRACTOR_DIGITS]


def document_version(how: Extraction, page: Page) -> str:
    """The extractor's digest, plus a digest of the page's layout rule, style sheets and restored text, if any."""
    learnt = "\n".join([page.layout_rule, page.styled_by, *page.restored]).strip()
    if not learnt:
        return extractor_digest(how)
    return extractor_digest(how) + hashlib.sha256(learnt.encode(errors="replace")).hexdigest()[:_LEARNT_DIGITS]


def _converter_sources(converter: str) -> Iterator[str]:
    """The code of each module that the user's class or one of its bases is in."""
    for kind in resolve_name(converter).__mro__:
        with suppress(OSError, TypeError):  # A compiled module has none.
            yield inspect.getsource(sys.modules[kind.__module__])


def _sources_in(place: Traversable) -> Iterator[Traversable]:
    """The source files under `place`. It is a Traversable and not a Path, since on Scrapyd the package is a zip."""
    if place.is_dir():
        for inner in sorted(place.iterdir(), key=lambda inner: inner.name):
            yield from _sources_in(inner)
    elif place.name.endswith((".py", ".json", ".css")):
        yield place


def source_digest(url: str, content_type: str, body: bytes) -> str:
    digest = hashlib.sha256(f"{url} {content_type}\n".encode())
    digest.update(body)
    return digest.hexdigest()[:_SOURCE_DIGITS]
