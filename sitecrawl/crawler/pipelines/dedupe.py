"""Finds the stored pages that a page duplicates. Which of them survives is decided when the crawl ends."""

from scrapy.crawler import Crawler

from sitecrawl.crawler import signals
from sitecrawl.crawler.parsing.responses import canonical_of
from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.models import IN_SITEMAP, Outcome, PageItem
from sitecrawl.rules.similarity import text_similarity
from sitecrawl.rules.url_keys import url_key
from sitecrawl.snapshot.duplicates import canonical_matches, cluster_again, cluster_of

# A page merges into its canonical only if their texts are this similar. Some sites name the home page as every page's
# canonical, and must not collapse into one page.
_CANONICAL_SIMILARITY = 0.9


class DedupePipeline(PagePipeline):
    """Fills an item's `duplicates`.

    No pipeline between this one and StorePipeline may await, or two copies could both pass before either is stored.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self._cluster_again, signals.pages_read_again)

    async def process_page(self, item: PageItem) -> None:
        if item.document is None or item.verdict.outcome not in IN_SITEMAP:
            return
        run, page = self.state.run, item.document.page
        item.clusters.add(cluster_of(run, item.fingerprint) or item.fingerprint)
        if item.verdict.outcome is not Outcome.PUBLISHED:
            return
        if canonical := canonical_of(page, item.headers):
            item.canonical_key = url_key(canonical)
        for cluster, document in canonical_matches(run, item.frontier_url.key, item.canonical_key):
            if cluster not in item.clusters and _is_a_copy(page.markdown, run.markdown(document)):
                item.clusters.add(cluster)

    def _cluster_again(self) -> None:
        run = self.state.run
        cluster_again(run, lambda one, other: _is_a_copy(run.markdown(one), run.markdown(other)))


def _is_a_copy(markdown: str, canonical: str) -> bool:
    return text_similarity(markdown, canonical) >= _CANONICAL_SIMILARITY
