"""What a page in the browser may load. Every request goes through the crawler's own middlewares."""

import asyncio
import json
import re
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, NamedTuple

from scrapy.crawler import Crawler
from scrapy.http import Response

from sitecrawl.crawler import meta
from sitecrawl.crawler.browser.failures import FailedRequest, FailedRequests
from sitecrawl.crawler.browser.loops import on_loop
from sitecrawl.crawler.browser.shared_loads import Load, SharedLoads, headers_of, is_fresh
from sitecrawl.crawler.download.throttle import Ticket
from sitecrawl.crawler.errors import FetchError, HostRefusesError, StoppingError, status_error
from sitecrawl.crawler.fetch import fetch
from sitecrawl.crawler.middlewares.pacing import PacingMiddleware
from sitecrawl.crawler.pipelines.style_sheets import StyleSheetsPipeline
from sitecrawl.extract.api_viewer import may_be_a_description
from sitecrawl.scope import matches
from sitecrawl.web.graphql import only_reads
from sitecrawl.web.statuses import is_failing_or_busy
from sitecrawl.web.urls import resolve, site_of

if TYPE_CHECKING:
    from playwright.async_api import Page, Route

MAX_REQUESTS = 500

_SHARED_KINDS = ("script", "stylesheet")
_MEDIA_ENDINGS = (
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".ico", ".svg"),
    *(".woff", ".woff2", ".otf", ".ttf"),
    *(".mp3", ".mp4", ".webm", ".m3u8", ".pdf", ".zip"),
)
_IMPORTS_A_NEIGHBOUR = re.compile(rb"""(?:from|import)\s*["']\.{0,2}/""")
_DATA_KINDS = ("fetch", "xhr")
# A page that keeps requesting one path is polling. The render waits for the first 3 such requests, and aborts those
# after the 20th.
_POLLS_AWAITED, _POLLS_ALLOWED = 3, 20
_NOT_FORWARDED = {"accept-encoding", "cookie", "host", "user-agent", "content-length", "connection"}
_NOT_RETURNED = {"content-encoding", "content-length", "transfer-encoding", "content-disposition", "link"}


_Answer = dict[str, Any] | None
"""The arguments of Playwright's `Route.fulfill`, or None to abort."""


class Subresource(NamedTuple):
    """A request that a page has made in the browser."""

    url: str
    kind: str
    headers: dict[str, str]
    post: bytes | None

    @property
    def key(self) -> str:
        """Requests with the same key may share an answer."""
        if self.kind in _SHARED_KINDS:
            return self.url
        varying = sorted(pair for pair in self.headers.items() if pair[0] != "referer")
        return f"{self.url} {varying} {self.post!r}"

    @property
    def endpoint(self) -> str:
        """Identifies repeated polls: the URL without its query, and the POST body without its digits."""
        return self.url.partition("?")[0] + repr(re.sub(rb"\d", b"", self.post or b""))

    @property
    def may_add_text(self) -> bool:
        """Scripts, style sheets and data may. Images, fonts and videos do not, even if a script fetches them."""
        is_media = self.url.partition("?")[0].lower().endswith(_MEDIA_ENDINGS)
        return self.kind in (*_SHARED_KINDS, *_DATA_KINDS) and not is_media


class Subresources:
    """The requests of one render. Only `serve` and `_handle` run on the browser's loop."""

    def __init__(
        self, crawler: Crawler, shared: SharedLoads, document: Response, html: str, allow_post: Sequence[str]
    ) -> None:
        self.redirect: str | None = None
        self.limit_reached: str | None = None
        self.failures = FailedRequests()
        self._crawler = crawler
        self._loop = asyncio.get_running_loop()
        self._is_paced = crawler.get_downloader_middleware(PacingMiddleware) is not None
        self._is_closed = False
        self._shared, self._allow_post = shared, allow_post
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
        return self._is_paced and bool(pending) and not any(load.ticket.is_sent for load in pending)

    def expect_more(self) -> None:
        """Resets the poll counts: after a scroll or a click, a request for the same path may bring new content."""
        self._polls.clear()

    def api_descriptions(self) -> list[str]:
        """The URLs of the data that seems to describe an API."""
        urls = set()
        for key, load in self._data.items():
            if load.response and may_be_a_description(load.response.body.decode("latin-1")):
                urls.add(key.split()[0])  # A key starts with its URL.
        return sorted(urls)

    async def serve(self, page: "Page") -> None:
        """Answer the requests of a new page, the first of which is for the document."""
        self._is_document_served = False
        await page.route("**", self._handle)

    async def _handle(self, route: "Route") -> None:
        # The page may close at any moment, and then there is no one to answer.
        with suppress(Exception):
            request = route.request
            url, method, answer = resolve(request.url), request.method, None
            if request.is_navigation_request():
                is_top = request.frame.parent_frame is None
                answer = await on_loop(self._loop, self._navigate(url if method == "GET" else None, is_top=is_top))
            elif url and method in ("GET", "POST"):
                post = (request.post_data_buffer or b"") if method == "POST" else None
                headers = {name: value for name, value in request.headers.items() if _is_forwarded(name)}
                answer = await on_loop(self._loop, self._answer(Subresource(url, request.resource_type, headers, post)))
            await (route.fulfill(**answer) if answer else route.abort())

    def close(self) -> None:
        self._is_closed = True
        for load in self._data.values():
            load.ticket.withdraw()
        self.failures.release()
        self._shared.trim()

    async def _navigate(self, url: str | None, *, is_top: bool) -> _Answer:
        if is_top and not self._is_document_served:
            self._is_document_served = True
            headers = _headers(self._document) | {"content-type": "text/html; charset=utf-8"}
            return {"headers": headers, "body": self._html}
        if is_top:
            self.redirect = self.redirect or url
        # A 204 keeps the browser on the current page. An abort would replace it with an error page.
        return {"status": HTTPStatus.NO_CONTENT.value}

    def _load(self, request: Subresource) -> Load | None:
        key, is_an_asset = request.key, request.kind in _SHARED_KINDS
        loads = self._shared.assets if is_an_asset else self._data
        if key not in loads:
            earlier = self._shared.data.get(key)
            if earlier is None:
                self._requests += 1
            self._polls[request.endpoint] += 1
            if self._polls[request.endpoint] > _POLLS_ALLOWED or self._requests > MAX_REQUESTS:
                self.limit_reached = f"it may make {MAX_REQUESTS} requests, and {_POLLS_ALLOWED} to one path"
                return None
            ticket = Ticket()
            loads[key] = Load(asyncio.create_task(self._fetch(request, ticket, earlier)), ticket, time.monotonic())
            if not is_an_asset and request.post is None:
                self._shared.data.setdefault(key, loads[key])
        if self._polls[request.endpoint] <= _POLLS_AWAITED and not loads[key].task.done():
            self._awaited.append(loads[key])
        return loads[key]

    async def _fetch(self, request: Subresource, ticket: Ticket, earlier: Load | None) -> Response | FetchError:
        """`earlier` is another page's request for the same data."""
        if earlier:
            await asyncio.wait([earlier.task])
            if is_fresh(earlier):
                return earlier.task.result()
        request_meta = {meta.TICKET: ticket}
        try:
            return await fetch(self._crawler, request.url, request_meta, headers=request.headers, post=request.post)
        except FetchError as error:
            return error
        except HostRefusesError:
            return FetchError.transient("its host keeps refusing us")
        except StoppingError:
            return FetchError.transient("the crawl is stopping")

    def _may_post(self, request: Subresource) -> bool:
        if any(matches(pattern, request.url) for pattern in self._allow_post):
            return True
        # A GraphQL server might run a `query=` in the URL, not the read-only query in the body.
        has_another = "query=" in request.url.partition("?")[2]
        return not has_another and only_reads(request.post or b"", request.headers.get("content-type", ""))

    def _sheet_of_the_crawl(self, url: str) -> _Answer:
        """The style sheet from StyleSheetsPipeline, if it has fetched it, so that it is not requested again."""
        pipeline = self._crawler.get_item_pipeline(StyleSheetsPipeline)
        text = pipeline.text_of(url) if pipeline else None
        headers = {"content-type": "text/css; charset=utf-8", "access-control-allow-origin": "*"}
        return None if text is None else {"headers": headers, "body": text}

    async def _answer(self, request: Subresource) -> _Answer:
        if self._is_closed or not request.may_add_text:
            return None
        if request.kind == "stylesheet" and (sheet := self._sheet_of_the_crawl(request.url)):
            return sheet
        if request.post is not None and not self._may_post(request):
            await self.failures.hold(FailedRequest.of_a_post(request.url))
            return None
        load = self._load(request)
        return await self._answer_from(load, request) if load else None

    async def _answer_from(self, load: Load, request: Subresource) -> _Answer:
        result = await asyncio.shield(load.task)
        await self._note_any_failure(request, result)
        if isinstance(result, FetchError):
            return None
        if result.url != request.url and request.kind == "script" and _IMPORTS_A_NEIGHBOUR.search(result.body):
            # The module was redirected, and its relative imports must resolve from its final URL. We cannot give the
            # browser a redirect, so serve a stub that re-exports the module from there.
            real = json.dumps(result.url)
            forward = f"import * as real from {real}; export * from {real}; export default real.default;"
            self._shared.assets.setdefault(result.url, load)
            return {"content_type": "text/javascript", "body": forward}
        return {"status": result.status, "headers": _headers(result), "body": result.body}

    async def _note_any_failure(self, request: Subresource, result: Response | FetchError) -> None:
        """A 401 or a 404 is no failure, since a visitor gets it too."""
        if isinstance(result, Response):
            if not is_failing_or_busy(result.status):
                return
            result = status_error(result.status)
        failure = FailedRequest.of(request.url, result)
        if request.kind in _DATA_KINDS and not self._is_closed:
            await self.failures.hold(failure)
        elif request.kind == "script":
            self.failures.all.append(failure)
            # A failed script cannot be held like data to test its effect. Assume that the site's own are needed.
            if site_of(request.url) == site_of(self._document.url) and not failure.is_a_refusal:
                self.failures.needed.append(failure)


def _is_forwarded(name: str) -> bool:
    return name not in _NOT_FORWARDED and not name.startswith("sec-")


def _headers(response: Response) -> dict[str, str]:
    return {name: value for name, value in headers_of(response).items() if name not in _NOT_RETURNED}
