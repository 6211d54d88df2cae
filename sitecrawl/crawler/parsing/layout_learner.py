"""Chooses a sample of each layout's pages, and has a rule learnt from it."""

import asyncio
import hashlib
import zlib
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress

from sitecrawl.crawler.errors import FetchError
from sitecrawl.crawler.parsing.cache_keys import extractor_digest
from sitecrawl.crawler.parsing.parser import Parser
from sitecrawl.crawler.parsing.tasks import learn_layout, packed_sketch
from sitecrawl.snapshot.layouts import LayoutPage, LearntRule, as_layouts, document_with_html
from sitecrawl.snapshot.run import Run

SAMPLE_SIZE = 20
# Pages with the same title may be copies, whose shared text would look like the theme's. A sample takes one page for
# each title, so it needs spare candidates.
CANDIDATES = 4 * SAMPLE_SIZE
_MIN_PAGES = 4
# A layout with fewer pages takes the rule of a larger one, if that fits.
_PAGES_FOR_A_RULE_OF_ITS_OWN = 8
_MAX_LAYOUTS = 200
_SKETCHES_KEPT = 5 * SAMPLE_SIZE
# With fewer distinct titles than this, the site repeats one title, so equal titles do not indicate copies.
_MIN_DISTINCT_TITLES = 3


def rank_for_a_sample(key: str) -> int:
    """A hash of the URL without its host, so that a preview and the site itself give the same sample."""
    return zlib.crc32(key.partition("/")[2].encode())


class LayoutSamples:
    """For each layout, the pages whose URLs hash lowest. The order in which they are added does not matter."""

    def __init__(self, pages: Iterable[LayoutPage] = ()) -> None:
        self.sizes = Counter[str]()
        self._candidates: dict[str, list[tuple[int, LayoutPage]]] = defaultdict(list)
        for page in pages:
            self.add(page)

    def add(self, page: LayoutPage) -> None:
        self.sizes[page.layout] += 1
        candidates = self._candidates[page.layout]
        insort(candidates, (rank_for_a_sample(page.key), page))
        del candidates[CANDIDATES:]

    def largest_first(self) -> list[str]:
        return sorted(self.sizes, key=lambda layout: (-self.sizes[layout], layout))[:_MAX_LAYOUTS]

    def of(self, layout: str) -> list[LayoutPage]:
        pages = [page for _, page in self._candidates[layout]]
        by_title: dict[str, LayoutPage] = {}
        for page in pages:
            by_title.setdefault(page.title, page)
        if len(by_title) < _MIN_DISTINCT_TITLES and len(pages) >= _PAGES_FOR_A_RULE_OF_ITS_OWN:
            return pages[:SAMPLE_SIZE]
        return list(by_title.values())[:SAMPLE_SIZE]


class LayoutLearner:
    """Learns layout rules in the parser pool. The last run's rule (`earlier`) is reused if its sample is the same."""

    def __init__(self, run: Run, parser: Parser, earlier: Mapping[str, LearntRule]) -> None:
        self._run = run
        self._parser = parser
        self._earlier = earlier
        self._latest: dict[str, LearntRule] = {}
        self._sketches: dict[str, bytes] = {}

    async def rules_for_all(self, samples: LayoutSamples) -> dict[str, LearntRule]:
        layouts = samples.largest_first()
        large = [layout for layout in layouts if len(samples.of(layout)) >= _PAGES_FOR_A_RULE_OF_ITS_OWN]
        rules = await self.rules_for(large, samples)
        for layout in layouts:
            if layout not in rules and not as_layouts(rules).rule_for(layout):
                rules |= await self.rules_for([layout], samples)
        return rules

    async def rules_for(self, layouts: list[str], samples: LayoutSamples) -> dict[str, LearntRule]:
        found = await asyncio.gather(*(self._learn(layout, samples.of(layout)) for layout in layouts))
        rules = {layout: rule for layout, rule in zip(layouts, found, strict=True) if rule}
        self._latest |= rules
        return rules

    async def _learn(self, layout: str, sample: list[LayoutPage]) -> LearntRule | None:
        how, earlier = self._parser.extraction, self._earlier.get(layout)
        if len(sample) < _MIN_PAGES:
            return None
        sources = [extractor_digest(how), *(page.source for page in sample)]
        digest = hashlib.sha256(" ".join(sources).encode()).hexdigest()
        for known in (earlier, self._latest.get(layout)):
            if known and known.sample == digest:
                return known
        with suppress(FetchError):  # With no rule, each page's content is found from that page alone.
            sketches = await asyncio.gather(*(self._sketch_of(page) for page in sample))
            rule = await self._parser.run(learn_layout, sketches, earlier and earlier.rule)
            return rule and LearntRule(rule, digest)
        return None

    async def _sketch_of(self, page: LayoutPage) -> bytes:
        """The latest are kept, since a layout's next sample has many of the same pages."""
        if sketch := self._sketches.get(page.source):
            return sketch
        document = document_with_html(self._run, page.document)
        html, how = document.packed_html, self._parser.extraction
        sketch = await self._parser.run(packed_sketch, html, document.page.url, document.content_type, how)
        self._sketches[page.source] = sketch
        if len(self._sketches) > _SKETCHES_KEPT:
            del self._sketches[next(iter(self._sketches))]
        return sketch
