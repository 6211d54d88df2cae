"""Validating a sitemap or an llms.txt, on the web or on disk."""

from datetime import UTC, datetime

from sitecrawl.crawler import meta
from sitecrawl.crawler.errors import FetchError, status_error
from sitecrawl.crawler.fetch import fetch, read_local_file
from sitecrawl.crawler.frontier.sitemaps import MAX_FILES
from sitecrawl.crawler.jobs.base import Job
from sitecrawl.crawler.jobs.link_checker import LinkChecker, LinkStatus
from sitecrawl.events import Phase
from sitecrawl.options import CheckOptions
from sitecrawl.web.checks import Report, check_file
from sitecrawl.web.sitemaps.bodies import MAX_BYTES
from sitecrawl.web.urls import site_of


class CheckJob(Job[CheckOptions, dict[str, Report]]):
    """Gives a report for each file. An index on the web brings in its sitemaps."""

    async def run(self) -> None:
        name = self.options.url
        remote_url = name if "://" in name else None
        try:
            reports = {name: await self._check(name)}
        except FetchError as error:
            raise error.fatal(name) from None
        if remote_url:
            await self._check_children(reports, site_of(remote_url))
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
        response = await fetch(self.crawler, name, {meta.DOWNLOAD_MAXSIZE: MAX_BYTES})
        if response.status != 200:
            raise status_error(response.status)
        return check_file(response.body, response.url, datetime.now(UTC))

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

    async def _check_links(self, checker: LinkChecker, report: Report) -> None:
        def record(url: str, link: LinkStatus) -> None:
            if link.is_dead:
                report.error(report.links[url], f"dead link: {url} ({link.detail})")
            elif link.detail:
                report.warning(report.links[url], f"{url}: {link.detail}")

        for line in report.unresolved:
            report.warning(line, "a relative link in a local file cannot be requested; check the file's URL instead")
        await checker.check_all(report.links, len(report.links), record)
