"""Blocks that most of a site's pages repeat belong to its template, not to any page."""

import re
from collections import Counter
from collections.abc import Iterable

from sitecrawl.web.markdown import heading_level, split_blocks

_MIN_PAGES = 4
# Among a page's own text, a shorter block is a label like "Returns" or a value like "None".
_MIN_WORDS_MID_PAGE = 6
_LABEL = re.compile(r"\*\*[^*]+\*\*|.*:(?:\*\*)?")
_TARGET = re.compile(r"\]\([^\s)]*\)")


class Template:
    def __init__(self, pages: Iterable[tuple[str, str]]) -> None:
        """Learn from the URL and Markdown of each page."""
        counts, total = Counter[int](), 0
        for url, markdown in pages:
            counts.update({_key(block, url) for block in split_blocks(markdown) if "```" not in block})
            total += 1
        self._repeated = {key for key, count in counts.items() if count >= _MIN_PAGES and count > total / 2}

    def strip(self, url: str, markdown: str) -> str:
        if not self._repeated:
            return markdown
        blocks = split_blocks(markdown)
        repeated = [_key(block, url) in self._repeated for block in blocks]
        levels = list(map(heading_level, blocks))
        own = [n for n in range(len(blocks)) if not repeated[n] and not levels[n]]
        if not own:
            return markdown
        stays = [True] * len(blocks)
        for n in reversed([n for n in range(len(blocks)) if repeated[n] and levels[n] != 1]):
            if levels[n]:
                stays[n] = any(stays[n + 1 : _end_of_section(levels, n)])
            else:
                introduces = n + 1 < len(blocks) and stays[n + 1] and _LABEL.fullmatch(blocks[n]) is not None
                is_short = len(_TARGET.sub("", blocks[n]).split()) < _MIN_WORDS_MID_PAGE and "](" not in blocks[n]
                stays[n] = introduces or (own[0] < n < own[-1] and is_short)
        return "\n\n".join(block for block, is_kept in zip(blocks, stays, strict=True) if is_kept)


def _end_of_section(levels: list[int], start: int) -> int:
    return next((n for n in range(start + 1, len(levels)) if 0 < levels[n] <= levels[start]), len(levels))


def _key(block: str, url: str) -> int:
    """A block is the same on two pages if each only links to itself."""
    return hash(block.replace(f"]({url}", "]("))
