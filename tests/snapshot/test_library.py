"""The oldest SQLite that we support, and the error below it."""

import ast
import re
import sqlite3

import pytest
from support.command import ROOT

from sitecrawl.errors import StorageError
from sitecrawl.scope.groups import UrlGroups
from sitecrawl.snapshot.database import connect
from sitecrawl.snapshot.listing import Listing
from sitecrawl.snapshot.search import SearchIndex

# Each pattern for what came after SQLite 3.34, with an example.
NEWER_SQL = {
    r"\bRETURNING\b": "DELETE FROM a RETURNING id",
    r"\bMATERIALIZED\b": "WITH a AS MATERIALIZED (SELECT 1) SELECT * FROM a",
    r"ON CONFLICT\s+DO UPDATE": "INSERT INTO a VALUES (1) ON CONFLICT DO UPDATE SET b = 2",
    r"ON CONFLICT[^;]+ON CONFLICT": "INSERT INTO a VALUES (1) ON CONFLICT (b) DO NOTHING ON CONFLICT DO NOTHING",
    r"ALTER TABLE \S+ DROP": "ALTER TABLE a DROP COLUMN b",
    r"->": "SELECT facts ->> 'title'",
    r"\bSTRICT\b": "CREATE TABLE a (b TEXT) STRICT",
    r"\b(RIGHT|FULL)\s+(OUTER\s+)?JOIN": "SELECT * FROM a FULL JOIN b",
    r"\bIS\s+(NOT\s+)?DISTINCT FROM": "SELECT a IS DISTINCT FROM b",
    r"\A(?!.*GROUP BY).*\bHAVING\b": "SELECT count(*) FROM a HAVING count(*) > 1",
    r"\b(ceil|ceiling|floor|trunc|ln|log\d*|exp|pow|power|sqrt|mod|sign|pi)\(": "SELECT sqrt(2)",
    r"\b(unixepoch|timediff|format|concat|concat_ws|string_agg|octet_length|unhex|unistr|if)\(": "SELECT unixepoch()",
    r"\b(jsonb\w*|json_pretty|json_error_position)\(": "SELECT jsonb('1')",
    r"\b(group_concat|json_group_array)\([^()]*ORDER BY": "SELECT group_concat(a ORDER BY b)",
    r"contentless_(delete|unindexed)": "CREATE VIRTUAL TABLE a USING fts5(b, content='', contentless_delete=1)",
}


@pytest.fixture(scope="module")
def our_sql():
    """The scripts, and every string in the one package that may import sqlite3."""
    package = ROOT / "sitecrawl" / "snapshot"
    trees = (ast.parse(file.read_bytes()) for file in package.glob("*.py"))
    strings = [str(node.value) for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    return strings + [file.read_text(encoding="utf-8") for file in package.glob("*.sql")]


@pytest.mark.parametrize(("pattern", "example"), NEWER_SQL.items(), ids=NEWER_SQL.values())
def test_no_statement_uses_what_sqlite_3_34_lacks(our_sql, pattern, example):
    assert [text for text in (example, *our_sql) if re.search(pattern, text, re.DOTALL)] == [example]


def refuse_in_sqlite(monkeypatch, kind, name):
    """Make SQLite fail at a function or a module, as a build without it does."""

    class Connection(sqlite3.Connection):
        def execute(self, sql, *values):
            if re.search(rf"\b{name}\(", sql):
                raise sqlite3.OperationalError(f"no such {kind}: {name}")
            return super().execute(sql, *values)

    monkeypatch.setattr(sqlite3, "connect", Connection)


@pytest.mark.parametrize("opener", [connect, SearchIndex, lambda _: Listing("", UrlGroups([]))])
def test_an_older_sqlite_is_refused_before_a_file_is_made(monkeypatch, tmp_path, opener):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 33, 0))
    with pytest.raises(StorageError, match=r"is too old.* 3\.34 or later.*FTS5.*upgrade"):
        opener(tmp_path / "new.db")
    assert not any(tmp_path.iterdir())


def test_an_sqlite_without_the_json_functions_is_refused(monkeypatch):
    refuse_in_sqlite(monkeypatch, "function", "json")
    with pytest.raises(StorageError, match="without the JSON functions"):
        connect("")


def test_only_search_needs_fts5(monkeypatch):
    refuse_in_sqlite(monkeypatch, "module", "fts5")
    connect("").close()
    with pytest.raises(StorageError, match="without FTS5"):
        SearchIndex("")
