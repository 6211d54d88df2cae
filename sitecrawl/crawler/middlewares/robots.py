"""Refuses what robots.txt disallows. Scrapy's own middleware allows everything if the file fails to load."""

import asyncio
import time
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from sitecrawl.crawler import meta, signals
from sitecrawl.crawler.errors import LAST_COPY_USED, FetchError, RedirectLoopError, RobotsUnreachableError, status_error
from sitecrawl.crawler.fetch import fetch
from sitecrawl.crawler.signals import warn
from sitecrawl.events import Notice
from sitecrawl.models import Outcome
from sitecrawl.snapshot.site_memory import SiteFiles
from sitecrawl.web.robots import MAX_BYTES, Robots, is_robots_txt
from sitecrawl.web.statuses import GONE, is_failing_or_busy, is_success
from sitecrawl.web.urls import origin_of, resolve

_ONE_DAY = 24 * 3600


def robots_user_agent(crawler: Crawler) -> str:
    """The user agent that robots.txt, robots meta tags and X-Robots-Tag are all read for."""
    return str(crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"])


def obeys_robots(crawler: Crawler) -> bool:
    is_installed = crawler.get_downloader_middleware(RobotsMiddleware) is not None
    return is_installed and crawler.settings.getbool("ROBOTSTXT_OBEY")


async def robots_for(crawler: Crawler, url: str) -> Robots:
    """The robots.txt that governs `url`. Raises FetchError."""
    files = crawler.get_extension(RobotsFiles)
    return await files.rules_for(url) if files else Robots()


async def sitemaps_in_robots(crawler: Crawler, origin: str) -> list[str]:
    """The URLs of the sitemaps that the origin's robots.txt names. Raises FetchError."""
    root = f"{origin}/"
    robots = await robots_for(crawler, root)
    return [url for line in robots.sitemaps if (url := resolve(line, root))]


class RobotsMiddleware:
    """Holds each request until its origin's robots.txt is loaded, and refuses it if that disallows it."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._obeys = crawler.settings.getbool("ROBOTSTXT_OBEY")
        # Only the site spider has RobotsFiles as an extension. For any other spider, make one here.
        self._files = crawler.get_extension(RobotsFiles) or RobotsFiles(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if not self._obeys or request.meta.get(meta.DONT_OBEY_ROBOTSTXT) or (url := resolve(request.url)) is None:
            return
        robots = await self._files.rules_for(url)
        if rule := robots.forbids(url):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            remedy = "ask the site's owner, or pass --no-robots if the site is yours"
            raise FetchError(Outcome.ROBOTS, f"robots.txt says {rule}", remedy)
        request.meta[meta.CRAWL_DELAY] = robots.delay


class RobotsFiles:
    """Loads each origin's robots.txt once a day.

    It is an extension, so that the file's sitemaps and AI-use signals still count when the middleware is switched off.
    """

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._crawler = crawler
        self._user_agent = robots_user_agent(crawler)
        self._allows_unreachable = settings.get("SITECRAWL_ROBOTS_UNREACHABLE") == "allow"
        self._max_age = settings.getfloat("SITECRAWL_ROBOTS_MAX_AGE", _ONE_DAY)
        self._loads: dict[str, asyncio.Task[Robots | FetchError]] = {}
        self._loaded_at: dict[str, float] = {}
        self._files: SiteFiles | None = None
        crawler.signals.connect(self._keep_files, signals.snapshot_opened)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def rules_for(self, url: str) -> Robots:
        """Raises FetchError if the robots.txt is unreachable, which forbids everything."""
        origin = origin_of(url)
        load = self._loads.get(origin)
        is_old = time.monotonic() - self._loaded_at.get(origin, 0) > self._max_age
        if load is None or (load.done() and is_old):
            load = self._loads[origin] = asyncio.create_task(self._load(origin, load.result() if load else None))
        # Shielded, so that one cancelled request does not cancel the load that others wait for.
        result = await asyncio.shield(load)
        if isinstance(result, FetchError):
            raise RobotsUnreachableError(origin, result)
        return result

    async def _load(self, origin: str, earlier: Robots | FetchError | None) -> Robots | FetchError:
        result = await self._download(origin)
        self._loaded_at[origin] = time.monotonic()
        if isinstance(result, Robots):
            return result
        if isinstance(earlier, Robots):
            return earlier
        if self._allows_unreachable or not obeys_robots(self._crawler):
            message = "Going on without robots.txt, as your options allow; nothing needs doing"
            warn(self._crawler, Notice(message, f"{origin} ({result})"))
            return Robots()
        return result

    async def _download(self, origin: str) -> Robots | FetchError:
        url, limits = f"{origin}/robots.txt", {meta.DONT_OBEY_ROBOTSTXT: True, meta.READ_AT_MOST: MAX_BYTES}
        try:
            response = await fetch(self._crawler, url, limits)
        except RedirectLoopError:
            return Robots()  # RFC 9309, section 2.3.1.2: after too many redirects, the file counts as missing.
        except FetchError as error:
            return error
        if is_failing_or_busy(response.status):
            return status_error(response.status)
        body = self._body_or_last_copy(url, response)
        return Robots.parse(body, self._user_agent) if body else Robots()

    def _body_or_last_copy(self, url: str, response: Response) -> bytes | None:
        """Stores a real robots.txt, or its absence (404, 410). For a 403 or an HTML page, uses the last good copy."""
        body = response.body if is_success(response.status) else None
        if self._files is None:
            return body
        is_conclusive = response.status in GONE if body is None else is_robots_txt(body)
        if is_conclusive:
            self._files.keep(url, body)
        elif (last := self._files.last_good(url)) is not None:
            warn(self._crawler, Notice(f"robots.txt could not be read, {LAST_COPY_USED}", url))
            return last
        return body

    def _keep_files(self, files: SiteFiles) -> None:
        self._files = files
