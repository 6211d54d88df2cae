"""Writes sitemap.xml, llms.txt, llms-full.txt and the other files, from the pages as the user's pipelines left them."""

import json
from typing import Any, Self

from itemadapter import ItemAdapter, is_item
from scrapy.crawler import Crawler
from scrapy.signals import item_dropped
from scrapy.utils.serialize import ScrapyJSONEncoder

from sitecrawl.crawler import signals
from sitecrawl.crawler.items import page_in_progress
from sitecrawl.crawler.threads import in_thread
from sitecrawl.errors import CrawlError
from sitecrawl.publish.publication import Publication


class PublishPipeline:
    """The last pipeline. It records each edit and drop, and writes the files once all the others have closed."""

    def __init__(self, crawler: Crawler) -> None:
        self._publication: Publication | None = None
        self._has_failed = False
        crawler.signals.connect(self._record_drop, item_dropped)
        crawler.signals.connect(self._on_crawl_finished, signals.crawl_finished)
        crawler.signals.connect(self._on_failure, signals.crawl_failed)
        crawler.signals.connect(self._write_files, signals.pipelines_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if (editor := page_in_progress.get()) is None:
            return item
        if not is_item(item):
            raise CrawlError(
                f"An item pipeline returned {type(item).__name__} for {editor.url}, so the old files stay; "
                "return the item, or raise DropItem."
            )
        fields = ItemAdapter(item)
        # Serialize the fields as a JSON feed would, so that a pipeline may add a date or a set. NaN becomes null.
        written = json.dumps(fields.asdict(), cls=ScrapyJSONEncoder)
        derived = editor.edit(json.loads(written, parse_constant=lambda name: None))
        fields.update({name: value for name, value in derived.items() if name in fields})
        return item

    def _record_drop(self, exception: Exception) -> None:
        if editor := page_in_progress.get():
            editor.drop(str(exception))

    def _on_crawl_finished(self, publication: Publication) -> None:
        self._publication = publication

    def _on_failure(self) -> None:
        self._has_failed = True

    async def _write_files(self) -> None:
        if self._publication and not self._has_failed:
            await in_thread(self._publication.write_files)
