"""JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

from sitecrawl.models import PublishedPage
from sitecrawl.publish.site import PublishedSite
from sitecrawl.publish.writers.chunks import chunks_of

# Valid in JSON, but Python's splitlines() and some editors end a line at them.
_LINE_BREAKS = {"\u2028": "\\u2028", "\u2029": "\\u2029", "\x85": "\\u0085"}


def json_line(record: Any) -> str:
    """One line for a dict, or for a flat dataclass with any fields that were added to it."""
    if not isinstance(record, dict):
        declared = {field.name: getattr(record, field.name) for field in fields(record)}
        record = declared | getattr(record, "__dict__", {})
    line = json.dumps(record, ensure_ascii=False)
    for character, escaped in _LINE_BREAKS.items():
        line = line.replace(character, escaped)
    return line + "\n"


def page_lines(pages: Iterable[PublishedPage]) -> Iterator[tuple[str, str]]:
    """The URL and the line of each page."""
    return ((page.url, json_line(page)) for page in pages)


def chunk_lines(site: PublishedSite) -> Iterator[tuple[str, str]]:
    """The id and the line of each chunk. A page that is in no index has no chunks."""
    for page in site.pages():
        if page.section:
            chunks = chunks_of(page, site.places_in(page), site.options.chunk_tokens)
            yield from ((chunk.id, json_line(chunk)) for chunk in chunks)
