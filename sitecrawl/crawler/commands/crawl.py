"""`scrapy crawl`, with our display and an exit status that says whether anything was published."""

import argparse
import os
from pathlib import Path

from scrapy.commands import crawl

from sitecrawl.crawler.bridge import options_from
from sitecrawl.crawler.crawl_job import CrawlJob
from sitecrawl.crawler.runner import SCRAPY_LOG_VERBOSITY, run_crawler
from sitecrawl.crawler.spider import SiteSpider
from sitecrawl.errors import StorageError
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
            for uri in crawler.settings.getdict("FEEDS"):
                _check_feed(str(uri))
            display.summarize(run_crawler(self.crawler_process, crawler, CrawlJob(self._options), display))
            if any(name.startswith("feedexport/failed_count") for name in crawler.stats.get_stats()):
                raise StorageError("The files were published, but a feed could not be stored; see the log above.")


def _check_feed(uri: str) -> None:
    """Scrapy would find out at the end of the crawl, and exit 0."""
    if ":" in uri or "%" in uri:
        return
    nearest = next(path for path in (Path(uri).absolute(), *Path(uri).absolute().parents) if path.exists())
    if nearest.is_dir() == (nearest == Path(uri).absolute()) or not os.access(nearest, os.W_OK):
        raise StorageError(f"Cannot write the feed {uri}; choose another path for it.")
