"""What the classifier knows of each block: itself, its neighbours, the boxes around it and the page."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from sitecrawl.extract.content.blocks import Box, TextBlock, tokens_of
from sitecrawl.extract.dom import CALLOUT, CODE, HEADINGS, LISTS

CLUES = ("near names", "all names", "text", "heading")

_KINDS = (("p",), ("h1",), HEADINGS[1:3], HEADINGS[3:], (*LISTS, "dl"), ("li",), ("table",), (CODE, CALLOUT), ("a",))
_REGIONS = ("<main", "main", "<article", "<aside", "<header", "<form", "<figure", "<blockquote", "<li", "<section")
_SENTENCE_END = re.compile(r"[.!?](?: |$)|[。！？]")

# The shipped model was fitted to these features. After changing one, or one of these numbers, train it again.
_PROSE_WORDS = 15
_WORDS_OF_A_HEADING = 8
_WORDS_OF_A_TEXT = 40
_NEAR_BOXES = 3
_WIDER_BOXES = 3
_NEAR_BLOCKS = 5
_MEASURES_OF_NEIGHBOURS = 3
_SIBLINGS_COMPARED = 30
_TOPIC_WORDS = 30
_SHORTEST_TOPIC_WORD = 6
_EVEN_CHANCE = 0.5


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
            heading = frozenset(block.words[:_WORDS_OF_A_HEADING])
        near = frozenset[str]().union(*(box.names for box in chain[:_NEAR_BOXES]))
        yield near, inherited[block.box], frozenset(block.words[:_WORDS_OF_A_TEXT]), heading


class Features:
    """Turns a page's blocks into rows of numbers for the classifier's trees."""

    def __init__(self, blocks: list[TextBlock], title: str, scores: Sequence[Sequence[float]]) -> None:
        """`scores` has, for each block, what each of CLUES says of it."""
        self._blocks, self._scores = blocks, scores
        self._chances = list(map(_chance_of, scores))
        self._title = set(tokens_of(title))
        self._title_at = max(range(len(blocks)), key=self._likeness_to_the_title)
        self._topic = _topic_of(blocks, self._chances)
        self._repeats = Counter(block.text for block in blocks)
        self._first_at = {block.text: n for n, block in reversed(list(enumerate(blocks)))}

        # Running totals of words, from which any range of blocks is measured with one subtraction.
        sizes = [len(block.words) for block in blocks]
        prose = list(map(_prose_in, blocks))
        self._words = _running(sizes)
        self._prose = _running(prose)
        self._linked = _running([block.linked_words for block in blocks])
        self._likely = _running([size * chance for size, chance in zip(sizes, self._chances, strict=True)])

        self._prose_by_shape = Counter[tuple[frozenset[str], int]]()
        self._own_prose = Counter[Box | None]()
        for block, amount in zip(blocks, prose, strict=True):
            self._prose_by_shape[block.box.names, block.box.depth] += amount
            self._own_prose[block.box.parent] += amount
        # The core is the box whose own children have the most prose.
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
        for start, end in ((n - 1, n), (n + 1, n + 2), (n - _NEAR_BLOCKS, n), (n + 1, n + 1 + _NEAR_BLOCKS)):
            row += self._span(max(start, 0), min(end, len(self._blocks)))[:_MEASURES_OF_NEIGHBOURS]
        wider = [outer for inner, outer in pairwise(chain) if outer.end - outer.start > inner.end - inner.start]
        wider += [chain[-1]] * _WIDER_BOXES  # Every row has the same length, so the root fills any gap.
        for box in wider[:_WIDER_BOXES]:
            row += [*self._span(box.start, box.end), _siblings_like(box)]
        # The largest box that is only a part of the page: a section, a sidebar, a list of teasers.
        parts = [box for box in chain if self._likely[box.end] - self._likely[box.start] < self._likely[-1] / 2]
        part = parts[-1] if parts else chain[0]
        return [*row, *self._span(part.start, part.end)]

    def _span(self, start: int, end: int) -> list[float]:
        """Measures of the blocks from `start` up to `end`."""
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

    def _likeness_to_the_title(self, n: int) -> float:
        block = self._blocks[n]
        return (block.box.tag == "h1") + self._title_overlap(block)

    def _title_overlap(self, block: TextBlock) -> float:
        return len(self._title.intersection(block.words)) / (len(self._title.union(block.words)))


def _running(values: Sequence[float]) -> list[float]:
    return [0, *accumulate(values)]


def _chance_of(scores: Sequence[float]) -> float:
    """The chance that a block is content, by its clues alone."""
    return 1 / (1 + math.exp(-sum(scores) / 2))


def _prose_in(block: TextBlock) -> int:
    """Its unlinked words, if it is long enough to be prose."""
    size = len(block.words)
    return size - block.linked_words if size >= _PROSE_WORDS else 0


def _siblings_like(box: Box) -> int:
    if box.parent is None:
        return 0
    return sum(other.names == box.names for other in box.parent.children[:_SIBLINGS_COMPARED])


def _topic_of(blocks: list[TextBlock], chances: list[float]) -> set[str]:
    """The commonest long words of the likely blocks."""
    counts = Counter[str]()
    for block, chance in zip(blocks, chances, strict=True):
        if chance > _EVEN_CHANCE:
            counts.update(word for word in block.words if len(word) >= _SHORTEST_TOPIC_WORD)
    return {word for word, _ in counts.most_common(_TOPIC_WORDS)}
