"""Outages, bad deploys and moves between scheduled runs."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing

import pytest
from support.command import SITECRAWL, execute, wait_until
from support.nights import Nights
from support.pages import html, moved, pages, plain, prose, sitemap, tagged
from support.server import Answer

PATHS = [f"/p{n:02}" for n in range(12)]


@pytest.mark.parametrize(
    "troubles",
    [
        ["sitemap_down", "tdmrep_down", "robots_down", "page_down", "bad_deploy", "calm"],
        ["kill", "bad_deploy", "server_dies", "calm"],
    ],
    ids=["parts", "stops"],
)
@pytest.mark.slow
def test_every_night_leaves_the_last_good_files_or_right_ones(tmp_path, troubles):
    assert Nights(7, tmp_path).run(troubles)["calm", 0] == 2


@pytest.fixture
def site(server):
    server.serve({"/": html("Home", PATHS), **pages(*PATHS)})


@pytest.fixture
def stopped(site, server, crawl):
    assert "--max-time" in crawl("--max-time", "1s", "--delay", "0.15").error()
    read = [path for path in server.targets if path in PATHS]
    server.log.clear()
    return read[0]


@pytest.mark.usefixtures("site")
def test_a_server_that_dies_stops_the_run_which_then_goes_on(server, crawl):
    healthy, server.answers = server.answers, {}
    server.otherwise = lambda seen: (
        plain("", 502) if "/p03" in server.targets else healthy.get(seen.target, plain("", 404))
    )
    assert "is down" in crawl("--concurrency", "1").error()
    assert sum(seen.status == 502 for seen in server.log) < 15
    server.answers, server.otherwise, server.log = healthy, plain("", 404), []
    assert len(crawl().sitemap) == 13
    assert "/p00" not in server.targets


@pytest.mark.usefixtures("site")
def test_a_broken_part_of_a_site_is_no_outage(server, crawl):
    server.serve({path: plain("", 500) for path in PATHS[:4]})
    assert len(crawl().sitemap) == 9


@pytest.mark.usefixtures("site")
@pytest.mark.parametrize("text", ["Hoppla.", prose("an apology", 200)], ids=["short", "long"])
def test_pages_that_all_turn_into_one_text_are_refused(server, crawl, text):
    before = crawl().three_files
    server.serve({path: html(path, main=f"<p>{text}</p>") for path in PATHS[:3]})
    result = crawl()
    assert "one and the same text on 3 pages" in result.error()
    assert result.three_files == before


@pytest.mark.usefixtures("site")
def test_a_broken_home_page_keeps_its_last_copy_and_its_links(server, crawl):
    before = crawl().three_files
    server.serve({"/": html("Home", main="<p>Something went wrong.</p>")})
    assert crawl().three_files == before


@pytest.mark.usefixtures("site")
@pytest.mark.parametrize(
    ("path", "broken"),
    [
        ("/robots.txt", Answer("<br />\n<b>Fatal error</b>: out of memory")),
        ("/robots.txt", plain("Something went wrong")),
        ("/.well-known/tdmrep.json", plain('{"error": "down"}')),
        ("/map.xml", plain("", 404)),
    ],
)
def test_an_error_in_the_place_of_a_governing_file_leaves_its_last_copy_in_force(server, crawl, path, broken):
    robots, tdm = "User-agent: *\nDisallow: /p00\nSitemap: /map.xml", '[{"location": "/p01", "tdm-reservation": 1}]'
    server.serve({"/robots.txt": plain(robots), "/.well-known/tdmrep.json": plain(tdm)})
    server.serve({"/map.xml": sitemap(f"{server.origin}/orphan"), **pages("/orphan")})
    before = crawl().three_files
    server.serve({path: broken})
    result = crawl()
    assert result.three_files == before
    assert "could not be read" in result.stderr


def test_a_resumed_run_heeds_todays_robots_txt(server, crawl, stopped):
    server.serve({"/robots.txt": plain(f"User-agent: *\nDisallow: {stopped}")})
    assert crawl().outcomes[stopped] == "robots"


def test_a_run_that_began_long_ago_reads_its_first_pages_again(server, crawl, stopped, tmp_path):
    with closing(sqlite3.connect(tmp_path / "out/.sitecrawl/snapshot.db")) as db, db:
        db.execute("UPDATE runs SET started = '2020-01-01T00:00:00+00:00'")
    server.serve({stopped: html("New"), "/": html("Today", PATHS)})
    assert {"# New\n", "# Today\n"} <= set(crawl().text("llms-full.txt").splitlines(keepends=True))


@pytest.mark.usefixtures("site")
def test_a_bad_deploy_is_seen_by_a_resumed_run_that_has_only_a_new_page_left(server, crawl, start):
    good = crawl().three_files
    server.serve({"/p11": html("Last", ["/new"]), "/new": Answer(after=60)})
    with start() as process:
        wait_until(lambda: "/new" in server.targets)
        process.kill()
    server.serve({path: tagged(path, main="<p>Oops.</p>") for path in [*PATHS[:-1], "/new"]})
    result = crawl()
    assert "the old files stay" in result.error()
    assert result.three_files == good


@pytest.mark.usefixtures("site")
def test_a_run_that_cannot_be_published_is_not_resumed_for_ever(server, crawl):
    assert "--language" in crawl("--language", "de").error(2)
    server.serve({"/p00": Answer(html("Seite").body.replace('"en"', '"de"'))})
    assert crawl("--language", "de").status == 0


@pytest.mark.usefixtures("site")
def test_a_further_host_that_is_down_keeps_its_pages(server, second_server, crawl):
    server.serve({"/p00": html("First", [f"{second_server.origin}/api"])})
    second_server.serve(pages("/api"))
    flags = "--allow-host", second_server.origin.removeprefix("http://")
    crawl(*flags)
    second_server.serve({"/robots.txt": plain("", 500)})
    assert json.loads(crawl(*flags).text("changes.json"))["unchecked"][0]["url"].endswith("/api")


def test_a_new_version_behind_the_start_url_is_a_move(server, crawl):
    for version in ("1.0", "1.1"):
        site = {f"/{version}{path}": html(path, main=f"<p>{prose(path)} For {version}.</p>") for path in PATHS}
        server.answers = {"/": moved(f"/{version}/", 302), f"/{version}/": html("Home", site), **site}
        result = crawl()
    assert len(json.loads(result.text("changes.json"))["moved"]) == 13


def test_after_a_move_to_www_no_page_keeps_the_old_origin(server, sitecrawl):
    site, home = {"/": tagged("Home", ["/a"]), "/a": tagged("A")}, ["http://docs.localhost"]

    def proxy(seen):
        path = "/" + seen.target.split("/", 3)[3]
        return site.get(path, plain("", 404)) if seen.target.startswith(home[0]) else moved(home[0] + path)

    server.otherwise = proxy
    sitecrawl("http://docs.localhost", "-o", "out", "--proxy", server.origin)
    home[0] = "http://www.docs.localhost"
    result = sitecrawl("http://docs.localhost", "-o", "out", "--proxy", server.origin)
    assert "http://docs.localhost" not in "".join(result.three_files)
    assert len(json.loads(result.text("changes.json"))["moved"]) == 2


def test_a_rollback_is_seen_though_the_server_answers_304(server, crawl):
    server.serve({"/": html("Broken", headers=[("Last-Modified", "Tue, 10 Mar 2026 10:00:00 GMT")])})
    crawl()
    older = [("Last-Modified", "Sun, 01 Mar 2026 10:00:00 GMT")]
    server.serve(
        {"/": lambda seen: Answer(status=304, headers=older) if seen.headers["If-Modified-Since"] else html("Good")}
    )
    assert "# Good" in crawl().text("llms-full.txt")


def test_a_file_of_the_users_is_kept_and_named(offline, command, tmp_path):
    offline.serve({"/": html("Home")})
    offline.publish()
    (tmp_path / "dist").mkdir()
    (tmp_path / "dist/llms.txt").write_text("# By hand")
    assert "did not write was replaced" in command("export", "out", "--to", "dist").stderr
    assert [file.read_text() for file in tmp_path.glob("out/.sitecrawl/replaced/*/llms.txt")] == ["# By hand"]
    assert "replaced" not in command("export", "out", "--to", "dist", "--name", "Other").stderr


@pytest.mark.usefixtures("site")
def test_a_folder_that_may_only_be_read_can_be_read(crawl, tmp_path):
    out = crawl().folder
    subprocess.run(["chmod", "-R", "a-w", out], check=True)
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    for command in (["changes", out], ["search", out, "harbour"], ["export", out, "--to", "dist"]):
        result = execute([*unprivileged, *SITECRAWL, *command], out, env={"XDG_CACHE_HOME": str(tmp_path / "cache")})
        assert result.status == 0, result.stderr
    subprocess.run(["chmod", "-R", "u+w", out], check=True)


@pytest.mark.usefixtures("site")
def test_a_webhook_that_fails_is_heard_of_under_quiet(server, second_server, crawl):
    crawl()
    server.serve({"/p00": html("New")})
    assert "The webhook failed" in crawl("-q", "--webhook", f"{second_server.origin}/revoked").stderr
    assert "1 modified" in json.loads(second_server.log[0].body)["content"]
