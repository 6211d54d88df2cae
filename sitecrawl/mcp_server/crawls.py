"""The tools that crawl in the background."""

import asyncio
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from sitecrawl.errors import SitecrawlError, UsageError
from sitecrawl.events import Event, Phase, Progress
from sitecrawl.mcp_server.hosts import Hosts
from sitecrawl.mcp_server.replies import few, for_an_agent
from sitecrawl.options import CrawlOptions
from sitecrawl.options.crawl import folder_name
from sitecrawl.options.values import web_address

_MAX_AT_ONCE = 4
_LONGEST_WAIT = 50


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

    def __init__(self, hosts: Hosts, root: Path) -> None:
        self._hosts = hosts
        self._root = root
        self._crawls: dict[str, tuple[Status, asyncio.Task[None]]] = {}
        self._places = asyncio.Semaphore(_MAX_AT_ONCE)

    async def crawl_site(
        self,
        url: str,
        max_pages: int = 1000,
        max_depth: int | None = None,
        route: list[str] | None = None,
        include: list[str] | None = None,
        exclude: list[str] | None = None,
        seed: Literal["both", "sitemap", "links"] | None = None,
        js: Literal["auto", "always", "never"] | None = None,
        content_selector: str | None = None,
        language: str | None = None,
        force: bool = False,
    ) -> Status:
        """Start a crawl of url's folder, at about a page a second, and return at once. Calling it again updates or
        resumes the site. route takes paths; include and exclude take regular expressions. force accepts a crawl that
        has under half of the last one's pages."""
        given = {name: value for name, value in locals().items() if name in CrawlOptions.model_fields}
        options = self._hosts.options(CrawlOptions, url, given | {"converter": "native"})
        site = folder_name(options.url).removeprefix("www.")
        if site in self._crawls and not self._crawls[site][1].done():
            raise UsageError(
                f"A crawl of {site} is running; follow it with crawl_status, or stop it with cancel_crawl."
            )
        status = Status(site=site)
        task = asyncio.create_task(self._crawl(options.model_copy(update={"output": self._root / site}), status))
        self._crawls[site] = status, task
        return status

    async def crawl_status(self, url: str, wait_seconds: float = 0) -> Status:
        """How the crawl of a site, by its URL or name, stands. It waits up to wait_seconds, 50 at most, for the end."""
        status, task = self._find(url)
        await asyncio.wait([task], timeout=min(max(wait_seconds, 0), _LONGEST_WAIT))
        return status

    async def cancel_crawl(self, url: str) -> Status:
        """Stop the crawl of a site, by its URL or name. crawl_site with the same arguments goes on from there."""
        status, task = self._find(url)
        if task.cancel():
            await asyncio.wait([task])
            status.state = "cancelled"
        return status

    def _find(self, url: str) -> tuple[Status, asyncio.Task[None]]:
        if found := self._crawls.get(url) or self._crawls.get(site_name(url)):
            return found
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


def site_name(url: str) -> str:
    """Empty for what is no web address."""
    try:
        return folder_name(web_address(url)).removeprefix("www.")
    except ValueError:
        return ""
