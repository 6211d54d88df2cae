"""Running a job in this process. Twisted's reactor cannot restart, so that works once."""

import asyncio
import gc
import signal
from importlib import import_module
from typing import Any, TypeVar, cast

from scrapy.crawler import AsyncCrawlerProcess, Crawler, CrawlerProcessBase
from scrapy.settings import Settings
from twisted.logger import globalLogBeginner

from sitecrawl.crawler.context import Job
from sitecrawl.crawler.spider import SiteSpider
from sitecrawl.errors import CrawlError, StoppedError
from sitecrawl.events import Listener

T = TypeVar("T")

SCRAPY_LOG_VERBOSITY = 3

_GRACE_SECONDS = 1
_ONLY_FOR_THE_LOG = {
    "DOWNLOADER_MIDDLEWARES_BASE": ["scrapy.downloadermiddlewares.stats.DownloaderStats"],
    "SPIDER_MIDDLEWARES_BASE": ["scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware"],
    "EXTENSIONS_BASE": ["scrapy.extensions.logcount.LogCount", "scrapy.extensions.logstats.LogStats"],
}
_GOES_ON = "a crawl goes on from here when you run the same command again."


def run(job: Job[T], listener: Listener) -> T:
    """Raises SitecrawlError."""
    # As they load, these inspect every frame of the stack, which is several times deeper where Scrapy imports them.
    for name in ("tls", "contextfactory"):
        import_module(f"scrapy.core.downloader.{name}")
    settings = Settings()
    settings.setmodule("sitecrawl.settings", priority="project")
    settings["SITECRAWL_YIELD_ITEMS"] = False
    if job.options.verbose >= SCRAPY_LOG_VERBOSITY:
        settings["LOG_LEVEL"] = "DEBUG"
    else:
        settings["LOG_ENABLED"] = False
        for name, paths in _ONLY_FOR_THE_LOG.items():
            for path in paths:
                settings[name].pop(path, None)
    process = AsyncCrawlerProcess(settings)
    return run_crawler(process, process.create_crawler(SiteSpider), job, listener)


def run_crawler(process: CrawlerProcessBase, crawler: Crawler, job: Job[T], listener: Listener) -> T:
    received = _stop_on_signals(crawler)
    # Until this is called, Twisted prints tracebacks of its own beside Scrapy's log.
    globalLogBeginner.beginLoggingTo([], redirectStandardIO=False)
    started = process.crawl(crawler, job=job, listener=listener)
    gc.freeze()  # What is loaded by now lives to the end; the collector need not visit it again.
    process.start(install_signal_handlers=False)
    spider = cast("SiteSpider | None", crawler.spider)
    if spider and spider.result is not None:
        return cast("T", spider.result)
    if received:
        job.cut_short()
        raise StoppedError(f"Stopped by {signal.Signals(received[0]).name}; {_GOES_ON}", received[0])
    if spider and spider.error:
        raise spider.error
    if isinstance(started, asyncio.Task) and started.done():
        started.result()
    reason = crawler.stats.get_value("finish_reason", "no reason given")
    raise CrawlError(f"Scrapy closed the spider early ({reason}), so nothing was published; {_GOES_ON}")


def _stop_on_signals(crawler: Crawler) -> list[int]:
    """Give Scrapy a moment to close, but wait for no slow server: the snapshot is safe at any instant."""
    from twisted.internet import reactor

    loop: Any = reactor
    received: list[int] = []
    stopping = []

    def stop() -> None:
        loop.callLater(_GRACE_SECONDS, loop.crash)
        stopping.append(asyncio.ensure_future(crawler.stop_async()))

    def on_signal(number: int, frame: object) -> None:
        received.append(number)
        loop.callFromThread(stop)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)
    return received
