"""Blocks of text that stand on nearly every page of a layout are the theme's, though they are inside the content."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from sitecrawl.rules.stamps import stamp_of
from sitecrawl.snapshot.run import PageText
from sitecrawl.web.markdown import heading_level, split_blocks

_MIN_PAGES = 4
# A few pages of one layout may be one text, written out for several systems or products.
_MIN_PAGES_OF_A_LAYOUT = 8
_NEARLY_ALL = 0.9
# A line that says when the page was changed is evidence by itself, so fewer pages need have it.
_SHARE_WITH_A_STAMP = 0.3
_MIN_WORDS_MID_PAGE = 6
_MARGIN = 3
_WHOLE_SITE = "*"
_LABEL = re.compile(r"\*\*[^*]+\*\*|.*:(?:\*\*)?")
_STEPS_OR_A_WARNING = re.compile(r"\d+\. |> \[!(?:WARNING|CAUTION|IMPORTANT)")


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
        return "\n\n".join(block for block, stays in self._judged(page) if stays)

    def stripped_from(self, page: PageText) -> list[str]:
        return [block for block, stays in self._judged(page) if not stays]

    def _repeated_in(self, page: PageText) -> set[int]:
        return self._repeated.get(_WHOLE_SITE, set()) | self._repeated.get(page.content_path, set())

    def _judged(self, page: PageText) -> Iterable[tuple[str, bool]]:
        blocks, repeated = split_blocks(page.markdown), self._repeated_in(page)
        keys, levels = _keys(blocks, page.url), list(map(heading_level, blocks))
        own = [n for n, (key, _) in enumerate(keys) if key not in repeated and not levels[n]]
        stays = [True] * len(blocks)
        for n in reversed([n for n, (key, _) in enumerate(keys) if own and key in repeated and levels[n] != 1]):
            if keys[n][1]:
                stays[n] = False
            elif _STEPS_OR_A_WARNING.match(blocks[n]):
                stays[n] = True
            elif own[0] < n < own[-1]:
                stays[n] = bool(levels[n] or levels[n - 1]) or _is_a_fact(blocks[n])
            elif levels[n]:
                stays[n] = any(stays[n + 1 : _end_of_section(levels, n)])
            else:
                stays[n] = n + 1 < len(blocks) and stays[n + 1] and _LABEL.fullmatch(blocks[n]) is not None
        return zip(blocks, stays, strict=True)


def _is_a_fact(block: str) -> bool:
    """A table, a label like "Returns" or a value like "None" is content, however many pages have it."""
    is_short = len(block.split()) < _MIN_WORDS_MID_PAGE and "](" not in block
    return is_short or block.startswith("|") or _LABEL.fullmatch(block) is not None


def _end_of_section(levels: list[int], start: int) -> int:
    return next((n for n in range(start + 1, len(levels)) if 0 < levels[n] <= levels[start]), len(levels))


def _keys(blocks: list[str], url: str) -> list[tuple[int, bool]]:
    """What makes each block the same on two pages, and whether it is a stamp. Links to the page itself are alike."""
    margins = {*range(_MARGIN), *range(len(blocks) - _MARGIN, len(blocks))}
    stamps = (stamp_of(block) if n in margins and block[:1] not in "#|`" else None for n, block in enumerate(blocks))
    return [
        (hash(("stamp", stamp) if stamp else block.replace(f"]({url}", "](")), bool(stamp))
        for block, stamp in zip(blocks, stamps, strict=True)
    ]
