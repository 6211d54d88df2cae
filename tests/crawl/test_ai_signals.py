import json

import pytest
from support.pages import html, meta, pages, plain

from sitecrawl.web.ai_signals import page_signals, robots_signals
from sitecrawl.web.robots import Robots

SECRET = "Words that the owner keeps from machines."
RULES = "User-agent: *\nContent-Signal: search=yes, ai-train=no\nContent-Signal: /robots ai-input=no\n"


@pytest.fixture
def site(server):
    def page(name, **how):
        return html(name, [f"/from-{name}"], main=f"<p>{SECRET} {name}</p>", **how)

    declining = {
        "/robots": page("robots"),
        "/noai": page("noai", head=meta("robots", "noai, noimageai")),
        "/usage": page("usage", headers=[("Content-Usage", "ai-use=n")]),
        "/signal": page("signal", headers=[("Content-Signal", "ai-input=no")]),
        "/tdm/file": page("file"),
        "/header": page("header", headers=[("tdm-reservation", "1")]),
    }
    tdm = json.dumps([{"location": "/tdm/", "tdm-reservation": 1}, {"location": "/", "tdm-reservation": 0}])
    server.serve({"/robots.txt": plain(RULES), "/.well-known/tdmrep.json": plain(tdm), **declining})
    server.serve({"/tdm/lifted": html("Lifted", head=meta("tdm-reservation", "0")), **pages("/from-noai")})
    server.serve({"/": html("Home", [*declining, "/tdm/lifted"])})
    return set(declining)


def opted_out(result):
    return {url for url, outcome in result.outcomes.items() if outcome == "ai-opt-out"}


def test_a_page_that_declines_is_in_the_sitemap_and_nowhere_else(crawl, site):
    result = crawl()
    assert opted_out(result) == site
    assert set(result.sitemap) == {*site, "/", "/tdm/lifted", "/from-noai"}
    assert not any(SECRET.encode() in file.read_bytes() for file in result.folder.rglob("*") if file.is_file())
    assert result.records("urls.jsonl")["/usage"]["detail"] == "Content-Usage: ai-use=n"
    assert "robots.txt Content-Signal: search=yes, ai-train=no" in result.records("pages.jsonl")["/"]["ai_signals"]


def test_the_purpose_decides(crawl, site):
    assert not opted_out(crawl("--purpose", "search"))
    assert not opted_out(crawl("--no-ai-signals"))
    training = crawl("--purpose", "ai-train", folder="training")
    assert set(training.sitemap) - opted_out(training) == {"/robots"}


@pytest.mark.parametrize(
    ("header", "declined"),
    [
        (("Content-Usage", "train-ai=n;x=1, search=y"), {"ai-train"}),
        (("Content-Usage", "train-ai=n, train-ai=y"), set()),
        (("Content-Usage", "bots=n, search=y"), {"ai-input", "ai-train"}),
        (("Content-Usage", 'search="n", other=n'), set()),
        (("X-Robots-Tag", "otherbot: noai"), set()),
        (("X-Robots-Tag", "noimageai"), set()),
        (("X-Robots-Tag", "sitecrawl: NoAI"), {"ai-input", "ai-train"}),
    ],
)
def test_headers(header, declined):
    assert {purpose for signal in page_signals([header], [], "sitecrawl/1") for purpose in signal.declined} == declined


def test_in_robots_txt_the_longest_path_of_our_group_counts():
    text = "User-agent: other\nContent-Usage: search=n\nUser-agent: *\nContent-Usage: train-ai=n\n"
    robots = Robots.parse(f"{text}Content-Usage: /*/open train-ai=y".encode(), "sitecrawl")
    declined = [[set(s.declined) for s in robots_signals(robots, f"https://a.example/a/{p}")] for p in ("x", "open")]
    assert declined == [[{"ai-train"}], [set()]]
