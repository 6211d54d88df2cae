"""Obeys noindex and nofollow, from X-Robots-Tag headers and meta tags."""

from datetime import UTC, datetime
from typing import Any

from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from sitecrawl.models import Outcome, Page, Verdict, Visit
from sitecrawl.web.directives import Directives, read_directives


def directives_for(crawler: Crawler, headers: list[tuple[str, str]], page: Page) -> Directives:
    user_agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
    values = [value for name, value in headers if name == "X-Robots-Tag"]
    return read_directives(values, page.robots_tags, user_agent, datetime.now(UTC))


class DirectivesMiddleware(BaseSpiderMiddleware):
    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if isinstance(item, Visit) and item.document and not item.redirect:
            directives = directives_for(self.crawler, item.headers, item.document.page)
            item.nofollow = directives.nofollow
            if directives.noindex:
                item.verdict = Verdict(Outcome.NOINDEX, directives.noindex)
        return item
