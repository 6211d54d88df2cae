"""What our pipelines share."""

from abc import ABC, abstractmethod
from typing import Any, Self

from scrapy.crawler import Crawler

from sitecrawl.crawler.spider import SiteSpider
from sitecrawl.crawler.walk import Walk
from sitecrawl.models import Visit


class VisitPipeline(ABC):
    """Works on visits, and lets other items by. None of them waits, so a visit passes all three at once."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        spider = self._crawler.spider
        if isinstance(item, Visit) and isinstance(spider, SiteSpider) and spider.context.walk:
            self.process_visit(item, spider.context.walk)
        return item

    @abstractmethod
    def process_visit(self, visit: Visit, walk: Walk) -> None: ...
