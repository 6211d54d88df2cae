"""Validating a sitemap or an llms.txt, on the web or on disk."""

from datetime import UTC, datetime

from sitecrawl.crawler.context import Context, Job
from sitecrawl.crawler.failures import FetchError, status_error
from sitecrawl.crawler.fetching import fetch, read_local_file
from sitecrawl.crawler.probes import Probe, Prober
from sitecrawl.crawler.sitemaps import MAX_FILES
from sitecrawl.events import Phase
from sitecrawl.options import CheckOptions
from sitecrawl.web.checks import Report, check_file
from sitecrawl.web.sitemaps.bodies import MAX_BYTES
from sitecrawl.web.urls import site_of


class CheckJob(Job[dict[str, Report]]):
    """Gives a report for each file. An index on the web brings in its sitemaps."""

    options: CheckOptions

    def __init__(self, options: CheckOptions) -> None:
        self.options = options

    async def run(self, context: Context) -> dict[str, Report]:
        name = self.options.url
        remote_url = name if "://" in name else None
        try:
            reports = {name: await self._check(context, name)}
        except FetchError as error:
            raise error.fatal(name) from None
        if remote_url:
            await self._check_children(context, reports, site_of(remote_url))
        if self.options.links:
            context.tell(Phase("Requesting each link"))
            for report in reports.values():
                await self._check_links(Prober(context, remote_url), report)
        return reports

    async def _check(self, context: Context, name: str) -> Report:
        if "://" not in name:
            return check_file(read_local_file(name), None, datetime.now(UTC))
        response = await fetch(context.crawler, name, {"download_maxsize": MAX_BYTES})
        if response.status != 200:
            raise status_error(response.status)
        return check_file(response.body, response.url, datetime.now(UTC))

    async def _check_children(self, context: Context, reports: dict[str, Report], site: str) -> None:
        [index] = reports.values()
        for url, line in list(index.children.items())[:MAX_FILES]:
            if site_of(url) != site:
                continue
            try:
                reports[url] = reports.get(url) or await self._check(context, url)
            except FetchError as error:
                index.error(line, f"cannot read {url} ({error})")
            else:
                if reports[url].children:
                    index.error(line, f"{url} is an index too; an index may list only sitemaps")

    async def _check_links(self, prober: Prober, report: Report) -> None:
        def record(url: str, probe: Probe) -> None:
            if probe.is_dead:
                report.error(report.links[url], f"dead link: {url} ({probe.detail})")
            elif probe.detail:
                report.warning(report.links[url], f"{url}: {probe.detail}")

        for line in report.unresolved:
            report.warning(line, "a relative link in a local file cannot be requested; check the file's URL instead")
        await prober.probe_all(report.links, len(report.links), record)
