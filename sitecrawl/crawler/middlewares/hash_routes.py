"""All the hash routes of an app, like `/#/guide`, share one document, which is fetched once."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from sitecrawl.crawler import signals
from sitecrawl.models import Page


class HashRoutesMiddleware:
    """Answers the request for a hash route with the document of an app that has been rendered."""

    def __init__(self, crawler: Crawler) -> None:
        self._documents: dict[str, Response] = {}
        crawler.signals.connect(self._keep_document, signals.page_rendered)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> Response | None:
        address, is_route, _ = request.url.partition("#")
        document = self._documents.get(address) if is_route else None
        return document and document.replace(url=request.url, request=request)

    def _keep_document(self, page: Page, response: Response) -> None:
        if any("#" in url for url in (page.url, *page.links)):
            self._documents[response.url.partition("#")[0]] = response
