"""Finding a site's sitemaps, and reading them through their indexes."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import aclosing

from sitecrawl.crawler.context import Context
from sitecrawl.crawler.failures import REFUSES_SCRIPTS, FetchError, status_error
from sitecrawl.crawler.fetching import fetch
from sitecrawl.crawler.pool import Pool, WorkerError
from sitecrawl.events import Notice
from sitecrawl.models import Outcome, Sitemap
from sitecrawl.web.scope import is_within
from sitecrawl.web.sitemaps import SitemapLimitError, read_sitemap
from sitecrawl.web.sitemaps.bodies import MAX_BYTES
from sitecrawl.web.urls import folder_of, is_loopback, origin_of, resolve, site_of, url_key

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

Found = AsyncGenerator[tuple[str, Sitemap], None]
"""Sitemaps with their URLs, always in the same order."""


async def as_sitemap(body: bytes, url: str | None, pool: Pool) -> Sitemap | None:
    """None if `body` is something else. Raises FetchError past a limit."""
    try:
        sitemap = await pool.run(read_sitemap, body, url)
    except (SitemapLimitError, WorkerError) as error:
        raise FetchError(Outcome.TOO_LARGE, str(error), "a sitemap must be split at 50 MB") from None
    return sitemap if sitemap.kind else None


class SitemapFinder:
    def __init__(self, context: Context, home: str | None, *, recursive: bool = True, thrifty: bool = False) -> None:
        """`home` is None for a local file. A thrifty finder fetches nothing before it is asked for."""
        self.source: str | None = None
        """How the sitemaps were found, once one has listed something."""
        self.refusal: tuple[str, FetchError] | None = None
        self.failure: tuple[str, FetchError] | None = None
        """The first sitemap that was named and could not be read."""
        self.may_have_missed_some = False
        self._context = context
        self._home = home
        if home and is_loopback(home):
            context.only_site = site_of(home)
        self._recursive = recursive
        self._read_ahead = 1 if thrifty else _READ_AHEAD
        self._seen: set[str] = set()

    async def starting_with(self, url: str, sitemap: Sitemap) -> Found:
        self.source = "direct"
        if self._home:
            self._seen.add(url_key(url))
        self._report_repairs(url, sitemap)
        yield url, sitemap
        children = [child.url for child in sitemap.children] if self._recursive else []
        async with aclosing(self._read_trees(children, depth=1)) as trees:
            async for found in trees:
                yield found

    async def discover(self, named_by_page: list[str], folder: str) -> Found:
        """Those that robots.txt names; else the first of the usual places, or of the start page's links, to work.

        One that lists nothing in `folder` does not count as working.
        """
        assert self._home
        try:
            lines = (await self._context.robots.rules_for(self._home)).sitemaps
        except FetchError:
            return
        named = [url for line in lines if (url := resolve(line, f"{origin_of(self._home)}/"))]
        guesses = [*_usual_places(self._home), *named_by_page]
        for source, urls in [("robots", named), *(("common-path", [guess]) for guess in guesses)]:
            async with aclosing(self._read_trees(urls, is_guess=source != "robots")) as trees:
                async for url, sitemap in trees:
                    is_usable = any(
                        is_within(self._context.mirror.to_public(entry.url), folder) for entry in sitemap.entries
                    )
                    if is_usable or (sitemap.children and not self._recursive):
                        self.source = source
                    yield url, sitemap
            if self.source:
                return

    async def _read_trees(self, roots: Iterable[str], *, depth: int = 0, is_guess: bool = False) -> Found:
        waiting = deque((url, depth) for url in self._unseen(roots, depth))
        reading: deque[tuple[str, int, asyncio.Task[Sitemap | None]]] = deque()
        try:
            while waiting or reading:
                while waiting and len(reading) < self._read_ahead:
                    url, depth = waiting.popleft()
                    reading.append((url, depth, asyncio.create_task(self._read(url, is_guess and not depth))))
                url, depth, task = reading.popleft()
                if sitemap := await task:
                    if self._recursive:
                        children = self._unseen((child.url for child in sitemap.children), depth + 1)
                        waiting.extend((child, depth + 1) for child in children)
                    self._report_repairs(url, sitemap)
                    yield url, sitemap
        finally:
            for _, _, task in reading:
                task.cancel()

    def _unseen(self, urls: Iterable[str], depth: int) -> Iterator[str]:
        for url in map(self._context.mirror.to_public, urls):
            if url_key(url) in self._seen:
                continue
            if depth > MAX_INDEX_DEPTH or len(self._seen) >= MAX_FILES:
                limit = f"{MAX_INDEX_DEPTH} nested indexes" if depth > MAX_INDEX_DEPTH else f"{MAX_FILES:,} files"
                self._context.warn(Notice(f"Sitemaps past the limit of {limit} were not read, beginning with", url))
                return
            self._seen.add(url_key(url))
            yield url

    async def _read(self, url: str, is_guess: bool) -> Sitemap | None:
        try:
            response = await fetch(self._context.crawler, url, {"download_maxsize": MAX_BYTES}, vet=self._context.vet)
            if response.status != 200:
                raise status_error(response.status)
            sitemap = await as_sitemap(response.body, response.url, self._context.pool)
        except FetchError as error:
            if not self._context.crawler.engine.running or self._context.crawler.engine.spider is None:
                raise asyncio.CancelledError from None
            self.failure = self.failure or (None if is_guess else (url, error))
            self.may_have_missed_some |= error.verdict.outcome is Outcome.FAILED or error.remedy == REFUSES_SCRIPTS
            if error.remedy == REFUSES_SCRIPTS:
                self.refusal = self.refusal or (url, error)
            if not is_guess or error.verdict.outcome in (Outcome.FAILED, Outcome.TOO_LARGE, Outcome.OUT_OF_SCOPE):
                self._context.warn(Notice("A sitemap could not be read", f"{url} ({error})"))
            return None
        self.may_have_missed_some |= (
            any("cut short" in repair for repair in sitemap.repairs) if sitemap else not is_guess
        )
        if sitemap is None and not is_guess:
            self._context.warn(Notice("A sitemap could not be read", f"{url} (it is not a sitemap)"))
        return sitemap

    def _report_repairs(self, url: str, sitemap: Sitemap) -> None:
        for repair, count in sitemap.repairs.items():
            self._context.warn(Notice(f"In a sitemap, {repair}", url + (f" ({count:,} times)" if count > 1 else "")))


def _usual_places(home: str) -> list[str]:
    folders = dict.fromkeys([folder_of(home), ""])
    return [f"{origin_of(home)}{folder}/{place}" for folder in folders for place in USUAL_PLACES]
