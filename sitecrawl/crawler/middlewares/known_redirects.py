"""Saves a request by faking a redirect that the site is known to make, so that only the target is requested."""

from collections import Counter
from collections.abc import Callable
from http import HTTPStatus

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from sitecrawl.crawler import meta, signals
from sitecrawl.crawler.parsing.responses import ASSUMED
from sitecrawl.crawler.state import CrawlComponent
from sitecrawl.models import Outcome, PageItem
from sitecrawl.snapshot.redirects import assume_redirect, requeue_wrong_assumptions
from sitecrawl.web.statuses import REDIRECTS
from sitecrawl.web.urls import origin_of, path_of

Rewrite = Callable[[str], str | None]
"""A habit of redirecting, such as adding a slash: gives a URL's target, or None if the habit does not apply."""

_MIN_REDIRECTS_FOR_A_HABIT = 5
# A habit also needs this many redirects for each URL that fits it but answered with a page.
_MIN_REDIRECTS_PER_EXCEPTION = 10


def add_slash(url: str) -> str | None:
    name = url.rpartition("/")[2]
    return f"{url}/" if name and "." not in name else None


def drop_slash(url: str) -> str | None:
    if url.endswith("/") and not url.endswith("//") and path_of(url) != "/":
        return url.removesuffix("/")
    return None


def drop_html(url: str) -> str | None:
    return url.removesuffix(".html") if url.endswith(".html") and not url.endswith("/index.html") else None


def html_to_slash(url: str) -> str | None:
    bare = drop_html(url)
    return f"{bare}/" if bare else None


def drop_index(url: str) -> str | None:
    return url.removesuffix("index.html") if url.endswith("/index.html") else None


_REWRITES: tuple[Rewrite, ...] = (add_slash, drop_slash, drop_html, html_to_slash, drop_index)


class KnownRedirectsMiddleware(CrawlComponent):
    """Learns a habit of the whole site, such as `/a` to `/a/`, anew in each run. Any other redirect is asked for.

    If the target gives no page, the URL is queued again and requested as written.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._redirects, self._exceptions = Counter[tuple[str, Rewrite]](), Counter[tuple[str, Rewrite]]()
        self._habits: list[tuple[str, Rewrite]] = []
        crawler.signals.connect(self._observe, signals.page_stored)
        crawler.signals.connect(self._learn, signals.batch_fetched)
        crawler.signals.connect(self._fall_back, signals.wave_fetched)

    def process_request(self, request: Request) -> Response | None:
        url = request.meta.get(meta.FRONTIER_URL)
        if url is None or request.url != url.url or url.wave.hops or not url.wave.depth:
            return None
        target = self._target_of(url.url)
        if target is None:
            return None
        was_a_page = self.state.cached(url.key) is not None
        if was_a_page or not assume_redirect(self.state.run, url.key):
            return None
        return Response(
            request.url, status=HTTPStatus.MOVED_PERMANENTLY.value, headers={"Location": target}, flags=[ASSUMED]
        )

    def _target_of(self, url: str) -> str | None:
        for origin, rewrite in self._habits:
            if origin == origin_of(url) and (target := _rewritten(url, rewrite)):
                return target
        return None

    def _observe(self, item: PageItem) -> None:
        if item.frontier_url.wave.hops or not (item.redirect or item.verdict.outcome is Outcome.PUBLISHED):
            return
        for rewrite in _REWRITES:
            target = _rewritten(item.url, rewrite)
            if target is None:
                continue
            habit = origin_of(item.url), rewrite
            if not item.redirect:
                self._exceptions[habit] += 1
            elif item.redirect == target and item.status in REDIRECTS:  # A real HTTP redirect only.
                self._redirects[habit] += 1

    def _learn(self) -> None:
        """Runs only between batches, so that the order of the responses does not change what is learnt."""
        if self.state.options.source_folder:  # A build folder has no requests to save.
            return
        self._habits = [
            habit
            for habit, count in self._redirects.items()
            if count >= max(_MIN_REDIRECTS_FOR_A_HABIT, _MIN_REDIRECTS_PER_EXCEPTION * self._exceptions[habit])
        ]
        self._habits.sort(key=lambda habit: _REWRITES.index(habit[1]))

    def _fall_back(self) -> None:
        if requeue_wrong_assumptions(self.state.run):
            self.state.frontier.forget_ranks()


def _rewritten(url: str, rewrite: Rewrite) -> str | None:
    return None if "?" in url or "#" in url else rewrite(url)
