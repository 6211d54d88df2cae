"""The two items of a crawl.

A PageItem is one URL's answer. It passes our pipelines as it is fetched, and ends in the snapshot. A PublishedPage is a
line of pages.jsonl. It passes the user's pipelines and the feeds once the crawl has ended, since until then a page
may still turn out to be a duplicate. Both are defined in `models`, because the layers below Scrapy use them too.
"""

from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

from itemadapter import ItemAdapter
from itemadapter.adapter import AdapterInterface

from sitecrawl.models import PageItem, PublishedPage
from sitecrawl.publish.edits import PageEditor

__all__ = ["PageItem", "PublishedPage", "page_in_progress"]

page_in_progress: ContextVar[PageEditor | None] = ContextVar("page_in_progress", default=None)
"""The editor of the page now in the pipelines. It is kept beside the item, which a pipeline may replace."""


class PublishedPageAdapter(AdapterInterface):
    """Lets `ItemAdapter` add fields to a PublishedPage, which its adapter for dataclasses refuses."""

    @classmethod
    def is_item_class(cls, item_class: type) -> bool:
        return issubclass(item_class, PublishedPage)

    def __getitem__(self, name: str) -> Any:
        return vars(self.item)[name]

    def __setitem__(self, name: str, value: Any) -> None:
        vars(self.item)[name] = value

    def __delitem__(self, name: str) -> None:
        del vars(self.item)[name]

    def __iter__(self) -> Iterator[str]:
        yield from vars(self.item)

    def __len__(self) -> int:
        return len(vars(self.item))


ItemAdapter.ADAPTER_CLASSES = type(ItemAdapter.ADAPTER_CLASSES)([PublishedPageAdapter, *ItemAdapter.ADAPTER_CLASSES])  # type: ignore[call-arg]
