"""Answers a request itself where it is known to redirect, so that only the target is asked for."""

import re
from collections import Counter

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from sitecrawl.crawler import meta, signals
from sitecrawl.crawler.parsing.responses import ASSUMED
from sitecrawl.crawler.state import CrawlComponent
from sitecrawl.models import Outcome, PageItem
from sitecrawl.snapshot.redirects import assume_redirect, requeue_wrong_assumptions
from sitecrawl.web.urls import origin_of

Rewrite = tuple[re.Pattern[str], str]

_REWRITES: tuple[Rewrite, ...] = (
    (re.compile(r"(//.*/[^/.]+)$"), r"\1/"),
    (re.compile(r"(//.*/[^/]+)/$"), r"\1"),
    (re.compile(r"(?<!/index)\.html$"), ""),
    (re.compile(r"(?<!/index)\.html$"), "/"),
    (re.compile(r"/index\.html$"), "/"),
)
_REDIRECTS_FOR_A_RULE = 5
_REDIRECTS_FOR_AN_EXCEPTION = 10


class KnownRedirectsMiddleware(CrawlComponent):
    """Learns a habit of the whole site, such as `/a` to `/a/`, anew in each run. Any other redirect is asked for.

    If the target gives no page, the URL is queued again and requested as written.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._followed, self._ignored = Counter[tuple[str, Rewrite]](), Counter[tuple[str, Rewrite]]()
        self._habits: list[tuple[str, Rewrite]] = []
        crawler.signals.connect(self._observe, signals.page_stored)
        crawler.signals.connect(self._learn, signals.batch_fetched)
        crawler.signals.connect(self._fall_back, signals.wave_fetched)

    def process_request(self, request: Request) -> Response | None:
        url = request.meta.get(meta.FRONTIER_URL)
        if url is None or request.url != url.url or url.wave.hops or not url.wave.depth:
            return None
        target = self._target_of(url.url)
        was_a_page = target and self.state.cached(url.key)
        if target is None or was_a_page or not assume_redirect(self.state.run, url.key):
            return None
        return Response(request.url, status=301, headers={"Location": target}, flags=[ASSUMED])

    def _target_of(self, url: str) -> str | None:
        for origin, rewrite in self._habits:
            if origin == origin_of(url) and (target := _rewritten(url, rewrite)):
                return target
        return None

    def _observe(self, item: PageItem) -> None:
        if item.frontier_url.wave.hops or not (item.redirect or item.verdict.outcome is Outcome.PUBLISHED):
            return
        for rewrite in _REWRITES:
            rule, target = (origin_of(item.url), rewrite), _rewritten(item.url, rewrite)
            if target and target == item.redirect and item.status and item.status > 300:
                self._followed[rule] += 1
            elif target and not item.redirect:
                self._ignored[rule] += 1

    def _learn(self) -> None:
        """Only between batches, so that the order of the answers does not matter."""
        if self.state.options.source_folder:  # Its requests cost nothing.
            return
        self._habits = [
            rule
            for rule, count in self._followed.items()
            if count >= max(_REDIRECTS_FOR_A_RULE, _REDIRECTS_FOR_AN_EXCEPTION * self._ignored[rule])
        ]
        self._habits.sort(key=lambda rule: _REWRITES.index(rule[1]))

    def _fall_back(self) -> None:
        if requeue_wrong_assumptions(self.state.run):
            self.state.frontier.forget_ranks()


def _rewritten(url: str, rewrite: Rewrite) -> str | None:
    if "?" in url or "#" in url:
        return None
    target, count = rewrite[0].subn(rewrite[1], url)
    return target if count else None
