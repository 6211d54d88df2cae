"""Whether a URL that we found will be fetched, and under which spelling."""

from functools import lru_cache

from sitecrawl.crawler.fetching import MAX_REDIRECTS
from sitecrawl.models import Lead, Outcome, Verdict, Wave
from sitecrawl.web.scope import Scope
from sitecrawl.web.sitemaps.protocol import MAX_URL_LENGTH
from sitecrawl.web.urls import url_key, without_tracking


class Admission:
    def __init__(self, scope: Scope, max_depth: int) -> None:
        self.scope = scope
        self._max_depth = max_depth
        self._judge = lru_cache(maxsize=20_000)(self._judge_afresh)

    def lead(self, url: str, wave: Wave, referrer: str | None, refusal: Verdict | None = None) -> Lead:
        """`refusal` is the finder's own reason not to follow; the scope's reason comes before it."""
        key, url, out_of_scope = self._judge(url)
        if self._max_depth and wave.depth > self._max_depth:
            refusal = refusal or Verdict(Outcome.MAX_DEPTH, f"past --max-depth {self._max_depth}")
        return Lead(key, url, wave, referrer, out_of_scope or refusal)

    def redirect(self, target: str, source: Lead) -> Lead:
        """A redirect costs no depth, and its target is requested as the server spelled it."""
        wave = Wave(source.wave.depth, source.wave.hops + 1)
        key, _, refusal = self._judge(target)
        if wave.depth == 0:
            refusal = None  # The start URL takes the crawl wherever it goes.
        if wave.hops > MAX_REDIRECTS:
            refusal = Verdict(Outcome.FAILED, f"more than {MAX_REDIRECTS} redirects")
        return Lead(key, without_tracking(target), wave, source.url, refusal)

    def _judge_afresh(self, url: str) -> tuple[str, str, Verdict | None]:
        url = self.scope.respell(without_tracking(url))
        refusal = self.scope.refuse(url)
        if refusal is None and len(url) > MAX_URL_LENGTH:
            refusal = Verdict(Outcome.TOO_LARGE, f"the URL is over {MAX_URL_LENGTH:,} characters")
        return url_key(url), url, refusal
