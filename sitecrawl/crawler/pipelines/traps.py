"""Cuts off the traps that need no sample: URLs that repeat themselves, and session ids."""

from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.models import IN_SITEMAP, Outcome, PageItem, Verdict
from sitecrawl.rules.skips import Skip
from sitecrawl.rules.traps import repetition_in
from sitecrawl.scope import matches
from sitecrawl.switches import is_on


class TrapsPipeline(PagePipeline):
    """Gives the outcome `trap` to such a page or link."""

    async def process_page(self, item: PageItem) -> None:
        if item.document is None or item.redirect:
            return
        session_ids, page = self.state.session_ids, item.document.page
        verdict = None
        if item.verdict.outcome in (*IN_SITEMAP, Outcome.NOINDEX) and item.frontier_url.wave.depth:
            verdict = session_ids.of_page(item, page)
        item.verdict = verdict or item.verdict
        session_ids.note_links(page.links)
        for number, link in enumerate(item.links):
            if link.refusal is None and (refusal := verdict or self._refusal_of(link.url)):
                item.links[number] = link._replace(refusal=refusal)

    def _refusal_of(self, url: str) -> Verdict | None:
        repetition = repetition_in(url) if is_on(Skip.REPETITION.rule) else None
        if repetition is None or any(matches(pattern, url) for pattern in self.state.options.allow_trap):
            return None
        return Skip.REPETITION.verdict(repetition)
