"""Runs a job in this process. Twisted's reactor cannot restart, so a process can run only one."""

import asyncio
import gc
import logging
import signal
from collections.abc import Mapping
from contextlib import closing
from typing import Any, TypeVar, cast

from scrapy.crawler import AsyncCrawlerProcess, Crawler, CrawlerProcessBase
from scrapy.settings import Settings
from twisted.internet.task import LoopingCall
from twisted.logger import globalLogBeginner

from sitecrawl.crawler import signals
from sitecrawl.crawler.fetch import is_closing
from sitecrawl.crawler.jobs.base import JOB, Job, OptionsT
from sitecrawl.crawler.jobs.crawl import SEND_ITEMS, CrawlJob
from sitecrawl.crawler.jobs.list_urls import ListJob, LiveListJob
from sitecrawl.crawler.jobs.page import PageJob
from sitecrawl.crawler.option_settings import OPTIONS, SCRAPY_LOG_VERBOSITY
from sitecrawl.crawler.spider import FAILURE_LOG_LEVEL, SiteSpider
from sitecrawl.errors import CrawlError, StoppedError
from sitecrawl.events import Event, Listener, Notice, PageRead
from sitecrawl.models import Page
from sitecrawl.options import CrawlOptions, ListingOptions, LiveListingOptions, PageOptions

T = TypeVar("T")

_TICK = 0.1
_GRACE_SECONDS = 1
_GRACE_SECONDS_WHILE_CLOSING = 3
# These act only on a spider subclass's own requests, and our commands run no subclass.
_UNUSED = {
    "DOWNLOADER_MIDDLEWARES_BASE": [
        "scrapy.downloadermiddlewares.redirect.RedirectMiddleware",
        "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware",
    ],
    "SPIDER_MIDDLEWARES_BASE": ["scrapy.spidermiddlewares.httperror.HttpErrorMiddleware"],
}
_ONLY_FOR_THE_LOG = {
    "DOWNLOADER_MIDDLEWARES_BASE": ["scrapy.downloadermiddlewares.stats.DownloaderStats"],
    "SPIDER_MIDDLEWARES_BASE": ["scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware"],
    "EXTENSIONS_BASE": ["scrapy.extensions.logcount.LogCount", "scrapy.extensions.logstats.LogStats"],
}
_GOES_ON = "a crawl goes on from here when you run the same command again."


def run(job: type[Job[OptionsT, T]], options: OptionsT, listener: Listener, *, emits_pages: bool = False) -> T:
    """With `emits_pages`, the listener also gets a PageRead for each page. Raises SitecrawlError."""
    settings, has_log = Settings(), options.verbose >= SCRAPY_LOG_VERBOSITY
    settings.setmodule("sitecrawl.settings", priority="project")
    settings.setdict({JOB: job, SEND_ITEMS: False, "LOG_ENABLED": has_log})
    _remove_components(_UNUSED, settings)
    if not has_log:
        _remove_components(_ONLY_FOR_THE_LOG, settings)
    process = AsyncCrawlerProcess(settings)
    if not has_log:  # Or a record would be made for each request, and thrown away.
        logging.getLogger("scrapy").setLevel(logging.ERROR)
    crawler = process.create_crawler(SiteSpider)
    crawler.settings[OPTIONS] = options

    def emit_page(page: Page) -> None:
        listener(PageRead(page))

    if emits_pages:
        crawler.signals.connect(emit_page, signals.page_read)
    return cast("T", run_crawler(process, crawler, listener, {}))


def run_job_for(
    options: PageOptions | CrawlOptions | ListingOptions, listener: Listener, *, emits_pages: bool
) -> object:
    """Runs the job that `options` are for. Its result can be pickled."""
    if isinstance(options, PageOptions):
        return run(PageJob, options, listener)
    if isinstance(options, CrawlOptions):
        return run(CrawlJob, options, listener, emits_pages=emits_pages)
    job = LiveListJob if isinstance(options, LiveListingOptions) else ListJob
    with closing(run(job, options, listener)) as listing:
        return listing.whole()


def run_crawler(
    process: CrawlerProcessBase, crawler: Crawler, listener: Listener, arguments: Mapping[str, Any]
) -> object:
    """Run a SiteSpider to its end, and return its job's result. Raises SitecrawlError."""
    received, seen = _stop_on_signals(crawler), set[Notice]()

    def pass_on(event: Event) -> None:
        if isinstance(event, Notice):
            if event in seen:
                return
            seen.add(event)
        listener(event)

    crawler.signals.connect(pass_on, signals.event_sent)
    crawler.settings.set(FAILURE_LOG_LEVEL, logging.WARNING, priority="spider")
    # Until this is called, Twisted prints tracebacks of its own beside Scrapy's log.
    globalLogBeginner.beginLoggingTo([], redirectStandardIO=False)
    started = process.crawl(crawler, **arguments)
    # A signal does not wake the reactor on Windows, or if another thread gets it. This tick lets its handler run.
    LoopingCall(lambda: None).start(_TICK)
    gc.freeze()  # What is loaded by now lives to the end; the collector need not visit it again.
    process.start(install_signal_handlers=False)
    spider = cast("SiteSpider | None", crawler.spider)
    if spider and spider.result is not None:
        return spider.result
    if received:
        crawler.signals.send_catch_log(signals.process_exiting)
        raise StoppedError(f"Stopped by {signal.Signals(received[0]).name}; {_GOES_ON}", received[0])
    if isinstance(started, asyncio.Task) and started.done():
        started.result()
    if spider and spider.error:
        raise spider.error
    reason = crawler.stats.get_value("finish_reason", "no reason given")
    raise CrawlError(f"Scrapy closed the spider early ({reason}), so nothing was published; {_GOES_ON}")


def _remove_components(components: Mapping[str, list[str]], settings: Settings) -> None:
    for name, paths in components.items():
        for path in paths:
            settings[name].pop(path, None)


def _stop_on_signals(crawler: Crawler) -> list[int]:
    """On SIGINT or SIGTERM, gives Scrapy a moment to close and then stops the reactor. Returns the signals received.

    There is no need to wait for a slow server, since the snapshot is consistent at every instant.
    """
    received: list[int] = []
    stopping = []

    def stop(loop: Any) -> None:
        # If the engine is closing already, let it finish: stopping it now would not wait for pipelines and feeds.
        if crawler.spider and crawler.crawling and is_closing(crawler):
            loop.callLater(_GRACE_SECONDS_WHILE_CLOSING, loop.crash)
        else:
            loop.callLater(_GRACE_SECONDS, loop.crash)
            stopping.append(asyncio.ensure_future(crawler.stop_async()))

    def on_signal(number: int, frame: object) -> None:
        from twisted.internet import reactor  # An earlier import would install one before Scrapy does.

        received.append(number)
        cast("Any", reactor).callFromThread(stop, reactor)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)
    return received
