"""What a page in the browser may load. Every request goes through the crawler's own middlewares."""

import asyncio
import json
import re
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from scrapy.crawler import Crawler
from scrapy.http import Response

from sitecrawl.crawler import meta
from sitecrawl.crawler.browser.loops import on_loop
from sitecrawl.crawler.download.throttle import Ticket
from sitecrawl.crawler.errors import FetchError, HostRefusesError, StoppingError
from sitecrawl.crawler.fetch import fetch
from sitecrawl.crawler.pipelines.style_sheets import StyleSheetsPipeline
from sitecrawl.extract.api_viewer import may_be_a_description
from sitecrawl.web.urls import resolve

if TYPE_CHECKING:
    from playwright.async_api import Page, Route

MAX_REQUESTS = 500

_SHARED_KINDS = ("script", "stylesheet")
_MEDIA = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|ico|svg|woff2?|[ot]tf|mp[34]|webm|m3u8|pdf|zip)$", re.IGNORECASE)
_IMPORTS_A_NEIGHBOUR = re.compile(rb"""(?:from|import)\s*["']\.{0,2}/""")
_DATA_KINDS = ("fetch", "xhr")
_MAX_SHARED_BYTES = 128 * 2**20
# More requests than this for one path are a page that polls.
_POLLS_AWAITED, _POLLS_ALLOWED = 3, 20
_NOT_FORWARDED = {"accept-encoding", "cookie", "host", "user-agent", "content-length", "connection"}
_NOT_RETURNED = {"content-encoding", "content-length", "transfer-encoding", "content-disposition", "link"}


_Answer = dict[str, Any] | None
"""The arguments of Playwright's `Route.fulfill`, or None to abort."""


class Load(NamedTuple):
    """A request that the crawler makes for the browser."""

    task: asyncio.Task[Response | FetchError]
    ticket: Ticket


class AssetCache:
    """Scripts and styles, fetched once in a crawl."""

    def __init__(self) -> None:
        self.loads: dict[str, Load] = {}

    def trim(self) -> None:
        """Forget those that failed, and past the limit the oldest."""
        size = 0
        for url, load in reversed(list(self.loads.items())):
            if load.task.done():
                result = None if load.task.cancelled() else load.task.result()
                size += len(result.body) if isinstance(result, Response) else 0
                if size > _MAX_SHARED_BYTES or _is_failure(result):
                    del self.loads[url]


class Subresources:
    """The requests of one render. Only `serve` and `_handle` run on the browser's loop."""

    def __init__(self, crawler: Crawler, assets: AssetCache, document: Response, html: str) -> None:
        self.redirect: str | None = None
        self.problems: list[str] = []
        """Scripts and data that the page asked for and did not get."""
        self._crawler = crawler
        self._loop = asyncio.get_running_loop()
        self._is_closed = False
        self._assets = assets
        self._document, self._html = document, html
        self._is_document_served = False
        self._data: dict[str, Load] = {}
        self._awaited: list[Load] = []
        self._requests, self._polls = 0, Counter[str]()

    @property
    def is_loading(self) -> bool:
        return any(not load.task.done() for load in self._awaited)

    @property
    def is_throttled(self) -> bool:
        pending = [load for load in self._awaited if not load.task.done()]
        return bool(pending) and not any(load.ticket.is_sent for load in pending)

    def expect_more(self) -> None:
        """After a scroll or a click, another request for the same path is no poll."""
        self._polls.clear()

    def api_descriptions(self) -> list[str]:
        """The URLs of the data that seems to describe an API."""
        done = ((url, load.task) for url, load in self._data.items() if load.task.done() and not load.task.cancelled())
        answers = ((url, answer) for url, task in done if isinstance(answer := task.result(), Response))
        return sorted(url for url, answer in answers if may_be_a_description(answer.body.decode("latin-1")))

    async def serve(self, page: "Page") -> None:
        """Answer the requests of a new page, the first of which is for the document."""
        self._is_document_served = False
        await page.route("**", self._handle)

    async def _handle(self, route: "Route") -> None:
        # The page may close at any moment, and then there is no one to answer.
        with suppress(Exception):
            request = route.request
            url = resolve(request.url) if request.method == "GET" else None
            if request.is_navigation_request():
                answering = self._navigate(url, is_top=request.frame.parent_frame is None)
            else:
                answering = self._answer(url, request.resource_type, request.headers)
            answer = await on_loop(self._loop, answering)
            await (route.fulfill(**answer) if answer else route.abort())

    def close(self) -> None:
        self._is_closed = True
        for load in self._data.values():
            load.ticket.withdraw()
        self._assets.trim()

    async def _navigate(self, url: str | None, *, is_top: bool) -> _Answer:
        if is_top and not self._is_document_served:
            self._is_document_served = True
            headers = _headers(self._document) | {"content-type": "text/html; charset=utf-8"}
            return {"headers": headers, "body": self._html}
        if is_top:
            self.redirect = self.redirect or url
        # An abort would put an error page in this one's place.
        return {"status": 204}

    def _load(self, url: str, kind: str, headers: dict[str, str]) -> Load | None:
        if kind not in (*_SHARED_KINDS, *_DATA_KINDS) or _MEDIA.search(url.partition("?")[0]):
            return None
        loads, path = self._assets.loads if kind in _SHARED_KINDS else self._data, url.partition("?")[0]
        if url not in loads:
            self._requests += 1
            self._polls[path] += 1
            if self._polls[path] > _POLLS_ALLOWED or self._requests > MAX_REQUESTS:
                return None
            ticket = Ticket()
            loads[url] = Load(asyncio.create_task(self._fetch(url, headers, ticket)), ticket)
        if self._polls[path] <= _POLLS_AWAITED and not loads[url].task.done():
            self._awaited.append(loads[url])
        return loads[url]

    async def _fetch(self, url: str, headers: dict[str, str], ticket: Ticket) -> Response | FetchError:
        own = {name: value for name, value in headers.items() if name not in _NOT_FORWARDED and name[:4] != "sec-"}
        try:
            return await fetch(self._crawler, url, {meta.TICKET: ticket}, headers=own)
        except FetchError as error:
            return error
        except HostRefusesError:
            return FetchError.transient("its host keeps refusing us")
        except StoppingError:
            return FetchError.transient("the crawl is stopping")

    def _sheet_of_the_crawl(self, url: str) -> _Answer:
        """One that was fetched for reading other pages is not requested again."""
        pipeline = self._crawler.get_item_pipeline(StyleSheetsPipeline)
        text = pipeline.text_of(url) if pipeline else None
        headers = {"content-type": "text/css; charset=utf-8", "access-control-allow-origin": "*"}
        return None if text is None else {"headers": headers, "body": text}

    async def _answer(self, url: str | None, kind: str, headers: dict[str, str]) -> _Answer:
        if kind == "stylesheet" and url and (sheet := self._sheet_of_the_crawl(url)):
            return sheet
        if self._is_closed or not url or not (load := self._load(url, kind, headers)):
            return None
        result = await asyncio.shield(load.task)
        if isinstance(result, FetchError) or result.status >= 500:
            self.problems.append(f"{url}: {result if isinstance(result, FetchError) else f'HTTP {result.status}'}")
        if isinstance(result, FetchError):
            return None
        if result.url != url and kind == "script" and _IMPORTS_A_NEIGHBOUR.search(result.body):
            # The browser cannot be redirected, and a module's imports are relative to where it really is.
            real = json.dumps(result.url)
            forward = f"import * as real from {real}; export * from {real}; export default real.default;"
            self._assets.loads.setdefault(result.url, self._assets.loads[url])
            return {"content_type": "text/javascript", "body": forward}
        return {"status": result.status, "headers": _headers(result), "body": result.body}


def _is_failure(result: Response | FetchError | None) -> bool:
    return not isinstance(result, Response) or result.status >= 500


def _headers(response: Response) -> dict[str, str]:
    pairs = (
        (name.decode().lower(), (b"\n" if name == b"Set-Cookie" else b", ").join(values).decode("latin-1"))
        for name, values in response.headers.items()
    )
    return {name: value for name, value in pairs if name not in _NOT_RETURNED}
