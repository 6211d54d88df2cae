"""Cuts off the traps that need no sample: URLs that repeat themselves, and session ids."""

from scrapy.crawler import Crawler

from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.crawler.turns import Turns
from sitecrawl.models import IN_SITEMAP, Outcome, PageItem, Verdict
from sitecrawl.rules.skips import Skip
from sitecrawl.rules.traps import key_without_tokens, repetition_in
from sitecrawl.scope import matches
from sitecrawl.switches import is_on


class TrapsPipeline(PagePipeline):
    """Gives the outcome `trap` to such a page or link."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._turns = Turns(crawler)

    async def process_page(self, item: PageItem) -> None:
        if item.document is None or item.redirect:
            return
        session_ids, page = self.state.session_ids, item.document.page
        verdict = None
        if item.verdict.outcome in (*IN_SITEMAP, Outcome.NOINDEX) and item.frontier_url.wave.depth:
            await self._wait_for_earlier_copies(item)
            verdict = session_ids.of_page(item, page)
        item.verdict = verdict or item.verdict
        session_ids.note_links(page.links)
        for number, link in enumerate(item.links):
            if link.refusal is None and (refusal := verdict or self._refusal_of(link.url)):
                item.links[number] = link._replace(refusal=refusal)

    async def _wait_for_earlier_copies(self, item: PageItem) -> None:
        """The first copy of a page is the one that is kept, so it must not be the one that happens to answer first."""
        if pattern := self.state.session_ids.open_pattern_of(item.url):
            await self._turns.wait(item.frontier_url.key, matters=lambda key: key_without_tokens(key) == pattern)

    def _refusal_of(self, url: str) -> Verdict | None:
        repetition = repetition_in(url) if is_on(Skip.REPETITION.rule) else None
        if repetition is None or any(matches(pattern, url) for pattern in self.state.options.allow_trap):
            return None
        return Skip.REPETITION.verdict(repetition)
