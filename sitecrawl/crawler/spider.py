"""The one spider. It runs a job, and turns each answer into a PageItem."""

import asyncio
import inspect
import logging
from collections.abc import AsyncIterator, Coroutine
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.signals import spider_closed, spider_error, spider_idle
from twisted.python.failure import Failure

from sitecrawl.crawler import meta, signals
from sitecrawl.crawler.download.failures import is_from_a_users_middleware
from sitecrawl.crawler.download.resolver import install_guard
from sitecrawl.crawler.errors import FetchError, HostRefusesError, StoppingError, bug_in
from sitecrawl.crawler.fetch import failure_of
from sitecrawl.crawler.jobs.base import JOB, Job
from sitecrawl.crawler.jobs.crawl import CrawlJob
from sitecrawl.crawler.middlewares.page_items import send_to_pipelines
from sitecrawl.crawler.option_settings import apply_options, options_from, options_in
from sitecrawl.crawler.parsing.parser import Parser
from sitecrawl.crawler.parsing.responses import ResponseReader, failed_item
from sitecrawl.errors import UsageError
from sitecrawl.models import Outcome, PageItem, PublishedPage
from sitecrawl.options import MISSING_URL, CrawlOptions, FetchOptions, WalkOptions
from sitecrawl.publish.site import lone_page
from sitecrawl.web.urls import site_of

FAILURE_LOG_LEVEL = "SITECRAWL_FAILURE_LOG_LEVEL"
"""The setting for the log level of the error that ends a crawl. Our commands print that error, so they lower it."""


class SiteSpider(Spider):
    """Crawls a site. It takes every option of `sitecrawl crawl` as an argument: `-a url=example.com -a max_depth=3`.

    A subclass gives an option a default, or declares an argument of its own, with a class attribute.
    """

    name = "site"
    options: FetchOptions | None
    """None if no URL was given, as under `scrapy shell`."""
    result: object = None
    """The job's result, once the spider has closed."""
    error: BaseException | None = None
    """Why there is no result."""

    def __init__(self, *args: Any, **arguments: Any) -> None:
        own = {name: arguments.pop(name) for name in list(arguments) if self._is_own_argument(name)}
        super().__init__(*args, **own)
        self._arguments = arguments
        self._job: Job[Any, object] | None = None
        self._job_task: asyncio.Task[None] | None = None
        self._has_job_run = self._is_closing = False
        self._closers: list[asyncio.Task[None]] = []

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        settings["ADDONS"].setdefault("sitecrawl.crawler.addon.SitecrawlAddon", 0, priority="spider")

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        """Raises UsageError."""
        spider = super().from_crawler(crawler, *args, **arguments)
        spider._prepare()  # noqa: SLF001
        return spider

    async def start(self) -> AsyncIterator[Any]:
        """The job sends its requests through the scheduler, so there are no start requests."""
        self._job_task = asyncio.create_task(self._run_job())
        return
        yield

    async def parse(self, response: Response) -> AsyncIterator[PageItem | PublishedPage | Request]:
        """Yields a PageItem. Outside a crawl, as under `scrapy parse`, it yields a PublishedPage instead."""
        if meta.FRONTIER_URL in response.meta:
            yield await self._reader.read(response)
        elif self._job_task:
            self.logger.warning("%s is no page of the crawl; give its request a callback of your own", response.url)
        else:
            try:
                yield lone_page((await self._parser.response(response.url, response)).page)
            except FetchError as error:
                self.logger.error("%s", error.fatal(response.url))

    async def download_failed(self, failure: Failure) -> None:
        """The errback of every page's request."""
        request, error = failure.request, failure.value  # type: ignore[attr-defined]
        assert error
        if isinstance(error, HostRefusesError) and self._is_a_further_host(request.url):
            error = FetchError(Outcome.FAILED, "its host keeps refusing us", "try again later")
        # A request that was dropped because we are stopping has no outcome yet; the next run sends it.
        if isinstance(cause := failure_of(self.crawler, error, request.url), FetchError):
            await send_to_pipelines(self.crawler, failed_item(request, cause))

    def _is_a_further_host(self, url: str) -> bool:
        options = self.options
        if not isinstance(options, WalkOptions) or site_of(url) == site_of(options.start_url):
            return False
        return options.filters.allows_host_of(url)

    async def _finish(self) -> None:
        """Closes the job, and with it the snapshot, now that no response, pipeline or thread can still use it."""
        if self._job_task:
            await asyncio.wait([self._job_task])
        try:
            if self._job:
                self.result = await self._job.close(self.error, has_run=self._has_job_run)
        except Exception as error:  # noqa: BLE001 - whoever started the spider raises it again
            self.error = error
        if self.error:
            self.crawler.stats.set_value("sitecrawl/error", str(self.error))

    def _on_closed(self) -> None:
        self._parser.close()
        if self.error:
            level = self.settings.getint(FAILURE_LOG_LEVEL, logging.ERROR)
            self.logger.log(level, "Nothing was published: %s", self.error)

    @classmethod
    def _is_own_argument(cls, name: str) -> bool:
        """True for a subclass's own attribute that is no option, and for names like Scrapyd's `_job`."""
        is_declared = hasattr(cls, name) or any(name in inspect.get_annotations(base) for base in cls.__mro__)
        is_ours = hasattr(SiteSpider, name) or name in CrawlOptions.model_fields
        return name.startswith("_") or (is_declared and not is_ours)

    def _prepare(self) -> None:
        crawler, settings = self.crawler, self.crawler.settings
        attributes = {name: getattr(self, name, None) for name in CrawlOptions.model_fields if name != "name"}
        # `scrapy shell` makes its spider after the settings are final.
        if settings.frozen:
            self.options = None
        else:
            self.options = options_in(settings) or options_from(self._arguments, attributes, settings)
        if self.options:
            apply_options(self.options, settings)
            install_guard(self.options)
        self._parser, self._reader = Parser(self.options), ResponseReader(crawler)
        crawler.signals.connect(self._stay_open, spider_idle)
        crawler.signals.connect(self._on_spider_error, spider_error)
        crawler.signals.connect(self._on_failure, signals.crawl_failed)
        crawler.signals.connect(self._cancel_job, signals.pipelines_closing)
        crawler.signals.connect(self._finish, signals.pipelines_ended)
        crawler.signals.connect(self._on_closed, spider_closed)

    async def _run_job(self) -> None:
        try:
            if self.options is None:
                raise UsageError(MISSING_URL)
            job_class = self.settings.get(JOB, CrawlJob)
            self._job = job_class(self.crawler, self.options, self._parser, self.download_failed)
            await self._job.run()
        except StoppingError:
            return
        except Exception as error:  # noqa: BLE001 - whoever started the spider raises it again
            signals.fail(self.crawler, error)
        else:
            self._has_job_run = True
            self._close_with(self.crawler.engine.close_spider_async(reason="finished"))

    def _stay_open(self) -> None:
        if self._job_task:
            raise DontCloseSpider

    def _on_spider_error(self, failure: Failure) -> None:
        """Fails the crawl. Scrapy would log the error and go on, and the page would be silently missing."""
        assert failure.value
        error = failure.value
        if is_from_a_users_middleware(error):
            error = bug_in("A spider middleware or callback", error)
        signals.fail(self.crawler, error)

    def _on_failure(self, error: BaseException) -> None:
        if self.error is not None:
            return
        self.error = error
        if not self._is_closing:
            self._cancel_job()
            self._close_with(self.crawler.stop_async())

    def _cancel_job(self) -> None:
        if self._job_task and not self._is_closing:
            self._job_task.cancel()
        self._is_closing = True

    def _close_with(self, closing: Coroutine[Any, Any, None]) -> None:
        """Runs `closing` as a separate task: closing waits for the job's task, so the job cannot await it."""
        self._closers.append(asyncio.create_task(closing))
