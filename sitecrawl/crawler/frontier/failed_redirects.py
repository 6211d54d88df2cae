"""A page of the last run that now redirects temporarily to an error has failed, and so keeps its last good copy."""

from scrapy.crawler import Crawler

from sitecrawl.crawler import signals
from sitecrawl.crawler.middlewares.page_items import send_to_pipelines
from sitecrawl.crawler.pipelines.last_good_copy import (
    ONLY_AN_ERROR_MESSAGE,
    LastGoodCopyPipeline,
    shows_only_an_error,
    speaks_of_an_error,
)
from sitecrawl.crawler.state import CrawlState
from sitecrawl.models import Outcome, PageItem, Verdict
from sitecrawl.rules.bot_checks import LOGIN_FORM, is_login_address
from sitecrawl.snapshot.documents import load_document


async def fail_redirects_to_errors(crawler: Crawler, state: CrawlState) -> bool:
    """Returns whether there were any. The links of their copies are then queued."""
    if state.cache is None or crawler.get_item_pipeline(LastGoodCopyPipeline) is None:
        return False
    await _fail_error_pages(crawler, state)
    has_any = False
    for url, target, (outcome, detail) in state.frontier.redirects_to_failures():
        is_private_now = detail == LOGIN_FORM or is_login_address(target)
        if state.cached(url.key) and not is_private_now:
            verdict = Verdict(outcome, f"sent to {target} ({detail})")
            await send_to_pipelines(crawler, PageItem(url, url.url, verdict))
            has_any = True
    await signals.send_or_raise(crawler, signals.batch_fetched)
    return has_any


async def _fail_error_pages(crawler: Crawler, state: CrawlState) -> None:
    """An error page may answer 200. It is new, and a former page that spoke of no error redirects to it."""
    db = state.run.db
    for source, target, document in state.frontier.temporary_redirects_to_pages():
        former = state.cached(source)
        if former is None or state.cached(target.key):
            continue
        before, now = load_document(db, former.document).page, load_document(db, document).page
        if shows_only_an_error(now) and not speaks_of_an_error(before):
            verdict = Verdict(Outcome.FAILED, ONLY_AN_ERROR_MESSAGE)
            await send_to_pipelines(crawler, PageItem(target, target.url, verdict))
