"""Closing the spider at any moment leaves a snapshot that the same command goes on from."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("site")

WHOLE_SITE = ["/", "/a", "/b", "/c"]
SIGNAL_IN = """
import os, signal, time
from {module} import {owner} as owner

def interrupted(*arguments, original=owner.{name}):
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep({seconds})
    return original(*arguments)

owner.{name} = interrupted
"""


# In turn: robots.txt, the start page, tdmrep.json, seven sitemaps, the made-up URL, then the pages.
@pytest.mark.parametrize("responses", [1, 2, 3, 6, 11, 12, 14])
def test_closespider_pagecount(crawl_site, responses):
    stopped = crawl_site("-s", f"CLOSESPIDER_PAGECOUNT={responses}")
    assert "closespider_pagecount" in stopped.error()
    assert "Warning" not in stopped.stderr
    assert crawl_site().sitemap == WHOLE_SITE


def test_closing_while_pages_pass_the_pipelines(crawl_site):
    code = """
import asyncio
class Closing:
    @classmethod
    def from_crawler(cls, crawler):
        cls.crawler = crawler
        return cls()
    async def process_item(self, item):
        self.task = asyncio.create_task(self.crawler.engine.close_spider_async(reason="enough"))
        await asyncio.sleep(0.1)
        return item
"""
    stopped = crawl_site(settings="ITEM_PIPELINES = {'mine.Closing': 1}", code=code)
    assert "(enough)" in stopped.error()
    assert not (stopped.folder / "llms.txt").exists()


@pytest.mark.parametrize("seconds", [0.2, 4])
@pytest.mark.parametrize("name", ["menus", "depth_counts"], ids=["outline", "files"])
def test_sigterm_while_a_thread_uses_the_snapshot(crawl_site, name, seconds):
    stopped = crawl_site(
        settings=SIGNAL_IN.format(module="sitecrawl.snapshot.run", owner="Run", name=name, seconds=seconds)
    )
    assert stopped.status in (0, 143), stopped.stderr
    assert "Traceback" not in stopped.stderr
    assert crawl_site().sitemap == WHOLE_SITE


def test_sigterm_does_not_stop_the_files_halfway_into_place(crawl_site):
    stopped = crawl_site(
        settings=SIGNAL_IN.format(module="sitecrawl.storage.local", owner="LocalFolder", name="put", seconds=4)
    )
    assert stopped.status == 143
    assert stopped.sitemap == WHOLE_SITE


def test_sigterm_while_the_pipelines_close_leaves_a_whole_feed(crawl_site, tmp_path):
    code = """
import asyncio, os, signal
class Flushing:
    async def close_spider(self):
        os.kill(os.getpid(), signal.SIGTERM)
        await asyncio.sleep(0.2)
"""
    crawl_site("-O", "feed.json", settings="ITEM_PIPELINES = {'mine.Flushing': 1}", code=code)
    assert len(json.loads((tmp_path / "feed.json").read_text())) == len(WHOLE_SITE)
