"""Requests each page of the last run that is no longer linked or listed, to report whether it moved or is gone."""

import asyncio
from collections.abc import Iterator

from scrapy.crawler import Crawler

from sitecrawl.crawler import meta
from sitecrawl.crawler.errors import FetchError, status_error
from sitecrawl.crawler.fetch import fetch
from sitecrawl.crawler.state import CrawlState
from sitecrawl.rules.url_keys import url_key
from sitecrawl.scope import Scope
from sitecrawl.snapshot.former_pages import FormerPage, save_former_page, unasked_former_pages
from sitecrawl.web.statuses import is_client_error

NOT_LINKED = "no longer linked or listed"


async def ask_for_former_pages(crawler: Crawler, state: CrawlState, scope: Scope) -> None:
    """Skips the pages that are now out of scope, and all of them if a limit has cut the crawl short."""
    run = state.run
    if run.previous is None or state.frontier.count_queued():
        return

    async def ask_each(pages: Iterator[tuple[str, str]]) -> None:
        for key, url in pages:
            save_former_page(run, key, await _ask(crawler, url, scope))

    pages = ((key, url) for key, url in unasked_former_pages(run, run.previous) if not scope.refuse(url))
    await asyncio.gather(*(ask_each(pages) for _ in range(state.options.concurrency)))


async def _ask(crawler: Crawler, url: str, scope: Scope) -> FormerPage:
    def check_hop(hop: str) -> None:
        if refusal := scope.refuse(hop):
            raise FetchError(refusal.outcome, f"it redirects to {hop}, which is left out")

    request_meta = {meta.HTML_ONLY: True, meta.DONT_RETRY: True}
    try:
        response = await fetch(crawler, url, request_meta, check_hop=check_hop)
    except FetchError as error:
        return FormerPage(NOT_LINKED if error.is_transient else f"{NOT_LINKED}; {error}")
    if is_client_error(response.status):
        return FormerPage(": ".join(status_error(response.status).verdict))
    if (target := url_key(response.url)) != url_key(url):
        return FormerPage(f"redirect: to {response.url}", target)
    return FormerPage(NOT_LINKED)
