import json
import os

import pytest
from support.command import THREE_FILES, target
from support.pages import app, html, meta, moved, plain, prose, sitemap, tagged
from support.server import Answer

NAMES = "abcdefghijkl"


@pytest.fixture
def first(server, crawl):
    server.serve({"/": tagged("Home", [f"/{name}" for name in NAMES]), **{f"/{n}": tagged(n) for n in NAMES}})
    server.serve({"/a": tagged("a", ["/deep"]), "/deep": tagged("Deep")})
    files = crawl().three_files
    server.log.clear()
    return files


def changes(result):
    assert result.status == 0, result.stderr
    report = json.loads(result.text("changes.json"))
    assert not report["first_crawl"]
    lists = {kind: rows for kind, rows in report.items() if isinstance(rows, list) and rows}
    return {kind: [target(row["url"]) for row in rows] for kind, rows in lists.items()}


def test_an_unchanged_site_sends_no_page_and_touches_no_file(server, crawl, first, tmp_path):
    for name in THREE_FILES:
        os.utime(tmp_path / "out" / name, (1, 1))
    result = crawl()
    assert result.three_files == first
    assert changes(result) == {}
    assert [seen.status for seen in server.log if seen.target in server.answers] == [304] * 14
    assert {(result.folder / name).stat().st_mtime for name in THREE_FILES} == {1}


@pytest.fixture
def second(server, crawl, first):
    """A run with one change of each kind."""
    server.serve(
        {"/a": plain("", 500), "/b": tagged("b", ["/new", "/g2"], main="<p>Prices rose.</p>"), "/new": html("New")}
    )
    server.serve(
        {"/c": plain("", 410), "/d": moved("/d2"), "/d2": html("d"), "/e": html("e", head=meta("robots", "none"))}
    )
    server.serve({"/f": html("f", head="<script>nonce = 1</script>"), "/g": plain("", 404), "/g2": html("g")})
    return crawl()


def test_each_kind_of_change_is_found_and_a_failing_page_stays(second):
    assert changes(second) == {
        "added": ["/new"],
        "modified": ["/b"],
        "moved": ["/d2", "/g2"],
        "removed": ["/c", "/e"],
        "unchecked": ["/a"],
    }
    assert {"/a", "/deep"} <= set(second.sitemap)


def test_the_changes_command_shows_them_in_each_format(sitecrawl, second):
    assert json.loads(sitecrawl("changes", "out", "--format", "json").stdout) == json.loads(second.text("changes.json"))
    shown = sitecrawl("changes", "out", "--exit-code")
    assert shown.status == 3
    assert f"-{prose('b')}\n+Prices rose.\n" in shown.stdout
    assert "/c  (http-error: HTTP 410 Gone)" in shown.stdout
    assert shown.stdout.endswith("1 unchecked, 8 unchanged\n")
    assert "```diff" in sitecrawl("changes", "out", "--format", "markdown").stdout
    assert [*map(target, sitecrawl("changes", "out", "--urls").stdout.split())] == ["/new", "/b", "/d2", "/g2"]


def test_explain_gives_a_page_s_path_and_history(server, sitecrawl, second):
    explained = " ".join(sitecrawl("explain", "out", "/d2").stdout.replace(server.origin, "").split())
    assert "Found through / /d (a redirect)" in explained
    assert explained.endswith("published, moved (from /d)")
    assert "noindex: meta robots: none" in sitecrawl("explain", "out", f"{server.origin}/e").stdout
    assert "never seen" in sitecrawl("explain", "out", "/nowhere").stdout


def test_templates_stamps_and_ignored_text_are_no_changes(offline):
    def serve(build, promo, visits):
        for n, name in enumerate("abcdefghijk"):
            stamp = f'<p>Last updated on {build + n} March 2026. <a href="/x?nonce={build + n}">Go</a></p>'
            main = f"<p>{prose(name)} Seen {visits + n} times.</p>{stamp}<div>{promo}</div>"
            offline.serve(
                {f"/{name}": html(name, main=main, headers=[("Last-Modified", f"{build} Mar 2026 10:00 GMT")])}
            )

    offline.serve({"/": html("Home", "abcdefghijk")})
    serve(1, "Join our spring course.", 10)
    dates = offline.publish().text("sitemap.xml")
    serve(9, "The summer course is open.", 20)
    result = offline.publish(ignore_changes=r"Seen \d+")
    assert changes(result) == {}
    assert result.text("sitemap.xml") == dates
    serve(9, "The summer course is open.", 30)
    assert len(changes(offline.publish())["modified"]) == 11


def test_new_options_read_the_stored_html_and_are_no_change(server, crawl, first):
    main = f'<p>{prose("b")} <a href="/c">See c</a></p>'
    server.serve({"/b": tagged("b", main=main), "/c": html("c", main=main + "c")})
    crawl()
    server.serve({"/c": html("c", main=main + "c", head="<!-- nonce -->")})
    server.log.clear()
    result = crawl("--links", "text")
    assert changes(result) == {}
    assert "[See c]" not in result.text("llms-full.txt")
    assert [seen.status for seen in server.log if seen.target == "/b"] == [304]


def test_a_header_that_comes_with_a_304_counts_and_a_stored_one_stays(server, crawl, first):
    server.answers["/a"].headers.append(("X-Robots-Tag", "nofollow"))
    assert changes(crawl("--force")) == {"removed": ["/deep"]}
    server.answers["/a"].headers.pop()
    assert "/deep" not in crawl().sitemap


def test_a_rendered_page_is_rendered_again(server, crawl):
    shell = app("Home", then="fetch('/news').then(r => r.text()).then(text => root.querySelector('p').append(text))")
    shell.headers.append(("ETag", '"same"'))
    server.serve({"/": shell, "/news": [plain("Calm."), plain("Gale.")]})
    crawl()
    assert changes(crawl()) == {"modified": ["/"]}


def test_sitemap_dates_are_trusted_only_when_asked_and_a_sitemap_that_is_down_removes_nothing(server, crawl):
    def serve(date):
        server.serve({"/sitemap.xml": sitemap((f"{server.origin}/a", "2026-01-01"), (f"{server.origin}/b", date))})

    server.serve({"/": html("Home"), "/a": html("A"), "/b": html("B")})
    serve("2026-01-01")
    crawl()
    serve("2026-02-01")
    server.serve({"/a": html("A2"), "/b": html("B2")})
    server.log.clear()
    assert changes(crawl("--trust-lastmod")) == {"modified": ["/b"]}
    assert "/a" not in server.targets
    result = crawl()
    assert f"correct the date:\n  {server.origin}/a\n" in result.stderr
    before = result.three_files
    server.serve({"/sitemap.xml": plain("", 500)})
    assert crawl().three_files == before


def test_a_redirect_that_fails_loses_no_page(server, crawl):
    server.serve({"/": html("Home", ["/a"]), "/a": moved("/b"), "/b": html("B")})
    crawl()
    server.serve({"/a": Answer(status=0)})
    assert changes(crawl()) == {}


def test_a_shrunken_site_needs_force_and_kept_runs_can_be_exported(server, crawl, sitecrawl, first):
    server.serve({f"/{name}": plain("", 404 if name < "f" else 403) for name in NAMES[1:9]})
    refused = crawl()
    assert "8 of 14 pages" in refused.error()
    assert refused.three_files == first
    assert len(crawl("--force").sitemap) == 10
    assert sitecrawl("export", "out", "--run", "1").three_files == first
    crawl("--keep", "2", "--force")
    assert [line[0] for line in sitecrawl("changes", "out", "--runs").stdout.splitlines()] == ["2", "3"]
    assert "the kept ones are 2, 3" in sitecrawl("changes", "out", "--from", "1").error(2)
    assert sitecrawl("changes", "out", "--from", "2", "--to", "3", "--exit-code").status == 0


def test_the_webhook_is_retried_and_only_posted_for_a_change(server, second_server, crawl, first):
    second_server.serve({"/hook/s3cret": [plain("", 500), plain("")]})
    environment = {"SITECRAWL_WEBHOOK": f"{second_server.origin}/hook/s3cret"}
    crawl(env=environment)
    assert not second_server.log
    server.serve({"/b": html("Bravo")})
    result = crawl(env=environment)
    assert [json.loads(seen.body)["modified"] for seen in second_server.log] == [[f"{server.origin}/b"]] * 2
    assert not any(b"s3cret" in file.read_bytes() for file in result.folder.rglob("*") if file.is_file())


def test_a_temporary_redirect_to_a_failure_is_unchecked_and_other_redirects_are_moves(server, crawl, first):
    server.serve(
        {"/a": moved("/down", 302), "/down": plain("", 500), "/b": moved("/authors/b"), "/authors/b": html("b")}
    )
    assert changes(crawl()) == {"moved": ["/authors/b"], "unchecked": ["/a"]}


ERROR_PAGE = html("Error", main="<p>Something went wrong. Please try again later.</p>")


def test_a_temporary_redirect_to_an_error_page_that_answers_200_is_unchecked(server, crawl, first):
    server.serve({"/a": moved("/error?from=a", 302), "/error?from=a": ERROR_PAGE})
    result = crawl()
    assert changes(result) == {"unchecked": ["/a"]}
    assert "went wrong" not in result.text("llms-full.txt")


def test_a_temporary_redirect_to_a_short_page_is_a_move(server, crawl, first):
    server.serve({"/a": moved("/soon", 302), "/soon": html("Soon", main="<p>The new guide comes in May.</p>")})
    result = crawl()
    assert "/a" not in result.sitemap
    assert "/soon" in result.sitemap


def test_a_short_page_about_an_error_may_move(server, crawl):
    article = html("Photos", main="<p>If the app is unable to load your photos, sign in again.</p>")
    server.serve({"/": html("Home", ["/help/photos"]), "/help/photos": article})
    crawl()
    server.serve({"/help/photos": moved("/support/photos", 302), "/support/photos": article})
    assert crawl().sitemap == ["/", "/support/photos"]


def test_a_linked_page_with_the_words_of_an_error_stays_though_a_page_redirects_to_it(server, crawl, first):
    server.serve({"/": html("Home", [*NAMES, "/status"]), "/a": moved("/status", 302), "/status": ERROR_PAGE})
    assert "/status" in crawl().sitemap


def test_a_page_that_max_pages_pushes_out_of_the_files_is_removed(server, crawl):
    server.serve(
        {"/": html("Home", "abcz"), "/z": html("z", ["/child"]), **{f"/{n}": html(n) for n in [*"abcde", "child"]}}
    )
    crawl("--max-pages", "6")
    server.serve({"/": html("Home", "abcdez")})
    assert changes(crawl("--max-pages", "6")) == {"added": ["/d", "/e"], "removed": ["/child", "/z"]}


def test_a_value_that_most_pages_share_is_still_compared(offline):
    def serve(count):
        for n, name in enumerate("abcdef"):
            offline.serve(
                {f"/{name}": html(name, main=f"<p>{prose(n)}</p><p>{'In stock' if n < count else 'Sold out'}</p>")}
            )

    offline.serve({"/": html("Home", "abcdef")})
    serve(4)
    offline.publish()
    serve(1)
    assert changes(offline.publish()) == {"modified": ["/b", "/c", "/d"]}
