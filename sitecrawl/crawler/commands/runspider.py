"""`scrapy runspider`, with an exit status that says whether a subclass of the site spider published."""

import argparse
from typing import Any

from scrapy.commands import runspider
from scrapy.crawler import Crawler

from sitecrawl.crawler.spider import SiteSpider


class Command(runspider.Command):
    """Scrapy's own exits with 0 whenever the spider could be started."""

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        super().run(args, opts)
        if isinstance(spider := self._crawler.spider, SiteSpider) and spider.result is None:
            self.exitcode = 1

    def _create_crawler(self, *arguments: Any) -> Crawler:
        self._crawler = super()._create_crawler(*arguments)
        return self._crawler
