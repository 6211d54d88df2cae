"""The one spider. It runs a job, and turns the frontier's answers into visits."""

import asyncio
import logging
from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from sitecrawl.crawler.bridge import apply_options, options_from
from sitecrawl.crawler.context import Context, Job
from sitecrawl.crawler.crawl_job import CrawlJob
from sitecrawl.crawler.failures import HostRefusesError, as_fetch_error
from sitecrawl.crawler.visits import failed_visit, read_visit
from sitecrawl.events import Listener
from sitecrawl.models import Visit


class SiteSpider(Spider):
    """Takes every option of `sitecrawl crawl` as an argument: `-a url=example.com -a max_depth=3`."""

    name = "site"
    job: Job[object]
    context: Context
    result: object = None
    error: Exception | None = None

    @classmethod
    def from_crawler(
        cls,
        crawler: Crawler,
        *args: Any,
        job: Job[object] | None = None,
        listener: Listener | None = None,
        **kwargs: Any,
    ) -> Self:
        spider = super().from_crawler(crawler, *args)
        spider.job = job or CrawlJob(options_from(kwargs, crawler.settings))
        spider.context = Context(crawler, spider.job.options, listener or (lambda event: None), spider.failed)
        apply_options(spider.job.options, crawler.settings)
        for signal in (signals.spider_error, signals.item_error):
            crawler.signals.connect(spider._abort, signal)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        try:
            self.result = await self.job.run(self.context)
        except Exception as error:  # noqa: BLE001 - whoever started the spider raises it again
            self.error = error
            self.log(f"Nothing was published: {error}", logging.WARNING)
            self._stopping = asyncio.create_task(self.crawler.stop_async())
            return
        if self.settings.getbool("SITECRAWL_YIELD_ITEMS", True):
            for item in self.job.items():
                yield item

    async def parse(self, response: Response) -> AsyncIterator[Visit | Request]:
        assert response.request
        visit = await read_visit(response.request, response, self.context)
        if isinstance(visit, Visit):
            await self.job.complete(visit)
        yield visit

    async def failed(self, failure: Failure) -> AsyncIterator[Visit]:
        assert failure.value
        if isinstance(failure.value, HostRefusesError):
            self._abort(failure)
        # A request that we dropped ourselves has no outcome yet; the next run sends it.
        if self.context.frontier.error or not self.crawler.engine.running:
            return
        visit = failed_visit(failure.request, as_fetch_error(failure.value))  # type: ignore[attr-defined]
        try:
            await self.job.complete(visit)
        except Exception as error:  # noqa: BLE001 - Scrapy would only log it, and the wave would wait for ever
            self.context.frontier.abort(error)
        yield visit

    def closed(self, reason: str) -> None:
        self.context.resources.close()

    def _abort(self, failure: Failure) -> None:
        """A visit that is lost on its way to the snapshot would hold up its wave for ever."""
        assert failure.value
        self.context.frontier.abort(failure.value)
