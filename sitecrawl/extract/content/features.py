"""What the classifier knows of each block: itself, its neighbours, the boxes around it and the page."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from sitecrawl.extract.content.blocks import Box, TextBlock, words_of
from sitecrawl.extract.dom import CALLOUT, CODE, HEADINGS, LISTS

CLUES = ("near names", "all names", "text", "heading")

_KINDS = (("p",), ("h1",), HEADINGS[1:3], HEADINGS[3:], (*LISTS, "dl"), ("li",), ("table",), (CODE, CALLOUT), ("a",))
_REGIONS = ("<main", "main", "<article", "<aside", "<header", "<form", "<figure", "<blockquote", "<li", "<section")
_SENTENCE_END = re.compile(r"[.!?](?: |$)|[。！？]")
_PROSE_WORDS = 15


def chain_of(block: TextBlock) -> list[Box]:
    """The boxes around a block, innermost first."""
    chain = [block.box]
    while parent := chain[-1].parent:
        chain.append(parent)
    return chain


def clues_of(blocks: list[TextBlock]) -> Iterator[tuple[frozenset[str], ...]]:
    """For each block, a set of words for each of CLUES."""
    heading: frozenset[str] = frozenset()
    inherited: dict[Box | None, frozenset[str]] = {None: frozenset()}
    for block in blocks:
        chain = chain_of(block)
        for box in reversed(chain):
            if box not in inherited:
                inherited[box] = inherited[box.parent] | box.names
        if block.box.tag in HEADINGS:
            heading = frozenset(block.words[:8])
        near = frozenset[str]().union(*(box.names for box in chain[:3]))
        yield near, inherited[block.box], frozenset(block.words[:40]), heading


class Features:
    """Turns a page's blocks into rows of numbers for the classifier's trees."""

    def __init__(self, blocks: list[TextBlock], title: str, scores: Sequence[Sequence[float]]) -> None:
        """`scores` has, for each block, what each of CLUES says of it."""
        self._blocks, self._scores = blocks, scores
        self._title = set(words_of(title))
        sizes = [len(block.words) for block in blocks]
        chances = [1 / (1 + math.exp(-sum(score) / 2)) for score in scores]
        prose = [
            size - block.linked_words if size >= _PROSE_WORDS else 0 for size, block in zip(sizes, blocks, strict=True)
        ]
        self._words, self._prose = _running(sizes), _running(prose)
        self._linked = _running([block.linked_words for block in blocks])
        self._likely = _running([size * chance for size, chance in zip(sizes, chances, strict=True)])
        self._chances = chances
        overlaps = [(block.box.tag == "h1") + self._title_overlap(block) for block in blocks]
        self._title_at = max(range(len(blocks)), key=overlaps.__getitem__)
        self._repeats = Counter(block.text for block in blocks)
        self._first_at = {block.text: n for n, block in reversed(list(enumerate(blocks)))}
        self._topic = {word for word, _ in Counter(_long_words(blocks, chances)).most_common(30)}
        self._prose_by_shape = Counter[tuple[frozenset[str], int]]()
        self._own_prose = Counter[Box | None]()
        for block, amount in zip(blocks, prose, strict=True):
            self._prose_by_shape[block.box.names, block.box.depth] += amount
            self._own_prose[block.box.parent] += amount
        self._core = max(self._own_prose, key=self._own_prose.__getitem__) or blocks[0].box
        self._page = [*self._span(0, len(blocks)), self._own_prose[self._core] / (self._prose[-1] + 1)]

    def rows(self) -> Iterator[list[float]]:
        for n, block in enumerate(self._blocks):
            chain = chain_of(block)
            yield [*self._own(n, block, chain), *self._place(n, chain), *self._surroundings(n, chain), *self._page]

    def _own(self, n: int, block: TextBlock, chain: list[Box]) -> list[float]:
        text, size = block.text, len(block.words)
        names = frozenset[str]().union(*(box.names for box in chain))
        return [
            *self._scores[n],
            self._chances[n],
            size,
            len(text) / size,
            block.linked_words / size,
            block.links,
            block.items,
            len(_SENTENCE_END.findall(text)),
            text[-1] in ".!?:。",
            text.endswith(("...", "…", "…]")),
            sum(map(str.isdigit, block.words)) / size,
            sum(word[0].isupper() for word in text.split()) / size,
            self._title_overlap(block),
            len(self._topic.intersection(block.words)) / math.sqrt(size),
            self._repeats[text],
            self._first_at[text] < n,
            next((kind for kind, tags in enumerate(_KINDS) if block.box.tag in tags), len(_KINDS)),
            *(region in names for region in _REGIONS),
        ]

    def _place(self, n: int, chain: list[Box]) -> list[float]:
        box, core, all_prose = chain[0], self._core, self._prose[-1] + 1
        with_title = next(above for above in chain if above.start <= self._title_at < above.end)
        with_core = next(above for above in chain if above.start <= core.start and core.end <= above.end)
        return [
            n / len(self._blocks),
            self._words[-1] - self._words[n + 1],
            self._prose[n] / all_prose,
            self._likely[n] / (self._likely[-1] + 1),
            n - self._title_at,
            self._prose[n] - self._prose[self._title_at],
            (self._words[with_title.end] - self._words[with_title.start]) / self._words[-1],
            min(n - core.start, 0) + max(n + 1 - core.end, 0),
            core.depth - with_core.depth,
            box.depth - with_core.depth,
            self._prose_by_shape[box.names, box.depth] / all_prose,
            self._own_prose[box.parent] / all_prose,
        ]

    def _surroundings(self, n: int, chain: list[Box]) -> list[float]:
        row: list[float] = []
        for start, end in ((n - 1, n), (n + 1, n + 2), (n - 5, n), (n + 1, n + 6)):
            row += self._span(max(start, 0), min(end, len(self._blocks)))[:3]
        wider = [outer for inner, outer in pairwise(chain) if outer.end - outer.start > inner.end - inner.start]
        for box in [*wider, *[chain[-1]] * 3][:3]:
            alike = sum(other.names == box.names for other in box.parent.children[:30]) if box.parent else 0
            row += [*self._span(box.start, box.end), alike]
        # The largest box that is only a part of the page: a section, a sidebar, a list of teasers.
        parts = [box for box in chain if self._likely[box.end] - self._likely[box.start] < self._likely[-1] / 2]
        part = parts[-1] if parts else chain[0]
        return [*row, *self._span(part.start, part.end)]

    def _span(self, start: int, end: int) -> list[float]:
        start = min(start, end)
        words = self._words[end] - self._words[start]
        likely, prose = self._likely[end] - self._likely[start], self._prose[end] - self._prose[start]
        linked = self._linked[end] - self._linked[start]
        return [
            words,
            linked / (words + 1),
            likely / (words + 0.01),
            words / max(end - start, 1),
            prose / (self._prose[-1] + 1),
            prose / (words + 1),
        ]

    def _title_overlap(self, block: TextBlock) -> float:
        return len(self._title.intersection(block.words)) / (len(self._title.union(block.words)))


def _running(values: Sequence[float]) -> list[float]:
    return [0, *accumulate(values)]


def _long_words(blocks: list[TextBlock], chances: list[float]) -> Iterator[str]:
    for block, chance in zip(blocks, chances, strict=True):
        if chance > 0.5:
            yield from (word for word in block.words if len(word) > 5)
