"""Stamps, and the blocks that nearly every page of a layout ends with, are the theme's though they are in the content.

What pages repeat above or among their own text is a warning, a notice or a label, and stays.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sitecrawl.extract.cuts import Cut
from sitecrawl.rules.dates import stamp_of
from sitecrawl.snapshot.run import PageText
from sitecrawl.switches import is_on
from sitecrawl.text.markdown import heading_level, split_blocks
from sitecrawl.text.plain import is_a_sentence

_MIN_PAGES = 4
# A few pages of one layout may be one text, written out for several systems or products.
_MIN_PAGES_OF_A_LAYOUT = 8
_NEARLY_ALL = 0.9
# A line that says when the page was changed is evidence by itself, so fewer pages need have it.
_SHARE_WITH_A_STAMP = 0.3
_MARGIN = 3
_WHOLE_SITE = "*"
_LABEL = re.compile(r"\*\*[^*]+\*\*|.*:(?:\*\*)?")
_AUTHORS_BLOCK = re.compile(r"\d+\. |> \[!(?:WARNING|CAUTION|IMPORTANT)|\|")


class _Key(NamedTuple):
    """What makes a block the same on two pages."""

    digest: int
    is_a_stamp: bool


class Boilerplate:
    """The blocks of Markdown that a site repeats, which `strip` takes out of a page."""

    def __init__(self, pages: Iterable[PageText]) -> None:
        counts: dict[str, Counter[int]] = defaultdict(Counter)
        totals, stamps = Counter[str](), set[int]()
        for page in pages:
            blocks = split_blocks(page.markdown)
            keys = _keys(blocks, page.url)
            stamps.update(key for key, is_stamp in keys if is_stamp)
            found = {key for (key, _), block in zip(keys, blocks, strict=True) if "```" not in block}
            for group in (_WHOLE_SITE, page.content_path):
                counts[group].update(found)
                totals[group] += 1
        self._repeated: dict[str, set[int]] = {}
        for group, total in totals.items():
            if total >= (_MIN_PAGES if group == _WHOLE_SITE else _MIN_PAGES_OF_A_LAYOUT):
                least = {False: _NEARLY_ALL * total, True: max(_SHARE_WITH_A_STAMP * total, _MIN_PAGES)}
                self._repeated[group] = {key for key, count in counts[group].items() if count >= least[key in stamps]}
        self._common = {
            key for group in self._repeated for key, n in counts[group].items() if n > (1 - _NEARLY_ALL) * totals[group]
        }

    def across(self, other: "Boilerplate") -> "Boilerplate":
        """For comparing two runs. A block that only spread to more pages, as a status does, is no boilerplate."""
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
        """By the number of each block that goes."""
        keys, repeated = _keys(blocks, page.url), self._repeated_in(page)
        own = [n for n, key in enumerate(keys) if key.digest not in repeated and not heading_level(blocks[n])]
        if not own:
            return {}
        end = own[-1] + 1
        if _is_a_value_and_its_unit(blocks[end - 1 : end + 1]):
            end += 1
        ending = [n for n in range(end, len(blocks)) if keys[n].digest in repeated]
        cuts = dict.fromkeys(_removable(blocks, ending), Cut.REPEATED_ENDING)
        cuts |= {n: Cut.STAMP for n, key in enumerate(keys) if key.is_a_stamp and key.digest in repeated}
        return {n: cut for n, cut in cuts.items() if is_on(cut.rule)}


def _is_a_value_and_its_unit(blocks: list[str]) -> bool:
    """As "20" and "minutes" are. A link makes a block longer than a label."""
    return not any(is_a_sentence(block) or heading_level(block) for block in blocks)


def _removable(blocks: list[str], ending: list[int]) -> set[int]:
    """Steps, warnings and tables stay, and so does the heading or label of anything that stays."""
    levels, going = list(map(heading_level, blocks)), set[int]()
    for n in reversed(ending):
        if levels[n] == 1 or _AUTHORS_BLOCK.match(blocks[n]):
            continue
        if going.issuperset(_introduced_by(n, blocks, levels)):
            going.add(n)
    return going


def _introduced_by(start: int, blocks: list[str], levels: list[int]) -> range:
    if levels[start]:
        later_sections = (n for n in range(start + 1, len(levels)) if 0 < levels[n] <= levels[start])
        return range(start + 1, next(later_sections, len(levels)))
    if _LABEL.fullmatch(blocks[start]):
        return range(start + 1, min(start + 2, len(blocks)))
    return range(0)


def _keys(blocks: list[str], url: str) -> list[_Key]:
    keys = []
    for number, block in enumerate(blocks):
        is_in_a_margin = number < _MARGIN or number >= len(blocks) - _MARGIN
        if is_in_a_margin and block[:1] not in "#|`" and (stamp := stamp_of(block)):
            keys.append(_Key(hash(("stamp", stamp)), is_a_stamp=True))
        else:
            # Each page's links to itself are alike.
            keys.append(_Key(hash(block.replace(f"]({url}", "](")), is_a_stamp=False))
    return keys
