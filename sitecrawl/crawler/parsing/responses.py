"""From a frontier URL to a request, and from its answer to a PageItem."""

from dataclasses import replace
from datetime import timedelta
from http import HTTPStatus

from scrapy import Request
from scrapy.http import Response

from sitecrawl.crawler import meta
from sitecrawl.crawler.errors import FetchError, RedirectLoopError
from sitecrawl.crawler.fetch import MAX_REDIRECTS, header, redirect_target
from sitecrawl.crawler.parsing.cache_keys import source_digest
from sitecrawl.crawler.state import CrawlComponent
from sitecrawl.extract.decode import MAX_PAGE_BYTES
from sitecrawl.extract.formats.file_formats import DATA, FileFormat
from sitecrawl.models import Document, FrontierUrl, Outcome, Page, PageItem, Sitemap, Verdict
from sitecrawl.options import PageOptions
from sitecrawl.rules.files import sounds_like_an_api
from sitecrawl.rules.url_keys import url_key, without_tracking
from sitecrawl.snapshot.previous_run import CachedPage
from sitecrawl.web import ai_signals
from sitecrawl.web.dates import normalize_date, parse_date
from sitecrawl.web.headers import linked_as, refresh_reference, updated_by_304
from sitecrawl.web.sitemaps.bodies import MAX_BYTES
from sitecrawl.web.urls import origin_of, resolve

_CANONICAL = "Canonical"
"""A pseudo-header that `kept_headers` adds: the canonical URL from the response's Link header."""
ASSUMED = "assumed"
"""The flag of a response that a middleware of ours made without a request."""

_MAX_SELF_REDIRECTS = 2
_MIN_AGE_OF_A_REAL_DATE = timedelta(seconds=5)


def page_meta(url: FrontierUrl, formats: tuple[FileFormat, ...]) -> dict[str, object]:
    """The meta of a page's request. `formats` are the file formats besides HTML that are read as pages."""
    # Redirects and errors are outcomes, so the spider must see them.
    shared: dict[str, object] = {
        meta.FILE_FORMATS: formats,
        meta.FRONTIER_URL: url,
        meta.VERBATIM_URL: True,
        meta.DONT_REDIRECT: True,
        meta.HANDLE_HTTPSTATUS_ALL: True,
    }
    # The start URL may be a sitemap, under any name and content type.
    if not url.wave.depth:
        return shared | {meta.DOWNLOAD_MAXSIZE: MAX_BYTES}
    shared[meta.HTML_ONLY] = True
    possible = (each for each in formats if each is not DATA or sounds_like_an_api(url.url))
    largest = max((each.max_bytes for each in possible), default=0)
    if largest > MAX_PAGE_BYTES and not url.url.endswith(("/", ".html")):
        shared[meta.DOWNLOAD_MAXSIZE] = largest
    return shared


class ResponseReader(CrawlComponent):
    """The spider's callback for the pages of a crawl."""

    async def read(self, response: Response) -> PageItem | Request:
        """The item, or the request to send instead when the page redirects to another spelling of itself."""
        request, url = response.request, response.meta[meta.FRONTIER_URL]
        assert request
        status = None if ASSUMED in response.flags else response.status
        item = PageItem(url, _url_of(request), Verdict(Outcome.PUBLISHED), status)
        try:
            if target := redirect_target(response) or _refresh_target(response):
                is_another_spelling = url_key(without_tracking(target)) == url.key
                return _request_again(request, target) if is_another_spelling else with_redirect(item, target)
            return await self._with_content(item, response)
        except FetchError as error:
            return failed_item(request, error, status)

    async def _with_content(self, item: PageItem, response: Response) -> PageItem:
        parser, cache = self.state.parser, self.state.cache
        may_be_a_sitemap = item.frontier_url.wave.depth == 0 and response.status == HTTPStatus.OK
        if may_be_a_sitemap and (sitemap := await self._sitemap_in(response)):
            return replace(item, sitemap=sitemap, verdict=Verdict(Outcome.NOT_HTML, "a list of URLs"))
        item.headers, cached = kept_headers(response), response.meta.get(meta.CACHED_PAGE)
        if not (cache and cached and is_unchanged(item.url, response, cached)):
            return with_document(item, await parser.response(item.url, response), response)
        if response.status == HTTPStatus.NOT_MODIFIED:
            item.headers = updated_by_304(cached.headers, item.headers)
        item.url, item.is_cached = cached.url, True
        return with_document(item, await cache.document(cached), response)

    async def _sitemap_in(self, response: Response) -> Sitemap | None:
        parser = self.state.parser
        sitemap = None if parser.is_a_pdf_or_an_api(response) else await parser.sitemap(response.body, response.url)
        # A job that reads one page wants an llms.txt as text, not as a list of URLs to crawl.
        is_wanted_as_text = sitemap and sitemap.kind == "llms.txt" and isinstance(self.state.options, PageOptions)
        return None if is_wanted_as_text else sitemap


def kept_headers(response: Response) -> list[tuple[str, str]]:
    """The headers that are stored with a page: directives, AI-use signals, validators and the canonical URL."""
    names = ("X-Robots-Tag", *ai_signals.HEADERS, "ETag", "Last-Modified")
    kept = [(name, value.decode("latin-1")) for name in names for value in response.headers.getlist(name)]
    return [*kept, (_CANONICAL, url)] if (url := _linked_as(response, "canonical")) else kept


def canonical_of(page: Page, headers: list[tuple[str, str]]) -> str | None:
    """The URL that the page, or else its kept headers, name as canonical."""
    return page.canonical or dict(headers).get(_CANONICAL)


def with_document(item: PageItem, document: Document, response: Response) -> PageItem:
    page = document.page
    if page.refresh and url_key(page.refresh) != item.frontier_url.key:
        return with_redirect(item, page.refresh)
    page.markdown_url = page.markdown_url or _linked_as(response, "alternate", "text/markdown")
    is_empty = not page.markdown or (page.needs_script and not (page.heading or page.openings))
    item.document, item.served_lastmod = document, _last_modified(response)
    item.verdict = Verdict(Outcome.EMPTY if is_empty else Outcome.PUBLISHED)
    return item


def with_redirect(item: PageItem, target: str) -> PageItem:
    how = "" if item.status else ", assumed from the site's habit"
    verdict = Verdict(Outcome.REDIRECT, f"to {without_tracking(target)}{how}")
    return replace(item, document=None, redirect=target, verdict=verdict)


def failed_item(request: Request, error: FetchError, status: int | None = None) -> PageItem:
    url = _url_of(request)
    return PageItem(
        request.meta[meta.FRONTIER_URL], url, error.verdict, status, error.remedy, is_transient=error.is_transient
    )


def _url_of(request: Request) -> str:
    """The page's URL: the request's, unless a middleware rewrote that to another page; then the one that was linked."""
    found: FrontierUrl = request.meta[meta.FRONTIER_URL]
    return without_tracking(request.url) if url_key(request.url) == found.key else found.url


def is_unchanged(url: str, response: Response, cached: CachedPage) -> bool:
    if response.status != HTTPStatus.OK:
        return response.status == HTTPStatus.NOT_MODIFIED
    return source_digest(url, header(response, "Content-Type"), response.body) == cached.source


def _request_again(request: Request, target: str) -> Request:
    """Follows a redirect to the same URL key: to set a cookie, which may loop, or to move to https or `www`."""
    earlier = [*request.meta.get(meta.EARLIER_SPELLINGS, ()), request.url]
    repeats = sum(origin_of(url) == origin_of(target) for url in earlier)
    if repeats > _MAX_SELF_REDIRECTS or len(earlier) > MAX_REDIRECTS:
        raise RedirectLoopError
    fresh = page_meta(request.meta[meta.FRONTIER_URL], request.meta[meta.FILE_FORMATS])
    return request.replace(url=target, meta=fresh | {meta.EARLIER_SPELLINGS: earlier}, headers={})


def _linked_as(response: Response, relation: str, media_type: str = "") -> str | None:
    reference = linked_as(b",".join(response.headers.getlist("Link")).decode("latin-1"), relation, media_type)
    return resolve(reference, response.url) if reference else None


def _refresh_target(response: Response) -> str | None:
    """The target of a Refresh header. None if it only reloads the same page."""
    reference = refresh_reference(header(response, "Refresh")) if response.status == HTTPStatus.OK else None
    target = resolve(reference, response.url) if reference else None
    return target if target and url_key(target) != url_key(response.url) else None


def _last_modified(response: Response) -> str | None:
    """The Last-Modified header, unless it is merely the time of the request, as on many generated pages."""
    modified, now = (parse_date(header(response, name)) for name in ("Last-Modified", "Date"))
    is_real = modified and now and now - modified > _MIN_AGE_OF_A_REAL_DATE
    return normalize_date(header(response, "Last-Modified")) if is_real else None
