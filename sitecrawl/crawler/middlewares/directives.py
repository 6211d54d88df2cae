"""Obeys noindex and nofollow, from X-Robots-Tag headers and meta tags."""

from datetime import UTC, datetime
from typing import Any, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from sitecrawl.models import Outcome, Page, Verdict, Visit
from sitecrawl.web.directives import Directives, read_directives

OWN_REQUEST = "sitecrawl_lead"
"""Request meta that our own spider's requests have."""

_FOUND = "sitecrawl_directives"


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
    """For any other spider, it drops the items of a noindex page and the requests of a nofollow one."""

    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if isinstance(item, Visit):
            obey_directives(self.crawler, item)
        elif self._of(response).noindex:
            return None
        return item

    def get_processed_request(self, request: Request, response: Response | None) -> Request | None:
        return None if self._of(response).nofollow else request

    def _of(self, response: Response | None) -> Directives:
        if response is None or response.request is None or OWN_REQUEST in response.meta:
            return Directives()
        if _FOUND not in response.meta or response.meta[_FOUND][0] != response.url:
            tags = response.css("meta[name][content]") if isinstance(response, HtmlResponse) else []
            page = Page(response.url, robots_tags=[(tag.attrib["name"].lower(), tag.attrib["content"]) for tag in tags])
            headers = [("X-Robots-Tag", value.decode("latin-1")) for value in response.headers.getlist("X-Robots-Tag")]
            response.meta[_FOUND] = response.url, directives_for(self.crawler, headers, page)
        return cast("Directives", response.meta[_FOUND][1])
