"""Saves and loads pages in the documents table."""

import hashlib
import json
import sqlite3
import zlib
from dataclasses import fields
from typing import NamedTuple

from sitecrawl.models import Document, Page, Suspect

_LINK_FIELDS = ("links", "nofollow_links")
_STORED_APART = ("markdown", "menus", "suspects", "anchors", *_LINK_FIELDS)
_FACT_FIELDS = [field.name for field in fields(Page) if field.name not in _STORED_APART]


class DocumentVersion(NamedTuple):
    """What a stored page was read from, and by which extractor."""

    extractor: str
    source: str
    origin: str


def save_document(db: sqlite3.Connection, document: Document) -> int:
    """Stores the document and returns its id. If an earlier run stored the same one, that row is reused."""
    identity = (document.source, document.extractor)
    if known := db.execute("SELECT id FROM documents WHERE source = ? AND recipe = ?", identity).fetchone():
        return int(known["id"])
    page = document.page
    origin = _origin_of(page)
    facts = json.dumps({name: value for name in _FACT_FIELDS if (value := getattr(page, name))})
    links = json.dumps({name: getattr(page, name) for name in _LINK_FIELDS})
    menus = {hashlib.sha256(lines.encode()).hexdigest()[:16]: lines for lines in map(json.dumps, page.menus)}
    db.executemany("INSERT OR IGNORE INTO menus VALUES (?, ?)", menus.items())
    db.execute(
        "INSERT OR IGNORE INTO sources VALUES (?, ?, ?)", (document.source, document.content_type, document.packed_html)
    )
    suspects, anchors = json.dumps(page.suspects), json.dumps(page.anchors)
    inserted = db.execute(
        """INSERT INTO documents (source, recipe, origin, facts, menus, links, markdown, suspects, anchors)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (*identity, origin, facts, json.dumps(list(menus)), links, page.markdown, suspects, anchors),
    )
    return inserted.lastrowid or 0


def _origin_of(page: Page) -> str:
    """Where the page's text came from. `html` means the URL's own response, even if that was a PDF or the like."""
    if page.is_from_markdown:
        return "markdown"
    if page.has_other_files:
        return "api"
    if page.rendered_because:
        return "browser"
    return "api" if page.shows_an_api else "html"


def load_document(db: sqlite3.Connection, document: int) -> Document:
    """Loads a document without its HTML and menus, which are not needed to save it again."""
    row = db.execute("SELECT * FROM documents WHERE id = ?", (document,)).fetchone()
    page = Page(**json.loads(row["facts"]), **json.loads(row["links"]), markdown=row["markdown"])
    page.suspects = [Suspect(*values) for values in json.loads(row["suspects"])]
    page.anchors = json.loads(row["anchors"])
    return Document(page, b"", "", row["source"], row["recipe"])


def load_source(db: sqlite3.Connection, document: int) -> tuple[bytes, str]:
    """The HTML that a document was read from, and its content type."""
    packed, content_type = load_packed_source(db, document)
    return zlib.decompress(packed), content_type


def load_packed_source(db: sqlite3.Connection, document: int) -> tuple[bytes, str]:
    query = "SELECT html, content_type FROM documents JOIN sources ON digest = source WHERE id = ?"
    [[packed, content_type]] = db.execute(query, (document,))
    return packed, content_type


def load_version(db: sqlite3.Connection, document: int) -> DocumentVersion:
    return DocumentVersion(
        *db.execute("SELECT recipe, source, origin FROM documents WHERE id = ?", (document,)).fetchone()
    )


def delete_unused_documents(db: sqlite3.Connection) -> None:
    if db.execute("DELETE FROM documents WHERE id NOT IN (SELECT document FROM urls WHERE document NOT NULL)").rowcount:
        db.execute("DELETE FROM sources WHERE digest NOT IN (SELECT source FROM documents)")
        db.execute("DELETE FROM menus WHERE digest NOT IN (SELECT value FROM documents, json_each(menus))")


def page_of(facts: str) -> Page:
    return Page(**json.loads(facts))
