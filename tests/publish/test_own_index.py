"""A site that publishes an llms.txt itself."""

import pytest
from support.pages import html, meta, pages, plain

OWN = """# Pilot Charts

> Charts for small boats.

Base URL: {origin}/guide

## Start here

> For a first day.

- [Bravo](b.md): Read this first.
- [Alpha](a.md)
- [Gone](gone.md): It is no more.
- [Code](https://code.example/pilot)
"""


@pytest.fixture(autouse=True)
def site(server):
    others = pages("/guide/a", "/guide/b", "/api/x", "/api/y")
    server.serve({"/": html("Home", others), **others, "/llms.txt": plain(OWN.format(origin=server.origin))})


def test_its_words_and_sections_are_taken_and_other_pages_are_added(crawl):
    result = crawl()
    assert result.text("llms.txt").startswith("# Pilot Charts\n\n> Charts for small boats.\n")
    assert result.sections == {
        "Overview": ["/"],
        "Start here": ["/guide/b", "/guide/a", "/pilot"],
        "API": ["/api/x", "/api/y"],
    }
    assert result.records("pages.jsonl")["/guide/b"]["description"] == "Read this first."


def test_its_last_copy_holds_while_it_cannot_be_read(server, crawl):
    before = crawl().text("llms.txt")
    server.serve({"/llms.txt": plain("Refused", 403)})
    result = crawl()
    assert result.text("llms.txt") == before
    assert "last copy is used" in result.stderr


def test_publishing_ours_freezes_nothing(server, crawl):
    del server.answers["/llms.txt"]
    server.serve({"/llms.txt": plain(crawl().text("llms.txt"))})
    server.serve({"/guide/a": html("A", head=meta("description", "The words of today."))})
    assert crawl().records("pages.jsonl")["/guide/a"]["description"] == "The words of today."


def test_urls_reads_its_base_url(server, sitecrawl):
    listed = sitecrawl("urls", f"{server.origin}/llms.txt").stdout.split()
    assert listed[:3] == [f"{server.origin}/guide/{name}.md" for name in ("b", "a", "gone")]


def test_its_words_outlast_a_file_of_ours_in_its_place(server, crawl):
    first = crawl().text("llms.txt")
    server.serve({"/llms.txt": plain(first)})
    assert crawl().text("llms.txt") == first
    assert crawl().text("llms.txt") == first


def test_init_writes_its_words_down(server, crawl, sitecrawl):
    first = crawl().text("llms.txt")
    sitecrawl("init", "out")
    assert sitecrawl("export", "out").text("llms.txt") == first
    server.serve({"/llms.txt": plain(first)})
    anew = crawl(folder="anew").text("llms.txt")
    assert "/guide/b): Read this first.\n" in anew
    assert "- [Code](https://code.example/pilot)\n" in anew
