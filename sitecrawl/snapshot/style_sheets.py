"""A run's style sheets, and the pages that link to them."""

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sitecrawl.models import StyleSheet
from sitecrawl.snapshot.run import Run

_BATCH = 500


class StyledPage(NamedTuple):
    """A stored page. `Page` says what the last two fields mean."""

    key: str
    document: int
    style_sheets: list[str]
    styled_by: str


def stored_sheets(run: Run) -> dict[str, StyleSheet]:
    rows = run.db.execute("SELECT url, digest, packed, imports, headers FROM style_sheets WHERE run = ?", (run.id,))
    return {
        url: StyleSheet(digest, packed, tuple(json.loads(imports)), tuple(map(tuple, json.loads(headers))))
        for url, digest, packed, imports, headers in rows
    }


def save_sheets(run: Run, sheets: Mapping[str, StyleSheet]) -> None:
    with run.db:
        run.db.execute("DELETE FROM style_sheets WHERE run = ?", (run.id,))
        for url, sheet in sheets.items():
            values = run.id, url, sheet.digest, json.dumps(sheet.imports), json.dumps(sheet.headers), sheet.packed
            run.db.execute("INSERT INTO style_sheets VALUES (?, ?, ?, ?, ?, ?)", values)


def styled_pages(run: Run) -> Iterator[StyledPage]:
    """Every page whose text came from HTML with a style sheet. Reads in batches, so the caller may write meanwhile."""
    query = """
        SELECT key, document, json_extract(facts, '$.style_sheets') AS urls, json_extract(facts, '$.styled_by')
        FROM urls JOIN documents ON documents.id = document
        WHERE run = ? AND origin = 'html' AND urls NOT NULL AND key > ? ORDER BY key LIMIT ?
    """
    last = ""
    while rows := run.db.execute(query, (run.id, last, _BATCH)).fetchall():
        last = rows[-1]["key"]
        yield from (StyledPage(key, document, json.loads(urls), digest or "") for key, document, urls, digest in rows)
