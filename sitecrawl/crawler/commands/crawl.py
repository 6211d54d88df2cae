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
        loader = self.crawler_process.spider_loader
        if any("://" in each for each in args):  # Scrapy's traceback would show the URL with its password.
            with exit_on_error():
                raise UsageError("A URL is not a spider's name; write it like: scrapy crawl site -a url=example.com")
        if len(args) != 1 or args[0] not in loader.list() or not issubclass(loader.load(args[0]), SiteSpider):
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

    def _crawl(self, crawler: Crawler, arguments: dict[str, str]) -> None:
        assert self.crawler_process
        with ExitStack() as stack:
            # The options are known only once the spider has been made.
            display = cache(lambda: stack.enter_context(Display(options_in(crawler.settings) or Options())))
            summary = run_crawler(self.crawler_process, crawler, lambda event: display()(event), arguments)
            assert isinstance(summary, Summary)
            display().summarize(summary)


def _check_feed(uri: str) -> None:
    """Scrapy would find out at the end of the crawl, and exit 0."""
    if ":" in uri.removeprefix(Path(uri).drive) or "%" in uri:
        return
    nearest = next(path for path in (Path(uri).absolute(), *Path(uri).absolute().parents) if path.exists())
    if nearest.is_dir() == (nearest == Path(uri).absolute()) or not os.access(nearest, os.W_OK):
        raise StorageError(f"Cannot write the feed {uri}; choose another path for it.")
