"""Obeys noindex and nofollow, from X-Robots-Tag headers and meta tags."""

from datetime import UTC, datetime
from typing import Any

from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from sitecrawl.models import Outcome, Verdict, Visit
from sitecrawl.web.directives import read_directives


class DirectivesMiddleware(BaseSpiderMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._user_agent: str = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]

    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if isinstance(item, Visit) and item.document and not item.redirect:
            tags = item.document.page.robots_tags
            directives = read_directives(item.robots_headers, tags, self._user_agent, datetime.now(UTC))
            item.nofollow = directives.nofollow
            if directives.noindex:
                item.verdict = Verdict(Outcome.NOINDEX, directives.noindex)
        return item
