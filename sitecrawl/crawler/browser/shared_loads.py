"""A cache of the scripts, styles and data that were fetched for one rendered page, for use by the next."""

import asyncio
import time
from typing import NamedTuple

from scrapy.http import Response

from sitecrawl.crawler.download.throttle import Ticket
from sitecrawl.crawler.errors import FetchError
from sitecrawl.web.freshness import seconds_fresh
from sitecrawl.web.statuses import is_failing_or_busy

_MAX_BYTES = 128 * 2**20


class Load(NamedTuple):
    """A request that the crawler makes for the browser."""

    task: asyncio.Task[Response | FetchError]
    ticket: Ticket
    began: float

    @property
    def response(self) -> Response | None:
        """None unless it is done, and has succeeded."""
        if not self.task.done() or self.task.cancelled():
            return None
        result = self.task.result()
        return result if isinstance(result, Response) else None


class SharedLoads:
    """Scripts and styles are kept for the crawl, and data for as long as it is fresh."""

    def __init__(self) -> None:
        self.assets: dict[str, Load] = {}
        self.data: dict[str, Load] = {}

    def trim(self) -> None:
        """Forgets the loads that failed or are stale, and the oldest ones beyond the size limit."""
        size = 0
        for loads, is_worth_keeping in ((self.assets, _has_loaded), (self.data, is_fresh)):
            for key, load in reversed(list(loads.items())):
                if not load.task.done():
                    continue
                if load.response:
                    size += len(load.response.body)
                if size > _MAX_BYTES or not is_worth_keeping(load):
                    del loads[key]


def _has_loaded(load: Load) -> bool:
    return load.response is not None and not is_failing_or_busy(load.response.status)


def is_fresh(load: Load) -> bool:
    response = load.response
    if response is None or "Set-Cookie" in response.headers:
        return False
    return time.monotonic() - load.began < seconds_fresh(response.status, headers_of(response))


def headers_of(response: Response) -> dict[str, str]:
    return {
        name.decode().lower(): (b"\n" if name == b"Set-Cookie" else b", ").join(values).decode("latin-1")
        for name, values in response.headers.items()
    }
