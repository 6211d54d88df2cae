"""Requests that are spared: actions, known redirects and unchanged pages. And how they are counted."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from support.pages import html, meta, moved, pages, prose, sitemap
from support.server import Answer

PATHS = [f"/p{n:02}" for n in range(40)]


def test_a_command_is_never_requested_unless_a_sitemap_lists_it(server, crawl):
    server.serve({"/": html("Home", ["/a?action=edit", "/b?action=edit"]), **pages("/b?action=edit")})
    server.serve({"/sitemap.xml": sitemap(f"{server.origin}/b?action=edit")})
    outcomes = crawl().outcomes
    assert outcomes["/a?action=edit"] == "excluded"
    assert "/a?action=edit" not in server.targets
    assert outcomes["/b?action=edit"] == "published"


MANUAL = {"/": html("Home", main=f'<p>{prose(1)} <a href="/docs/sign-out">Sign out</a></p>'), **pages("/docs/sign-out")}


def test_a_manuals_page_on_signing_out_is_fetched(offline):
    offline.serve(MANUAL)
    assert offline.publish().outcomes["/docs/sign-out"] == "published"


def test_a_page_on_signing_out_is_not_fetched_while_we_have_a_session(server, crawl):
    server.serve(MANUAL)
    assert crawl("-H", "Cookie: sid=1").outcomes["/docs/sign-out"] == "excluded"


@pytest.fixture
def slashes(server):
    server.serve({"/": html("Home", PATHS), **{path: moved(f"{path}/") for path in PATHS}})
    server.serve(pages(*(f"{path}/" for path in PATHS)))


@pytest.mark.usefixtures("slashes")
@pytest.mark.parametrize("no_page", [Answer("", 404), moved("/"), html("Files", head=meta("robots", "noindex"))])
def test_a_habit_of_redirecting_is_learnt_and_an_exception_is_still_found(server, crawl, no_page):
    server.serve({"/p39": html("Plain", ["/deep"]), "/p39/": no_page, **pages("/deep")})
    result = crawl()
    assert [path for path in server.targets if path in PATHS[16:]] == ["/p39"]
    assert len(result.sitemap) == 42
    assert result.records("urls.jsonl")["/deep"]["depth"] == 2
    assert "/p39/" not in result.outcomes


@pytest.mark.usefixtures("slashes")
def test_a_redirect_is_not_assumed_if_its_target_is_excluded_and_so_cannot_confirm_it(server, crawl):
    server.serve(pages("/p39"))
    result = crawl("--exclude", "^/p3[89]/")
    assert "/p39" in result.sitemap
    assert result.outcomes["/p38/"] == "excluded"
    assert {"/p38/", "/p39/"}.isdisjoint(server.targets)


@pytest.mark.usefixtures("slashes")
def test_an_assumed_redirect_has_no_status(server, crawl):
    rows = crawl().records("urls.jsonl")
    assert {path for path in PATHS if rows[path]["status"]} == set(PATHS) & set(server.targets)
    assert "assumed" in rows["/p39"]["detail"]


def test_a_permanent_redirect_that_is_repointed_is_followed(server, crawl):
    server.serve(
        {"/": html("Home", ["/latest", "/a", "/b"]), "/latest": moved("/v1"), **pages("/v1", "/v2", "/a", "/b")}
    )
    crawl()
    server.serve({"/latest": moved("/v2")})
    assert crawl().sitemap == ["/", "/a", "/b", "/v2"]


def test_a_date_that_stayed_while_its_page_changed_is_not_sent_again(server, crawl):
    def deploy(text, size):
        headers = [("Last-Modified", "Sat, 20 Oct 2018 01:46:40 GMT"), ("ETag", f'"5bca8900-{size}"')]
        server.serve({"/": html("Fees", main=f"<p>{prose(1)} {text}</p>", headers=headers)})
        return crawl().text("llms-full.txt")

    deploy("It costs 9 crowns.", 1)
    deploy("It costs 40 crowns.", 2)
    assert "45 crowns" in deploy("It costs 45 crowns.", 2)


def test_no_lastmod_is_a_placeholder_or_in_the_future(server, crawl, sitecrawl):
    to_come = '<meta property="article:modified_time" content="2091-05-01">'
    server.serve({"/": html("Home", headers=[("Last-Modified", "Tue, 01 Jan 1980 00:00:01 GMT")])})
    server.serve({"/a": html("A", head=to_come, headers=[("Last-Modified", "Sun, 01 Mar 2020 10:00:00 GMT")])})
    server.serve({"/sitemap.xml": sitemap((f"{server.origin}/a", "1980-01-01"))})
    dates = {path: row["lastmod"] for path, row in crawl().records("pages.jsonl").items()}
    assert dates == {"/": None, "/a": "2020-03-01T10:00:00+00:00"}
    assert "0 errors, 0 warnings" in sitecrawl("check", "out/sitemap.xml").stderr


def test_no_lastmod_is_the_time_at_which_the_sitemap_was_asked_for(server, crawl):
    def made_on_request(seen):
        if seen.target != "/sitemap.xml":
            return Answer("", 404)
        times = [("/a", datetime.now(UTC)), ("/b", an_hour_ago), ("/b", datetime.now(UTC))]
        return sitemap(*((server.origin + path, time.isoformat()) for path, time in times))

    an_hour_ago = datetime.now(UTC).replace(microsecond=0) - timedelta(hours=1)
    server.otherwise = made_on_request
    server.serve(pages("/", "/a", "/b"))
    dates = {path: row["lastmod"] for path, row in crawl().records("pages.jsonl").items()}
    assert dates == {"/": None, "/a": None, "/b": an_hour_ago.isoformat()}


def test_a_redirect_that_is_reversed_is_followed(server, crawl):
    server.serve({"/": html("Home", ["/a", "/c"]), "/a": moved("/b"), **pages("/b", "/c")})
    crawl()
    server.serve({"/b": moved("/a"), **pages("/a")})
    assert crawl().sitemap == ["/", "/a", "/c"]


def test_a_canonical_in_a_header_is_fetched_and_stands_for_its_copy(offline):
    link = [("Link", '</style.css>; rel=preload, </jam>; rel="canonical"')]
    offline.serve({"/": html("Home", ["/gifts/jam"]), "/gifts/jam": html("Jam", headers=link), "/jam": html("Jam")})
    assert offline.publish().sitemap == ["/", "/jam"]


def test_a_refresh_header_is_a_redirect(offline):
    offline.serve(
        {"/": html("Home", ["/old"]), "/old": html("Moved", headers=[("Refresh", "0; url=/new")]), **pages("/new")}
    )
    assert offline.publish().sitemap == ["/", "/new"]


def test_apaches_gzip_etag_is_left_out_so_that_the_date_can_match(server, crawl):
    validators = [("ETag", '"5a-gzip"'), ("Last-Modified", "Sun, 01 Mar 2026 10:00:00 GMT")]
    server.serve({"/": html("Home", headers=validators)})
    crawl()
    crawl()
    sent = [seen.headers for seen in server.log if seen.target == "/"][-1]
    assert sent["If-None-Match"] is None
    assert sent["If-Modified-Since"] == validators[1][1]


@pytest.fixture
def dated(server):
    server.serve({"/": html("Home"), **pages(*PATHS)})
    server.serve({"/sitemap.xml": sitemap(*((server.origin + path, "2026-01-01") for path in PATHS))})


@pytest.mark.usefixtures("dated")
def test_trusted_dates_are_checked_on_other_pages_in_each_run(server, crawl):
    crawl()
    server.log.clear()
    crawl("--trust-lastmod")
    crawl("--trust-lastmod")
    checked = [path for path in server.targets if path in PATHS]
    assert len(checked) == len(set(checked)) == 4


@pytest.mark.usefixtures("dated")
def test_one_stale_date_has_every_page_asked_for(server, crawl):
    crawl()
    server.serve({path: html(f"New {path}") for path in PATHS})
    result = crawl("--trust-lastmod")
    assert len(json.loads(result.text("changes.json"))["modified"]) == 40
    assert "cannot be trusted" in result.stderr


@pytest.mark.usefixtures("dated")
def test_the_summary_says_what_trusting_right_dates_would_save(server, crawl):
    assert "--trust-lastmod" not in crawl().stderr
    assert "--trust-lastmod would have saved 38 requests" in crawl().stderr
    server.serve({"/p01": html("New")})
    assert "--trust-lastmod" not in crawl().stderr


def test_the_summary_and_the_report_count_every_request(server, crawl):
    server.serve({"/": html("Home", ["/a", "/b", "/c"]), "/a": [Answer("", 500), html("A")], "/c": moved("/a")})
    server.serve({"/b": html("B", head=meta("robots", "noindex"))})
    result, total = crawl(), len(server.log)
    assert f"{total} requests, {total / 2:.2f} for each published page: " in result.stderr
    assert "2 for pages; 1 for noindex; 1 for redirect; 1 for retries\n" in result.stderr
    assert f"Requests: {total / 2:.2f} for each published page" in result.text("report.html")
