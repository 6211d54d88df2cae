"""Requesting each URL of a list: is it alive, and how does it begin?"""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from http import HTTPStatus
from typing import NamedTuple

from scrapy.crawler import Crawler
from scrapy.http import Response

from sitecrawl.crawler import meta
from sitecrawl.crawler.errors import FetchError, HostRefusesError, RobotsUnreachableError, status_error
from sitecrawl.crawler.fetch import fetch
from sitecrawl.crawler.middlewares.directives import directives_for
from sitecrawl.crawler.middlewares.robots import robots_for, robots_user_agent
from sitecrawl.crawler.parsing.parser import Parser
from sitecrawl.crawler.parsing.responses import kept_headers
from sitecrawl.crawler.signals import emit
from sitecrawl.events import Progress
from sitecrawl.extract.plain import opening_text
from sitecrawl.models import Outcome, Page
from sitecrawl.web.ai_signals import EVERY_PURPOSE, declines_snippets, page_signals, robots_signals
from sitecrawl.web.statuses import is_error
from sitecrawl.web.urls import is_loopback, site_of

_BYTES_READ_FOR_A_STATUS = 16 * 1024


class LinkStatus(NamedTuple):
    """What a request for one URL showed."""

    status: int | None = None
    """The URL's own status, so 301 if it redirects."""
    detail: str | None = None
    is_dead: bool = False
    excerpt: str | None = None


class LinkChecker:
    """Requests each URL of a list, as politely as a crawl."""

    def __init__(self, crawler: Crawler, parser: Parser, found_at: str | None, excerpt_chars: int = 0) -> None:
        """`found_at` is where the list came from, or None for a local file."""
        self._crawler = crawler
        self._parser = parser
        self._only_site = site_of(found_at) if found_at and is_loopback(found_at) else None
        self._excerpt_chars = excerpt_chars

    async def check_all(self, urls: Iterable[str], total: int, record: Callable[[str, LinkStatus], None]) -> None:
        waiting, done = iter(urls), 0

        async def work() -> None:
            nonlocal done
            for url in waiting:
                link = await self._check(url)
                record(url, link)
                done += 1
                emit(self._crawler, Progress(url, str(link.status or "-"), link.detail or "", done, total - done))

        await asyncio.gather(*(work() for _ in range(self._crawler.settings.getint("CONCURRENT_REQUESTS"))))

    async def _check(self, url: str) -> LinkStatus:
        statuses: list[int] = []
        # GET, not HEAD, which many servers answer wrongly.
        only_the_start = {meta.READ_AT_MOST: _BYTES_READ_FOR_A_STATUS, meta.DOWNLOAD_MAXSIZE: 0}
        limits = {meta.HTML_ONLY: True} if self._excerpt_chars else only_the_start
        try:
            response = await fetch(self._crawler, url, limits, check_hop=self._check_hop, statuses=statuses)
            if is_error(response.status):
                raise status_error(response.status)
        except HostRefusesError:
            return LinkStatus(detail="not requested, since its host keeps refusing us")
        except FetchError as error:
            return LinkStatus(next(iter(statuses), None), str(error), _shows_a_dead_link(error))
        link = LinkStatus(statuses[0], f"redirects to {response.url}" if len(statuses) > 1 else None)
        return await self._with_excerpt(link, response) if self._excerpt_chars else link

    async def _with_excerpt(self, link: LinkStatus, response: Response) -> LinkStatus:
        try:
            page = (await self._parser.response(response.url, response)).page
        except FetchError as error:
            return link._replace(detail=str(error))
        if rule := await self._rule_against_excerpt(response, page):
            return link._replace(detail=rule)
        return link._replace(excerpt=opening_text(page.markdown, self._excerpt_chars) or None)

    async def _rule_against_excerpt(self, response: Response, page: Page) -> str | None:
        crawler, headers = self._crawler, kept_headers(response)
        signals = list(page_signals(headers, page.robots_tags, robots_user_agent(crawler)))
        if crawler.settings.getbool("ROBOTSTXT_OBEY"):
            with suppress(FetchError):
                signals += robots_signals(await robots_for(crawler, response.url), response.url)
        rules = (source for source, declined in signals if declined == EVERY_PURPOSE or declines_snippets([source]))
        return directives_for(crawler, headers, page).noindex or next(rules, None)

    def _check_hop(self, url: str) -> None:
        if self._only_site and site_of(url) != self._only_site and not is_loopback(url):
            raise FetchError(Outcome.OUT_OF_SCOPE, "not requested, since the list came from loopback")


def _shows_a_dead_link(error: FetchError) -> bool:
    """A 429, or a robots.txt with an error status, says nothing about the link itself."""
    if error.status == HTTPStatus.TOO_MANY_REQUESTS:
        return False
    if isinstance(error, RobotsUnreachableError) and error.status is not None:
        return False
    return error.verdict.outcome in (Outcome.FAILED, Outcome.HTTP_ERROR)
