"""Cuts off crawler traps: pages and links that a site can make without end."""

from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.models import IN_SITEMAP, Outcome, PageItem


class TrapsPipeline(PagePipeline):
    """Gives the outcome `trap` to a page or a link that the crawl's TrapDetector recognizes."""

    async def process_page(self, item: PageItem) -> None:
        if item.document is None or item.redirect:
            return
        traps, page, verdict = self.state.traps, item.document.page, None
        if item.verdict.outcome in (*IN_SITEMAP, Outcome.NOINDEX) and item.frontier_url.wave.depth:
            verdict = traps.of_page(item, page)
        item.verdict = verdict or item.verdict
        traps.note_links(page.links)
        for number, link in enumerate(item.links):
            if link.refusal is None and (refusal := verdict or traps.of_link(link.url, item.url)):
                item.links[number] = link._replace(refusal=refusal)
