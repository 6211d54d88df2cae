"""Pages to and from the documents table."""

import hashlib
import json
import sqlite3
from dataclasses import fields

from sitecrawl.models import Document, Page

_LINK_FIELDS = ("links", "nofollow_links")
_FACT_FIELDS = [field.name for field in fields(Page) if field.name not in ("markdown", "menus", *_LINK_FIELDS)]


def save_document(db: sqlite3.Connection, document: Document) -> int:
    """The document's id. One that an earlier run stored is shared."""
    if known := db.execute("SELECT id FROM documents WHERE digest = ?", (document.digest,)).fetchone():
        return int(known["id"])
    page = document.page
    facts = json.dumps({name: value for name in _FACT_FIELDS if (value := getattr(page, name))})
    links = json.dumps({name: getattr(page, name) for name in _LINK_FIELDS})
    menus = {hashlib.sha256(lines.encode()).hexdigest()[:16]: lines for lines in map(json.dumps, page.menus)}
    db.executemany("INSERT OR IGNORE INTO menus VALUES (?, ?)", menus.items())
    [[document_id]] = db.execute(
        """INSERT INTO documents (digest, content_type, facts, menus, markdown, links, html)
           VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        (
            document.digest,
            document.content_type,
            facts,
            json.dumps(list(menus)),
            page.markdown,
            links,
            document.packed_html,
        ),
    )
    return int(document_id)


def page_of(facts: str) -> Page:
    return Page(**json.loads(facts))
