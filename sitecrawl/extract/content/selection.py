"""From each block's chance to the regions that stay."""

from collections import defaultdict
from itertools import accumulate

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.content import classifier
from sitecrawl.extract.content.blocks import Box, TextBlock, split_blocks
from sitecrawl.extract.content.features import chain_of
from sitecrawl.extract.cuts import Reason, drop
from sitecrawl.extract.dom import CALLOUT, CODE, HEADINGS, LISTS

_BLOCKS_ON_A_CARD = 6
_NEARLY_ALL = 0.9
_DENSE = 0.7
_A_LARGE_PART = 0.3
_AUTHORS_MARKUP = {"blockquote", "table", "dl", "dt", "dd", CALLOUT, CODE}
_PROSE = {"p", *_AUTHORS_MARKUP, *HEADINGS, *LISTS}


def keep_likely_content(root: Node, title: str) -> None:
    box, blocks = split_blocks(root)
    if blocks:
        kept = choose(blocks, classifier.shipped().chances(blocks, title))
        for block, is_kept in zip(blocks, kept, strict=True):
            for node in [] if is_kept else block.nodes:
                drop(node, Reason.UNLIKELY)
        _remove_boxes_without_content(box, [0, *accumulate(kept)])


def choose(blocks: list[TextBlock], chances: list[float]) -> list[bool]:
    threshold = _best_threshold(blocks, chances)
    kept = [chance >= threshold for chance in chances]
    _complete_cards(blocks, kept)
    _Regions(blocks, kept).fill()
    _keep_code_and_headings(blocks, kept)
    return kept


def _best_threshold(blocks: list[TextBlock], chances: list[float]) -> float:
    """The cut with the best expected balance of content kept and noise let in. It always keeps something."""
    ranked = sorted(zip(chances, (len(block.words) for block in blocks), strict=True), reverse=True)
    expected = sum(chance * size for chance, size in ranked)
    hits = accumulate(chance * size for chance, size in ranked)
    sizes = accumulate(size for _, size in ranked)
    return max((hit / (size + expected), rank[0]) for hit, size, rank in zip(hits, sizes, ranked, strict=True))[1]


class _Regions:
    """A region is a box that holds much of the likely text, and little else. No hole is left in one."""

    def __init__(self, blocks: list[TextBlock], kept: list[bool]) -> None:
        self._blocks, self._kept = blocks, kept
        self._words = [0, *accumulate(len(block.words) for block in blocks)]
        self._likely = [0, *accumulate(len(block.words) * each for block, each in zip(blocks, kept, strict=True))]

    def fill(self) -> None:
        box = chain_of(self._blocks[0])[-1]
        while inner := next((child for child in box.children if self._share_of_page(child) >= _NEARLY_ALL), None):
            if inner.end - inner.start == 1:
                break
            box = inner
        self._find(box)

    def _find(self, box: Box) -> None:
        if self._density(box) >= _DENSE:
            self._fill(box)
        else:
            for child in box.children:
                if self._share_of_page(child) >= _A_LARGE_PART:
                    self._find(child)

    def _fill(self, box: Box) -> None:
        """Only a box of its own, with nothing likely in it and no markup of an author's, is taken for a widget."""
        blocks = list(enumerate(self._blocks[box.start : box.end], box.start))
        if (box.tag in _PROSE and not box.children) or (
            self._density(box) < _A_LARGE_PART and self._has_authors_markup(box)
        ):
            for n, _ in blocks:
                self._kept[n] = True
        elif self._density(box) >= _A_LARGE_PART:
            for n, block in blocks:
                self._kept[n] |= block.box is box
            for child in box.children:
                self._fill(child)

    def _has_authors_markup(self, box: Box) -> bool:
        return any(
            block.box.tag in _AUTHORS_MARKUP or (block.box.tag in LISTS and not block.linked_words)
            for block in self._blocks[box.start : box.end]
        )

    def _density(self, box: Box) -> float:
        return (self._likely[box.end] - self._likely[box.start]) / max(self._words[box.end] - self._words[box.start], 1)

    def _share_of_page(self, box: Box) -> float:
        return (self._likely[box.end] - self._likely[box.start]) / self._likely[-1]


def _complete_cards(blocks: list[TextBlock], kept: list[bool]) -> None:
    """Small boxes that are alike and side by side, such as plans or questions, stay whole if most of them stays."""
    rows: dict[tuple[Box | None, frozenset[str]], list[Box]] = defaultdict(list)
    for box in {box: None for block in blocks for box in chain_of(block)}:
        if 1 < box.end - box.start <= _BLOCKS_ON_A_CARD:
            rows[box.parent, box.names].append(box)
    for cards in (cards for cards in rows.values() if len(cards) > 1):
        members = [n for card in cards for n in range(card.start, card.end) if not blocks[n].linked_words]
        if sum(len(blocks[n].words) for n in members if kept[n]) > 0.7 * sum(len(blocks[n].words) for n in members):
            for n in members:
                kept[n] = True


def _keep_code_and_headings(blocks: list[TextBlock], kept: list[bool]) -> None:
    first, last = kept.index(True), len(kept) - 1 - kept[::-1].index(True)
    around = next(
        box for box in chain_of(blocks[first]) if (box.end > last and box.end - box.start > 1) or not box.parent
    )
    for n in reversed(range(len(blocks))):
        box = blocks[n].box
        is_near = around.start <= n < around.end
        leads_on = n + 1 < len(blocks) and kept[n + 1]
        is_label = box.parent is not None and any("panel" in child.names for child in box.parent.children[1:2])
        if is_near and (box.tag in (CODE, CALLOUT) or (leads_on and (is_label or box.tag in (*HEADINGS, "summary")))):
            kept[n] = True
    titles = [n for n, block in enumerate(blocks) if block.box.tag == "h1"]
    if not any(kept[n] for n in titles) and (above := [n for n in titles if n < first + 3]):
        kept[above[-1]] = True


def _remove_boxes_without_content(box: Box, kept_before: list[int]) -> None:
    """A box with only pictures stays if kept text comes before it and is not far behind."""
    for child in box.children:
        if kept_before[child.end] > kept_before[child.start]:
            _remove_boxes_without_content(child, kept_before)
        elif child.end > child.start or not _is_among_content(child, box, kept_before):
            drop(child.node, Reason.UNLIKELY)


def _is_among_content(picture: Box, parent: Box, kept_before: list[int]) -> bool:
    start, end = max(picture.start - 1, parent.start), min(picture.start + 1, parent.end)
    return kept_before[end] - kept_before[start] == end - start
