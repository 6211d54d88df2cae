"""Counts the requests that reach the site."""

from collections import Counter

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.signals import request_reached_downloader

from sitecrawl.crawler import meta, signals
from sitecrawl.crawler.state import CrawlComponent
from sitecrawl.snapshot.requests import add_requests


class RequestCounter(CrawlComponent):
    """An extension. The counts go to the snapshot, so that those of a resumed run add up."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._counts = Counter[tuple[str, str]]()
        crawler.signals.connect(self._count, request_reached_downloader)
        crawler.signals.connect(self._save, signals.batch_fetched)
        crawler.signals.connect(self._save, signals.all_fetched)

    def _count(self, request: Request) -> None:
        if request.meta.get(meta.PLAYWRIGHT):  # Not sent: the browser is given the HTML that we already have.
            return
        if url := request.meta.get(meta.FRONTIER_URL):
            self._counts[url.key, ""] += 1
        elif meta.IS_A_STYLE_SHEET in request.meta:
            self._counts["", "style sheets"] += 1
        else:
            purpose = "scripts and data" if meta.TICKET in request.meta else "robots.txt, sitemaps and checks"
            self._counts["", purpose] += 1

    def _save(self) -> None:
        if not self.state.options.source_folder:
            add_requests(self.state.run, self._counts)
        self._counts.clear()
