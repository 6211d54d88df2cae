"""Finding a site's sitemaps, and reading them through their indexes."""

from collections import deque
from collections.abc import AsyncIterator, Iterable

from sitecrawl.crawler.context import Context
from sitecrawl.crawler.failures import FetchError, status_error
from sitecrawl.crawler.fetching import fetch
from sitecrawl.events import Notice
from sitecrawl.models import Outcome
from sitecrawl.web.sitemaps import Sitemap, SitemapLimitError, read_sitemap
from sitecrawl.web.sitemaps.bodies import MAX_BYTES
from sitecrawl.web.urls import is_loopback, origin_of, resolve, site_of, url_key


class SitemapFinder:
    def __init__(self, context: Context, home: str) -> None:
        self._context = context
        self._home = home
        self._seen: set[str] = set()

    async def find(self) -> AsyncIterator[tuple[str, Sitemap]]:
        """Each of the site's sitemaps with its URL."""
        try:
            named = (await self._context.robots.rules_for(self._home)).sitemaps
        except FetchError:
            return
        root = f"{origin_of(self._home)}/"
        is_found = False
        async for found in self._read_trees(filter(None, (resolve(line, root) for line in named)), is_guess=False):
            is_found = True
            yield found
        if not is_found:
            async for found in self._read_trees([f"{root}sitemap.xml"], is_guess=True):
                yield found

    async def _read_trees(self, roots: Iterable[str], is_guess: bool) -> AsyncIterator[tuple[str, Sitemap]]:
        waiting = deque((url, is_guess) for url in roots)
        while waiting:
            url, is_guess = waiting.popleft()
            if url_key(url) in self._seen:
                continue
            self._seen.add(url_key(url))
            try:
                sitemap = await self._read(url)
            except FetchError as error:
                if not is_guess:
                    self._context.warn(Notice("A sitemap could not be read", f"{url} ({error})"))
                continue
            waiting.extend((child.url, False) for child in sitemap.children)
            yield url, sitemap

    async def _read(self, url: str) -> Sitemap:
        response = await fetch(self._context.crawler, url, {"download_maxsize": MAX_BYTES}, vet=self._vet)
        if response.status != 200:
            raise status_error(response.status)
        try:
            sitemap = await self._context.pool.run(read_sitemap, response.body, response.url)
        except SitemapLimitError as error:
            raise FetchError(Outcome.TOO_LARGE, str(error), "split it") from None
        if sitemap.kind is None:
            raise FetchError(Outcome.FAILED, "it is not a sitemap", "check the address")
        return sitemap

    def _vet(self, url: str) -> None:
        if is_loopback(self._home) and site_of(url) != site_of(self._home):
            raise FetchError(Outcome.OUT_OF_SCOPE, "it is on another host; name that host with --base-url", "")
