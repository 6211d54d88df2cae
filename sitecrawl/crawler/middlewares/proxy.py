"""Sends requests through --proxy. Behind any proxy we never learn an address, so the inward rule goes by names."""

from typing import Self
from urllib.parse import urlsplit
from urllib.request import getproxies

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from sitecrawl.crawler.failures import inward_error
from sitecrawl.crawler.resolver import guard
from sitecrawl.options import FetchOptions
from sitecrawl.web.urls import is_public


class ProxyMiddleware:
    def __init__(self, proxy: str | None) -> None:
        self._proxy = proxy

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        options: FetchOptions = crawler.spider.job.options  # type: ignore[union-attr]
        proxies = (
            [options.proxy] if options.proxy else [url for kind, url in getproxies().items() if kind.startswith("http")]
        )
        if not proxies:
            raise NotConfigured
        guard.trusted_hosts |= {urlsplit(url if "://" in url else f"//{url}").hostname or "" for url in proxies}
        return cls(options.proxy)

    def process_request(self, request: Request) -> None:
        is_guarded = is_public(f"//{guard.start_host}") if guard.is_on is None else guard.is_on
        if is_guarded and not is_public(request.url):
            raise inward_error()
        if self._proxy:
            request.meta["proxy"] = self._proxy
