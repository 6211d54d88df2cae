"""One job at a time for each host, with its delay between them, so that calls never add up to more than its pace."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, TypeVar

from sitecrawl.api.child import arun_in_child
from sitecrawl.errors import CrawlError, UsageError
from sitecrawl.events import DelaySet, Event, Listener
from sitecrawl.options import CrawlOptions, ListingOptions
from sitecrawl.options.values import web_address
from sitecrawl.web.urls import site_of

OptionsT = TypeVar("OptionsT", CrawlOptions, ListingOptions)


class Hosts:
    """Runs the jobs of all tools, one at a time for each host."""

    def __init__(self, *, allow_private: bool) -> None:
        self._allow_private = allow_private
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._free_at: dict[str, float] = defaultdict(float)
        self._crawling: set[str] = set()

    def options(self, model: type[OptionsT], url: str, given: Mapping[str, Any]) -> OptionsT:
        """Config files, environment variables and local paths are never read for an agent."""
        try:
            address = web_address(url)
        except ValueError as error:
            raise UsageError(f"Cannot use {url!r} as the URL: {error}.") from None
        values = {name: value for name, value in given.items() if value is not None}
        return model.validated({**values, "url": address, "public_only": not self._allow_private})

    async def run(self, options: CrawlOptions | ListingOptions, progress: Listener | None = None) -> Any:
        site, pace = site_of(options.url), 0.0
        if site in self._crawling:
            raise CrawlError(f"A crawl of {site} is running; wait until crawl_status says it is done, or cancel_crawl.")

        def listen(event: Event) -> None:
            nonlocal pace
            pace = max(pace, event.seconds) if isinstance(event, DelaySet) else pace
            if progress:
                progress(event)

        self._crawling |= {site} if isinstance(options, CrawlOptions) else set()
        try:
            async with self._turns[site]:
                await asyncio.sleep(self._free_at[site] - time.monotonic())
                try:
                    return await arun_in_child(options, listen)
                finally:
                    self._free_at[site] = time.monotonic() + pace
        finally:
            self._crawling -= {site} if isinstance(options, CrawlOptions) else set()
