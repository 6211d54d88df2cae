"""What a user's pipelines changed in a run's published pages, and which of them they dropped."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from sitecrawl.rules.url_keys import url_key
from sitecrawl.snapshot.run import Run

# A page that a middleware dropped during the crawl has no document.
_DROPPED_PAGES = "run = :run AND outcome = 'dropped' AND document NOT NULL"


def save_edit(run: Run, url: str, fields: Mapping[str, Any]) -> None:
    text = json.dumps(fields)
    digest = hashlib.sha256(text.encode()).hexdigest()[:32]
    with run.db:
        run.db.execute("INSERT OR IGNORE INTO edited_fields VALUES (?, ?)", (digest, text))
        run.db.execute("INSERT OR REPLACE INTO edits VALUES (?, ?, ?)", (run.id, url_key(url), digest))


def save_drop(run: Run, url: str, detail: str) -> None:
    query = "UPDATE urls SET outcome = 'dropped', detail = ? WHERE run = ? AND key = ?"
    with run.db:
        run.db.execute(query, (detail, run.id, url_key(url)))


def edit_of(run: Run, url: str) -> dict[str, Any]:
    """The fields that were changed or added."""
    query = "SELECT fields FROM edits JOIN edited_fields USING (digest) WHERE run = ? AND key = ?"
    row = run.db.execute(query, (run.id, url_key(url))).fetchone()
    return dict(json.loads(row[0])) if row else {}


def has_edits(run: Run) -> bool:
    """Whether any page was changed or dropped."""
    query = (
        f"SELECT EXISTS (SELECT 1 FROM edits WHERE run = :run) OR EXISTS (SELECT 1 FROM urls WHERE {_DROPPED_PAGES})"
    )
    return bool(run.db.execute(query, {"run": run.id}).fetchone()[0])


def clear_edits(run: Run) -> None:
    """Undoes all edits and drops, so that a run that was stopped midway can send every page to the pipelines again."""
    with run.db:
        run.db.execute("DELETE FROM edits WHERE run = ?", (run.id,))
        run.db.execute(
            f"""UPDATE urls SET outcome = 'published', detail = coalesce('unchecked: ' || unchecked, '')
                WHERE {_DROPPED_PAGES}""",
            {"run": run.id},
        )
