"""Traps, things that are no page, broken bodies and a failing network."""

import gzip
import itertools
import secrets
import time
from urllib.parse import parse_qsl, urlencode

import pytest
from support.pages import app, html, items, moved, pages, plain, prose
from support.server import Answer, Server

MISSING = plain("", 404)


def test_a_calendar_and_a_growing_path_are_cut_but_a_long_book_is_not(server, crawl):
    months = ["January", "February", "March"]

    def serve(seen):
        kind, _, n = seen.target.partition("=")
        if kind == "/cal?m":
            return html(f"{months[int(n) % 3]} {n}", [f"/cal?m={int(n) + 1}"], main="<p>No events.</p>")
        if kind == "/book?p" and int(n) < 40:
            return html(f"Chapter {n}", [f"/book?p={int(n) + 1}"])
        if kind == "/archive?p" and int(n) < 30:
            return html(f"Archive {n}", [f"/archive?p={int(n) + 1}", f"/story?n={n}"], main=f"<p>Issue {n}</p>")
        if kind == "/story?n":
            return html(f"Story {n}")
        return html(seen.target, ["more/"]) if kind.startswith("/item/") else MISSING

    server.otherwise = serve
    server.serve({"/": html("Home", ["/cal?m=0", "/book?p=0", "/archive?p=0", "/item/"])})
    result = crawl()
    expected = {"/cal": 4, "/book": 40, "/story": 30, "/item": 4}
    assert {kind: sum(path.startswith(kind) for path in result.sitemap) for kind in expected} == expected
    assert result.records("urls.jsonl")["/item/more/more/more/more/"]["detail"].endswith("[repetition]")
    assert result.outcomes["/cal?m=24"] == "trap"
    assert "/cal?m=29" in crawl("--allow-trap", "^/cal", "--max-depth", "30", "--force").sitemap


def test_session_ids_and_filters_are_cut_but_ids_that_name_pages_are_not(server, crawl):
    products = [f"/product?id={secrets.token_hex(12)}" for _ in range(30)]

    def serve(seen):
        path, _, query = seen.target.partition("?")
        if path == "/shop":
            choices = [("color", "red"), ("color", "blue"), ("size", "s"), ("brand", "x"), ("sort", "price")]
            filters = [f"?{urlencode(dict([*parse_qsl(query), choice]))}" for choice in choices]
            return html("Shop", filters, main=items(*products[12 + len(query) % 9 :]))
        if path.startswith("/forum"):
            links = "".join(f'<a href="/forum{n}?s={secrets.token_hex(16)}">Topic</a>' for n in range(4))
            return html(path, main=f"<p>{prose(path)}</p><p>{links}</p>")
        if seen.target in sorted(products)[:12]:
            return html("Sold", main=f'<p>This one is sold. <a href="/next?{query}">Next</a></p>')
        return html(query) if seen.target in products else MISSING

    server.otherwise = serve
    server.serve({"/": html("Home", ["/shop", "/forum0", *products])})
    found = [path.partition("?")[0] for path in crawl().sitemap]
    assert found.count("/shop") < 10
    assert found.count("/forum3") == 1
    assert found.count("/product") == 30


@pytest.mark.parametrize("quickest", [0, 2])
@pytest.mark.two_parsers
def test_the_copy_that_is_kept_of_several_sessions_does_not_depend_on_which_answers_first(server, crawl, quickest):
    sessions = [f"/s/{digit}f3a9c2e7b1d4086a5c3e9f7" for digit in "123"]
    server.serve({"/": html("Home", ["/0", "/1", "/2"])})
    for number, session in enumerate(sessions):
        text = f'<p>{prose("contact")} <a href="{session}/map">Map</a></p>'
        server.serve({f"/{number}": html(session, [f"{session}/contact"]), f"{session}/map": html("Map")})
        server.serve({f"{session}/contact": html("Contact", main=text, after=0 if number == quickest else 0.5)})
    kept = [path for path in crawl().sitemap if path.startswith("/s/")]
    assert kept == [f"{sessions[0]}/contact", f"{sessions[0]}/map"]


@pytest.mark.parametrize(
    "missing", [lambda seen: html("Oops", main=f"<p>{seen.target} was not found here.</p>"), html("Home")]
)
def test_missing_pages_that_answer_200(server, crawl, missing):
    server.otherwise = missing
    server.serve({"/": html("Home", ["/404-errors", "/gone", "/index.html"]), "/index.html": html("Home")})
    server.serve(pages("/404-errors"))
    assert crawl().outcomes == {
        "/": "published",
        "/404-errors": "published",
        "/gone": "soft-404",
        "/index.html": "duplicate",
    }


def test_a_shell_served_for_every_route_is_judged_after_rendering(server, crawl):
    draw = "root.querySelector('h1').textContent = {'/': 'Home', '/a': 'Alpha'}[location.pathname] ?? 'Lost'"
    server.otherwise = app("App", ["/a", "/gone"], then=draw)
    assert crawl().outcomes == {"/": "published", "/a": "published", "/gone": "soft-404"}


def trickle():
    while True:
        time.sleep(0.3)
        yield b" "


@pytest.mark.two_parsers
def test_each_bad_page_costs_only_itself(server, crawl):
    packed, form = [("Content-Encoding", "gzip")], '<form><input type="password"></form>'
    whole = gzip.compress(html("Packed", main=f"<p>{prose(1, 5000)}</p>").body.encode())
    site = {
        "/packed": (Answer(whole, headers=packed), "published"),
        "/half-packed": (Answer(whole[:-200], headers=packed), "failed"),
        "/not-packed": (Answer("<p>Plain", headers=packed), "failed"),
        "/bomb": (Answer(gzip.compress(b" " * 30_000_000), headers=packed), "too-large"),
        "/endless": (lambda seen: Answer(itertools.repeat(b"<p>x" * 9999)), "too-large"),
        "/trickle": (lambda seen: Answer(trickle()), "failed"),
        "/short": (lambda seen: Answer([b"<p>Half"], headers=[("Content-Length", "999")]), "failed"),
        "/binary": (Answer(bytes(range(256)) * 9), "not-html"),
        "/void": (Answer("<html></html>"), "empty"),
        "/check": (Answer("<script>window._cf_chl_opt = 1</script>", 403), "blocked"),
        "/about-checks": (html("On checks", main=f"<p>{prose(2, 200)}</p><pre>_cf_chl_opt</pre>"), "published"),
        "/members": (html("Members", main=form), "blocked"),
        "/contact": (html("Contact", head=f"<header>{form}</header>"), "published"),
        "/login": (html("Log in", main=form), "published"),
        "/deep": (html("Deep", main="<div>" * 3000 + "Bottom."), "published"),
        "/bottomless": (html("Bottomless", main="<div>" * 50_000), "too-large"),
        "/%E6%B8%AF": (Answer(html("港").body.encode("shift_jis"), kind="text/html; charset=sjis"), "published"),
    }
    server.serve({"/": html("Home", site), **{path: answer for path, (answer, _) in site.items()}})
    result = crawl("--timeout", "3")
    assert result.outcomes == {"/": "published", **{path: outcome for path, (_, outcome) in site.items()}}
    assert "# 港" in result.text("llms-full.txt")


def test_a_start_page_that_sends_us_to_log_in_is_an_error(server, crawl):
    server.serve({"/": moved("/login"), "/login": html("Log in", main='<input type="password">')})
    assert "--cookie-file" in crawl().error()


def test_what_fails_is_tried_once_more_at_the_end(server, crawl):
    server.serve(
        {"/": html("Home", ["/a", "/b"]), "/a": [*[Answer(status=0)] * 3, html("A", ["/c"])], **pages("/b", "/c")}
    )
    assert crawl().sitemap == ["/", "/a", "/b", "/c"]


def test_ipv6(sitecrawl):
    with Server(host="::1") as server:
        server.serve({"/": html("Home", ["/a"]), **pages("/a")})
        assert sitecrawl(server.origin, "-o", "out").sitemap == ["/", "/a"]
