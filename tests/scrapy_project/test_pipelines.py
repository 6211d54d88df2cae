"""A user's item pipelines."""

import hashlib
import json
import textwrap

import pytest
from support.models import chat, environment, prompt_of
from support.pages import html, meta, pages, prose, tagged

pytestmark = pytest.mark.usefixtures("site")

HEAD = """
import asyncio, dataclasses, datetime
from itemadapter import ItemAdapter
from scrapy.exceptions import DropItem

class Pipeline:
    async def process_item(self, item):
"""
REDACT_AND_DROP = """
    if item.url.endswith("/b"):
        raise DropItem("private")
    item.markdown = item.markdown.replace("desk@harbour.example", "REDACTED")
    return item
"""


@pytest.fixture
def piped(crawl_site):
    def run(body, *arguments, more=""):
        code = HEAD + textwrap.indent(textwrap.dedent(body), " " * 8) + f"\n    {more}\n"
        return crawl_site(*arguments, settings="ITEM_PIPELINES = {'mine.Pipeline': 300}", code=code)

    return run


def files_in(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


def test_an_edit_and_a_drop_reach_every_file_and_the_feed(piped, tmp_path):
    result = piped(REDACT_AND_DROP, "-O", "feed.jsonl", "-a", "chunks=true", "-a", "pages=true")
    assert result.sitemap == ["/", "/a", "/c"]
    assert (
        result.records("urls.jsonl")["/b"].items()
        >= {"outcome": "dropped", "detail": "by an item pipeline: private"}.items()
    )
    assert [name for name, text in files_in(result.folder).items() if "desk@" in text or prose("B") in text] == []
    page = result.records("pages.jsonl")["/a"]
    assert page["description"] == "Write to REDACTED for a berth."
    assert page["content_hash"] == hashlib.sha256(page["markdown"].encode()).hexdigest()
    feed = map(json.loads, (tmp_path / "feed.jsonl").read_text().splitlines())
    assert list(feed) == list(result.records("pages.jsonl").values())


def test_export_and_search_follow_without_the_pipeline(piped, sitecrawl):
    written = files_in(piped(REDACT_AND_DROP).folder)
    assert files_in(sitecrawl("export", "out").folder) == written
    assert "/a" in sitecrawl("search", "out", "redacted").stdout
    assert sitecrawl("search", "out", "desk").stdout == ""


def test_diffs_are_between_the_edited_texts(piped, server):
    piped(REDACT_AND_DROP)
    server.serve({"/a": tagged("A", main="<p>Write to desk@harbour.example for a mooring.</p>")})
    changes = json.loads(piped(REDACT_AND_DROP).text("changes.json"))
    [modified] = changes["modified"]
    assert "-Write to REDACTED for a berth." in modified["diff"]
    assert "+Write to REDACTED for a mooring." in modified["diff"]
    assert changes["added"] == []
    assert changes["removed"] == []
    assert changes["unchanged"] == 2


def test_a_page_that_is_newly_dropped_is_removed_and_comes_back_as_added(piped, server):
    piped("return item")
    [removed] = json.loads(piped(REDACT_AND_DROP).text("changes.json"))["removed"]
    assert removed["url"] == f"{server.origin}/b"
    assert removed["reason"] == "dropped: by an item pipeline: private"
    [added] = json.loads(piped("return item").text("changes.json"))["added"]
    assert added == {"url": f"{server.origin}/b", "page_kind": "page"}


@pytest.mark.parametrize(
    "body",
    [
        "ItemAdapter(item).update(NEW); return item",
        "for name in NEW: item[name] = NEW[name]\nreturn item",
        "return {**dataclasses.asdict(item), **NEW}",
        "return dict(item, **NEW, score=float('nan'))",
    ],
)
def test_fields_are_set_and_added_in_any_of_scrapy_s_ways(piped, body):
    new = "NEW = dict(title='Retitled', section='Mine', lastmod='2 May 2026', seen=datetime.date(2026, 5, 3))"
    result = piped(f"{new}\nif not item.url.endswith('/c'): return item\n{body}")
    assert result.records("pages.jsonl")["/c"]["seen"] == "2026-05-03"
    assert "\n## Mine\n\n- [Retitled](" in result.text("llms.txt")
    assert "/c</loc><lastmod>2026-05-02</lastmod>" in result.text("sitemap.xml")


def test_the_summary_does_not_quote_a_dropped_start_page(piped):
    result = piped("if item.depth == 0: raise DropItem('no')\nreturn item")
    assert prose("Home")[:60] not in result.text("llms.txt")


def test_a_changed_url_is_a_warning(piped):
    result = piped("return {'url': '/elsewhere'}")
    assert result.sitemap == ["/", "/a", "/b", "/c"]
    assert "changed a page's url" in result.stderr


@pytest.mark.parametrize(
    ("body", "more", "cause"),
    [
        ("raise RuntimeError('no database')", "", "no database"),
        ("item.title = 'New'; return item", "def close_spider(self): raise OSError('flush failed')", "flush failed"),
        ("item.title = 'New'", "", "returned NoneType"),
        ("item.depth = 'deep'; return item", "", "set depth of"),
        ("raise DropItem('no')", "", "Found nothing to publish"),
    ],
)
def test_a_pipeline_that_fails_leaves_the_old_files(piped, crawl, server, body, more, cause):
    before = files_in(crawl().folder)
    server.serve({"/c": tagged("C", main="<p>New text.</p>")})
    result = piped(body, more=more)
    assert result.status == 1
    assert cause in next(line for line in result.stderr.splitlines() if line.startswith("Error: "))
    assert files_in(result.folder) == before


def test_after_a_failure_every_page_is_sent_again_unedited(piped):
    piped("if item.url.endswith('/a'): raise DropItem('no')\nitem.title = 'X'\nassert item.url[-1] != 'c'\nreturn item")
    result = piped("return item")
    assert [page["title"] for page in result.records("pages.jsonl").values()] == ["Home", "A", "B", "C"]


@pytest.mark.parametrize("at_once", [1, 3])
def test_a_slow_pipeline_has_no_more_pages_than_concurrent_items(piped, at_once):
    body = "self.busy += 1; item['busy'] = self.busy; await asyncio.sleep(0.2); self.busy -= 1; return item"
    result = piped(body, "-s", f"CONCURRENT_ITEMS={at_once}", more="busy = 0")
    assert max(page["busy"] for page in result.records("pages.jsonl").values()) == at_once


def test_nothing_that_was_made_from_redacted_text_keeps_it(server, piped, sitecrawl, tmp_path):
    secret, paths = "desk@harbour.example", ["/men/", "/men/x", "/men/y"]
    server.serve({"/": html("Home", ["/a", "/c", *paths]), **pages(*paths)})
    server.serve({"/a": html("A", main=f"<h2>Ask {secret}</h2><ul><li>Mondays</li></ul><h2>Visit us</h2>")})
    server.serve({"/c": html("C", head=meta("description", f"Mail {secret} today."), main=f"<p>Or {secret}.</p>")})
    server.serve({"/men/": html(secret)})
    result = piped(REDACT_AND_DROP, "-O", "feed.jsonl", "-a", "chunks=true", "-a", "pages=true")
    public = [path for path in result.folder.rglob("*.*") if path.is_file() and ".sitecrawl" not in path.parts]
    assert [path.name for path in public if "desk@" in path.read_text()] == []
    assert "## REDACTED" in result.text("llms.txt")
    assert "desk@" not in sitecrawl("changes", "out", "--sync", "pages", "--from", "0").stdout
    assert "desk@" not in (tmp_path / "feed.jsonl").read_text()


def test_a_models_note_is_made_from_the_edited_text(piped, second_server, monkeypatch):
    second_server.otherwise = lambda seen: chat("Mail the desk." if "desk@" in prompt_of(seen) else "About boats.")
    for name, value in environment(second_server).items():
        monkeypatch.setenv(name, value)
    assert piped(REDACT_AND_DROP, "-a", "summarize=true").records("pages.jsonl")["/a"]["description"] == "About boats."
