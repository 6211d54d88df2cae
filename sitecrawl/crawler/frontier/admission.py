"""Whether a URL that we found will be fetched, and under which spelling."""

from functools import lru_cache

from sitecrawl.crawler.fetch import MAX_REDIRECTS
from sitecrawl.models import FrontierUrl, Outcome, Verdict, Wave
from sitecrawl.options import WalkOptions
from sitecrawl.rules.url_keys import url_key, without_tracking
from sitecrawl.web.sitemaps.protocol import MAX_URL_LENGTH
from sitecrawl.web.urls import site_of

_CACHED_URLS = 20_000


class Admission:
    """Applies the scope, the filters, --max-depth and the limits on URLs and redirects."""

    def __init__(self, options: WalkOptions, home: str | None) -> None:
        """`home` is the start URL after its redirects, once that is known."""
        self.scope = options.scope(home)
        self._max_depth = options.max_depth
        self._site_of_a_folder = site_of(options.start_url) if options.source_folder else None
        self._judge = lru_cache(maxsize=_CACHED_URLS)(self._judge_uncached)

    def link(self, url: str, wave: Wave, referrer: str | None, refusal: Verdict | None = None) -> FrontierUrl:
        """`refusal` is the caller's own reason not to follow the link. If the scope refuses it too, the scope wins."""
        key, url, out_of_scope = self._judge(url)
        if self._max_depth and wave.depth > self._max_depth:
            refusal = refusal or Verdict(Outcome.MAX_DEPTH, f"past --max-depth {self._max_depth}")
        return FrontierUrl(key, url, wave, referrer, out_of_scope or refusal)

    def redirect(self, target: str, source: FrontierUrl) -> FrontierUrl:
        """A redirect costs no depth, and its target is requested as the server spelled it."""
        wave = Wave(source.wave.depth, source.wave.hops + 1)
        key, _, refusal = self._judge(target)
        # The start URL's redirects are followed to any site, but never from a build folder to the network.
        if wave.depth == 0 and self._site_of_a_folder in (None, site_of(target)):
            refusal = None
        if wave.hops > MAX_REDIRECTS:
            refusal = Verdict(Outcome.FAILED, f"more than {MAX_REDIRECTS} redirects")
        return FrontierUrl(key, without_tracking(target), wave, source.url, refusal)

    def _judge_uncached(self, url: str) -> tuple[str, str, Verdict | None]:
        url = self.scope.respell(without_tracking(url))
        refusal = self.scope.refuse(url)
        if refusal is None and len(url) > MAX_URL_LENGTH:
            refusal = Verdict(Outcome.TOO_LARGE, f"the URL is over {MAX_URL_LENGTH:,} characters")
        return url_key(url), url, refusal
