"""The tools that crawl in the background."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel

from sitecrawl.errors import SitecrawlError, UsageError
from sitecrawl.events import Event, Phase, Progress
from sitecrawl.mcp_server.hosts import Hosts
from sitecrawl.mcp_server.replies import described, few, for_an_agent
from sitecrawl.mcp_server.sites import StoredSites, site_name
from sitecrawl.mcp_server.tools.parameters import Exclude, Include, Js
from sitecrawl.mcp_server.work import current_work, in_thread
from sitecrawl.models import DocumentKind
from sitecrawl.options import CrawlOptions
from sitecrawl.text.plain import counted

_MAX_AT_ONCE = 4
_MAX_PAGES = 1000

CrawledSite = Annotated[str, described("The site's URL, or the name that crawl_site gave.")]


class Status(BaseModel):
    """How a crawl stands."""

    site: str
    """Its name for the other tools."""
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    phase: str = "Waiting to start"
    done: int = 0
    queued: int = 0
    outcomes: dict[str, int] = {}
    warnings: list[str] = []
    error: str | None = None


class CrawlTools:
    """Starts, follows and cancels crawls."""

    def __init__(self, hosts: Hosts, root: Path, longest_wait: float) -> None:
        self._hosts = hosts
        self._root = root
        self._longest_wait = longest_wait
        self._crawls: dict[str, tuple[Status, asyncio.Task[None]]] = {}
        self._names: dict[str, str] = {}
        """The name of the site that each URL or host was last crawled into."""
        self._sites = StoredSites(root)
        self._places = asyncio.Semaphore(_MAX_AT_ONCE)

    async def crawl_site(
        self,
        url: Annotated[str, described("The start page. The crawl stays in its folder.")],
        max_pages: Annotated[
            int | None, described("Keep this many pages at most; 0 is no limit. Default: 1000.")
        ] = None,
        max_depth: Annotated[int | None, described("Go this many links from the start page at most.")] = None,
        route: Annotated[list[str] | None, described("Paths to take in place of url's folder, like /docs.")] = None,
        include: Include = None,
        exclude: Exclude = None,
        seed: Annotated[
            Literal["both", "sitemap", "links"] | None, described("How pages are found. Default: both.")
        ] = None,
        js: Js = None,
        content_selector: Annotated[str | None, described("CSS selector of the main content.")] = None,
        language: Annotated[str | None, described("The main language, like en. Default: the start page's.")] = None,
        documents: Annotated[list[DocumentKind] | None, described("Also read linked files of these kinds.")] = None,
        force: Annotated[bool, described("Accept a crawl with under half of the last one's pages.")] = False,
    ) -> Status:
        """Start a crawl, at about a page a second, and return at once. A listed site keeps its options."""
        given = {name: value for name, value in locals().items() if name in CrawlOptions.model_fields}
        site, options = await in_thread(partial(self._site_and_options, url, given))
        if site in self._crawls and not self._crawls[site][1].done():
            raise UsageError(
                f"A crawl of {site} is running; follow it with crawl_status, or stop it with cancel_crawl."
            )
        status = Status(site=site)
        task = asyncio.create_task(self._crawl(options.model_copy(update={"output": self._root / site}), status))
        self._crawls[site] = status, task
        self._names[site_name(url)] = self._names[url] = site
        return status

    async def crawl_status(
        self, url: CrawledSite, wait_seconds: Annotated[float, described("Wait this long for the end; 45 at most.")] = 0
    ) -> Status:
        """How the crawl of a site stands."""
        status, task = self._find(url)
        current_work().describe = lambda: (
            f"{status.phase}: {counted(status.done, 'URL')} done, {status.queued:,} queued"
        )
        await asyncio.wait([task], timeout=min(max(wait_seconds, 0), self._longest_wait))
        return status

    async def cancel_crawl(self, url: CrawledSite) -> Status:
        """Stop the crawl of a site. crawl_site with the same arguments goes on from there."""
        status, task = self._find(url)
        if task.cancel():
            await asyncio.wait([task])
            status.state = "cancelled"
        return status

    def _site_and_options(self, url: str, given: dict[str, Any]) -> tuple[str, CrawlOptions]:
        listed = self._sites.crawled_from(url)
        if listed is None:
            options = self._hosts.options(
                CrawlOptions, url, {"max_pages": _MAX_PAGES, "converter": "native"} | _set(given)
            )
            return self._sites.unused_name(options.url), options
        site, stored = listed
        if "://" not in stored.url:
            raise UsageError(f"{site} was crawled from a folder, which only `sitecrawl crawl` can read again.")
        if not stored.robots:
            raise UsageError(f"{site} was crawled without obeying robots.txt, which only `sitecrawl crawl` can do.")
        return site, self._hosts.options(CrawlOptions, stored.url, stored.stored() | _set(given))

    def _find(self, url: str) -> tuple[Status, asyncio.Task[None]]:
        site = url if url in self._crawls else self._names.get(url) or self._names.get(site_name(url))
        if site:
            return self._crawls[site]
        raise UsageError(f"No crawl of {url} was started here; call crawl_site, or list_sites for finished ones.")

    async def _crawl(self, options: CrawlOptions, status: Status) -> None:
        def listen(event: Event) -> None:
            if isinstance(event, Phase):
                status.phase = event.name
            elif isinstance(event, Progress):
                status.done, status.queued = event.done, event.queued

        try:
            async with self._places:
                summary = await self._hosts.run(options, listen)
        except SitecrawlError as error:
            status.state, status.error = "failed", for_an_agent(error)
        else:
            status.state, status.outcomes, status.warnings = "done", summary.outcomes, few(summary.notices)


def _set(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value is not None}
