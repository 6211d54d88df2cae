"""Gathers a page's AI-use signals, and leaves its text out if one declines our purpose."""

import asyncio
from contextlib import suppress

from scrapy.crawler import Crawler

from sitecrawl.crawler import meta
from sitecrawl.crawler.errors import FetchError
from sitecrawl.crawler.fetch import fetch, is_local, only_on_site_of
from sitecrawl.crawler.middlewares.robots import robots_for
from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.models import Outcome, PageItem, Verdict
from sitecrawl.options import CrawlOptions
from sitecrawl.web.ai_signals import TDM_FILE, page_signals, robots_signals, tdm_rules, tdm_signal
from sitecrawl.web.urls import origin_of


class AiSignalsPipeline(PagePipeline):
    """Reads the page's headers and tags, robots.txt and tdmrep.json, and may give the outcome `ai-opt-out`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._tdm_files: dict[str, asyncio.Task[list[tuple[str, str]]]] = {}

    async def process_page(self, item: PageItem) -> None:
        options = self.state.options
        if item.document is None or item.verdict.outcome is not Outcome.PUBLISHED:
            return
        assert isinstance(options, CrawlOptions)
        tags, origin = item.document.page.robots_tags, origin_of(item.url)
        if origin not in self._tdm_files:
            self._tdm_files[origin] = asyncio.create_task(self._read_tdm_file(origin))
        rules = await asyncio.shield(self._tdm_files[origin])
        found = [
            *page_signals(item.headers, tags, options.user_agent),
            *tdm_signal(rules, item.url, item.headers, tags),
        ]
        if options.robots:
            found += robots_signals(await robots_for(self.crawler, item.url), item.url)
        item.ai_signals = [signal.source for signal in found]
        refusal = next((signal for signal in found if options.purpose in signal.declined), None)
        if refusal and options.ai_signals:
            item.verdict = Verdict(Outcome.AI_OPT_OUT, refusal.source)

    async def _read_tdm_file(self, origin: str) -> list[tuple[str, str]]:
        url = origin + TDM_FILE
        check_hop = only_on_site_of(url, "it is on another host") if is_local(self.state.options) else None
        with suppress(FetchError):
            response = await fetch(self.crawler, url, {meta.DONT_RETRY: True}, check_hop=check_hop)
            return tdm_rules(response.body) if response.status == 200 else []
        return []
