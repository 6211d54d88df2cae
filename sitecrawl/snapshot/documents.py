"""Pages to and from the documents table."""

import json
import sqlite3
from dataclasses import fields

from sitecrawl.models import Document, Page

_LINK_FIELDS = ("links", "nofollow_links")
_FACT_FIELDS = [field.name for field in fields(Page) if field.name not in ("markdown", *_LINK_FIELDS)]


def save_document(db: sqlite3.Connection, document: Document) -> int:
    """The document's id. One that an earlier run stored is shared."""
    if known := db.execute("SELECT id FROM documents WHERE digest = ?", (document.digest,)).fetchone():
        return int(known["id"])
    page = document.page
    facts = json.dumps({name: value for name in _FACT_FIELDS if (value := getattr(page, name))})
    links = json.dumps({name: getattr(page, name) for name in _LINK_FIELDS})
    [[document_id]] = db.execute(
        """INSERT INTO documents (digest, content_type, facts, markdown, links, html)
           VALUES (?, ?, ?, ?, ?, ?) RETURNING id""",
        (document.digest, document.content_type, facts, page.markdown, links, document.packed_html),
    )
    return int(document_id)


def page_of(facts: str) -> Page:
    return Page(**json.loads(facts))
