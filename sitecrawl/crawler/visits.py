"""From a lead to a request, and from its answer to a visit."""

from datetime import timedelta

from scrapy import Request
from scrapy.http import Response

from sitecrawl.crawler.alternates import declared_in_header
from sitecrawl.crawler.context import Context
from sitecrawl.crawler.failures import FetchError
from sitecrawl.crawler.fetching import MAX_REDIRECTS, header, redirect_loop, redirect_target
from sitecrawl.crawler.middlewares.bodies import HTML_ONLY
from sitecrawl.crawler.middlewares.directives import OWN_REQUEST
from sitecrawl.crawler.middlewares.revalidation import CONDITIONS, VALIDATORS
from sitecrawl.crawler.middlewares.shells import ShellsMiddleware
from sitecrawl.crawler.recall import REMEMBERED
from sitecrawl.crawler.sitemaps import as_sitemap
from sitecrawl.models import A_LIST, Document, Lead, Outcome, Verdict, Visit
from sitecrawl.web import ai_signals
from sitecrawl.web.dates import normalize_date, parse_date
from sitecrawl.web.sitemaps.bodies import MAX_BYTES
from sitecrawl.web.urls import origin_of, url_key, without_tracking

_LEAD = OWN_REQUEST
_EARLIER_SPELLINGS = "sitecrawl_earlier_spellings"
_MAX_SELF_REDIRECTS = 2


def meta_for(lead: Lead) -> dict[str, object]:
    # The start URL may be a sitemap, under any name and content type.
    limits = {HTML_ONLY: True} if lead.wave.depth else {"download_maxsize": MAX_BYTES}
    return {_LEAD: lead, "verbatim_url": True, **limits}


def directive_headers(response: Response) -> list[tuple[str, str]]:
    names = ("X-Robots-Tag", *ai_signals.HEADERS, *CONDITIONS)
    return [(name, value.decode("latin-1")) for name in names for value in response.headers.getlist(name)]


def failed_visit(request: Request, error: FetchError, status: int | None = None) -> Visit:
    return Visit(
        request.meta[_LEAD],
        without_tracking(request.url),
        error.verdict,
        status,
        error.remedy,
        is_transient=error.is_transient,
    )


async def read_visit(request: Request, response: Response, context: Context) -> Visit | Request:
    """The visit, or the request to send instead when the page redirects to another spelling of itself."""
    lead: Lead = request.meta[_LEAD]
    visit = Visit(lead, without_tracking(request.url), Verdict(Outcome.PUBLISHED), response.status)
    try:
        target = redirect_target(response)
        if target and url_key(target) == lead.key:
            return _request_again(request, target)
        if target is None and lead.wave.depth == 0 and response.status == 200:
            visit.sitemap = await as_sitemap(response.body, response.url, context.pool)
        if visit.sitemap:
            visit.verdict = Verdict(Outcome.NOT_HTML, A_LIST)
        elif target is None:
            visit.headers, copy = directive_headers(response), request.meta.get(REMEMBERED)
            stored = await context.recall.if_unchanged(visit, copy, response) if context.recall and copy else None
            read = stored or await read_page(visit.url, response, context)
            target, visit.document = (read, None) if isinstance(read, str) else (None, read)
    except FetchError as error:
        return failed_visit(request, error, response.status)
    if visit.document:
        page = visit.document.page
        target = page.refresh if page.refresh and url_key(page.refresh) != lead.key else None
        page.markdown_url = page.markdown_url or declared_in_header(response)
        visit.served_lastmod = _last_modified(response)
        if not page.markdown or (page.needs_script and not (page.heading or page.openings)):
            visit.verdict = Verdict(Outcome.EMPTY)
    if target:
        visit.redirect = target
        visit.verdict = Verdict(Outcome.REDIRECT, f"to {without_tracking(target)}")
    return visit


def _request_again(request: Request, target: str) -> Request:
    """Sites do this to set a cookie, or to move to https or `www`; only the first kind counts as a repeat."""
    earlier = [*request.meta.get(_EARLIER_SPELLINGS, ()), request.url]
    repeats = sum(origin_of(url) == origin_of(target) for url in earlier)
    if repeats > _MAX_SELF_REDIRECTS or len(earlier) > MAX_REDIRECTS:
        raise redirect_loop()
    meta = meta_for(request.meta[_LEAD]) | {_EARLIER_SPELLINGS: earlier}
    meta |= {name: request.meta[name] for name in (REMEMBERED, VALIDATORS) if name in request.meta}
    return request.replace(url=target, meta=meta, headers={})


async def read_page(url: str, response: Response, context: Context) -> Document | str:
    """The page, rendered if it must be, or the URL that a script left it for. Raises FetchError."""
    static = await context.parser.response(url, response)
    if static.page.refresh or not context.renderer.reason_for(static):
        return static
    try:
        rendered = await context.renderer.render(static, response)
    except FetchError as error:
        if error.verdict.outcome is Outcome.NEEDS_JS and not static.page.needs_script and "#" not in url:
            return static
        raise
    # A script that loads its own page again leaves nothing more to read.
    if isinstance(rendered, str):
        return static if url_key(rendered) == url_key(url) else rendered
    if "#" in url or any("#" in link for link in rendered.page.links):
        context.middleware(ShellsMiddleware).remember(response)
    return rendered


def _last_modified(response: Response) -> str | None:
    """The Last-Modified header, unless it is merely the time of the request, as on many generated pages."""
    modified, now = (parse_date(header(response, name)) for name in ("Last-Modified", "Date"))
    is_real = modified and now and now - modified > timedelta(seconds=5)
    return normalize_date(header(response, "Last-Modified")) if is_real else None
