"""From an empty file, or a snapshot of an earlier format, to today's. No other module knows an earlier format.

Format 1 has two forms. The later one has more tables, and stores the rows that each run published.
"""

import hashlib
import json
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files

from sitecrawl.web.urls import split_origin

FORMAT_VERSION = 2

_OPTIONS_ADDED = {"allow_post": [], "cookies": False, "comments": False, "documents": []}


def format_version(db: sqlite3.Connection) -> int:
    """0 for an empty file."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """In one transaction, so a kill leaves the old format whole."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        # Another process may have migrated it while we waited for the lock.
        if (found := format_version(db)) == FORMAT_VERSION:
            return
        _complete_schema(db)
        if found == 1:
            for step in _FROM_FORMAT_1:
                step(db)
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _complete_schema(db: sqlite3.Connection) -> None:
    """Add each table, column and index of schema.sql that the file lacks."""
    model = sqlite3.connect(":memory:")
    model.executescript(files(__package__).joinpath("schema.sql").read_text(encoding="utf-8"))
    present = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    for kind, name, statement in model.execute("SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL"):
        if name not in present:
            db.execute(statement)
        elif kind == "table":
            columns = dict(_columns(db, name))
            for column, definition in _columns(model, name):
                if column not in columns:
                    db.execute(f"ALTER TABLE {name} ADD COLUMN {column} {definition}")
    model.close()


def _columns(db: sqlite3.Connection, table: str) -> Iterator[tuple[str, str]]:
    """The name and definition of each."""
    for _, name, kind, is_required, default, _ in db.execute(f"PRAGMA table_info({table})").fetchall():
        constraint = "NOT NULL" if is_required else ""
        yield name, f"{kind} {constraint} DEFAULT {default or 'NULL'}"


def _complete_runs(db: sqlite3.Connection) -> None:
    """A nonce is derived, not drawn: each reader of a read-only folder migrates a copy, and they must agree."""
    for run, started, options, lasting in db.execute("SELECT id, started, options, lasting FROM runs").fetchall():
        nonce = hashlib.sha256(f"{started} {options}".encode()).hexdigest()[:8]
        completed = [json.dumps(_OPTIONS_ADDED | json.loads(stored)) for stored in (options, lasting)]
        db.execute("UPDATE runs SET nonce = ?, options = ?, lasting = ? WHERE id = ?", (nonce, *completed, run))


def _date_last_good_copies(db: sqlite3.Connection) -> None:
    db.execute("UPDATE urls SET unchecked_since = (SELECT started FROM runs WHERE id = run) WHERE unchecked NOT NULL")


def _merge_changed_pages(db: sqlite3.Connection) -> None:
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'changed_pages'").fetchone():
        db.execute(
            """UPDATE changes SET (page_kind, is_a_shift) = (page.page_kind, page.is_a_shift)
               FROM changed_pages AS page WHERE page.run = changes.run AND page.url = changes.url"""
        )
        db.execute("DROP TABLE changed_pages")


def _keep_whole_answers(db: sqlite3.Connection) -> None:
    """An answer without the prefix was never checked, and may be cut off."""
    db.execute("DELETE FROM answers WHERE digest NOT LIKE 'whole:%'")
    db.execute("UPDATE answers SET digest = substr(digest, length('whole:') + 1)")


def _name_published_rows(db: sqlite3.Connection) -> None:
    """Of a run that stored no rows we know the URLs. A sync from it then deletes the right ones, and sends the rest."""
    db.execute(
        """INSERT INTO published_lines
           SELECT run, 'pages', url, NULL, 1 FROM urls WHERE outcome = 'published' AND run IN (
               SELECT id FROM runs WHERE state = 'published' EXCEPT SELECT DISTINCT run FROM published_lines)"""
    )


def _rebuild_tdm_files(db: sqlite3.Connection) -> None:
    """The first form kept no copy of tdmrep.json, only what it said of each page."""
    reserved = db.execute(
        """SELECT url FROM urls WHERE run = (SELECT max(id) FROM runs WHERE state = 'published')
           AND instr(ai_signals, 'tdmrep.json tdm-reservation: 1')"""
    )
    rules = defaultdict[str, list[dict[str, object]]](list)
    for (url,) in reserved:
        origin, target = split_origin(url)
        rules[origin].append({"location": f"{target}$", "tdm-reservation": 1})
    for origin, stated in rules.items():
        row = f"{origin}/.well-known/tdmrep.json", json.dumps(stated).encode()
        db.execute("INSERT OR IGNORE INTO site_files VALUES (?, ?)", row)


def _forget_api_validators(db: sqlite3.Connection) -> None:
    """The files of an API description were stored without their directives, so each is asked for whole once."""
    query = "SELECT digest, html FROM sources WHERE content_type = 'application/vnd.sitecrawl.api-bundle'"
    for digest, packed in db.execute(query).fetchall():
        bundle = json.loads(zlib.decompress(packed))
        del bundle["conditions"]
        db.execute("UPDATE sources SET html = ? WHERE digest = ?", (zlib.compress(json.dumps(bundle).encode()), digest))


def _join_theme_parts(db: sqlite3.Connection) -> None:
    """A layout's rule had two lists of the theme's parts, each after a bar. Now it has one."""
    db.create_function("one_list", 1, lambda rule: " ".join(rule.rsplit("|", 1)).strip())
    db.execute("UPDATE layouts SET rule = one_list(rule)")
    db.execute(
        """UPDATE documents SET facts = json_set(facts, '$.layout_rule', one_list(json_extract(facts, '$.layout_rule')))
           WHERE json_extract(facts, '$.layout_rule') NOT NULL"""
    )


_FROM_FORMAT_1 = (
    _complete_runs,
    _date_last_good_copies,
    _merge_changed_pages,
    _keep_whole_answers,
    _name_published_rows,
    _rebuild_tdm_files,
    _forget_api_validators,
    _join_theme_parts,
)
