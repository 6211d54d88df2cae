"""Where a sentence ends."""

import re
from itertools import pairwise

SHORTEST_SENTENCE = 25

_FULL_STOPS = (".", "!", "?", "。", "！", "？")
# Quotes, brackets and Markdown's emphasis may close after the full stop.
_CLOSING_MARKS = "\"'”’)]*"
# Chinese and Japanese put no space after a full stop. Elsewhere, an abbreviation or an initial ends no sentence.
_SENTENCE_END = re.compile(
    r"[.!?。！？](?:(?<=[。！？])|(?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\bDr.)(?<!\bProf.)"
    r"(?<!\b[A-Z].)[\"'”’)]?(?= [^a-z]|$))"
)
_LOOKAHEAD = 2
"""How many characters after a full stop tell whether it ends a sentence."""
_LEAST_SHARE_KEPT = 0.25
"""A cut after a sentence or at a space must keep this much of the limit."""


def sentence_ends(text: str) -> list[int]:
    """The position after each sentence of a line."""
    return [end.end() for end in _SENTENCE_END.finditer(text)]


def sentences_of(text: str) -> list[str]:
    return split_at(text, sentence_ends(text))


def split_at(text: str, ends: list[int]) -> list[str]:
    """The pieces between those positions, without the spaces around them."""
    pieces = (text[start:end].strip() for start, end in pairwise([0, *ends, len(text)]))
    return list(filter(None, pieces))


def ends_a_sentence(text: str) -> bool:
    return text.rstrip(_CLOSING_MARKS).endswith(_FULL_STOPS)


def is_more_than_a_label(line: str) -> bool:
    """Whether a line is long, or states something. A short question, like "Was this helpful?", is a label."""
    is_a_question = line.endswith(("?", "？"))
    return len(line) >= SHORTEST_SENTENCE or (ends_a_sentence(line) and not is_a_question)


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters of a line, cut after a sentence if one ends in time, or else at a space."""
    if len(text) <= limit:
        return text
    shortest = int(limit * _LEAST_SHARE_KEPT)
    ends = [end for end in sentence_ends(text[: limit + _LOOKAHEAD]) if shortest <= end <= limit]
    if ends:
        return text[: ends[-1]]
    kept = text[:limit].rpartition(" ")[0]
    if len(kept) < max(shortest, 1):  # Chinese and Japanese may have no space, or only one after a Latin name.
        kept = text[: limit - 1]
    return kept.rstrip(",;:—–- ") + "…"
