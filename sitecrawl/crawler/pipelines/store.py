"""Writes each page, its links and its outcome to the snapshot."""

import asyncio
from typing import NoReturn

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from sitecrawl.crawler import signals
from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.models import PageItem

# Pages are committed together. If the process is killed, those of this last moment are fetched again on resuming.
_MAX_UNCOMMITTED_SECONDS = 0.1


class StorePipeline(PagePipeline):
    """The last pipeline that a PageItem reaches."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._timer: asyncio.TimerHandle | None = None
        self._has_failed = False
        crawler.signals.connect(self._commit, signals.batch_fetched)
        crawler.signals.connect(self._on_failure, signals.crawl_failed)

    async def process_page(self, item: PageItem) -> NoReturn:
        # A page that failed only because we are stopping must get no outcome, so that the next run fetches it.
        if self.crawler.engine.running and not self._has_failed:
            self.state.frontier.store(item)
            self._commit_soon()
            self.crawler.signals.send_catch_log(signals.page_stored, item=item)
            if page := item.page_to_publish:
                await self.crawler.signals.send_catch_log_async(
                    signals.page_read, page=page, spider=self.crawler.spider
                )
        raise DropItem("stored in the snapshot", log_level="DEBUG")

    def close_spider(self) -> None:
        self._commit()

    def _commit_soon(self) -> None:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(_MAX_UNCOMMITTED_SECONDS, self._commit)

    def _commit(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
            try:
                self.state.frontier.commit()
            except Exception as error:  # noqa: BLE001 - the event loop would only log it
                signals.fail(self.crawler, error)

    def _on_failure(self) -> None:
        self._has_failed = True
