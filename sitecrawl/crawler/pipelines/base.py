"""What the pipelines for PageItems share."""

from abc import ABC, abstractmethod
from typing import Any

from sitecrawl.crawler.state import CrawlComponent
from sitecrawl.models import PageItem


class PagePipeline(CrawlComponent, ABC):
    """Works on PageItems, and lets other items by."""

    async def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem):
            await self.process_page(item)
        return item

    @abstractmethod
    async def process_page(self, item: PageItem) -> None:
        """Change `item` in place."""
