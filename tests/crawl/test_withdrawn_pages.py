"""A page that was made private leaves the files at once, and any other last good copy has an end."""

import json
import sqlite3
from contextlib import closing

import pytest
from support.pages import html, meta, moved, pages, plain, prose
from support.server import Answer

from sitecrawl.models import Staleness

CODE = "The gate code is 4471."
LOGIN = Answer('<title>Staff</title><form><input name="user"><input type="password"></form>')
CHALLENGE = Answer(f"<title>Just a moment...</title>{meta('robots', 'noindex')}", 403)


@pytest.fixture
def site(server, crawl):
    others = ["/a", "/b", "/c", "/d"]
    server.serve({"/": html("Home", [*others, "/rota"]), **pages(*others), "/gate": LOGIN})
    server.serve({"/rota": html("Rota", ["/child"], main=f"<p>{prose(1)} {CODE}</p>"), **pages("/child")})
    assert CODE in crawl().text("llms-full.txt")


def reason_for_rota(result):
    report = json.loads(result.text("changes.json"))
    [reason] = [row["reason"] for row in report["removed"] if row["url"].endswith("/rota")]
    return reason


def is_published(result):
    assert result.status == 0, result.stderr
    return CODE in result.text("llms-full.txt")


def age_copies(folder, table="urls"):
    with closing(sqlite3.connect(folder / ".sitecrawl/snapshot.db")) as db, db:
        db.execute(f"UPDATE {table} SET unchecked_since = '2020-01-01T00:00:00+00:00' WHERE unchecked_since NOT NULL")


@pytest.mark.usefixtures("site")
@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (plain("Staff only", 401), "HTTP 401"),
        (moved("/login?next=/rota", 302), "to a login"),
        (moved("/gate", 302), "to a login"),
        (moved("https://sso.example/oauth2/authorize", 302), "to a login"),
        (LOGIN, "a login form"),
        (plain("No", 403, headers=[("X-Robots-Tag", "noindex")]), "HTTP 403 Forbidden with X-Robots-Tag: noindex"),
        (Answer(meta("robots", "noindex"), 403), "meta robots: noindex"),
    ],
    ids=["401", "login", "form behind a redirect", "sso", "form", "noindex header", "noindex tag"],
)
def test_a_private_page_is_removed_at_once(server, crawl, answer, reason):
    server.serve({"/rota": answer, "/login?next=/rota": html("Sign in", main="<p>Go on with your badge.</p>")})
    result = crawl()
    assert not is_published(result)
    assert reason in reason_for_rota(result)


@pytest.mark.usefixtures("site")
@pytest.mark.parametrize(
    "answer", [plain("No", 403), CHALLENGE, Answer("<title>Rota</title>")], ids=["403", "bot check", "empty"]
)
def test_a_refused_or_emptied_page_is_removed_in_the_third_run(server, crawl, answer):
    server.serve({"/rota": answer})
    assert is_published(crawl())
    assert is_published(crawl())
    third = crawl()
    assert not is_published(third)
    assert "3 runs in a row" in reason_for_rota(third)


@pytest.mark.usefixtures("site")
def test_a_failing_page_is_removed_after_a_week_and_the_pages_behind_it_stay(server, crawl):
    server.serve({"/rota": plain("", 500, headers=[("X-Robots-Tag", "noindex")])})
    result = crawl()
    assert is_published(result)
    age_copies(result.folder)
    result = crawl()
    assert not is_published(result)
    assert "since 2020-01-01" in reason_for_rota(result)
    assert "/child" in result.sitemap


@pytest.mark.usefixtures("site")
def test_a_page_that_moves_under_account_is_a_move(server, crawl):
    long = html("Rota", ["/child"], main=f"<p>{prose(1, 200)} {CODE}</p>")
    server.serve({"/rota": moved("/account/rota"), "/account/rota": long})
    assert [row["from"] for row in json.loads(crawl().text("changes.json"))["moved"]] == [f"{server.origin}/rota"]


@pytest.mark.usefixtures("site")
def test_a_login_that_has_expired_for_most_pages_replaces_no_file(server, crawl):
    server.serve({path: plain("", 401) for path in ("/a", "/b", "/c", "/rota")})
    result = crawl()
    assert "the old files stay" in result.error()
    assert CODE in result.text("llms-full.txt")


def test_the_last_copy_of_the_sites_own_index_has_an_end_too(server, crawl):
    server.serve({"/": html("Home", ["/a"]), **pages("/a")})
    server.serve({"/llms.txt": plain(f"# Yard\n\n## Staff\n\n- [A]({server.origin}/a): {CODE}\n")})
    crawl()
    server.serve({"/llms.txt": plain("", 403)})
    assert CODE in crawl().text("llms.txt")
    assert CODE in crawl().text("llms.txt")
    assert CODE not in crawl().text("llms.txt")


def test_failures_do_not_count_as_refusals():
    day, staleness = "2026-03-01T00:00:00+00:00", Staleness()
    for is_refusal in (True, True, False, False, False, True):
        staleness = staleness.extended(day, is_refusal=is_refusal)
        assert staleness.why_expired("2026-03-07T23:00:00+00:00") is None
    assert staleness.why_expired("2026-03-08T00:00:00+00:00") == "since 2026-03-01"
