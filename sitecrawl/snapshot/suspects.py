"""Suspects: text that a guess cut from a page, and that may be restored after comparing the site's pages."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator

from sitecrawl.models import Suspect, SuspectsOfAPage
from sitecrawl.rules.url_keys import url_key
from sitecrawl.snapshot.layouts import UNPUBLISHED_MARK
from sitecrawl.snapshot.run import SAMPLE_SIZE, Run
from sitecrawl.text.markdown import LINK_TARGET
from sitecrawl.text.plain import letters_of

_BATCH = 200
_PAGES = """
    SELECT key, document, suspects, json_extract(facts, '$.heading') AS heading,
           json_extract(facts, '$.layout', '$.language') AS page_group, json_extract(facts, '$.restored') AS restored
    FROM urls JOIN documents ON documents.id = document WHERE run = ? AND origin != 'markdown'
"""


def sample_of_suspects(run: Run) -> Iterator[SuspectsOfAPage]:
    """The suspects of up to SAMPLE_SIZE pages. The choice depends only on the URLs, so it is stable between runs."""
    query = """SELECT key FROM urls WHERE run = ? AND document NOT NULL ORDER BY scatter(key), key LIMIT ?"""
    for (key,) in run.db.execute(query, (run.id, SAMPLE_SIZE)).fetchall():
        yield from map(_page, run.db.execute(f"{_PAGES} AND key = ?", (run.id, key)))


def pages_with_suspects(run: Run, *, restored_only: bool = False) -> Iterator[SuspectsOfAPage]:
    """Reads in batches, so the caller may write to the run meanwhile."""
    condition = "restored NOT NULL" if restored_only else "suspects != '[]'"
    query, last = f"{_PAGES} AND {condition} AND key > ? ORDER BY key LIMIT ?", ""
    while rows := run.db.execute(query, (run.id, last, _BATCH)).fetchall():
        last = rows[-1]["key"]
        yield from map(_page, rows)


def headings(run: Run) -> Iterator[tuple[str, str]]:
    """Each page's h1, with its URL."""
    yield from run.db.execute(
        """SELECT json_extract(facts, '$.heading') AS heading, url FROM urls JOIN documents ON documents.id = document
           WHERE run = ? AND heading NOT NULL ORDER BY key""",
        (run.id,),
    )


def tell_apart(run: Run, page: SuspectsOfAPage, own_text: list[str]) -> None:
    """Adds `own_text`, the restored text that hardly any other page has, to the page's fingerprint.

    Other restored text is left out of it, so that copies still merge if they differ only in a version's banner.
    """
    digest = hashlib.sha256("\n".join(own_text).encode(errors="replace")).hexdigest()[:8]
    with run.db:
        run.db.execute(
            f"""UPDATE urls SET fingerprint = json_extract(facts, '$.fingerprint') || ? || {UNPUBLISHED_MARK}
               FROM documents WHERE run = ? AND key = ? AND documents.id = document""",
            (digest, run.id, page.key),
        )


def letters_at(run: Run, url: str) -> str:
    """The text of the page at `url`, reduced to letters. Includes its suspects, so restoring one changes nothing."""
    keys = [row["key"] for row in run.chain_from(url_key(url))]
    row = run.db.execute(
        """SELECT json_extract(facts, '$.title'), json_extract(facts, '$.description'), markdown, suspects
           FROM urls JOIN documents ON documents.id = document
           WHERE run = ? AND key IN (SELECT value FROM json_each(?))""",
        (run.id, json.dumps(keys)),
    ).fetchone()
    if row is None:
        return ""
    title, description, markdown, suspects = row
    texts = [title or "", description or "", LINK_TARGET.sub("", markdown)]
    texts += [text for text, *_ in json.loads(suspects)]
    return " ".join(map(letters_of, texts))


def _page(row: sqlite3.Row) -> SuspectsOfAPage:
    last_segment = row["key"].rstrip("/").rpartition("/")[2]
    return SuspectsOfAPage(
        key=row["key"],
        document=row["document"],
        name=f"{last_segment} {row['heading']}",
        group=row["page_group"],
        suspects=[Suspect(*fields) for fields in json.loads(row["suspects"])],
        restored=json.loads(row["restored"] or "[]"),
    )
