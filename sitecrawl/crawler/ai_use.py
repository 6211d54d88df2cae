"""Gathers a page's AI-use signals, and drops its text if one declines our purpose."""

import asyncio
from contextlib import suppress

from sitecrawl.crawler.context import Context
from sitecrawl.crawler.failures import FetchError
from sitecrawl.crawler.fetching import fetch
from sitecrawl.models import Outcome, Verdict, Visit
from sitecrawl.options import CrawlOptions
from sitecrawl.web.ai_signals import TDM_FILE, page_signals, robots_signals, tdm_rules, tdm_signal
from sitecrawl.web.urls import origin_of


class AiUse:
    def __init__(self, context: Context, options: CrawlOptions) -> None:
        self._context = context
        self._options = options
        self._tdm_files: dict[str, asyncio.Task[list[tuple[str, str]]]] = {}

    async def judge(self, visit: Visit) -> None:
        assert visit.document
        tags, origin = visit.document.page.robots_tags, origin_of(visit.url)
        if origin not in self._tdm_files:
            self._tdm_files[origin] = asyncio.create_task(self._read_tdm_file(origin))
        rules = await asyncio.shield(self._tdm_files[origin])
        signals = [*page_signals(visit.headers, tags, self._options.user_agent)]
        signals += tdm_signal(rules, visit.url, visit.headers, tags)
        if self._options.robots:
            signals += robots_signals(await self._context.robots.rules_for(visit.url), visit.url)
        visit.ai_signals = [signal.source for signal in signals]
        refusal = next((signal for signal in signals if self._options.purpose in signal.declined), None)
        if refusal and self._options.ai_signals:
            visit.verdict = Verdict(Outcome.AI_OPT_OUT, refusal.source)

    async def _read_tdm_file(self, origin: str) -> list[tuple[str, str]]:
        with suppress(FetchError):
            response = await fetch(
                self._context.crawler, origin + TDM_FILE, {"dont_retry": True}, vet=self._context.vet
            )
            return tdm_rules(response.body) if response.status == 200 else []
        return []
