"""From each block's chance to the blocks that stay."""

from collections import defaultdict
from itertools import accumulate

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.content import classifier
from sitecrawl.extract.content.blocks import Box, TextBlock, split_blocks
from sitecrawl.extract.content.features import chain_of
from sitecrawl.extract.dom import CALLOUT, CODE, HEADINGS, LISTS
from sitecrawl.extract.dropped import Reason, drop

_BLOCKS_ON_A_CARD = 6
_PROSE = {"p", "blockquote", "table", "dl", CALLOUT, CODE, *HEADINGS, *LISTS}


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
    _complete_prose(blocks, kept)
    _complete_cards(blocks, kept)
    _keep_code_and_headings(blocks, kept)
    return kept


def _best_threshold(blocks: list[TextBlock], chances: list[float]) -> float:
    """The cut with the best expected balance of content kept and noise let in. It always keeps something."""
    ranked = sorted(zip(chances, (len(block.words) for block in blocks), strict=True), reverse=True)
    expected = sum(chance * size for chance, size in ranked)
    hits = accumulate(chance * size for chance, size in ranked)
    sizes = accumulate(size for _, size in ranked)
    return max((hit / (size + expected), rank[0]) for hit, size, rank in zip(hits, sizes, ranked, strict=True))[1]


def _complete_prose(blocks: list[TextBlock], kept: list[bool]) -> None:
    """Paragraphs side by side are one text. If most of it stays, no hole is left in it."""
    texts: dict[Box | None, list[int]] = defaultdict(list)
    for n, block in enumerate(blocks):
        if block.box.tag in _PROSE:
            texts[block.box.parent].append(n)
    for parent, members in texts.items():
        staying = [n for n in members if kept[n]]
        words = sum(len(blocks[n].words) for n in staying)
        if parent and len(staying) > 1 and words > 0.6 * sum(len(blocks[n].words) for n in members):
            for n in members:
                kept[n] |= staying[0] < n < staying[-1]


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
