"""Blocks that most of a site's pages repeat are boilerplate, and belong to no page."""

import re
from collections import Counter
from collections.abc import Iterable

from sitecrawl.web.markdown import heading_level, split_blocks

_MIN_PAGES = 4
_NEARLY_ALL = 0.9
_MIN_WORDS_MID_PAGE = 6
_FIELD = re.compile(r"[\w* ]{1,25}:\** [^\n\[]{1,40}")
_LABEL = re.compile(r"\*\*[^*]+\*\*|.*:(?:\*\*)?")


class Boilerplate:
    """The blocks of Markdown that a site repeats, which `strip` takes out of a page."""

    def __init__(self, pages: Iterable[tuple[str, str]]) -> None:
        """Learn from the URL and Markdown of each page."""
        counts, total = Counter[int](), 0
        for url, markdown in pages:
            counts.update({_key(block, url) for block in split_blocks(markdown) if "```" not in block})
            total += 1
        self._repeated = {key for key, count in counts.items() if count >= _MIN_PAGES and count > total / 2}
        self._common = {key for key, count in counts.items() if count > (1 - _NEARLY_ALL) * total}
        self._universal = {key for key in self._repeated if counts[key] >= _NEARLY_ALL * total}

    def across(self, other: "Boilerplate") -> "Boilerplate":
        """For comparing two runs. A block that only spread to more pages, as a status does, is no boilerplate."""
        both = Boilerplate(())
        both._repeated = (
            (self._repeated & other._repeated) | (self._repeated - other._common) | (other._repeated - self._common)
        )
        both._universal = (self._universal | other._universal) & both._repeated
        return both

    def strip(self, url: str, markdown: str) -> str:
        blocks = split_blocks(markdown) if self._repeated else []
        keys, levels = [_key(block, url) for block in blocks], list(map(heading_level, blocks))
        own = [n for n, key in enumerate(keys) if key not in self._repeated and not levels[n]]
        if not own:
            return markdown
        stays = [True] * len(blocks)
        for n in reversed([n for n, key in enumerate(keys) if key in self._repeated and levels[n] != 1]):
            if own[0] < n < own[-1]:
                stays[n] = bool(levels[n] or levels[n - 1]) or keys[n] not in self._universal or _is_a_fact(blocks[n])
            elif levels[n]:
                stays[n] = any(stays[n + 1 : _end_of_section(levels, n)])
            elif keys[n] in self._universal or not _FIELD.fullmatch(blocks[n]):
                stays[n] = n + 1 < len(blocks) and stays[n + 1] and _LABEL.fullmatch(blocks[n]) is not None
        return "\n\n".join(block for block, is_kept in zip(blocks, stays, strict=True) if is_kept)


def _is_a_fact(block: str) -> bool:
    """A table, a label like "Returns" or a value like "None" is content, however many pages have it."""
    is_short = len(block.split()) < _MIN_WORDS_MID_PAGE and "](" not in block
    return is_short or block.startswith("|") or _LABEL.fullmatch(block) is not None


def _end_of_section(levels: list[int], start: int) -> int:
    return next((n for n in range(start + 1, len(levels)) if 0 < levels[n] <= levels[start]), len(levels))


def _key(block: str, url: str) -> int:
    """A block is the same on two pages if each only links to itself."""
    return hash(block.replace(f"]({url}", "]("))
