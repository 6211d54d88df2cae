"""A run's pages by layout, and the rule that was learnt for each layout."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from sitecrawl.models import Document, LayoutRule, Layouts, StyleSheets
from sitecrawl.snapshot.documents import load_document, load_packed_source, save_document
from sitecrawl.snapshot.run import Run
from sitecrawl.snapshot.style_sheets import stored_sheets

# A suffix for the fingerprint of a page that is only in sitemap.xml, so that it never merges with a published one.
# PageItem.fingerprint adds the same suffix.
UNPUBLISHED_MARK = "CASE outcome WHEN 'published' THEN '' ELSE '-' END"

_BATCH = 500
_PAGES = """
    SELECT key, document, source, coalesce(json_extract(facts, '$.title'), ''),
           json_extract(facts, '$.layout') AS layout, coalesce(json_extract(facts, '$.layout_rule'), '')
    FROM urls JOIN documents ON documents.id = document WHERE run = ? AND origin != 'markdown' AND layout NOT NULL
"""


class LearntRule(NamedTuple):
    """A rule, and a digest of the sample that it was learnt from."""

    rule: LayoutRule
    sample: str


class LayoutPage(NamedTuple):
    """The fields of a stored page that layout learning needs."""

    key: str
    document: int
    source: str
    title: str
    layout: str
    layout_rule: str


def learnt_rules(run: Run) -> dict[str, LearntRule]:
    rows = run.db.execute("SELECT layout, rule, sample FROM layouts WHERE run = ? ORDER BY rowid", (run.id,))
    return {layout: LearntRule(LayoutRule.parse(rule), sample) for layout, rule, sample in rows}


def as_layouts(rules: Mapping[str, LearntRule]) -> Layouts:
    return Layouts({layout: learnt.rule for layout, learnt in rules.items()})


def layouts_of(run: Run) -> Layouts:
    return Layouts(as_layouts(learnt_rules(run)).rules, StyleSheets(stored_sheets(run)))


def save_rules(run: Run, rules: Mapping[str, LearntRule]) -> None:
    with run.db:
        run.db.execute("DELETE FROM layouts WHERE run = ?", (run.id,))
        rows = ((run.id, layout, str(rule), sample) for layout, (rule, sample) in rules.items())
        run.db.executemany("INSERT INTO layouts VALUES (?, ?, ?, ?)", rows)


def layout_pages(run: Run) -> Iterator[LayoutPage]:
    """Every page whose text came from HTML with a layout. Reads in batches, so the caller may write meanwhile."""
    last = ""
    while rows := run.db.execute(f"{_PAGES} AND key > ? ORDER BY key LIMIT ?", (run.id, last, _BATCH)).fetchall():
        last = rows[-1]["key"]
        yield from map(LayoutPage._make, rows)


def layout_page(run: Run, key: str) -> LayoutPage | None:
    row = run.db.execute(f"{_PAGES} AND key = ?", (run.id, key)).fetchone()
    return LayoutPage._make(row) if row else None


def document_with_html(run: Run, document: int) -> Document:
    packed, content_type = load_packed_source(run.db, document)
    return replace(load_document(run.db, document), packed_html=packed, content_type=content_type)


def replace_document(run: Run, key: str, document: Document) -> None:
    with run.db:
        query = f"UPDATE urls SET document = ?, fingerprint = ? || {UNPUBLISHED_MARK} WHERE run = ? AND key = ?"
        run.db.execute(query, (save_document(run.db, document), document.page.fingerprint, run.id, key))
