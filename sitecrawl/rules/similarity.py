"""How alike two texts are."""

import re

from sitecrawl.text.markdown import LINK_TARGET

_SHINGLE_WORDS = 4


def text_similarity(one: str, other: str) -> float:
    """The share of runs of four words that two Markdown texts have in common, link targets aside."""
    ours, theirs = _shingles(one), _shingles(other)
    return len(ours & theirs) / max(len(ours), len(theirs))


def _shingles(markdown: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", LINK_TARGET.sub("]", markdown).lower())
    return {tuple(words[n : n + _SHINGLE_WORDS]) for n in range(max(1, len(words) - _SHINGLE_WORDS + 1))}
