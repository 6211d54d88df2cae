"""The runs of a snapshot."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support.items import found, published

from sitecrawl.errors import StorageError, UsageError
from sitecrawl.snapshot.database import FORMAT_VERSION, locked, snapshot_path
from sitecrawl.snapshot.edits import edit_of, has_edits, save_edit
from sitecrawl.snapshot.frontier import Frontier
from sitecrawl.snapshot.run import RunState
from sitecrawl.snapshot.store import open_for_reading


def run_with(store, text, state=RunState.PUBLISHED):
    run = store.begin({}, {"depth": 1})
    Frontier(run).add([found("/a")])
    Frontier(run).store(published(found("/a"), text))
    run.advance(state)
    return run


def rows_in(run, table):
    return run.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.mark.parametrize(
    ("state", "options", "is_resumed"),
    [
        (RunState.SEEDED, {"depth": 1}, True),
        (RunState.SEEDED, {"depth": 2}, False),
        (RunState.STARTED, {"depth": 1}, False),
    ],
)
def test_only_a_seeded_run_with_the_same_options_is_resumed(store, state, options, is_resumed):
    run_with(store, "text", state)
    assert bool(store.begin({}, options).outcome_counts()) == is_resumed


def test_runs_share_an_unchanged_page(store):
    run_with(store, "text")
    assert rows_in(run_with(store, "text"), "documents") == 1


def test_discarding_a_run_frees_only_what_no_other_uses(store):
    first, second, third = (run_with(store, text) for text in ("old", "new", "new"))
    for run in (first, second, third):
        save_edit(run, found("/a").url, {"title": "old" if run is first else "new"})
    store.discard([first, second])
    assert [rows_in(third, table) for table in ("documents", "sources", "edited_fields")] == [1] * 3
    assert (list(third.sample()), edit_of(third, found("/a").url)) == ([(found("/a").url, "new", "")], {"title": "new"})


def test_a_run_that_is_not_kept_is_a_clear_error(store):
    run_with(store, "text")
    with pytest.raises(UsageError, match="no run 7; the kept ones are 1"):
        store.kept(7)


def test_a_second_writer_is_refused(tmp_path):
    with locked(tmp_path), pytest.raises(StorageError, match="already running"), locked(tmp_path):
        pass


@pytest.fixture
def format_1(tmp_path):
    snapshot_path(tmp_path).parent.mkdir()
    shutil.copy(Path(__file__).with_name("format-1.db"), snapshot_path(tmp_path))
    return tmp_path


def test_a_snapshot_without_the_optional_tables_has_no_edits(format_1):
    with open_for_reading(format_1) as store:
        assert (has_edits(store.kept()), bool(list(store.kept().sitemap_entries()))) == (False, True)


def test_a_newer_format_is_refused(format_1):
    with closing(sqlite3.connect(snapshot_path(format_1))) as db:
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(StorageError, match="upgrade sitecrawl"), open_for_reading(format_1):
        pass
