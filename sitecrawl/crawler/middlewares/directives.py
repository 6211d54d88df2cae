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


def obey_directives(crawler: Crawler, visit: Visit) -> None:
    if visit.document and not visit.redirect:
        directives = directives_for(crawler, visit.headers, visit.document.page)
        visit.nofollow = directives.nofollow
        if directives.noindex:
            visit.verdict = Verdict(Outcome.NOINDEX, directives.noindex)


class DirectivesMiddleware(BaseSpiderMiddleware):
    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if isinstance(item, Visit):
            obey_directives(self.crawler, item)
        return item
