"""On a repeat run, a page that cannot be checked keeps its last good content and links, for a while."""

import re
from contextlib import suppress
from http import HTTPStatus

from sitecrawl.crawler.errors import FetchError
from sitecrawl.crawler.middlewares.directives import DirectivesMiddleware
from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.models import Document, Outcome, Page, PageItem, Verdict
from sitecrawl.rules.bot_checks import LOGIN_FORM
from sitecrawl.snapshot.previous_run import CachedPage
from sitecrawl.web.statuses import GONE
from sitecrawl.web.urls import site_of

ONLY_AN_ERROR_MESSAGE = "it shows only an error message"

_FAILURES = (Outcome.FAILED, Outcome.NEEDS_JS, Outcome.TOO_LARGE)
_REFUSALS = (Outcome.HTTP_ERROR, Outcome.BLOCKED, Outcome.EMPTY)
_ANSWERED = (Outcome.PUBLISHED, Outcome.NEEDS_JS, Outcome.EMPTY)
_GONE_OR_PRIVATE = (*GONE, HTTPStatus.UNAUTHORIZED, HTTPStatus.UNAVAILABLE_FOR_LEGAL_REASONS)
_ERROR_MESSAGE = re.compile(
    r"something went wrong|try again later|error (?:has )?occurred|(?:application|database|server|critical|fatal) error"
    r"|error establishing|temporarily unavailable|(?:down for|under|scheduled) maintenance|(?:failed|unable) to load",
    re.IGNORECASE,
)
_MAX_WORDS_IN_AN_ERROR_MESSAGE = 50


class LastGoodCopyPipeline(PagePipeline):
    """Puts the last run's copy in the place of a failure, unless the server says that the page is gone or private."""

    async def process_page(self, item: PageItem) -> None:
        cache, key = self.state.cache, item.frontier_url.key
        # A start page that fails or refuses us stops the run, so it gets no copy.
        stops_the_run = item.frontier_url.wave.depth == 0 and item.verdict.outcome not in _ANSWERED
        if cache is None or stops_the_run or (problem := why_unchecked(item)) is None:
            return
        if (cached := cache.find(key)) is None:
            item.former_links = [] if item.page_to_publish else cache.previous.former_links(key)
            return
        with suppress(FetchError):
            copy = await cache.document(cached)
            is_about_that_error = item.page_to_publish and speaks_of_an_error(copy.page)
            if not is_about_that_error:
                self._stand_in(item, problem, cached, copy)

    def _stand_in(self, item: PageItem, problem: str, cached: CachedPage, copy: Document) -> None:
        run, outcome = self.state.run, item.verdict.outcome
        staleness = cached.staleness.extended(run.started, is_refusal=outcome not in _FAILURES)
        if expired := staleness.why_expired(run.started):
            if outcome is not Outcome.PUBLISHED:
                item.verdict = Verdict(outcome, f"{problem}, {expired}")
            if outcome in _FAILURES:
                item.former_links = copy.page.links
            return
        item.document, item.headers = copy, cached.headers
        item.unchecked, item.staleness = problem, staleness
        item.nofollow = None
        is_of_the_site = site_of(cached.url) == site_of(run.home or cached.url)
        item.url = item.frontier_url.url if is_of_the_site else cached.url
        item.verdict = Verdict(Outcome.PUBLISHED, f"unchecked: {problem}")
        # The copy has not passed the spider middlewares, so apply its noindex and nofollow here.
        if directives := self.crawler.get_spider_middleware(DirectivesMiddleware):
            directives.mark(item)


def speaks_of_an_error(page: Page) -> bool:
    return _ERROR_MESSAGE.search(page.markdown) is not None


def shows_only_an_error(page: Page) -> bool:
    return page.words < _MAX_WORDS_IN_AN_ERROR_MESSAGE and speaks_of_an_error(page)


def why_unchecked(item: PageItem) -> str | None:
    """Why this run could not check the page. None if it was read, or if the server says that it is gone or private."""
    outcome, detail = item.verdict
    if page := item.page_to_publish:
        return ONLY_AN_ERROR_MESSAGE if shows_only_an_error(page) else None
    if outcome is Outcome.HTTP_ERROR and item.status in _GONE_OR_PRIVATE:
        return None
    if detail == LOGIN_FORM or outcome not in (*_FAILURES, *_REFUSALS):
        return None
    return detail or outcome
