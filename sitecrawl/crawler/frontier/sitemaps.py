"""Finding a site's sitemaps, and reading them through their indexes."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import aclosing

from scrapy.crawler import Crawler

from sitecrawl.crawler import meta
from sitecrawl.crawler.errors import FetchError
from sitecrawl.crawler.fetch import fetch_file, is_local, only_on_site_of
from sitecrawl.crawler.middlewares.robots import sitemaps_in_robots
from sitecrawl.crawler.option_settings import options_in, preview_map_in
from sitecrawl.crawler.parsing.parser import Parser
from sitecrawl.crawler.signals import warn
from sitecrawl.events import Notice
from sitecrawl.models import Outcome, Sitemap
from sitecrawl.rules.url_keys import url_key
from sitecrawl.scope import Scope, is_within
from sitecrawl.web.sitemaps.bodies import CUT_SHORT, MAX_BYTES
from sitecrawl.web.urls import folder_of, is_loopback, origin_of

USUAL_PLACES = (
    "sitemap.xml",
    "sitemap_index.xml",
    "sitemap-index.xml",
    "wp-sitemap.xml",
    "sitemap/sitemap.xml",
    "sitemap.xml.gz",
    "sitemap.txt",
)
MAX_INDEX_DEPTH = 10
MAX_FILES = 100_000

_READ_AHEAD = 2
_WORTH_A_WARNING_EVEN_IF_GUESSED = (Outcome.FAILED, Outcome.TOO_LARGE, Outcome.OUT_OF_SCOPE)
_UNREADABLE = "A sitemap could not be read, so pages that only it lists may be missing; check its address in a browser"

Found = AsyncGenerator[tuple[str, Sitemap], None]
"""Sitemaps with their URLs, always in the same order."""


class SitemapFinder:
    """Yields a site's sitemaps one by one, and keeps note of those that could not be read."""

    def __init__(
        self, crawler: Crawler, parser: Parser, home: str | None, *, recursive: bool = True, reads_ahead: bool = True
    ) -> None:
        """`home` is None for a local file."""
        self.source: str | None = None
        """How the sitemaps were found, once one has listed something."""
        self.first_refusal: tuple[str, FetchError] | None = None
        self.first_failure: tuple[str, FetchError] | None = None
        """The first sitemap that robots.txt or an index names and that could not be read."""
        self.may_have_missed_some = False
        self.unreadable: set[str] = set()
        """The failed sitemaps that robots.txt or an index names, and any URL that gave no sitemap or an empty one."""
        self._crawler = crawler
        self._parser = parser
        self._home = home
        self._to_public = preview_map_in(crawler.settings).to_public
        only_here = _local_site(crawler, home)
        why_not = "it is on another host; name that host with --base-url"
        self._check_hop = only_on_site_of(only_here, why_not) if only_here else None
        self._recursive = recursive
        self._read_ahead = _READ_AHEAD if reads_ahead else 1
        self._seen: set[str] = set()

    async def starting_with(self, url: str, sitemap: Sitemap) -> Found:
        self.source = "direct"
        if self._home:
            self._seen.add(url_key(url))
        self._report_repairs(url, sitemap)
        yield url, sitemap
        async with aclosing(self._read_trees(self._children_of(sitemap), depth=1)) as trees:
            async for found in trees:
                yield found

    async def discover(self, named_by_page: list[str], scope: Scope) -> Found:
        """The sitemaps that robots.txt names. If none is usable, tries the usual paths and then `named_by_page`."""
        try:
            named = await sitemaps_in_robots(self._crawler, origin_of(scope.home))
        except FetchError:
            return
        attempts = [("robots", named)]
        attempts += [("common-path", [guess]) for guess in (*_usual_places(scope), *named_by_page)]
        for source, urls in attempts:
            async with aclosing(self._read_trees(urls, is_guess=source != "robots")) as trees:
                async for url, sitemap in trees:
                    if self._is_usable(sitemap, scope):
                        self.source = source
                    yield url, sitemap
            if self.source:
                return

    def _is_usable(self, sitemap: Sitemap, scope: Scope) -> bool:
        """Whether the sitemap lists a URL in the scope's folder. Without `recursive`, any index counts too."""
        if sitemap.children and not self._recursive:
            return True
        return any(is_within(self._to_public(entry.url), scope.top) for entry in sitemap.entries)

    async def _read_trees(self, roots: Iterable[str], *, depth: int = 0, is_guess: bool = False) -> Found:
        waiting = deque(self._unseen(roots, depth))
        reading: deque[tuple[str, int, asyncio.Task[Sitemap | None]]] = deque()
        try:
            while waiting or reading:
                while waiting and len(reading) < self._read_ahead:
                    url, depth = waiting.popleft()
                    reading.append((url, depth, asyncio.create_task(self._read(url, is_guess and not depth))))
                url, depth, task = reading.popleft()
                if sitemap := await task:
                    waiting.extend(self._unseen(self._children_of(sitemap), depth + 1))
                    self._report_repairs(url, sitemap)
                    yield url, sitemap
        finally:
            for _, _, task in reading:
                task.cancel()

    def _children_of(self, sitemap: Sitemap) -> list[str]:
        return [child.url for child in sitemap.children] if self._recursive else []

    def _unseen(self, urls: Iterable[str], depth: int) -> Iterator[tuple[str, int]]:
        """Each URL that has not been read yet, with `depth`."""
        for url in map(self._to_public, urls):
            if url_key(url) in self._seen:
                continue
            if depth > MAX_INDEX_DEPTH or len(self._seen) >= MAX_FILES:
                limit = f"{MAX_INDEX_DEPTH} nested indexes" if depth > MAX_INDEX_DEPTH else f"{MAX_FILES:,} files"
                message = f"Sitemaps past the limit of {limit} were not read; to read one, start from its address"
                warn(self._crawler, Notice(message, url))
                return
            self._seen.add(url_key(url))
            yield url, depth

    async def _read(self, url: str, is_guess: bool) -> Sitemap | None:
        """A guess is a URL that neither robots.txt nor an index names, so it may well be missing."""
        request_meta = {meta.DOWNLOAD_MAXSIZE: MAX_BYTES}
        try:
            response = await fetch_file(self._crawler, url, request_meta, check_hop=self._check_hop)
            sitemap = await self._parser.sitemap(response.body, response.url)
        except FetchError as error:
            self._note_failure(url, error, is_guess)
            return None
        if sitemap is None:
            self.unreadable.add(url)
            if not is_guess:
                self.may_have_missed_some = True
                warn(self._crawler, Notice(_UNREADABLE, f"{url} (it is not a sitemap)"))
            return None
        if not CUT_SHORT.isdisjoint(sitemap.repairs):
            self.may_have_missed_some = True
        if not (sitemap.entries or sitemap.children):
            self.unreadable.add(url)
        return sitemap

    def _note_failure(self, url: str, error: FetchError, is_guess: bool) -> None:
        if not is_guess:
            self.first_failure = self.first_failure or (url, error)
            self.unreadable.add(url)
        if error.is_inconclusive:
            self.may_have_missed_some = True
        if error.is_refusal:
            self.first_refusal = self.first_refusal or (url, error)
        if not is_guess or error.verdict.outcome in _WORTH_A_WARNING_EVEN_IF_GUESSED:
            warn(self._crawler, Notice(_UNREADABLE, f"{url} ({error})"))

    def _report_repairs(self, url: str, sitemap: Sitemap) -> None:
        for repair, count in sitemap.repairs.items():
            message = f"In a sitemap, {repair}; if it is yours, `sitecrawl check SITEMAP` shows what to mend"
            warn(self._crawler, Notice(message, url + (f" ({count:,} times)" if count > 1 else "")))


def _usual_places(scope: Scope) -> list[str]:
    # In a crawl of the whole site, the folder that the start URL redirects to (such as /en/) is tried only for
    # sitemap.xml.
    names = USUAL_PLACES if scope.folder else USUAL_PLACES[:1]
    paths = [f"{folder_of(scope.home)}/{name}" for name in names]
    # The start page may have redirected into a folder below the one that was given.
    paths += [f"{folder}/{name}" for folder in (scope.folder, "") for name in USUAL_PLACES]
    return [origin_of(scope.home) + path for path in dict.fromkeys(paths)]


def _local_site(crawler: Crawler, home: str | None) -> str | None:
    """The site's URL if it is a build folder or on loopback. Sitemaps on other hosts must then not be requested."""
    if home and is_loopback(home):
        return home
    options = options_in(crawler.settings)
    return options.start_url if options and is_local(options) else None
