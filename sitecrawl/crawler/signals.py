"""Our Scrapy signals, in the order in which a crawl sends them. Each docstring names the handler's arguments."""

import logging
from typing import Any

from scrapy.crawler import Crawler

from sitecrawl.events import Event, Notice

logger = logging.getLogger("sitecrawl")

# For users: see docs/extending.md.
event_sent = object()
"""`event`: a Phase, Progress or Notice, as the Python API's `progress` gets them."""
page_read = object()
"""`page`, `spider`: a Page has been read. A later step may still drop it. The handler may be async."""

# Between our own components.
snapshot_opened = object()
"""`files`: the SiteFiles of a crawl's snapshot. No request has been sent yet."""
run_started = object()
"""`state`: this CrawlState holds the run."""
frontier_seeded = object()
"""`scope`: the start page and the sitemaps are read, and the other pages come next."""
page_rendered = object()
"""`page`, `response`: the browser has made this Page from that response."""
page_stored = object()
"""`item`: a PageItem and its outcome are in the snapshot."""
batch_fetched = object()
"""Every URL that the scheduler was given has an outcome."""
layout_sample_fetched = object()
"""On a first run: the pages of a large wave that its layouts will be learnt from are stored, and the rest follow."""
wave_fetched = object()
"""Every URL of one wave has an outcome. A handler may queue some again."""
frontier_emptied = object()
"""Every URL has an outcome, and failures have had their last try."""
pages_fetched = object()
"""No further page is requested. A handler may still request other files, such as style sheets."""
all_fetched = object()
"""Nothing more is requested, and the run is finalized next."""
pages_read_again = object()
"""Stored pages may have been parsed again, so their content may differ from what the pipelines saw."""
crawl_finished = object()
"""`publication`: the last published page has passed the user's pipelines."""
pipelines_closing = object()
"""The spider is closing, for whatever reason, and no request is in progress."""
pipelines_closed = object()
"""Every pipeline's `close_spider` has returned without an error."""
pipelines_ended = object()
"""Nothing more happens in the pipelines, whether or not they closed well. `spider_closed` comes next."""
crawl_failed = object()
"""`error`: the crawl must stop and publish nothing."""
process_exiting = object()
"""SIGINT or SIGTERM has stopped the reactor, and the process is about to exit."""


def emit(crawler: Crawler, event: Event) -> None:
    crawler.signals.send_catch_log(event_sent, event=event)


def warn(crawler: Crawler, notice: Notice) -> None:
    logger.warning("%s", notice)
    emit(crawler, notice)


def fail(crawler: Crawler, error: BaseException) -> None:
    """End the crawl with `error`. Raising it inside a component would not do that: Scrapy only logs it."""
    crawler.signals.send_catch_log(crawl_failed, error=error)


async def send_or_raise(crawler: Crawler, signal: object, **arguments: Any) -> None:
    """Send a signal, wait for its handlers, and raise what one of them raised."""
    for _, result in await crawler.signals.send_catch_log_async(signal, dont_log=Exception, **arguments):
        if isinstance(result, Exception):
            raise result
