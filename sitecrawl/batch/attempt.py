"""One try at one site."""

import time
from collections.abc import Callable

from sitecrawl.api.child import Child
from sitecrawl.batch.sites import Site
from sitecrawl.errors import SitecrawlError
from sitecrawl.events import DelaySet, Event, FirstRequest, Progress, Summary
from sitecrawl.models import Location, Outcome, SiteResult
from sitecrawl.text.plain import one_line


class HostBusyError(Exception):
    """A redirect led to a host that another crawl has locked."""

    def __init__(self, host: str) -> None:
        super().__init__(host)
        self.host = host


class Attempt:
    """One crawl of a site in a child process, which locks each further host that the crawl reaches."""

    def __init__(self, site: Site, output: Location, take: Callable[[str], bool]) -> None:
        """The caller has locked `site.hosts`. `take` tries to lock another host, and returns whether it did."""
        self.site = site
        self.done = 0
        self.child = Child()
        self._output = output
        self._take = take
        self._delays: dict[str, float] = {}
        self._paused_until = 0.0
        self._began = time.monotonic()

    @property
    def cooldown(self) -> float:
        """The seconds that must pass before the next request to these hosts, if the crawl ends now."""
        return max(0, self._paused_until - time.monotonic(), *self._delays.copy().values())

    def run(self) -> SiteResult:
        """Raises SitecrawlError and HostBusyError."""
        options = self.site.options(self._output)
        with self.child.running(options):
            summary: Summary = self.child.result(self._listen)
        pages = summary.outcomes.get(Outcome.PUBLISHED, 0)
        return SiteResult(self.site.url, self.site.folder, pages, summary.changes, len(summary.notices), self._seconds)

    def failure(self, error: Exception) -> SiteResult:
        cause = str(error) if isinstance(error, SitecrawlError) else f"Something unexpected went wrong: {error!r}."
        return SiteResult(self.site.url, self.site.folder, seconds=self._seconds, error=one_line(cause))

    @property
    def _seconds(self) -> float:
        return round(time.monotonic() - self._began, 1)

    def _listen(self, event: Event) -> None:
        if isinstance(event, DelaySet):
            self._delays[event.site] = event.seconds
            self._paused_until = max(self._paused_until, time.monotonic() + event.seconds)
        elif isinstance(event, Progress):
            self.done = event.done
        # A site that is read from disk has no host.
        elif isinstance(event, FirstRequest) and self.site.hosts and event.site not in self.site.hosts:
            is_ours = self._take(event.site)
            self.site.hosts.append(event.site)
            if not is_ours:
                raise HostBusyError(event.site)
