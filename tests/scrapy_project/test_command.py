import json
import sys

import pytest
from support.command import ROOT, execute
from support.pages import html, pages, plain


class ShoutingPipeline:
    def process_item(self, item):
        return {"title": item.title.upper()}


@pytest.fixture
def scrapy(server, tmp_path):
    def run(*arguments):
        folder = tmp_path / "scrapy"
        command = [
            sys.executable,
            "-m",
            "scrapy",
            "crawl",
            "site",
            "-a",
            f"url={server.origin}",
            "-a",
            f"output={folder}",
        ]
        return execute([*command, *arguments], folder, cwd=ROOT, env={"PYTHONPATH": str(ROOT / "tests")})

    return run


@pytest.mark.smoke
def test_it_writes_the_same_files_and_feeds_each_published_page(server, crawl, scrapy, tmp_path):
    server.serve({"/": html("Home", ["/a", "/copy", "/x", "/y"]), "/a": html("A", ["/deep"]), "/copy": html("A")})
    result = scrapy("-a", "max_depth=1", "-a", 'exclude=["x$", "y$"]', "-O", tmp_path / "feed.jsonl")
    assert result.three_files == crawl("--max-depth", "1", "--exclude", "[xy]$").three_files
    assert result.sitemap == ["/", "/a"]
    assert [*map(json.loads, (tmp_path / "feed.jsonl").read_text().splitlines())] == [
        *result.records("pages.jsonl").values()
    ]
    assert "[scrapy" not in result.stderr


def test_settings_are_honoured(server, scrapy):
    server.serve({"/": html("Home")})
    pipelines = json.dumps({"scrapy_project.test_command.ShoutingPipeline": 300})
    settings = ["USER_AGENT=other/1", "DOWNLOAD_DELAY=0.3", f"ITEM_PIPELINES={pipelines}"]
    result = scrapy(*(f"--set={setting}" for setting in settings), "-a", "no_full=true", "-o", "-:jsonl")
    assert json.loads(result.stdout) == {"title": "HOME"}
    assert {seen.headers["User-Agent"] for seen in server.log} == {"other/1"}
    assert min(server.gaps) >= 0.3
    assert not (result.folder / "llms-full.txt").exists()


def test_it_fails_when_nothing_is_published(server, scrapy):
    assert "HTTP 404" in scrapy().error()
    assert "did you mean max_depth" in scrapy("-a", "maxdepth=1").error(2)
    server.serve({"/": html("Home", "abcdef")})
    assert "closespider_pagecount" in scrapy("-s", "CLOSESPIDER_PAGECOUNT=1").error()


def test_robots_txt_is_read_again_when_it_is_old(server, scrapy):
    server.serve(
        {"/robots.txt": [plain(""), plain("User-agent: *\nDisallow: /a")], "/": html("Home", "ab"), **pages("/a", "/b")}
    )
    assert scrapy("-s", "SITECRAWL_ROBOTS_MAX_AGE=0").sitemap == ["/", "/b"]


def test_nothing_listens(server, scrapy):
    server.serve({"/": html("Home")})
    log = scrapy("-L", "INFO").stderr
    assert "Enabled extensions" in log
    assert "TelnetConsole" not in log
    assert "RemoteControl" not in log


def test_an_item_count_is_a_page_limit(server, scrapy):
    server.serve({"/": html("Home", ["/a", "/b"]), **pages("/a", "/b")})
    assert len(scrapy("-s", "CLOSESPIDER_ITEMCOUNT=2", "-o", "-:jsonl").stdout.splitlines()) == 2


def test_a_bad_feed_or_switch_is_refused_before_any_request(server, scrapy, tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot write the feed" in scrapy("-O", tmp_path / "file" / "feed.jsonl").error()
    assert "'flase'" in scrapy("-a", "no_robots=flase").error(2)
    assert not server.log
