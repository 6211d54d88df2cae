import json
import os
import signal
import subprocess

import pytest
from s3fs import S3FileSystem
from support.command import SITECRAWL, wait_until
from support.pages import html, pages, tagged

import sitecrawl as library
from sitecrawl.cli import build_app
from sitecrawl.errors import StorageError
from sitecrawl.options import ExportOptions
from sitecrawl.publish.export import export
from sitecrawl.storage.workspace import OvertakenError, open_workspace

PLACE = "s3://sites/docs"


@pytest.fixture
def here(bucket, monkeypatch, capsys):
    """Runs a command that needs no reactor in this process, with the bucket's credentials."""
    for name, value in bucket.env.items():
        monkeypatch.setenv(name, value)
    # fsspec would otherwise reuse the client of an earlier test's server.
    S3FileSystem.clear_instance_cache()

    def run(*arguments):
        build_app(arguments[0])(list(map(str, arguments)), standalone_mode=False)
        return capsys.readouterr().out

    return run


@pytest.fixture
def crawled_twice(here, bucket, server):
    """/gone is in the first run only."""
    server.serve({"/": tagged("Home", ["/kept", "/gone", "/more"]), "/kept": tagged("Kept"), **pages("/gone", "/more")})
    library.crawl(server.origin, output=PLACE, pages=True)
    assert "docs/gone.md" in bucket.names()
    del server.answers["/gone"]
    server.log.clear()
    return library.crawl(server.origin, output=PLACE, pages=True)


def test_a_repeat_run_into_a_bucket_fetches_and_uploads_only_what_changed(crawled_twice, bucket, server):
    with bucket.open("/docs/llms.txt") as answer:
        assert answer.headers["Content-Type"] == "text/plain; charset=utf-8"
    assert [change.url for change in crawled_twice.changes().removed] == [f"{server.origin}/gone"]
    assert [seen.status for seen in server.log if seen.target == "/kept"] == [304]
    assert "docs/gone.md" not in bucket.names()
    assert bucket.uploads_of("docs/kept.md") == 1


def test_the_commands_read_a_bucket_like_a_folder(crawled_twice, here, bucket, server, tmp_path):
    uploads = bucket.log.read_text().count("PUT ")
    assert "/gone" in here("changes", PLACE)
    assert "http-error" in here("explain", PLACE, "/gone")
    assert json.loads(here("search", PLACE, "Kept", "--format", "json"))[0]["url"] == f"{server.origin}/kept"
    assert json.loads(here("analyze", PLACE, "--format", "json"))["total_urls"] == 3
    here("export", PLACE, "--to", tmp_path / "copy")
    assert (tmp_path / "copy" / "llms-full.txt").read_bytes() == bucket.read("docs/llms-full.txt")
    assert bucket.log.read_text().count("PUT ") == uploads
    here("export", PLACE, "--name", "Renamed")
    assert bucket.read("docs/llms.txt").startswith(b"# Renamed\n")


def test_a_bucket_with_no_snapshot_or_no_such_bucket_is_a_clear_error(here):
    with pytest.raises(StorageError, match="no snapshot in s3://sites/other"):
        library.open_snapshot("s3://sites/other")
    with pytest.raises(StorageError, match="no snapshot in s3://sites/other"):
        export(ExportOptions.parse({"directory": "s3://sites/other"}))
    with pytest.raises(StorageError, match="bucket does not exist"), open_workspace("s3://missing/docs"):
        pass


def test_of_two_writers_on_two_machines_the_later_to_save_stops(tmp_path, monkeypatch):
    place = f"file://{tmp_path}/shared"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "one"))
    with open_workspace(place) as first:
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "two"))
        with open_workspace(place) as second:
            second.store.set_own_files("", [("second", "")])
        first.store.set_own_files("", [("first", "")])
        with pytest.raises(OvertakenError):
            first.checkpoint()
    with open_workspace(place) as third:
        assert third.store.own_files("") == {("second", "")}


def test_a_signal_saves_a_checkpoint_though_the_server_hangs(server, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    place = f"file://{tmp_path}/shared"
    server.serve({"/": html("Home", ["/a"]), "/a": html("A", ["/slow"]), "/slow": html("Slow", after=30)})
    with subprocess.Popen([*SITECRAWL, server.origin, "-q", "-o", place], env=os.environ) as crawl:
        wait_until(lambda: "/slow" in server.targets)
        crawl.send_signal(signal.SIGTERM)
    with open_workspace(place) as workspace:
        assert workspace.store.unfinished().outcome_counts() == {"published": 2}
