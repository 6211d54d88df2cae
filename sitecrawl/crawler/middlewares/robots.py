"""Refuses what robots.txt disallows. It replaces Scrapy's own, which lets requests by while robots.txt loads."""

import asyncio
import time
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from sitecrawl.crawler.failures import TRY_AGAIN, FetchError, status_error
from sitecrawl.crawler.fetching import fetch, redirect_loop
from sitecrawl.crawler.middlewares.bodies import READ_AT_MOST
from sitecrawl.crawler.middlewares.pacing import CRAWL_DELAY
from sitecrawl.crawler.notices import warn
from sitecrawl.events import Notice
from sitecrawl.models import Outcome
from sitecrawl.web.robots import MAX_BYTES, Robots
from sitecrawl.web.urls import origin_of, resolve

_ONE_DAY = 24 * 3600
_EXEMPT = "dont_obey_robotstxt"


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._crawler = crawler
        self._obeys = settings.getbool("ROBOTSTXT_OBEY")
        self._user_agent: str = settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"]
        self._allows_unreachable = settings.get("SITECRAWL_ROBOTS_UNREACHABLE") == "allow"
        self._max_age = settings.getfloat("SITECRAWL_ROBOTS_MAX_AGE", _ONE_DAY)
        self._loads: dict[str, asyncio.Task[Robots | FetchError]] = {}
        self._loaded_at: dict[str, float] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if not self._obeys or request.meta.get(_EXEMPT) or (url := resolve(request.url)) is None:
            return
        robots = await self.rules_for(url)
        if rule := robots.forbids(url):
            remedy = "ask the site's owner, or pass --no-robots if the site is yours"
            raise FetchError(Outcome.ROBOTS, f"robots.txt says {rule}", remedy)
        request.meta[CRAWL_DELAY] = robots.delay

    async def rules_for(self, url: str) -> Robots:
        """The robots.txt that governs `url`. Raises FetchError if it is unreachable, which forbids everything."""
        origin = origin_of(url)
        load = self._loads.get(origin)
        if load is None or (load.done() and time.monotonic() - self._loaded_at.get(origin, 0) > self._max_age):
            load = self._loads[origin] = asyncio.create_task(self._load(origin, load.result() if load else None))
        # Shielded, so that one cancelled request does not cancel the load that others wait for.
        result = await asyncio.shield(load)
        if isinstance(result, FetchError):
            raise FetchError(*result.verdict, result.remedy)
        return result

    async def _load(self, origin: str, earlier: Robots | FetchError | None) -> Robots | FetchError:
        result = await self._download(origin)
        self._loaded_at[origin] = time.monotonic()
        if isinstance(result, Robots):
            return result
        if isinstance(earlier, Robots):
            return earlier
        if self._allows_unreachable or not self._obeys:
            warn(self._crawler, Notice("Going on without robots.txt", f"{origin} ({result})"))
            return Robots()
        remedy = result.remedy
        if remedy.startswith(TRY_AGAIN):
            remedy += ", or pass --robots-unreachable allow to crawl without it"
        return FetchError(Outcome.FAILED, f"asking for {origin}/robots.txt: {result}", remedy)

    async def _download(self, origin: str) -> Robots | FetchError:
        try:
            response = await fetch(self._crawler, f"{origin}/robots.txt", {_EXEMPT: True, READ_AT_MOST: MAX_BYTES})
        except FetchError as error:
            # RFC 9309, section 2.3.1.2: after too many redirects, the file counts as missing.
            return Robots() if error.verdict == redirect_loop().verdict else error
        if 200 <= response.status < 300:
            return Robots.parse(response.body, self._user_agent)
        return status_error(response.status) if response.status >= 500 or response.status == 429 else Robots()
