"""Gathers a page's AI-use signals, and leaves its text out if one declines our purpose."""

import asyncio
from contextlib import suppress
from http import HTTPStatus

from scrapy.crawler import Crawler

from sitecrawl.crawler import meta
from sitecrawl.crawler.errors import LAST_COPY_USED, FetchError
from sitecrawl.crawler.fetch import fetch, is_local, only_on_site_of
from sitecrawl.crawler.middlewares.robots import robots_for, robots_user_agent
from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.crawler.signals import warn
from sitecrawl.events import Notice
from sitecrawl.models import Outcome, Page, PageItem, Verdict
from sitecrawl.options import CrawlOptions
from sitecrawl.snapshot.site_memory import SiteFiles
from sitecrawl.web.ai_signals import TDM_FILE, Signal, page_signals, robots_signals, tdm_rules, tdm_signal
from sitecrawl.web.statuses import GONE
from sitecrawl.web.urls import origin_of


class AiSignalsPipeline(PagePipeline):
    """Reads the page's headers and tags, robots.txt and tdmrep.json, and may give the outcome `ai-opt-out`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._tdm_files: dict[str, asyncio.Task[list[tuple[str, str]]]] = {}

    async def process_page(self, item: PageItem) -> None:
        if page := item.page_to_publish:
            found = await self.signals_for(item.url, item.headers, page)
            item.ai_signals = [signal.source for signal in found]
            item.verdict = self.opt_out_in(found) or item.verdict

    async def signals_for(self, url: str, headers: list[tuple[str, str]], page: Page) -> list[Signal]:
        origin = origin_of(url)
        if origin not in self._tdm_files:
            self._tdm_files[origin] = asyncio.create_task(self._read_tdm_file(origin))
        rules = await asyncio.shield(self._tdm_files[origin])
        found = [
            *page_signals(headers, page.robots_tags, robots_user_agent(self.crawler)),
            *tdm_signal(rules, url, headers, page.robots_tags),
        ]
        if self.state.options.robots:
            with suppress(FetchError):  # The page may be a last good copy from a host that is down.
                found += robots_signals(await robots_for(self.crawler, url), url)
        return found

    def opt_out_in(self, found: list[Signal]) -> Verdict | None:
        options = self.state.options
        assert isinstance(options, CrawlOptions)
        for signal in found:
            if options.ai_signals and options.purpose in signal.declined:
                return Verdict(Outcome.AI_OPT_OUT, signal.source)
        return None

    async def _read_tdm_file(self, origin: str) -> list[tuple[str, str]]:
        url, files = origin + TDM_FILE, SiteFiles(self.state.run)
        check_hop = only_on_site_of(url, "it is on another host") if is_local(self.state.options) else None
        with suppress(FetchError):
            response = await fetch(self.crawler, url, {meta.DONT_RETRY: True}, check_hop=check_hop)
            if response.status in GONE:
                files.keep(url, None)
                return []
            if response.status == HTTPStatus.OK and (rules := tdm_rules(response.body)) is not None:
                files.keep(url, response.body)
                return rules
        if (last := files.last_good(url)) is None:
            return []
        warn(self.crawler, Notice(f"tdmrep.json (the site's AI opt-outs) could not be read, {LAST_COPY_USED}", url))
        return tdm_rules(last) or []
