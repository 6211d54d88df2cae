"""Commits a visit to the snapshot."""

from scrapy.exceptions import DropItem

from sitecrawl.crawler.pipelines.base import VisitPipeline
from sitecrawl.crawler.walk import Walk
from sitecrawl.models import Visit


class StorePipeline(VisitPipeline):
    def process_visit(self, visit: Visit, walk: Walk) -> None:
        walk.settle(visit)
        # A later page may still replace this one, so feeds get their items from the finished snapshot.
        raise DropItem("stored in the snapshot", log_level="DEBUG")
