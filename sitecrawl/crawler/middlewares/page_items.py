"""Hands each PageItem to the pipelines, so that Scrapy's stats, item signals and feeds see only published pages."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.http import Response

from sitecrawl.models import PageItem


async def send_to_pipelines(crawler: Crawler, item: PageItem) -> None:
    # StorePipeline drops each PageItem once it has stored it. At any other error, PipelineManager has ended the crawl.
    with suppress(Exception):
        await crawler.engine.scraper.itemproc.process_item_async(item)


class PageItemsMiddleware:
    """The outermost spider middleware. Without it, each PageItem counts as a dropped item."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for each in result:
            if isinstance(each, PageItem):
                await send_to_pipelines(self._crawler, each)
            else:
                yield each
