"""Each fixture holds two runs of the example site, with one page edited between them, as a release stored them."""

import hashlib
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from sitecrawl import open_snapshot
from sitecrawl.errors import StorageError, UsageError
from sitecrawl.options import CrawlOptions
from sitecrawl.snapshot.answer_cache import AnswerCache
from sitecrawl.snapshot.database import connect, snapshot_path
from sitecrawl.snapshot.migration import FORMAT_VERSION
from sitecrawl.snapshot.site_memory import SiteFiles
from sitecrawl.snapshot.store import open_for_reading
from sitecrawl.web.ai_signals import tdm_rules

FIRST_FORM, LATER_FORM = "format-1.db", "format-1-later.db"


def stored(folder, name, *statements):
    snapshot_path(folder).parent.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name(name), snapshot_path(folder))
    with closing(sqlite3.connect(snapshot_path(folder))) as db, db:
        for statement in statements:
            db.execute(statement)
    return folder


@pytest.fixture(params=[FIRST_FORM, LATER_FORM])
def old(request, tmp_path):
    return stored(tmp_path / "out", request.param)


def schema_of(db):
    names = [name for (name,) in db.execute("SELECT name FROM sqlite_master")]
    return {name: [tuple(row)[1:4] for row in db.execute(f"PRAGMA table_info({name})")] for name in names}


def dump(folder):
    with closing(sqlite3.connect(snapshot_path(folder))) as db:
        return [db.execute("PRAGMA user_version").fetchone(), *db.iterdump()]


def test_it_gets_the_tables_columns_and_indexes_of_a_new_snapshot(old):
    with closing(connect(snapshot_path(old))) as migrated, closing(connect("")) as new:
        assert schema_of(migrated) == schema_of(new)


def test_its_runs_pages_and_changes_are_whole(old, command):
    result = command("export", "out")
    assert len(result.sitemap) == 6
    assert "Edited between the runs." in result.text("llms-full.txt")
    assert "+Edited between the runs." in command("changes", "out").stdout
    assert "Edited" not in command("export", "out", "--run", "1").text("llms-full.txt")
    assert "Disallow" in command("explain", "out", "/drafts/ideas.html").stdout


def test_a_run_that_it_left_unfinished_has_the_options_to_be_resumed_with(old):
    with open_for_reading(old) as store:
        run = store.kept()
        assert json.loads(run.column("lasting")).keys() == CrawlOptions.restore(run.options).resume_options().keys()


def test_a_kill_leaves_the_old_format_whole(old):
    before = dump(old)
    code = f"""
import os, signal
from sitecrawl.snapshot import database, migration
migration._FROM_FORMAT_1 += (lambda db: os.kill(os.getpid(), signal.SIGKILL),)
database.connect({os.fspath(snapshot_path(old))!r})"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL
    assert dump(old) == before
    assert len(list(open_snapshot(old).pages())) == 6


def test_a_read_only_folder_is_read_and_stays_as_it_is(old, tmp_path):
    before = snapshot_path(old).read_bytes()
    subprocess.run(["chmod", "-R", "a-w", old], check=True)
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*unprivileged, sys.executable, "-m", "sitecrawl", "changes", old, "--runs"]
    listed = subprocess.check_output(command, env=os.environ | {"XDG_CACHE_HOME": str(tmp_path)}, text=True)
    subprocess.run(["chmod", "-R", "u+w", old], check=True)
    assert snapshot_path(old).read_bytes() == before
    assert listed.split()[-1] == open_snapshot(old).run_id


def test_the_kind_of_a_changed_page_is_kept(tmp_path):
    [change] = open_snapshot(stored(tmp_path, LATER_FORM)).changes().modified
    assert change.page_kind == "page"


def test_stored_rows_give_a_sync_of_only_what_differs(tmp_path):
    [row] = open_snapshot(stored(tmp_path, LATER_FORM)).sync(since=1)
    assert "Edited between the runs." in row["markdown"]


def test_without_stored_rows_a_sync_needs_an_export_and_then_sends_every_row(tmp_path, command):
    gone = "UPDATE urls SET outcome = 'http-error', document = NULL WHERE run = 2 AND url LIKE '%harbours.html'"
    snapshot = open_snapshot(stored(tmp_path / "out", FIRST_FORM, gone))
    with pytest.raises(UsageError, match="sitecrawl export"):
        list(snapshot.sync(since=1))
    command("export", "out")
    assert [row["op"] for row in snapshot.sync(since=1)] == ["delete", *["upsert"] * 5]


def test_only_the_answers_that_were_checked_are_kept(tmp_path):
    digests = {question: hashlib.sha256(question.encode()).hexdigest()[:32] for question in ("whole", "cut")}
    rows = f"INSERT INTO answers VALUES ('whole:{digests['whole']}', 'Whole.'), ('{digests['cut']}', 'Cut o')"
    with open_for_reading(stored(tmp_path, LATER_FORM, rows)) as store:
        answers = AnswerCache(store.kept().db)
        assert answers.get("whole") == "Whole."
        assert answers.get("cut") is None


def test_an_opt_out_in_tdmrep_json_becomes_a_last_good_copy_of_that_file(tmp_path):
    reserved = """UPDATE urls SET ai_signals = '["tdmrep.json tdm-reservation: 1"]' WHERE url LIKE '%/options.html'"""
    with open_for_reading(stored(tmp_path, FIRST_FORM, reserved)) as store:
        run = store.kept()
        copy = SiteFiles(run).last_good(f"{run.home}.well-known/tdmrep.json")
    assert tdm_rules(copy) == [("/reference/options.html$", "1")]


def test_a_newer_format_is_refused(tmp_path):
    newer = stored(tmp_path, LATER_FORM, f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(StorageError, match="upgrade sitecrawl"), open_for_reading(newer):
        pass
