"""Obeys noindex and nofollow, from X-Robots-Tag headers and meta tags."""

from datetime import UTC, datetime
from typing import Any, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from sitecrawl.crawler import meta
from sitecrawl.crawler.middlewares.robots import robots_user_agent
from sitecrawl.models import Outcome, Page, PageItem, Verdict
from sitecrawl.web.directives import Directives, read_directives
from sitecrawl.web.statuses import REFUSALS


def directives_for(crawler: Crawler, headers: list[tuple[str, str]], page: Page) -> Directives:
    values = [value for name, value in headers if name == "X-Robots-Tag"]
    return read_directives(values, page.robots_tags, robots_user_agent(crawler), datetime.now(UTC))


class DirectivesMiddleware(BaseSpiderMiddleware):
    """Marks a PageItem as noindex or nofollow. Other items and requests from such a page are dropped."""

    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if isinstance(item, PageItem):
            self.mark(item)
            self._mark_refusal(item, response)
        elif self._directives_of(response).noindex:
            return None
        return item

    def get_processed_request(self, request: Request, response: Response | None) -> Request | None:
        """A request with FRONTIER_URL is a page's redirect to itself (say, to https), so nofollow does not apply."""
        return None if meta.FRONTIER_URL not in request.meta and self._directives_of(response).nofollow else request

    def mark(self, item: PageItem) -> None:
        if item.document and not item.redirect:
            directives = directives_for(self.crawler, item.headers, item.document.page)
            item.nofollow = directives.nofollow
            if directives.noindex:
                item.verdict = Verdict(Outcome.NOINDEX, directives.noindex)

    def _mark_refusal(self, item: PageItem, response: Response | None) -> None:
        """A refusal, such as a 403, that also says noindex is deliberate, so the last good copy must not replace it."""
        is_refused = item.verdict.outcome is Outcome.HTTP_ERROR and item.status in REFUSALS
        if is_refused and (rule := self._directives_of(response).noindex):
            item.verdict = Verdict(Outcome.NOINDEX, f"{item.verdict.detail} with {rule}")

    def _directives_of(self, response: Response | None) -> Directives:
        if response is None or response.request is None:
            return Directives()
        if meta.DIRECTIVES not in response.meta or response.meta[meta.DIRECTIVES][0] != response.url:
            tags = response.css("meta[name][content]") if isinstance(response, HtmlResponse) else []
            page = Page(response.url, robots_tags=[(tag.attrib["name"].lower(), tag.attrib["content"]) for tag in tags])
            headers = [("X-Robots-Tag", value.decode("latin-1")) for value in response.headers.getlist("X-Robots-Tag")]
            response.meta[meta.DIRECTIVES] = response.url, directives_for(self.crawler, headers, page)
        return cast("Directives", response.meta[meta.DIRECTIVES][1])
