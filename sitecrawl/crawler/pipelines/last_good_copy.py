"""On a repeat run, a page that cannot be checked keeps its last good content and links, and stays published."""

from contextlib import suppress

from sitecrawl.crawler.errors import FetchError
from sitecrawl.crawler.middlewares.directives import DirectivesMiddleware
from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.models import Outcome, PageItem, Verdict
from sitecrawl.web.bot_checks import is_login_address

_UNCONFIRMED = (Outcome.FAILED, Outcome.BLOCKED, Outcome.NEEDS_JS, Outcome.TOO_LARGE, Outcome.EMPTY)
_GONE = (404, 410, 451)


class LastGoodCopyPipeline(PagePipeline):
    """Puts the last run's copy in the place of a failure, unless the server says that the page is gone."""

    async def process_page(self, item: PageItem) -> None:
        cache, (outcome, detail), key = self.state.cache, item.verdict, item.frontier_url.key
        if cache is None or item.frontier_url.wave.depth == 0:
            return
        is_unconfirmed = outcome in _UNCONFIRMED or (outcome is Outcome.HTTP_ERROR and item.status not in _GONE)
        is_sent_to_log_in = item.redirect and is_login_address(item.redirect) and not is_login_address(item.url)
        if not (is_unconfirmed or is_sent_to_log_in):
            return
        if (cached := cache.find(key)) is None:
            item.former_links = cache.previous.former_links(key) if is_unconfirmed else []
            return
        with suppress(FetchError):
            item.document = await cache.document(cached)
            item.redirect = item.nofollow = None
            item.url, item.headers, item.unchecked = cached.url, cached.headers, detail or outcome
            item.verdict = Verdict(Outcome.PUBLISHED, f"unchecked: {item.unchecked}")
            # The copy has not passed the spider middlewares.
            if directives := self.crawler.get_spider_middleware(DirectivesMiddleware):
                directives.mark(item)
