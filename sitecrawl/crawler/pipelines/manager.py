"""Scrapy's pipeline manager only logs a pipeline's error, and still calls the crawl finished. This one fails it."""

from typing import Any

from scrapy.exceptions import DropItem
from scrapy.pipelines import ItemPipelineManager

from sitecrawl.crawler import signals
from sitecrawl.crawler.errors import StoppingError, bug_in
from sitecrawl.models import PageItem


class PipelineManager(ItemPipelineManager):
    """Also sends `pipelines_closed` once every pipeline has closed without an error. The files are written then."""

    async def process_item_async(self, item: Any) -> Any:
        assert self.crawler
        try:
            return await super().process_item_async(item)
        except DropItem:
            raise
        except Exception as error:
            if not isinstance(item, PageItem):
                self._fail(error)
            elif not isinstance(error, StoppingError):
                signals.fail(self.crawler, error)
            raise

    async def close_spider_async(self) -> None:
        assert self.crawler
        self.crawler.signals.send_catch_log(signals.pipelines_closing)
        try:
            await super().close_spider_async()
        except Exception as error:
            self._fail(error)
            raise
        else:
            try:
                await signals.send_or_raise(self.crawler, signals.pipelines_closed)
            except Exception as error:  # noqa: BLE001 - it ends the crawl
                signals.fail(self.crawler, error)
        finally:
            await self.crawler.signals.send_catch_log_async(signals.pipelines_ended)

    def _fail(self, error: Exception) -> None:
        assert self.crawler
        signals.fail(self.crawler, bug_in("An item pipeline", error))
