"""Finds the stored pages that a visit merges with. Which of them survives is decided when the crawl ends."""

from sitecrawl.crawler.pipelines.base import VisitPipeline
from sitecrawl.crawler.walk import Walk
from sitecrawl.models import IN_SITEMAP, Outcome, Visit
from sitecrawl.snapshot.twins import canonical_kin, cluster_of
from sitecrawl.web.likeness import shared_shingles

# A site that names its homepage as every page's canonical must not collapse into one page.
_CANONICAL_LIKENESS = 0.9


class DedupePipeline(VisitPipeline):
    def process_visit(self, visit: Visit, walk: Walk) -> None:
        if visit.document is None or visit.verdict.outcome not in IN_SITEMAP:
            return
        page = visit.document.page
        if identical := cluster_of(walk.run, visit.fingerprint):
            visit.twins.add(identical)
        if visit.verdict.outcome is not Outcome.PUBLISHED:
            return
        for cluster, document in canonical_kin(walk.run, visit.lead.key, visit.canonical_key):
            if (
                cluster not in visit.twins
                and shared_shingles(page.markdown, walk.run.markdown(document)) >= _CANONICAL_LIKENESS
            ):
                visit.twins.add(cluster)
