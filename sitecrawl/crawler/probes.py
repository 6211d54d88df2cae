"""Requesting each URL of a list: is it alive, and how does it begin?"""

import asyncio
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sitecrawl.crawler.context import Context
from sitecrawl.crawler.failures import FetchError, HostRefusesError, status_error
from sitecrawl.crawler.fetching import fetch
from sitecrawl.crawler.middlewares.bodies import HTML_ONLY, READ_AT_MOST
from sitecrawl.crawler.middlewares.directives import directives_for
from sitecrawl.crawler.visits import directive_headers
from sitecrawl.events import Progress
from sitecrawl.extract.plain import opening_text
from sitecrawl.models import Outcome
from sitecrawl.web.urls import is_loopback, site_of

_ENOUGH_FOR_A_STATUS = 16 * 1024


class Probe(NamedTuple):
    status: int | None = None
    """The URL's own status, so 301 if it redirects."""
    detail: str | None = None
    is_dead: bool = False
    excerpt: str | None = None


class Prober:
    def __init__(self, context: Context, found_at: str | None, excerpt_chars: int = 0) -> None:
        """`found_at` is where the list came from, or None for a local file."""
        self._context = context
        self._only_site = site_of(found_at) if found_at and is_loopback(found_at) else None
        self._excerpt_chars = excerpt_chars

    async def probe_all(self, urls: Iterable[str], total: int, record: Callable[[str, Probe], None]) -> None:
        waiting, done = iter(urls), 0

        async def work() -> None:
            nonlocal done
            for url in waiting:
                probe = await self._probe(url)
                record(url, probe)
                done += 1
                self._context.tell(Progress(url, str(probe.status or "-"), probe.detail or "", done, total - done))

        await asyncio.gather(*(work() for _ in range(self._context.crawler.settings.getint("CONCURRENT_REQUESTS"))))

    async def _probe(self, url: str) -> Probe:
        statuses: list[int] = []
        # GET, not HEAD, which many servers answer wrongly.
        meta = {HTML_ONLY: True} if self._excerpt_chars else {READ_AT_MOST: _ENOUGH_FOR_A_STATUS, "download_maxsize": 0}
        try:
            response = await fetch(self._context.crawler, url, meta, vet=self._vet, statuses=statuses)
            if response.status >= 400:
                raise status_error(response.status)
        except HostRefusesError:
            return Probe(detail="not requested, since its host keeps refusing us")
        except FetchError as error:
            # A host that is up and does not want to answer now says nothing about the link.
            is_busy = statuses[-1:] == [429] or "robots.txt: HTTP" in str(error)
            is_dead = error.verdict.outcome in (Outcome.FAILED, Outcome.HTTP_ERROR) and not is_busy
            return Probe(next(iter(statuses), None), str(error), is_dead)
        probe = Probe(statuses[0], f"redirects to {response.url}" if len(statuses) > 1 else None)
        if not self._excerpt_chars:
            return probe
        try:
            page = (await self._context.parser.response(response.url, response)).page
        except FetchError as error:
            return probe._replace(detail=str(error))
        if noindex := directives_for(self._context.crawler, directive_headers(response), page).noindex:
            return probe._replace(detail=noindex)
        return probe._replace(excerpt=opening_text(page.markdown, self._excerpt_chars) or None)

    def _vet(self, url: str) -> None:
        if self._only_site and site_of(url) != self._only_site and not is_loopback(url):
            raise FetchError(Outcome.OUT_OF_SCOPE, "not requested, since the list came from loopback", "")
