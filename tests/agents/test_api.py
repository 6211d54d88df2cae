import asyncio
import json
import sys
import time

import pytest
from support.command import execute
from support.pages import html, meta, pages, plain, prose, sitemap

import sitecrawl

CODE = "<pre>" + "\n\n".join(f"step_{n}()" for n in range(60)) + "</pre>"


def guide(above_the_sections=""):
    sections = f"<h2>Reefing</h2><p>Shorten the sails early.</p><h3>Code</h3>{CODE}<p>{prose(2, 300)}</p>"
    return html("Guide", main=f"<p>{prose(1)}</p>{above_the_sections}{sections}")


SITE = {"/": html("Home", ["/guide", "/ja"]), "/guide": guide(), "/ja": html("港", main="<p>東京湾の潮汐表です。</p>")}


@pytest.fixture
def site(server):
    server.serve(SITE)


def test_each_page_is_an_event_before_the_crawl_ends(server, site, tmp_path):
    events = []
    sitecrawl.crawl(server.origin, output=tmp_path, progress=events.append)
    before_the_files = events[: events.index(sitecrawl.Phase("Writing the files"))]
    read = {event.page.heading: event.page for event in before_the_files if isinstance(event, sitecrawl.PageRead)}
    assert read.keys() == {"Home", "Guide", "港"}
    assert "Shorten the sails early." in read["Guide"].markdown


def test_a_crawl_can_be_called_again_and_under_a_running_loop(server, site, tmp_path):
    events = []
    first = sitecrawl.crawl(server.origin, output=tmp_path, progress=events.append)
    assert [page.title for page in first.pages()] == ["Home", "Guide", "港"]
    assert sum(isinstance(event, sitecrawl.Progress) for event in events) == 3
    server.serve(pages("/ja"))

    async def in_a_notebook():
        return sitecrawl.crawl(server.origin, output=tmp_path), await sitecrawl.aurls(server.origin, limit=2)

    second, listed = asyncio.run(in_a_notebook())
    assert [change.url for change in second.changes().modified] == [f"{server.origin}/ja"]
    assert listed.source == "crawl"
    assert len(listed.urls) == 2
    assert len(list(sitecrawl.open_snapshot(tmp_path).urls())) == 3


def test_errors_are_of_one_family(server, tmp_path):
    with pytest.raises(sitecrawl.UsageError, match="did you mean max_pages"):
        sitecrawl.crawl(server.origin, max_page=1)
    with pytest.raises(sitecrawl.CrawlError, match="404"):
        sitecrawl.crawl(server.origin, output=tmp_path)
    with pytest.raises(sitecrawl.StorageError, match="No crawl has finished"):
        sitecrawl.open_snapshot(tmp_path)


def test_a_script_needs_no_main_guard(server, site, tmp_path):
    (tmp_path / "script.py").write_text(f"import sitecrawl\nprint(len(sitecrawl.urls('{server.origin}').urls))")
    assert execute([sys.executable, "script.py"], tmp_path / "out").stdout == "3\n"


def test_cancelling_stops_the_requests(server, tmp_path):
    server.serve({"/": html("Home", [f"/{n}" for n in range(500)])})

    async def cancel():
        task = asyncio.create_task(sitecrawl.acrawl(server.origin, output=tmp_path, delay=0.05))
        while len(server.log) < 15:
            await asyncio.sleep(0.01)
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled()
        return len(server.log)

    requests_when_cancelled = asyncio.run(cancel())
    time.sleep(0.5)
    assert len(server.log) == requests_when_cancelled


@pytest.fixture
def snapshot(offline):
    offline.serve(SITE)
    return sitecrawl.open_snapshot(offline.publish().folder)


def test_a_hit_has_its_title_its_headings_and_a_snippet(snapshot):
    [hit] = snapshot.search("How do I shorten a sail?")
    assert hit.title == "Guide"
    assert hit.headings == ["Reefing"]
    assert hit.snippet == "Reefing **Shorten** the **sails** early."


def test_a_word_is_found_in_text_without_spaces(snapshot):
    assert [hit.title for hit in snapshot.search("潮汐")] == ["港"]


def test_a_query_of_operators_or_junk_finds_nothing(snapshot):
    for query in ('"', "a AND (", "NEAR(x", "*", "", "title:x", "\0", "x " * 5000):
        assert snapshot.search(query) == [], query


def test_a_search_finds_what_a_later_run_added(offline, snapshot, command):
    assert snapshot.search("typhoons") == []
    offline.serve({"/guide": guide("<p>Typhoon.</p>")})
    offline.publish()
    assert "Guide" in command("search", "out", "typhoons").stdout


def chunks_under_headings(offline):
    lines = offline.publish(chunks=True, chunk_tokens=100).text("chunks.jsonl").splitlines()
    return {row["id"]: row | {"position": 0, "lastmod": None} for row in map(json.loads, lines) if row["headings"]}


def test_only_a_block_of_code_makes_a_chunk_too_long(offline):
    offline.serve(SITE)
    chunks = chunks_under_headings(offline).values()
    [code] = [row for row in chunks if "step_" in row["markdown"]]
    assert code["markdown"].count("step_") == 60
    assert code["headings"] == ["Reefing", "Code"]
    assert all(row["tokens"] <= 100 for row in chunks if row is not code)


def test_new_text_above_a_section_changes_none_of_its_chunks(offline):
    offline.serve(SITE)
    before = chunks_under_headings(offline)
    assert before
    offline.serve({"/guide": guide(f"<p>Typhoon. {prose(3, 200)}</p>")})
    assert chunks_under_headings(offline) == before


def test_urls_changed_lists_only_what_is_new_or_newly_dated(server, tmp_path):
    def changed(*entries):
        server.serve({"/map": sitemap(*((server.origin + path, date) for path, date in entries))})
        flags = ["--changed", "mine", "--history", "history"]
        result = execute([sys.executable, "-m", "sitecrawl", "urls", f"{server.origin}/map", *flags], tmp_path / "out")
        return result.stdout.replace(server.origin, "").split()

    assert changed(("/a", "2020-01-01"), ("/b", "2020-01-01")) == ["/a", "/b"]
    assert changed(("/a", "2020-01-01"), ("/b", "2020-02-01"), ("/c", None)) == ["/c", "/b"]


OTHER_PROJECT = """
import scrapy

class Other(scrapy.Spider):
    name = "other"
    custom_settings = {
        "ROBOTSTXT_OBEY": True,
        "USER_AGENT": "otherbot/1.0",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "DOWNLOADER_MIDDLEWARES": {
            "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
            "sitecrawl.crawler.middlewares.robots.RobotsMiddleware": 100,
            "sitecrawl.crawler.middlewares.pacing.PacingMiddleware": 950,
        },
        "SPIDER_MIDDLEWARES": {"sitecrawl.crawler.middlewares.directives.DirectivesMiddleware": 500},
    }

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield {"title": response.css("title::text").get()}
        yield from response.follow_all(css="a")
"""


def test_another_scrapy_project_uses_our_middlewares_by_settings_alone(server, tmp_path):
    server.serve({"/robots.txt": plain("User-agent: otherbot\nDisallow: /no\nCrawl-delay: 0.2")})
    server.serve({"/": html("Home", ["/no", "/shy", "/end"]), "/shy": html("Shy", head=meta("robots", "noindex"))})
    server.serve({"/end": html("End", ["/beyond"], headers=[("X-Robots-Tag", "nofollow")])})
    (tmp_path / "other.py").write_text(OTHER_PROJECT)
    command = [sys.executable, "-m", "scrapy", "runspider", "other.py", "-a", f"url={server.origin}/", "-o", "-:json"]
    assert json.loads(execute(command, tmp_path / "out").stdout) == [{"title": "Home"}, {"title": "End"}]
    assert sorted(server.targets) == ["/", "/end", "/robots.txt", "/shy"]
    assert min(server.gaps) >= 0.2


def test_an_exception_from_the_callback_stops_an_awaited_crawl(server, site, tmp_path):
    with pytest.raises(ZeroDivisionError):
        asyncio.run(sitecrawl.acrawl(server.origin, output=tmp_path, delay=1, progress=lambda event: 1 / 0))
    assert not (tmp_path / "llms.txt").exists()
