"""Sends requests through --proxy, and keeps them from private hosts when any proxy is in use."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from sitecrawl.crawler import meta
from sitecrawl.crawler.download.resolver import current_guard, proxies_for
from sitecrawl.crawler.errors import private_address
from sitecrawl.crawler.option_settings import options_in


class ProxyMiddleware:
    """Behind a proxy we never learn a host's address, so private hosts are recognized by their names."""

    def __init__(self, proxy: str | None) -> None:
        self._proxy = proxy

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        options = options_in(crawler.settings)
        if options is None or not proxies_for(options):
            raise NotConfigured
        return cls(options.proxy)

    def process_request(self, request: Request) -> None:
        if not current_guard().allows_url(request.url):
            raise private_address()
        if self._proxy:
            request.meta[meta.PROXY] = self._proxy
