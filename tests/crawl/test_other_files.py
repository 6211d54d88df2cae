"""A file that is no page of the crawl meets the same directives before its text is published."""

import json

import pytest
from support.pages import html, pages, plain, prose
from support.server import Answer

TEXT = "List the berths"
DECLINING = [("X-Robots-Tag", "noindex"), ("X-Robots-Tag", "noai"), ("Content-Signal", "ai-input=no")]
DRAW = "<script>fetch('/spec' + '/a.json').then(r => r.text()).then(text => document.body.append(text))</script>"


def description(operation, headers=()):
    root = {"openapi": "3.0.3", "info": {"title": "Berths"}, "paths": {"/berths": {"get": operation}}}
    return Answer(json.dumps(root), kind="application/json", headers=list(headers))


@pytest.fixture
def viewer(server):
    server.serve({"/": html("Home", ["/api"])})
    server.serve({"/api": Answer(f'<title>API</title><redoc spec-url="/spec/a.json"></redoc>{DRAW}')})


@pytest.mark.usefixtures("viewer")
@pytest.mark.parametrize("header", DECLINING, ids=lambda header: header[1])
def test_a_description_that_declines_is_neither_written_nor_rendered(server, crawl, header):
    server.serve({"/spec/a.json": description({"summary": TEXT}, [header])})
    result = crawl()
    assert TEXT not in result.text("pages.jsonl")
    assert result.outcomes["/api"] == ("noindex" if header[1] == "noindex" else "ai-opt-out")
    assert "/spec/a.json has " in result.records("urls.jsonl")["/api"]["detail"]


@pytest.mark.usefixtures("viewer")
def test_a_description_that_declines_another_use_is_written_until_that_is_ours(server, crawl):
    server.serve({"/spec/a.json": description({"summary": TEXT}, [("Content-Signal", "ai-train=no"), ("ETag", '"1"')])})
    assert TEXT in crawl().text("pages.jsonl")
    server.serve({"/spec/a.json": Answer(status=304)})
    assert TEXT not in crawl("--purpose", "ai-train", "--force").text("pages.jsonl")


@pytest.mark.usefixtures("viewer")
def test_a_file_that_a_description_refers_to_is_judged_by_tdmrep_json(server, crawl):
    server.serve({"/spec/a.json": description({"$ref": "op.json"}), "/spec/op.json": plain(f"summary: {TEXT}")})
    server.serve({"/.well-known/tdmrep.json": plain('[{"location": "/spec/op", "tdm-reservation": 1}]')})
    result = crawl()
    assert TEXT not in result.text("pages.jsonl")
    assert result.outcomes["/api"] == "published"


def test_a_guide_around_a_declined_description_keeps_its_own_text(server, crawl):
    server.serve({"/": html("Guide", main=f'<p>{prose(1)}</p><redoc spec-url="/spec/a.json"></redoc>{DRAW}')})
    server.serve({"/spec/a.json": description({"summary": TEXT}, DECLINING[:1])})
    text = crawl("--js", "always").text("llms-full.txt")
    assert prose(1) in text
    assert TEXT not in text


def test_the_html_stands_for_a_markdown_copy_that_declines(server, crawl):
    server.serve({"/": html("Home", head='<link rel="alternate" type="text/markdown" href="/index.md">')})
    server.serve({"/index.md": Answer(f"# Home\n\n{TEXT}", kind="text/markdown", headers=DECLINING[:1])})
    text = crawl("--prefer-markdown").text("llms-full.txt")
    assert prose("Home") in text
    assert TEXT not in text


def test_the_notes_of_an_llms_txt_that_declines_are_not_taken(server, crawl):
    server.serve({"/": html("Home", ["/a"]), **pages("/a")})
    server.serve({"/llms.txt": plain(f"# Yard\n\n## Boats\n\n- [A](/a): {TEXT}.\n", headers=DECLINING[1:2])})
    assert TEXT not in crawl().text("llms.txt")
