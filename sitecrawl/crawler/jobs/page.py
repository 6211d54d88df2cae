"""Reading one page as a crawl would, and keeping nothing."""

from sitecrawl.crawler.jobs.base import Job
from sitecrawl.crawler.middlewares.robots import robots_for
from sitecrawl.crawler.pipelines.soft_404 import Soft404Detector
from sitecrawl.errors import CrawlError
from sitecrawl.events import DelaySet, Phase
from sitecrawl.models import Outcome, Page, PageItem, Verdict
from sitecrawl.options import PageOptions
from sitecrawl.snapshot.store import open_temporary
from sitecrawl.web.urls import origin_of, site_of

_REMEDIES = {
    Outcome.ROBOTS: "only the site's owner can lift that",
    Outcome.NOINDEX: "only the site's owner can lift that",
    Outcome.AI_OPT_OUT: "only the site's owner can lift that",
    Outcome.BLOCKED: "ask the site's owner for access",
    Outcome.TOO_LARGE: "look for a smaller page",
}


class PageJob(Job[PageOptions, Page]):
    """Requests only the page and what it needs, such as robots.txt: no sitemap, llms.txt or soft-404 probe."""

    async def run(self) -> None:
        run = self.resources.enter_context(open_temporary()).begin({}, {})
        _, crawl = await self.start_run(run, self.options)
        self.emit(Phase("Reading robots.txt and the page"))
        item = await crawl.fetch_start_page()
        if item is None:
            raise CrawlError(f"Cannot read {self.options.url}: failed (redirect loop); check the address in a browser.")
        verdict = _verdict_on(item)
        if verdict.outcome is Outcome.ROBOTS:
            # The refused request never reached the throttle, which reports the delay. The caller still needs it.
            self.emit(DelaySet(site_of(item.url), (await robots_for(self.crawler, item.url)).delay))
        if verdict.outcome is not Outcome.PUBLISHED or item.document is None:
            raise _refusal(item, verdict)
        self._page = item.document.page

    async def finish(self) -> Page:
        return self._page


def _verdict_on(item: PageItem) -> Verdict:
    if page := item.page_to_publish:
        return Soft404Detector(f"{origin_of(item.url)}/", None).verdict_on(page) or item.verdict
    return item.verdict


def _refusal(item: PageItem, verdict: Verdict) -> CrawlError:
    cause = f"{verdict.outcome} ({verdict.detail})" if verdict.detail else verdict.outcome
    remedy = _REMEDIES.get(verdict.outcome) or item.remedy or "check the address in a browser"
    if item.sitemap:
        remedy = "fetch_sitemap reads it"
    return CrawlError(f"Cannot read {item.url}: {cause}; {remedy}.")
