"""docs/extending.md, run as it is written."""

import re
import sys

import pytest
from scrapy.settings import Settings
from support.command import ROOT, execute
from support.pages import html

from sitecrawl.crawler.addon import SitecrawlAddon
from sitecrawl.crawler.option_settings import apply_options
from sitecrawl.options import CrawlOptions

PAGE = (ROOT / "docs" / "extending.md").read_text()
SAMPLER = "sitecrawl.crawler.frontier.sampling.Sampler"


@pytest.fixture
def examples(tmp_path):
    for name, code in re.findall(r"```python\n# (\w+\.py)\n(.*?)```", PAGE, re.DOTALL):
        (tmp_path / name).write_text(code)


def test_the_settings_pipeline_signal_and_spider(examples, site, server, tmp_path):
    server.serve({"/": html("Home", ["/a", "/internal/"]), "/a": html("A", ["/b"], main="<p>Ask a@b.example now.</p>")})
    server.serve({"/internal/": html("Internal")})
    command = [sys.executable, "-m", "scrapy", "crawl", "handbook", "-a", f"url={server.origin}", "-a", "team=docs"]
    env = {"PYTHONPATH": ".", "SCRAPY_SETTINGS_MODULE": "my_settings"}
    result = execute([*command, "-a", "output=out"], tmp_path / "out", env=env)
    assert result.outcomes == {"/": "published", "/a": "published", "/internal/": "dropped", "/b": "max-depth"}
    assert (
        result.records("pages.jsonl")["/a"].items()
        >= {"markdown": "# A\n\nAsk (address removed) now.", "reviewed": True}.items()
    )
    assert f"read {server.origin}/a 4\n" in result.stdout
    assert result.stdout.endswith("crawled for docs\n")
    assert {seen.headers["User-Agent"] for seen in server.log} == {"harbourbot/1.0"}


def test_the_converter(examples, server, crawl):
    server.serve({"/": html("Home", main='<div class="admonition tip"><p>Reef early.</p></div><ul><li>One</li></ul>')})
    assert "TIP: Reef early.\n\n* One\n" in crawl("--converter", "my_converter:PlainQuotes").text("llms-full.txt")


def test_the_tables_name_each_component_with_its_order():
    settings = Settings()
    apply_options(CrawlOptions.validated({"url": "example.com"}), settings)
    SitecrawlAddon().update_settings(settings)
    kinds = ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "ITEM_PIPELINES")
    installed = {path: order for kind in kinds for path, order in settings[kind].items() if order is not None}
    installed[SAMPLER] = settings["EXTENSIONS"][SAMPLER]
    documented = re.findall(r"^\| `([\w.]+)` \| (-?\d+) \|", PAGE, re.MULTILINE)
    assert {f"sitecrawl.crawler.{path}": int(order) for path, order in documented} == installed
