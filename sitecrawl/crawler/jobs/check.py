"""Validating a sitemap or an llms.txt, on the web or on disk."""

from contextlib import suppress
from datetime import UTC, datetime

from sitecrawl.crawler import meta
from sitecrawl.crawler.errors import FetchError, HostRefusesError
from sitecrawl.crawler.fetch import fetch_file, read_local_file
from sitecrawl.crawler.frontier.sitemaps import MAX_FILES
from sitecrawl.crawler.jobs.base import Job
from sitecrawl.crawler.jobs.link_checker import LinkChecker, LinkStatus
from sitecrawl.crawler.middlewares.robots import sitemaps_in_robots
from sitecrawl.events import Phase
from sitecrawl.options import CheckOptions
from sitecrawl.rules.url_keys import url_key
from sitecrawl.web.checks import Report, check_file, may_list
from sitecrawl.web.sitemaps.bodies import MAX_BYTES
from sitecrawl.web.urls import is_loopback, origin_of, site_of

_MAX_HOSTS_ASKED = 20
_MAX_INDEXES_PER_HOST = 10


class CheckJob(Job[CheckOptions, dict[str, Report]]):
    """Gives a report for each file. For a sitemap index on the web, the sitemaps that it lists are checked too."""

    async def run(self) -> None:
        name = self.options.url
        remote_url = name if "://" in name else None
        self._covers: dict[str, set[str]] = {}
        """For each requested file: the URL keys of itself, its redirect's target and the sitemaps that it lists."""
        self._hosts_asked: set[str] = set()
        try:
            reports = {name: await self._check(name)}
        except FetchError as error:
            raise error.fatal(name) from None
        if remote_url:
            await self._check_children(reports, site_of(remote_url))
            for url, report in reports.items():
                await self._allow_submitted(url, report)
        if self.options.links:
            self.emit(Phase("Requesting each link"))
            for report in reports.values():
                await self._check_links(LinkChecker(self.crawler, self.parser, remote_url), report)
        self._reports = reports

    async def finish(self) -> dict[str, Report]:
        return self._reports

    async def _check(self, name: str) -> Report:
        if "://" not in name:
            return check_file(read_local_file(name), None, datetime.now(UTC))
        response = await fetch_file(self.crawler, name, {meta.DOWNLOAD_MAXSIZE: MAX_BYTES})
        report = check_file(response.body, response.url, datetime.now(UTC))
        self._covers[name] = set(map(url_key, (name, response.url, *report.children)))
        return report

    async def _check_children(self, reports: dict[str, Report], site: str) -> None:
        [index] = reports.values()
        for url, line in list(index.children.items())[:MAX_FILES]:
            if site_of(url) != site:
                continue
            try:
                reports[url] = reports.get(url) or await self._check(url)
            except FetchError as error:
                index.error(line, f"cannot read {url} ({error})")
            else:
                if reports[url].children:
                    index.error(line, f"{url} is an index too; an index may list only sitemaps")

    async def _allow_submitted(self, sitemap: str, report: Report) -> None:
        """Withdraws the findings about misplaced URLs where the protocol allows those URLs after all.

        A sitemap may list any URL of a host whose robots.txt names it. A redirected sitemap counts at both addresses.
        """
        outside = {finding: origin_of(url) for finding, url in report.misplaced.items() if not may_list(sitemap, url)}
        allowed = {each for each in dict.fromkeys(outside.values()) if await self._is_submitted(sitemap, each)}
        report.lift({each for each in report.misplaced if each not in outside or outside[each] in allowed})

    async def _is_submitted(self, sitemap: str, origin: str) -> bool:
        """Whether the host's robots.txt names the sitemap, or an index or a redirect that leads to it."""
        named, key = await self._sitemaps_of(origin), url_key(sitemap)
        if any(url_key(url) == key or key in self._covers.get(url, ()) for url in named):
            return True
        for url in named[:_MAX_INDEXES_PER_HOST]:
            if url not in self._covers and self._may_request(url):
                self._covers[url] = set()
                with suppress(FetchError, HostRefusesError):
                    await self._check(url)
                if key in self._covers[url]:
                    return True
        return False

    async def _sitemaps_of(self, origin: str) -> list[str]:
        root = f"{origin}/"
        if len(self._hosts_asked) < _MAX_HOSTS_ASKED and self._may_request(root):
            self._hosts_asked.add(origin)
        if origin in self._hosts_asked:
            with suppress(FetchError, HostRefusesError):
                return await sitemaps_in_robots(self.crawler, origin)
        return []

    def _may_request(self, url: str) -> bool:
        """A sitemap on loopback may list its production URLs, and checking it must not contact that host."""
        return is_loopback(url) or not is_loopback(self.options.url)

    async def _check_links(self, checker: LinkChecker, report: Report) -> None:
        def record(url: str, link: LinkStatus) -> None:
            if link.is_dead:
                report.error(report.links[url], f"dead link: {url} ({link.detail})")
            elif link.detail:
                report.warning(report.links[url], f"{url}: {link.detail}")

        for line in report.unresolved:
            report.warning(line, "a relative link in a local file cannot be requested; check the file's URL instead")
        await checker.check_all(report.links, len(report.links), record)
