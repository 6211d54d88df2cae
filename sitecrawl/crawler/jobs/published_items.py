"""Sends the published pages through the item pipelines and to the feeds, once the crawl has ended."""

import asyncio

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.python.failure import Failure

from sitecrawl.crawler.errors import StoppingError
from sitecrawl.crawler.fetch import is_closing
from sitecrawl.crawler.items import page_in_progress
from sitecrawl.publish.edits import PageEditor
from sitecrawl.publish.site import PublishedSite


async def send_published_pages(crawler: Crawler, site: PublishedSite) -> None:
    """CONCURRENT_ITEMS at a time, so that a slow pipeline does not fill the memory. Raises StoppingError."""
    scraper, pages = crawler.engine.scraper, site.pages()
    section_names: dict[str, str] = {}

    async def send_some() -> None:
        for page in pages:
            page.section = section_names.get(page.section, page.section)
            page_in_progress.set(PageEditor(site.run, page, section_names))
            await scraper.start_itemproc_async(page, response=None)
            await asyncio.sleep(0)  # Yield to the event loop, or synchronous pipelines would block Ctrl-C.
            if is_closing(crawler):
                return

    async def send_all(failure: Failure) -> None:
        await asyncio.gather(*(send_some() for _ in range(crawler.settings.getint("CONCURRENT_ITEMS"))))

    if not is_closing(crawler):
        # Scrapy hangs if it closes while processing an item that belongs to no request. So the items are sent from the
        # errback of a dummy request, which the scraper waits for.
        failure = Failure(IgnoreRequest())  # type: ignore[no-untyped-call]
        sending = scraper.enqueue_scrape(failure, Request("data:,", errback=send_all))
        await asyncio.shield(maybe_deferred_to_future(sending))
    if is_closing(crawler):
        raise StoppingError
