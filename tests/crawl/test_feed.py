"""What another system needs to stay in step."""

import json
import re
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
from support.command import ROOT, execute
from support.pages import html, meta, moved, pages, prose
from support.server import Answer

from sitecrawl import open_snapshot
from sitecrawl.errors import UsageError


def six_pages():
    return {"/": html("Home", ["/a", "/b", "/c", "/d", "/e"]), **pages("/a", "/b", "/c", "/d", "/e")}


@pytest.fixture
def site(server):
    server.serve(six_pages())


def operations(result):
    assert result.status == 0, result.stderr
    return [(row["op"], row["url"].rpartition("/")[2]) for row in map(json.loads, result.stdout.splitlines())]


@pytest.mark.usefixtures("site")
def test_sync_gives_only_what_differs_whatever_made_the_difference(server, crawl, sitecrawl, tmp_path):
    crawl()
    server.serve({"/a": Answer("", 404), "/b": html("New")})
    (tmp_path / "sitecrawl.toml").write_text('titles = { "/c" = "Charlie" }')
    crawl()
    assert operations(sitecrawl("changes", "out", "--sync", "pages")) == [
        ("delete", "a"),
        ("upsert", "b"),
        ("upsert", "c"),
    ]
    assert operations(sitecrawl("changes", "out", "--sync", "pages", "--from", "2")) == []


def test_a_row_that_an_export_changed_is_sent_since_either_version_may_be_held(offline, command, tmp_path):
    offline.serve(six_pages())
    offline.publish()
    (tmp_path / "sitecrawl.toml").write_text('titles = { "/c" = "Charlie" }')
    command("export", "out")
    offline.publish()
    assert operations(command("changes", "out", "--sync", "pages", "--from", "1")) == [("upsert", "c")]


def test_a_run_that_is_not_kept_or_has_no_chunks_is_an_error_with_a_remedy(offline, command):
    offline.serve(six_pages())
    offline.publish(keep=1)
    out = offline.publish(keep=1).folder
    assert "--from 0" in command("changes", "out", "--sync", "pages", "--from", "1").error(2)
    with pytest.raises(UsageError, match="with since=0"):
        next(open_snapshot(out).sync(since=1))
    assert "--chunks" in command("changes", "out", "--sync", "chunks", "--from", "2").error(2)


@pytest.mark.usefixtures("site")
def test_the_documented_search_index_stays_in_step(server, crawl, tmp_path):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/guides/nightly-index.md").read_text(), re.DOTALL)
    for change in ({}, {"/a": Answer("", 404), "/b": html("New")}):
        server.serve(change)
        chunks = [json.loads(line) for line in crawl("--chunks").text("chunks.jsonl").splitlines()]
        assert execute([sys.executable, "-c", code], tmp_path / "out").status == 0
        with closing(sqlite3.connect(tmp_path / "index.db")) as db:
            assert dict(db.execute("SELECT id, text FROM chunks")) == {row["id"]: row["text"] for row in chunks}


@pytest.mark.slow
def test_the_documented_search_index_embeds_only_the_text_that_changed(offline, tmp_path):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/guides/nightly-index.md").read_text(), re.DOTALL)
    code = code.replace("return [len(text)]", "return print(text.splitlines()[0])")
    for seed in (1, 2):
        offline.serve({"/": html("Home", main=f"<h2>Edited</h2><p>{prose(seed)}</p><h2>Same</h2><p>{prose(0)}</p>")})
        offline.publish(chunks=True)
        embedded = execute([sys.executable, "-c", code], tmp_path / "out").stdout
    assert embedded == "Home > Edited\n"


@pytest.mark.slow
def test_the_documented_search_index_is_filled_anew_when_the_folder_was_lost(offline, tmp_path):
    offline.serve(six_pages())
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/guides/nightly-index.md").read_text(), re.DOTALL)
    for change in ({}, {"/a": Answer("", 404), "/b": html("New")}):
        shutil.rmtree(tmp_path / "out", ignore_errors=True)
        offline.serve(change)
        chunks = [json.loads(line) for line in offline.publish(chunks=True).text("chunks.jsonl").splitlines()]
        assert execute([sys.executable, "-c", code], tmp_path / "out").status == 0
    with closing(sqlite3.connect(tmp_path / "index.db")) as db:
        assert dict(db.execute("SELECT id, text FROM chunks")) == {row["id"]: row["text"] for row in chunks}


def test_a_sync_from_the_id_of_a_lost_run_is_refused(offline, command, tmp_path):
    offline.serve(six_pages())
    run_id = json.loads(offline.publish().text("changes.json"))["run_id"]
    assert operations(command("changes", "out", "--sync", "pages", "--from", run_id)) == []
    shutil.rmtree(tmp_path / "out")
    offline.publish()
    assert "--from 0" in command("changes", "out", "--sync", "pages", "--from", run_id).error(2)


@pytest.mark.usefixtures("site")
def test_a_former_page_is_not_followed_to_an_excluded_url(server, crawl):
    crawl("--exclude", "^/archive")
    server.serve({"/": html("Home", ["/b", "/c", "/d", "/e"]), "/a": moved("/archive/a"), **pages("/archive/a")})
    [removed] = json.loads(crawl("--exclude", "^/archive").text("changes.json"))["removed"]
    assert f"it redirects to {server.origin}/archive/a" in removed["reason"]
    assert "/archive/a" not in server.targets


@pytest.mark.usefixtures("site")
def test_a_page_that_nothing_leads_to_is_asked_for_once(server, crawl):
    crawl()
    server.serve({"/": html("Home", ["/new", "/d", "/e"]), "/a": moved("/new"), "/b": Answer("", 410), **pages("/new")})
    report = json.loads(crawl().text("changes.json"))
    assert [row["from"] for row in report["moved"]] == [f"{server.origin}/a"]
    assert [row["reason"] for row in report["removed"]] == ["http-error: HTTP 410 Gone", "no longer linked or listed"]
    server.log.clear()
    crawl()
    assert "/c" not in server.targets


def test_a_list_that_only_shifted_is_in_the_json_but_not_shown_to_people(offline, command):
    for count in (3, 4):
        posts = [f"/post-{n}" for n in range(count, 0, -1)]
        teasers = "".join(f'<h2><a href="{path}">{path}</a></h2><p>{prose(path, 9)}</p>' for path in posts)
        offline.serve({"/": html("Home", ["/tags/x"]), "/tags/x": html("X", main=teasers), **pages(*posts)})
        result = offline.publish()
    report = json.loads(result.text("changes.json"))
    assert report["run"] == 2
    assert report["since"] == 1
    assert report["modified"][0]["page_kind"] == "listing"
    assert "Since the last run: 1 added, 4 unchanged" in result.stderr
    assert "/tags/x" not in command("changes", "out").stdout


def test_a_new_price_on_a_list_is_no_shift(offline, command):
    for price in (5, 6):
        cards = "".join(f'<h2><a href="/{name}">{name}</a></h2><p>${price}</p>' for name in "abc")
        offline.serve({"/": html("Home", ["/tags/x"]), "/tags/x": html("X", main=cards), **pages("/a", "/b", "/c")})
        offline.publish()
    assert "/tags/x" in command("changes", "out").stdout


@pytest.mark.usefixtures("site")
def test_the_number_of_a_run_that_was_killed_after_writing_is_not_given_again(crawl, tmp_path):
    crawl()
    crawl()
    with closing(sqlite3.connect(tmp_path / "out/.sitecrawl/snapshot.db")) as db, db:
        db.execute("UPDATE runs SET state = 'crawled', started = '2020-01-01T00:00:00+00:00' WHERE id = 2")
    assert json.loads(crawl().text("changes.json"))["run"] == 3


def test_a_feed_is_not_called_a_sitemap(server, crawl):
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="{server.origin}/d"/></entry></feed>'
    server.serve({"/": html("Home", head='<link rel="alternate" type="application/atom+xml" href="/feed">')})
    server.serve({"/feed": Answer(feed, kind="application/atom+xml"), "/d": html("D", head=meta("robots", "noindex"))})
    result = crawl()
    assert result.outcomes["/d"] == "noindex"
    assert "Sitemap entries" not in result.text("report.html")
