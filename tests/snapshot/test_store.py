"""The runs of a snapshot."""

import pytest
from support.items import found, published

from sitecrawl.errors import StorageError, UnknownRunError, UsageError
from sitecrawl.snapshot.database import locked
from sitecrawl.snapshot.edits import edit_of, save_edit
from sitecrawl.snapshot.frontier import Frontier
from sitecrawl.snapshot.run import PageText, RunState
from sitecrawl.snapshot.store import open_temporary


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
    for table in ("documents", "sources", "edited_fields"):
        assert rows_in(third, table) == 1, table
    assert list(third.sample()) == [PageText(found("/a").url, "new")]
    assert edit_of(third, found("/a").url) == {"title": "new"}


def test_a_run_that_is_not_kept_is_a_clear_error(store):
    run_with(store, "text")
    with pytest.raises(UsageError, match="no run 7; the kept ones are 1"):
        store.kept(7)


def test_a_second_writer_is_refused(tmp_path):
    with locked(tmp_path), pytest.raises(StorageError, match="already running"), locked(tmp_path):
        pass


def test_a_run_is_found_by_its_id_and_not_by_that_of_another_snapshot(store):
    run = run_with(store, "text")
    assert store.kept(run.unique_id).id == run.id
    with open_temporary() as other, pytest.raises(UnknownRunError, match=f"the kept ones are {run.unique_id}"):
        store.kept(run_with(other, "text").unique_id)
