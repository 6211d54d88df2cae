"""`scrapy runspider`, with an exit status that says whether a subclass of the site spider published."""

import argparse

from pydispatch import dispatcher
from scrapy import Spider
from scrapy.commands import runspider
from scrapy.signalmanager import SignalManager
from scrapy.signals import spider_closed

from sitecrawl.crawler.spider import SiteSpider


class Command(runspider.Command):
    """Exits with 1 if a site spider published nothing. Scrapy's command exits with 0 once the spider has started."""

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        # The crawler does not exist yet, so listen to the signals of any sender.
        SignalManager(dispatcher.Any).connect(self._on_spider_closed, spider_closed)
        super().run(args, opts)

    def _on_spider_closed(self, spider: Spider) -> None:
        if isinstance(spider, SiteSpider) and spider.result is None:
            self.exitcode = 1
