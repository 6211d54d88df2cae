"""`scrapy crawl`, with our display and an exit status that says whether anything was published."""

import argparse

from scrapy.commands import crawl

from sitecrawl.crawler.bridge import options_from
from sitecrawl.crawler.crawl_job import CrawlJob
from sitecrawl.crawler.runner import SCRAPY_LOG_VERBOSITY, run_crawler
from sitecrawl.crawler.spider import SiteSpider
from sitecrawl.terminal.display import Display
from sitecrawl.terminal.exits import exit_on_error


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        if args == [SiteSpider.name]:
            assert self.settings is not None
            with exit_on_error():
                self._options = options_from(opts.spargs, self.settings)
            if self._options.verbose >= SCRAPY_LOG_VERBOSITY:
                self.settings.set("LOG_LEVEL", "DEBUG", priority="spider")
            elif opts.logfile:
                self.settings.set("LOG_LEVEL", "INFO", priority="spider")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if args != [SiteSpider.name]:
            super().run(args, opts)
            return
        assert self.crawler_process
        crawler = self._create_crawler(SiteSpider.name)
        with exit_on_error(), Display(self._options) as display:
            display.summarize(run_crawler(self.crawler_process, crawler, CrawlJob(self._options), display))
