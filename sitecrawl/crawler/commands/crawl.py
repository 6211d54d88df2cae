"""`scrapy crawl`, with our display and an exit status that says whether anything was published."""

import argparse
import os
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from scrapy.commands import crawl
from scrapy.crawler import Crawler

from sitecrawl.crawler.option_settings import options_in
from sitecrawl.crawler.process.runner import run_crawler
from sitecrawl.crawler.spider import SiteSpider
from sitecrawl.errors import StorageError, UsageError
from sitecrawl.events import Summary
from sitecrawl.options import Options
from sitecrawl.terminal.display import Display
from sitecrawl.terminal.exits import exit_on_error


class Command(crawl.Command):
    """Runs the site spider and its subclasses as `sitecrawl crawl` does, and any other spider as Scrapy does."""

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.crawler_process
        if any("://" in each for each in args):  # Scrapy's traceback would show the URL with its password.
            with exit_on_error():
                raise UsageError("A URL is not a spider's name; write it like: scrapy crawl site -a url=example.com")
        if len(args) != 1 or not self._is_a_site_spider(args[0]):
            super().run(args, opts)
            return
        crawler = self.crawler_process.create_crawler(args[0])
        if opts.logfile:
            crawler.settings.set("LOG_LEVEL", "INFO", priority="spider")
        with exit_on_error():
            for uri in crawler.settings.getdict("FEEDS"):
                _check_feed(str(uri))
            self._crawl(crawler, opts.spargs)
            if any(name.startswith("feedexport/failed_count") for name in crawler.stats.get_stats()):
                raise StorageError("The files were published, but a feed could not be stored; see the log above.")

    def _is_a_site_spider(self, name: str) -> bool:
        assert self.crawler_process
        loader = self.crawler_process.spider_loader
        return name in loader.list() and issubclass(loader.load(name), SiteSpider)

    def _crawl(self, crawler: Crawler, arguments: dict[str, str]) -> None:
        assert self.crawler_process
        with ExitStack() as stack:
            # The options are known only once the spider has been made.
            display = cache(lambda: stack.enter_context(Display(options_in(crawler.settings) or Options())))
            summary = run_crawler(self.crawler_process, crawler, lambda event: display()(event), arguments)
            assert isinstance(summary, Summary)
            display().summarize(summary)


def _check_feed(uri: str) -> None:
    """Raises StorageError if a local feed cannot be written. Scrapy would find out after the crawl, and exit 0."""
    has_a_scheme = ":" in uri.removeprefix(Path(uri).drive)
    if has_a_scheme or "%" in uri:
        return
    if not _is_writable(Path(uri).absolute()):
        raise StorageError(f"Cannot write the feed {uri}; choose another path for it.")


def _is_writable(file: Path) -> bool:
    if file.exists():
        return not file.is_dir() and os.access(file, os.W_OK)
    nearest = next(parent for parent in file.parents if parent.exists())
    return nearest.is_dir() and os.access(nearest, os.W_OK)
