"""Removes theme text that sits inside the content: stamps, and the box that nearly every page ends with.

A stamp is a line like "Last updated on ...". Other blocks that pages repeat above, within or in the flow of their own
text are the author's warnings, notices or labels, and stay.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from sitecrawl.extract.cuts import Cut
from sitecrawl.rules.dates import stamp_of
from sitecrawl.snapshot.run import PageText
from sitecrawl.switches import is_on
from sitecrawl.text.markdown import heading_level, split_blocks, without_images, without_markup
from sitecrawl.text.plain import opening_letters
from sitecrawl.text.sentences import is_more_than_a_label

_MIN_PAGES = 4
# A higher minimum, since a few pages of one layout may be the same text for different systems or products.
_MIN_PAGES_OF_A_LAYOUT = 8
_NEARLY_ALL = 0.9
# A "Last updated" line looks like theme text already, so it need not be on nearly every page.
_SHARE_WITH_A_STAMP = 0.3
_SHARE_WITH_A_COMMON_BLOCK = 1 - _NEARLY_ALL
# A stamp is looked for in this many blocks at each end of a page.
_MARGIN_BLOCKS = 3
_BLOCKS_IN_AN_OPENING = 8
_WHOLE_SITE = "*"
_LABEL = re.compile(r"\*\*[^*]+\*\*|.*:(?:\*\*)?")
_WARNINGS = ("> [!WARNING", "> [!CAUTION", "> [!IMPORTANT")


class Boilerplate:
    """The blocks of Markdown that a site repeats, which `strip` takes out of a page."""

    def __init__(self, pages: Iterable[PageText]) -> None:
        """Counts repeated blocks for the whole site, and again for each layout."""
        counts: dict[str, Counter[int]] = defaultdict(Counter)
        totals = Counter[str]()
        stamps = set[int]()
        for page in pages:
            blocks = split_blocks(page.markdown)
            digests, own_stamps = _digests(blocks, page.url)
            stamps.update(digests[n] for n in own_stamps)
            outside_code = {digest for digest, block in zip(digests, blocks, strict=True) if "```" not in block}
            for group in (_WHOLE_SITE, page.content_path):
                counts[group].update(outside_code)
                totals[group] += 1

        self._repeated: dict[str, set[int]] = {}
        self._common: set[int] = set()
        for group, total in totals.items():
            fewest_pages = _MIN_PAGES if group == _WHOLE_SITE else _MIN_PAGES_OF_A_LAYOUT
            if total >= fewest_pages:
                self._repeated[group] = _repeated_blocks(counts[group], total, stamps)
                self._common |= _common_blocks(counts[group], total)

    def across(self, other: "Boilerplate") -> "Boilerplate":
        """The boilerplate to ignore when two runs are compared.

        A block like "Sold out" that is on nearly all pages in one run and on only some in the other is a real change.
        """
        both = Boilerplate(())
        for group in self._repeated.keys() | other._repeated.keys():
            mine, theirs = self._repeated.get(group, set()), other._repeated.get(group, set())
            both._repeated[group] = (mine & theirs) | (mine - other._common) | (theirs - self._common)
        return both

    def strip(self, page: PageText) -> str:
        if not self._repeated_in(page):
            return page.markdown
        blocks = split_blocks(page.markdown)
        cuts = self._cuts(blocks, page)
        return "\n\n".join(block for number, block in enumerate(blocks) if number not in cuts)

    def stripped_from(self, page: PageText) -> list[tuple[Cut, str]]:
        blocks = split_blocks(page.markdown)
        return [(cut, blocks[number]) for number, cut in sorted(self._cuts(blocks, page).items())]

    def _repeated_in(self, page: PageText) -> set[int]:
        return self._repeated.get(_WHOLE_SITE, set()) | self._repeated.get(page.content_path, set())

    def _cuts(self, blocks: list[str], page: PageText) -> dict[int, Cut]:
        """The rule that removes each block, by the block's number."""
        digests, stamps = _digests(blocks, page.url)
        repeated = self._repeated_in(page)
        is_repeated = [digest in repeated for digest in digests]
        end = _end_of_own_text(blocks, is_repeated)
        if end is None:
            return {}
        ending = [n for n in range(_first_box(blocks, end, page), len(blocks)) if is_repeated[n]]
        cuts = dict.fromkeys(_removable(blocks, ending), Cut.REPEATED_ENDING)
        for n in stamps:
            if is_repeated[n]:
                cuts[n] = Cut.STAMP
        return {n: cut for n, cut in cuts.items() if is_on(cut.rule)}


def _repeated_blocks(counts: Counter[int], pages: int, stamps: set[int]) -> set[int]:
    """The digests of the blocks that are on enough pages to count as theme text."""
    for_a_stamp = max(_SHARE_WITH_A_STAMP * pages, _MIN_PAGES)
    for_any_other = _NEARLY_ALL * pages
    return {digest for digest, count in counts.items() if count >= (for_a_stamp if digest in stamps else for_any_other)}


def _common_blocks(counts: Counter[int], pages: int) -> set[int]:
    return {digest for digest, count in counts.items() if count > _SHARE_WITH_A_COMMON_BLOCK * pages}


def _end_of_own_text(blocks: list[str], is_repeated: list[bool]) -> int | None:
    """The number of the first block after the page's own text. None if it has only headings and repeated blocks."""
    own = (n for n in reversed(range(len(blocks))) if not is_repeated[n] and not heading_level(blocks[n]))
    last = next(own, None)
    if last is None:
        return None
    end = last + 1
    if _is_a_value_and_its_unit(blocks[end - 1 : end + 1]):
        return end + 1
    return end


def _first_box(blocks: list[str], start: int, page: PageText) -> int:
    """The number of the first block from `start` on that opens a box, or of a horizontal rule right above it."""
    for number in range(start, len(blocks)):
        rest = " ".join(blocks[number : number + _BLOCKS_IN_AN_OPENING])
        if opening_letters(without_markup(without_images(rest))).startswith(page.closing_boxes):
            return number
    return len(blocks)


def _is_a_value_and_its_unit(blocks: list[str]) -> bool:
    """Such as "20" and "minutes": the unit is on every page, but belongs to the value before it."""
    return not any(is_more_than_a_label(block) or heading_level(block) for block in blocks)


def _removable(blocks: list[str], ending: list[int]) -> set[int]:
    """Which blocks of a repeated ending can be removed. A heading or label stays if anything under it stays."""
    if not ending:
        return set()
    levels = list(map(heading_level, blocks))
    removable = set[int]()
    for n in reversed(ending):
        if levels[n] == 1 or _is_always_content(blocks[n]):
            continue
        if removable.issuperset(_introduced_by(n, blocks, levels)):
            removable.add(n)
    return removable


def _is_always_content(block: str) -> bool:
    """Numbered steps, warnings and tables are the author's, however many pages have them."""
    number, dot, _ = block.partition(". ")
    is_a_numbered_list = bool(dot) and number.isdecimal()
    is_a_table = block.startswith("|")
    return is_a_numbered_list or is_a_table or block.startswith(_WARNINGS)


def _introduced_by(start: int, blocks: list[str], levels: list[int]) -> range:
    """The blocks under a heading, or the one after a label."""
    if levels[start]:
        later_sections = (n for n in range(start + 1, len(levels)) if 0 < levels[n] <= levels[start])
        return range(start + 1, next(later_sections, len(levels)))
    if _LABEL.fullmatch(blocks[start]):
        return range(start + 1, min(start + 2, len(blocks)))
    return range(0)


def _digests(blocks: list[str], url: str) -> tuple[list[int], list[int]]:
    """A hash of each block, to match it across pages, and the numbers of the blocks that are stamps."""
    # Without the page's own URL, a link like "Back to top" is the same on every page.
    link_to_itself = f"]({url}"
    digests = [hash(block.replace(link_to_itself, "](")) for block in blocks]
    stamps = []
    numbers = range(len(blocks))
    for number in {*numbers[:_MARGIN_BLOCKS], *numbers[-_MARGIN_BLOCKS:]}:
        is_prose = blocks[number][:1] not in "#|`"
        if is_prose and (stamp := stamp_of(blocks[number])):
            digests[number] = hash(("stamp", stamp))
            stamps.append(number)
    return digests, stamps
