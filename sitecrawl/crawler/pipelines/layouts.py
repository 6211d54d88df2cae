"""Learns where the site's pages hold their content."""

from collections.abc import Iterator
from functools import lru_cache, partial

from scrapy.crawler import Crawler

from sitecrawl.crawler import signals
from sitecrawl.crawler.parsing.layout_learner import SAMPLE_SIZE, LayoutLearner, LayoutSamples
from sitecrawl.crawler.parsing.reading_again import Reading, read_again
from sitecrawl.crawler.pipelines.base import PagePipeline
from sitecrawl.events import Phase
from sitecrawl.extract.proof import Proof
from sitecrawl.models import PageItem
from sitecrawl.snapshot.layouts import (
    as_layouts,
    layout_page,
    layout_pages,
    learnt_rules,
    save_rules,
)
from sitecrawl.snapshot.suspects import headings, letters_at, pages_with_suspects, sample_of_suspects, tell_apart

_PAGES_FOR_A_FIRST_RULE = 8
# A provisional rule learnt from fewer pages than this is learnt again, once the layout has SAMPLE_SIZE pages.
_PAGES_FOR_A_GOOD_RULE = 12
_CACHED_TEXTS = 200


class LayoutsPipeline(PagePipeline):
    """Between batches, learns provisional layout rules from the pages so far, so that most pages are parsed once.

    At the end it learns the final rules, from a sample chosen by URL alone, and parses again the pages that had another
    rule. So the order of the crawl does not change the files. Last, it checks each text that a guess cut against
    the whole site, and restores it if it is the page's own.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._new_keys: list[str] = []
        self._learnt_from: dict[str, int] = {}
        crawler.signals.connect(self._learn_provisionally, signals.batch_fetched)
        crawler.signals.connect(self._learn_from_the_sample, signals.layout_sample_fetched)
        crawler.signals.connect(self._learn_finally, signals.all_fetched)

    async def process_page(self, item: PageItem) -> None:
        page = item.page_to_publish
        if page and page.layout and self._learnt_from.get(page.layout, 0) < _PAGES_FOR_A_GOOD_RULE:
            self._new_keys.append(item.frontier_url.key)

    def on_run_started(self) -> None:
        run = self.state.run
        earlier = learnt_rules(run.previous) if run.previous else {}
        self._learner, self._samples = LayoutLearner(run, self.state.parser, earlier), LayoutSamples()
        # A resumed run goes on with the rules that it had saved. A new run starts with the last run's.
        self._rules = learnt_rules(run) or dict(earlier)
        self._learnt_from = dict.fromkeys(self._rules, SAMPLE_SIZE)
        self.state.parser.use_layouts(as_layouts(self._rules))

    async def _learn_provisionally(self) -> None:
        run, samples = self.state.run, self._samples
        for page in filter(None, (layout_page(run, key) for key in self._new_keys)):
            samples.add(page)
        self._new_keys = []
        grown = list(filter(self._is_ready_for_a_rule, samples.largest_first()))
        await self._learn(grown, samples)

    async def _learn_from_the_sample(self) -> None:
        samples = LayoutSamples(layout_pages(self.state.run))
        large = [layout for layout in samples.largest_first() if samples.sizes[layout] >= SAMPLE_SIZE]
        await self._learn(large, samples)

    async def _learn(self, layouts: list[str], samples: LayoutSamples) -> None:
        if not layouts:
            return
        self._learnt_from |= {layout: samples.sizes[layout] for layout in layouts}
        self._rules |= await self._learner.rules_for(layouts, samples)
        save_rules(self.state.run, self._rules)
        self.state.parser.use_layouts(as_layouts(self._rules))

    def _is_ready_for_a_rule(self, layout: str) -> bool:
        pages = self._samples.sizes[layout]
        if layout not in self._learnt_from:
            return pages >= _PAGES_FOR_A_FIRST_RULE
        return self._learnt_from[layout] < _PAGES_FOR_A_GOOD_RULE and pages >= SAMPLE_SIZE

    async def _learn_finally(self) -> None:
        run, parser = self.state.run, self.state.parser
        signals.emit(self.crawler, Phase("Finding the site's layouts"))
        rules = await self._learner.rules_for_all(LayoutSamples(layout_pages(run)))
        save_rules(run, rules)
        parser.use_layouts(as_layouts(rules))
        await read_again(self.crawler, self.state, self._read_by_another_rule())
        await self._restore_own_text()

    def _read_by_another_rule(self) -> Iterator[Reading]:
        for page in layout_pages(self.state.run):
            if self.state.parser.is_outdated(page.layout, page.layout_rule):
                yield Reading(page.key, page.document)

    async def _restore_own_text(self) -> None:
        run = self.state.run
        names = (heading for heading, _ in headings(run))
        proof = Proof(sample_of_suspects(run), names, lru_cache(_CACHED_TEXTS)(partial(letters_at, run)))
        await read_again(self.crawler, self.state, self._with_other_text_to_restore(proof))
        for page in pages_with_suspects(run, restored_only=True):
            if own_text := list(filter(proof.is_rare, page.restored)):
                tell_apart(run, page, own_text)

    def _with_other_text_to_restore(self, proof: Proof) -> Iterator[Reading]:
        for page in pages_with_suspects(self.state.run):
            unproven = proof.unproven(page)
            if unproven != page.restored:
                yield Reading(page.key, page.document, unproven)
