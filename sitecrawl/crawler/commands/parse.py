"""`scrapy parse URL`, which shows what the site spider reads from one page."""

import argparse

from scrapy import Request
from scrapy.commands import parse

from sitecrawl.crawler.spider import SiteSpider


class Command(parse.Command):
    """Uses the site spider unless another one claims the URL, and gives it that URL as its `url` argument."""

    def set_spidercls(self, url: str, opts: argparse.Namespace) -> None:
        assert self.crawler_process
        if not opts.spider and not self.crawler_process.spider_loader.find_by_request(Request(url)):
            opts.spider = SiteSpider.name
        super().set_spidercls(url, opts)
        if self.spidercls and issubclass(self.spidercls, SiteSpider):
            opts.spargs.setdefault("url", url)
