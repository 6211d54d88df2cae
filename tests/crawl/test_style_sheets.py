"""Fetching the site's style sheets, and what a new one means for its pages."""

import json

import pytest
from support.pages import app, html, prose
from support.server import Answer, Server

HIDES = ".state {display: none}"
PATHS = [f"/p{number}" for number in range(20)]


def sheet(text, headers=()):
    return Answer(text, kind="text/css", headers=list(headers))


def styled(title, links=(), href="/site.css"):
    main = f'<p>{prose(title)} <span class="word">Fired</span> <span class="state">Sold out</span></p>'
    return html(title, links, head=f'<link rel="stylesheet" href="{href}">', main=main)


def sold_out(result):
    return [path for path, row in result.records("pages.jsonl").items() if "Sold out" in row["markdown"]]


@pytest.fixture
def shop(server):
    server.serve({"/": styled("Home", PATHS), **{path: styled(path) for path in PATHS}})
    server.serve({"/site.css": sheet(HIDES, [("ETag", '"1"')])})


@pytest.mark.usefixtures("shop")
def test_a_sheet_is_fetched_once_and_applies_to_every_page(server, crawl):
    assert sold_out(crawl()) == []
    assert server.targets.count("/site.css") == 1


@pytest.mark.usefixtures("shop")
def test_a_repeat_run_revalidates_it(server, crawl):
    crawl()
    server.serve({"/site.css": lambda seen: Answer("", 304) if seen.headers["If-None-Match"] == '"1"' else sheet("")})
    server.log.clear()
    assert sold_out(crawl()) == []
    assert server.targets.count("/site.css") == 1


@pytest.mark.usefixtures("shop")
@pytest.mark.parametrize("answer", [Answer("", 500), Answer("", 404), html("Not found")], ids=["500", "404", "HTML"])
def test_its_last_good_copy_holds(server, crawl, answer):
    crawl()
    server.serve({"/site.css": answer})
    assert sold_out(crawl()) == []


@pytest.mark.usefixtures("shop")
def test_a_sheet_that_cannot_be_had_costs_only_itself(server, crawl):
    server.serve({"/robots.txt": Answer("User-agent: *\nDisallow: /site.css", kind="text/plain")})
    assert len(sold_out(crawl())) == 21
    assert "/site.css" not in server.targets


@pytest.mark.usefixtures("shop")
@pytest.mark.parametrize(
    ("css", "modified"), [(HIDES + ".word {font-weight: bold}", 0), ("", 21)], ids=["looks", "text"]
)
def test_a_new_sheet_is_a_change_only_where_the_text_changes(server, crawl, css, modified):
    crawl()
    server.serve({"/site.css": sheet(css)})
    assert len(json.loads(crawl().text("changes.json"))["modified"]) == modified


@pytest.mark.usefixtures("shop")
def test_imports_are_followed_and_may_loop(server, crawl):
    server.serve({"/site.css": sheet('@import "base.css";'), "/base.css": sheet(f'@import "site.css"; {HIDES}')})
    assert sold_out(crawl()) == []


def test_another_hosts_sheet_is_fetched_only_if_that_host_is_allowed(server, crawl):
    with Server() as other:
        other.serve({"/site.css": sheet(HIDES)})
        server.serve({"/": styled("Home", href=f"{other.origin}/site.css")})
        assert sold_out(crawl()) == ["/"]
        assert other.targets == []
        assert sold_out(crawl("--allow-host", other.origin.partition("//")[2], folder="other")) == []


def test_of_many_sheets_those_that_pages_share_are_fetched(server, crawl):
    site = {path: styled(path, href=f"{path}.css") for path in PATHS}
    site |= {f"/shared{number}": styled(number, href="/z.css") for number in range(3)}
    server.serve({"/": html("Home", site), **site})
    server.otherwise = lambda seen: sheet(HIDES) if seen.target.endswith(".css") else Answer("", 404)
    assert "/shared0" not in sold_out(crawl())
    assert sum(target.endswith(".css") for target in server.targets) == 10


def test_for_a_rendered_page_the_browser_is_asked(server, crawl):
    hide = f"document.styleSheets[0].insertRule({json.dumps(HIDES)})"
    badge = """root.querySelector('p').innerHTML += ' <span class="state">Sold out</span>'"""
    server.serve({"/": app("Shop", head="<style></style>", then=f"{hide}; {badge}")})
    result = crawl()
    assert result.records("pages.jsonl")["/"]["rendered"]
    assert sold_out(result) == []
