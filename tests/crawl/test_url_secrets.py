"""Tokens and session ids reach the site where it wants them, and no file."""

import json
import sqlite3
import zlib
from contextlib import closing

import pytest
from support.pages import app, html, moved, pages, plain, prose, tagged

SECRET = "k3v9q1x7m2c8b5"
TOKEN = f"token={SECRET}"


def assert_nowhere(result):
    assert result.status == 0, result.stderr
    assert SECRET not in result.stderr
    assert [
        file.name for file in result.folder.rglob("*.*") if file.is_file() and SECRET.encode() in file.read_bytes()
    ] == []
    with closing(sqlite3.connect(result.folder / ".sitecrawl/snapshot.db")) as db:
        assert not any(SECRET.encode() in zlib.decompress(body) for (body,) in db.execute("SELECT html FROM sources"))


def linking(*targets):
    return f"<p>{prose(1)} " + " ".join(f'<a href="{target}">see</a>' for target in targets) + "</p>"


@pytest.fixture
def preview(server):
    def serve(token):
        home = tagged("Home", main=linking(f"/a?{token}", f"/b?{token}&amp;n=2#top", "/open", "#end"))
        server.answers = {f"/?{token}&lang=en": home, f"/a?{token}": html("A"), f"/b?n=2&{token}": html("B")}
        server.serve(pages("/open"))
        return f"/?{token}&lang=en"

    return serve


def test_the_start_urls_token_goes_to_the_urls_that_had_it_and_into_no_file(server, crawl, preview):
    result = crawl("--pages", "--chunks", start=preview(TOKEN))
    assert result.sitemap == ["/?lang=en", "/a", "/b?n=2", "/open"]
    assert f"({server.origin}/b?n=2#top)" in result.text("llms-full.txt")
    assert_nowhere(result)


def test_the_token_is_still_sent_after_a_304_and_a_new_one_is_no_change(crawl, preview):
    before = crawl(start=preview(TOKEN)).three_files
    assert crawl(start=preview(TOKEN)).three_files == before
    assert json.loads(crawl(start=preview("token=next")).text("changes.json"))["unchanged"] == 4


def test_a_token_is_traded_for_a_cookie(server, crawl):
    def guarded(seen):
        return html(seen.target, ["/a"]) if seen.headers["Cookie"] == "pass=1" else plain("", 401)

    server.serve({f"/?{TOKEN}": moved("/", 307, [("Set-Cookie", "pass=1; Path=/")]), "/": guarded, "/a": guarded})
    assert crawl(start=f"/?{TOKEN}").sitemap == ["/", "/a"]


def test_a_script_gets_the_token_from_its_address(server, crawl):
    script = "root.querySelector('p').innerHTML += ` ${location.search.length} <a href='/a${location.search}'>on</a>`"
    server.serve({f"/?{TOKEN}": app("Home", then=script), f"/a?{TOKEN}": html("A")})
    result = crawl(start=f"/?{TOKEN}")
    assert result.sitemap == ["/", "/a"]
    assert f" {len(TOKEN) + 1} [on]" in result.text("llms-full.txt")
    assert_nowhere(result)


def test_a_session_id_that_a_cookie_shows_is_taken_out_whatever_its_name(server, crawl):
    cookies = [("Set-Cookie", f"harbour={SECRET}"), ("Set-Cookie", "viewed=a1b2c3d4e5f6g7")]
    server.serve({"/": html("Home", main=linking(f"/a?harbour={SECRET}", "/p?id=a1b2c3d4e5f6g7"), headers=cookies)})
    server.serve(pages("/a", "/p?id=a1b2c3d4e5f6g7"))
    result = crawl()
    assert result.sitemap == ["/", "/a", "/p?id=a1b2c3d4e5f6g7"]
    assert_nowhere(result)


def test_the_users_login_is_taken_out_of_links(server, crawl):
    server.serve({"/": html("Home", main=linking(f"/a?access={SECRET}")), **pages("/a")})
    assert_nowhere(crawl("-H", f"Authorization: Bearer {SECRET}"))
