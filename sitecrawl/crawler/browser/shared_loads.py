"""What the crawler has fetched for one rendered page and may give to the next."""

import asyncio
import time
from typing import NamedTuple

from scrapy.http import Response

from sitecrawl.crawler.download.throttle import Ticket
from sitecrawl.crawler.errors import FetchError
from sitecrawl.web.freshness import seconds_fresh

_MAX_BYTES = 128 * 2**20


class Load(NamedTuple):
    """A request that the crawler makes for the browser."""

    task: asyncio.Task[Response | FetchError]
    ticket: Ticket
    began: float


class SharedLoads:
    """Scripts and styles are kept for the crawl, and data for as long as it is fresh."""

    def __init__(self) -> None:
        self.assets: dict[str, Load] = {}
        self.data: dict[str, Load] = {}

    def trim(self) -> None:
        """Forget those that failed or are stale, and past the limit the oldest."""
        size = 0
        for loads in (self.assets, self.data):
            for key, load in reversed(list(loads.items())):
                if not load.task.done():
                    continue
                result = None if load.task.cancelled() else load.task.result()
                size += len(result.body) if isinstance(result, Response) else 0
                is_good = is_fresh(load) if loads is self.data else isinstance(result, Response) and result.status < 500
                if size > _MAX_BYTES or not is_good:
                    del loads[key]


def is_fresh(load: Load) -> bool:
    """Call this once it is done."""
    result = None if load.task.cancelled() else load.task.result()
    if not isinstance(result, Response) or "Set-Cookie" in result.headers:
        return False
    return time.monotonic() - load.began < seconds_fresh(result.status, headers_of(result))


def headers_of(response: Response) -> dict[str, str]:
    return {
        name.decode().lower(): (b"\n" if name == b"Set-Cookie" else b", ").join(values).decode("latin-1")
        for name, values in response.headers.items()
    }
