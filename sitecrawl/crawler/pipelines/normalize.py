"""Gives each URL that a page leads to its spelling, its key and its depth, or the reason why it is not fetched."""

from functools import cached_property

from sitecrawl.crawler.frontier.admission import Admission
from sitecrawl.crawler.frontier.start_page import home_of_sitemap, narrow_folder_notice
from sitecrawl.crawler.parsing.responses import CANONICAL
from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.crawler.signals import warn
from sitecrawl.extract.formats.table import format_of
from sitecrawl.models import IN_SITEMAP, Outcome, PageItem, Verdict, Wave
from sitecrawl.web.urls import url_key

_MARKED_NOFOLLOW = Verdict(Outcome.EXCLUDED, "only linked with rel=nofollow")


class NormalizePipeline(PagePipeline):
    """Fills an item's `links`. The start page's last answer also fixes the crawl's scope here."""

    async def process_page(self, item: PageItem) -> None:
        if item.redirect:
            item.links = [self._admission.redirect(item.redirect, item.frontier_url)]
            return
        if item.frontier_url.wave.depth == 0:
            self._fix_scope(item)
        wave, admit = Wave(item.frontier_url.wave.depth + 1), self._admission.link
        if item.document:
            page, unfollowed = item.document.page, self._why_unfollowed(item)
            item.links = [admit(url, wave, item.url, unfollowed) for url in page.links]
            item.links += [admit(url, wave, item.url, _MARKED_NOFOLLOW) for url in page.nofollow_links]
            if canonical := page.canonical or dict(item.headers).get(CANONICAL):
                item.canonical_key, link = url_key(canonical), admit(canonical, wave, item.url, unfollowed)
                # The canonical URL is fetched even if no page links to it, since it is published for its copies.
                item.links += [link] if link.refusal is None and item.verdict.outcome is Outcome.PUBLISHED else []
        item.links += [admit(url, wave, item.url) for url in item.former_links]

    @cached_property
    def _admission(self) -> Admission:
        return Admission(self.state.options, self.state.run.home)

    def _fix_scope(self, item: PageItem) -> None:
        item.home = home_of_sitemap(item.url, item.sitemap) if item.sitemap else item.url
        self._admission = Admission(self.state.options, item.home)
        scope = self._admission.scope
        is_a_file = format_of(item.url) is not None
        if item.document and not is_a_file and (notice := narrow_folder_notice(item.document.page, scope)):
            warn(self.crawler, notice)
        if item.verdict.outcome in IN_SITEMAP:
            item.verdict = scope.refuse(item.url) or item.verdict

    def _why_unfollowed(self, item: PageItem) -> Verdict | None:
        if item.nofollow:
            return Verdict(Outcome.EXCLUDED, f"only linked from a page with {item.nofollow}")
        if self.state.options.only_sitemap_pages:
            return Verdict(Outcome.EXCLUDED, "in no sitemap, and --seed is sitemap")
        return None
