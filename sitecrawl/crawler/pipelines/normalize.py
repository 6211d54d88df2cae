"""Gives each URL that a visit found its spelling, its key and its place in the frontier."""

from sitecrawl.crawler.pipelines.base import VisitPipeline
from sitecrawl.crawler.walk import Walk
from sitecrawl.models import IN_SITEMAP, Outcome, Page, Verdict, Visit, Wave
from sitecrawl.web.urls import url_key


class NormalizePipeline(VisitPipeline):
    def process_visit(self, visit: Visit, walk: Walk) -> None:
        if visit.redirect:
            visit.leads = [walk.admission.redirect(visit.redirect, visit.lead)]
            return
        if visit.lead.wave.depth == 0:
            walk.arrive_home(visit)
        if visit.document:
            page = visit.document.page
            visit.canonical_key = url_key(page.canonical) if page.canonical else None
            if visit.verdict.outcome in (*IN_SITEMAP, Outcome.NOINDEX) and visit.lead.wave.depth:
                visit.verdict = walk.traps.of_page(visit, page.markdown) or visit.verdict
            self._admit_links(visit, page, walk)
        wave = Wave(visit.lead.wave.depth + 1)
        visit.leads += [walk.admission.lead(url, wave, visit.url) for url in visit.former_links]

    def _admit_links(self, visit: Visit, page: Page, walk: Walk) -> None:
        wave = Wave(visit.lead.wave.depth + 1)
        unfollowed = None
        if visit.verdict.outcome is Outcome.TRAP:
            unfollowed = visit.verdict
        elif visit.nofollow:
            unfollowed = Verdict(Outcome.EXCLUDED, f"only linked from a page with {visit.nofollow}")
        elif not walk.follows_links:
            unfollowed = Verdict(Outcome.EXCLUDED, "in no sitemap, and --seed is sitemap")
        marked = Verdict(Outcome.EXCLUDED, "only linked with rel=nofollow")
        walk.traps.note_links(page.links)
        lead, trap = walk.admission.lead, walk.traps.of_link
        visit.leads = [lead(url, wave, visit.url, unfollowed or trap(url, visit.url)) for url in page.links]
        visit.leads += [lead(url, wave, visit.url, marked) for url in page.nofollow_links]
