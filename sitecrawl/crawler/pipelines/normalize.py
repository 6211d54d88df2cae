"""Gives each URL that a page leads to its spelling, its key and its depth, or the reason why it is not fetched."""

from functools import cached_property

from sitecrawl.crawler.frontier.admission import Admission
from sitecrawl.crawler.parsing.responses import canonical_of
from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.models import FrontierUrl, Outcome, Page, PageItem, Verdict, Wave

_MARKED_NOFOLLOW = Verdict(Outcome.EXCLUDED, "only linked with rel=nofollow")


class NormalizePipeline(PagePipeline):
    """Fills an item's `links`."""

    async def process_page(self, item: PageItem) -> None:
        if item.redirect:
            item.links = [self._admission.redirect(item.redirect, item.frontier_url)]
            return
        if item.home:
            self._admission = Admission(self.state.options, item.home)
        wave = Wave(item.frontier_url.wave.depth + 1)
        if item.document:
            item.links = self._links_of(item.document.page, item, wave)
        item.links += [self._admission.link(url, wave, item.url) for url in item.former_links]

    @cached_property
    def _admission(self) -> Admission:
        return Admission(self.state.options, self.state.run.home)

    def _links_of(self, page: Page, item: PageItem, wave: Wave) -> list[FrontierUrl]:
        admit, unfollowed = self._admission.link, self._why_unfollowed(item)
        links = [admit(url, wave, item.url, unfollowed) for url in page.links]
        links += [admit(url, wave, item.url, _MARKED_NOFOLLOW) for url in page.nofollow_links]
        # The canonical URL is fetched even if no page links to it, since it is published in place of its duplicates.
        if item.page_to_publish and (canonical := canonical_of(page, item.headers)):
            link = admit(canonical, wave, item.url, unfollowed)
            if link.refusal is None:
                links.append(link)
        return links

    def _why_unfollowed(self, item: PageItem) -> Verdict | None:
        if item.nofollow:
            return Verdict(Outcome.EXCLUDED, f"only linked from a page with {item.nofollow}")
        if self.state.options.only_sitemap_pages:
            return Verdict(Outcome.EXCLUDED, "in no sitemap, and --seed is sitemap")
        return None
