"""Runs one job at a time on each host, with the host's delay between jobs, so that parallel calls stay polite."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, TypeVar

from sitecrawl.api.child import arun_in_child
from sitecrawl.errors import CrawlError, UsageError
from sitecrawl.events import DelaySet, Event, FirstRequest, Listener, Phase
from sitecrawl.options import CrawlOptions, FetchOptions, ListingOptions
from sitecrawl.options.values import web_address
from sitecrawl.web.urls import site_of, without_login

OptionsT = TypeVar("OptionsT", bound=FetchOptions)


class Hosts:
    """Runs the jobs of all tools, one at a time for each host."""

    def __init__(self, *, allow_private: bool) -> None:
        self._allow_private = allow_private
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._free_at: dict[str, float] = defaultdict(float)
        self._crawling: set[str] = set()
        self._held_by_waiting_jobs: set[str] = set()

    def options(self, model: type[OptionsT], url: str, given: Mapping[str, Any]) -> OptionsT:
        """Config files, environment variables and local paths are never read for an agent."""
        try:
            address = web_address(url)
        except ValueError as error:
            raise UsageError(f"Cannot use {without_login(url)!r} as the URL: {error}.") from None
        values = {name: value for name, value in given.items() if value is not None}
        return model.validated({**values, "url": address, "public_only": not self._allow_private})

    async def run(self, options: CrawlOptions | ListingOptions, progress: Listener) -> Any:
        """Runs the job in a child process, locking the start URL's host and each host that a redirect leads to."""
        is_a_crawl, held = type(options) is CrawlOptions, set[str]()
        paces: dict[str, float] = defaultdict(float)

        async def take(site: str) -> None:
            self._refuse_if_busy(site, held)
            if is_a_crawl:
                self._crawling.add(site)
                turns.callback(self._crawling.discard, site)
            progress(Phase(f"Waiting for a turn at {site}"))
            self._held_by_waiting_jobs |= held
            try:
                await turns.enter_async_context(self._turn(site, paces))
            finally:
                self._held_by_waiting_jobs -= held
            held.add(site)
            progress(Phase(f"Asking {site}"))

        async def listen(event: Event) -> None:
            if isinstance(event, DelaySet):
                paces[event.site] = max(paces[event.site], event.seconds)
            elif isinstance(event, FirstRequest) and event.site not in held:
                await take(event.site)
            progress(event)

        async with AsyncExitStack() as turns:
            await take(site_of(options.url))
            return await arun_in_child(options, listen)

    def _refuse_if_busy(self, site: str, held: set[str]) -> None:
        if site in self._crawling:
            raise CrawlError(f"A crawl of {site} is running; wait until crawl_status says it is done, or cancel_crawl.")
        # Two jobs that redirect to each other's hosts would deadlock.
        if held and site in self._held_by_waiting_jobs:
            raise CrawlError(f"A redirect leads to {site}, which another call is using; try again when it has ended.")

    @asynccontextmanager
    async def _turn(self, site: str, paces: Mapping[str, float]) -> AsyncIterator[None]:
        async with self._turns[site]:
            await asyncio.sleep(self._free_at[site] - time.monotonic())
            try:
                yield
            finally:
                self._free_at[site] = time.monotonic() + paces[site]
