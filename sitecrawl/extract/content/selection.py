"""Decides which blocks to keep, given the classifier's probability for each, and cuts the rest."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.content import classifier
from sitecrawl.extract.content.blocks import Box, TextBlock, text_blocks_in
from sitecrawl.extract.content.features import chain_of
from sitecrawl.extract.cuts import Cut
from sitecrawl.extract.dom import CALLOUT, CODE, HEADINGS, LISTS
from sitecrawl.extract.suspects import Suspects
from sitecrawl.extract.teasers import teaser_link

_BLOCKS_ON_A_CARD = 6
_WORDS_IN_AN_ARTICLE = 40
_FEWEST_TEASERS_IN_A_BOX = 3
_MOST_BLOCKS_BESIDE_TEASERS = 2
_FIRST_BLOCKS_THAT_MAY_BE_THE_TITLE = 3
_NEARLY_ALL = 0.9
_DENSE = 0.7
_A_LARGE_PART = 0.3
_AUTHORS_MARKUP = {"blockquote", "table", "dl", "dt", "dd", CALLOUT, CODE}
_PROSE = {"p", *_AUTHORS_MARKUP, *HEADINGS, *LISTS}
_NOTE_ROLES = ("doc-endnotes", "doc-footnote")


def keep_likely_content(root: Node, title: str, suspects: Suspects) -> None:
    box, blocks = text_blocks_in(root)
    if blocks:
        kept = choose(blocks, classifier.shipped().chances(blocks, title))
        _Cutter(blocks, kept, suspects).cut_inside(box)


def choose(blocks: list[TextBlock], chances: list[float]) -> list[bool]:
    """For each block, whether it is content."""
    threshold = _best_threshold(blocks, chances)
    kept = [chance >= threshold for chance in chances]
    _complete_cards(blocks, kept)
    _Regions(blocks, kept).fill()
    _end_with_the_article(blocks, kept)
    around = _box_around(blocks, kept)
    _keep_marked_text(blocks, kept, around)
    _keep_headings(blocks, kept, around)
    _keep_the_title(blocks, kept)
    return kept


def _best_threshold(blocks: list[TextBlock], chances: list[float]) -> float:
    """The least chance that a block needs to stay, chosen for the best expected F1 score. Some block always stays."""
    ranked = sorted(zip(chances, (len(block.words) for block in blocks), strict=True), reverse=True)
    expected = sum(chance * size for chance, size in ranked)
    hits = accumulate(chance * size for chance, size in ranked)
    sizes = accumulate(size for _, size in ranked)
    scores = (hit / (size + expected) for hit, size in zip(hits, sizes, strict=True))
    _, (threshold, _) = max(zip(scores, ranked, strict=True))
    return threshold


class _Regions:
    """Keeps the blocks that the classifier rejected inside a box that is otherwise mostly content."""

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
            return
        for child in box.children:
            if self._share_of_page(child) >= _A_LARGE_PART:
                self._find(child)

    def _fill(self, box: Box) -> None:
        """Keeps all of `box` except widgets: inner boxes with little kept text and no table, code or the like."""
        numbers = range(box.start, box.end)
        is_likely = self._density(box) >= _A_LARGE_PART
        is_a_paragraph = box.tag in _PROSE and not box.children
        if is_a_paragraph or (not is_likely and self._has_authors_markup(box)):
            for n in numbers:
                self._kept[n] = True
        elif is_likely:
            for n in numbers:
                self._kept[n] |= self._blocks[n].box is box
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
    """Keeps all the unlinked blocks in a row of cards if most of their text is kept, so that no card is half cut."""
    for cards in _rows_of_cards(blocks):
        numbers = (n for card in cards for n in range(card.start, card.end))
        sizes = {n: len(blocks[n].words) for n in numbers if not blocks[n].linked_words}
        kept_words = sum(size for n, size in sizes.items() if kept[n])
        if kept_words > _DENSE * sum(sizes.values()):
            for n in sizes:
                kept[n] = True


def _rows_of_cards(blocks: list[TextBlock]) -> list[list[Box]]:
    """Small boxes that are alike and side by side, such as price plans or questions."""
    rows: dict[tuple[Box | None, frozenset[str]], list[Box]] = defaultdict(list)
    for box in dict.fromkeys(box for block in blocks for box in chain_of(block)):
        if 1 < box.end - box.start <= _BLOCKS_ON_A_CARD:
            rows[box.parent, box.names].append(box)
    return [cards for cards in rows.values() if len(cards) > 1]


def _end_with_the_article(blocks: list[TextBlock], kept: list[bool]) -> None:
    """A box of teasers after the article is not content."""
    article = _article_among(blocks)
    if article is None or article.parent is None:
        return
    for box in article.parent.children:
        if box.start >= article.end and _is_a_box_of_teasers(box) and any(kept[: box.start]):
            kept[box.start : box.end] = [False] * (box.end - box.start)


def _article_among(blocks: list[TextBlock]) -> Box | None:
    """The smallest box around the h1 that has enough unlinked words to be an article."""
    title = next((block for block in blocks if block.box.tag == "h1"), None)
    if title is None:
        return None
    for box in chain_of(title)[1:]:
        prose = sum(len(block.words) - block.linked_words for block in blocks[box.start : box.end])
        if prose >= _WORDS_IN_AN_ARTICLE:
            return box
    return None


def _is_a_box_of_teasers(box: Box) -> bool:
    """True if `box` holds several teasers and little else, such as a heading and a "More" link."""
    teasers = list(_teasers_in(box))
    other_blocks = box.end - box.start - sum(teaser.end - teaser.start for teaser in teasers)
    if len(teasers) < _FEWEST_TEASERS_IN_A_BOX or other_blocks > _MOST_BLOCKS_BESIDE_TEASERS:
        return False
    return not any(child.tag == "p" for child in box.children)


def _teasers_in(box: Box) -> Iterator[Box]:
    for child in box.children:
        if teaser_link(child.node):
            yield child
        else:
            yield from _teasers_in(child)


def _ends_of(kept: list[bool]) -> tuple[int, int]:
    """The numbers of the first and last blocks that stay."""
    return kept.index(True), len(kept) - 1 - kept[::-1].index(True)


def _box_around(blocks: list[TextBlock], kept: list[bool]) -> Box:
    """The smallest box that holds all that stays, and more than one block."""
    first, last = _ends_of(kept)
    chain = chain_of(blocks[first])
    return next((box for box in chain if box.end > last and box.end - box.start > 1), chain[-1])


def _keep_marked_text(blocks: list[TextBlock], kept: list[bool], around: Box) -> None:
    """Keeps footnotes and code anywhere. Inside `around`, also keeps callouts and quotations that name their source."""
    for n, block in enumerate(blocks):
        chain = chain_of(block)
        if block.box.tag == CODE or any(box.node.attrs.sget("role") in _NOTE_ROLES for box in chain):
            kept[n] = True
        elif around.start <= n < around.end:
            kept[n] |= block.box.tag == CALLOUT or any(map(_is_a_quotation_with_its_source, chain))


def _is_a_quotation_with_its_source(box: Box) -> bool:
    """The tag is tested first: this is asked of every box above every block, and one may have thousands of children."""
    if box.tag == "figure":
        return {"blockquote", "figcaption"} <= {child.tag for child in box.children}
    return box.tag == "blockquote" and any(child.tag == "footer" for child in box.children)


def _keep_headings(blocks: list[TextBlock], kept: list[bool], around: Box) -> None:
    """Keeps a heading, a `summary` or a tab's label if the block after it is kept."""
    for n in reversed(range(around.start, min(around.end, len(blocks) - 1))):
        box = blocks[n].box
        if kept[n + 1] and (box.tag in (*HEADINGS, "summary") or _is_a_tabs_label(box)):
            kept[n] = True


def _is_a_tabs_label(box: Box) -> bool:
    siblings = box.parent.children if box.parent else []
    return len(siblings) > 1 and "panel" in siblings[1].names


def _keep_the_title(blocks: list[TextBlock], kept: list[bool]) -> None:
    titles = [n for n, block in enumerate(blocks) if block.box.tag == "h1"]
    if any(kept[n] for n in titles):
        return
    first = kept.index(True)
    if above := [n for n in titles if n < first + _FIRST_BLOCKS_THAT_MAY_BE_THE_TITLE]:
        kept[above[-1]] = True


class _Cutter:
    """Cuts each box and block that holds no content."""

    def __init__(self, blocks: list[TextBlock], kept: list[bool], suspects: Suspects) -> None:
        self._blocks, self._kept, self._suspects = blocks, kept, suspects
        self._kept_before = [0, *accumulate(kept)]

    def cut_inside(self, box: Box) -> None:
        for n in range(box.start, box.end):
            if self._blocks[n].box is box and not self._kept[n]:
                self._suspects.cut_among([self._blocks[n].nodes], Cut.UNLIKELY)
        for child in box.children:
            if self._kept_in(child.start, child.end):
                self.cut_inside(child)
            elif not self._is_a_picture_among_content(child, box):
                self._suspects.cut(child.node, Cut.UNLIKELY)

    def _kept_in(self, start: int, end: int) -> int:
        return self._kept_before[end] - self._kept_before[start]

    def _is_a_picture_among_content(self, box: Box, parent: Box) -> bool:
        """True if `box` has no text and the blocks on both sides of it are kept."""
        if box.end > box.start:
            return False
        start, end = max(box.start - 1, parent.start), min(box.start + 1, parent.end)
        return self._kept_in(start, end) == end - start
