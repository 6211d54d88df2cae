"""Unified diffs that stay fast on long pages, where difflib alone takes quadratic time."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from itertools import pairwise

_MOST_PAIRS_OF_LINES = 250_000

_Pair = tuple[int, int]
"""A line's number in the old text and in the new."""


def unified_diff(old: str, new: str, old_name: str, new_name: str) -> str:
    before, after = old.split("\n"), new.split("\n")
    lines = [f"--- {old_name}", f"+++ {new_name}"]
    for hunk in _Matcher(before, after).get_grouped_opcodes():
        lines.append(f"@@ -{_span(hunk[0][1], hunk[-1][2])} +{_span(hunk[0][3], hunk[-1][4])} @@")
        for tag, old_start, old_end, new_start, new_end in hunk:
            lines += [(" " if tag == "equal" else "-") + line for line in before[old_start:old_end]]
            lines += [f"+{line}" for line in after[new_start:new_end] if tag != "equal"]
    return "\n".join(lines) + "\n"


class _Matcher(SequenceMatcher[str]):
    """Patience diff: lines that occur once in each text cut both into parts, and difflib compares the small parts."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__()
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[Match] = []
        for block in self._matches():
            if blocks and _is_continued_by(blocks[-1], block):
                blocks[-1] = blocks[-1]._replace(size=blocks[-1].size + block.size)
            elif block.size:
                blocks.append(block)
        return [*blocks, Match(len(self._old), len(self._new), 0)]

    def _matches(self) -> Iterator[Match]:
        old, new = self._old, self._new
        cuts = [(-1, -1), *_unique_lines_in_order(old, new), (len(old), len(new))]
        for (a, b), (next_a, next_b) in pairwise(cuts):
            for match in _matches_in_a_part(old[a + 1 : next_a], new[b + 1 : next_b]):
                yield Match(a + 1 + match.a, b + 1 + match.b, match.size)
            if next_a < len(old):
                yield Match(next_a, next_b, 1)


def _is_continued_by(block: Match, following: Match) -> bool:
    return block.a + block.size == following.a and block.b + block.size == following.b


def _matches_in_a_part(old: list[str], new: list[str]) -> list[Match]:
    """Uses difflib, unless the part is too large: then each line is compared only with the one at its position."""
    if not old or not new:
        return []
    if len(old) * len(new) > _MOST_PAIRS_OF_LINES:
        return [Match(n, n, 1) for n, (one, other) in enumerate(zip(old, new, strict=False)) if one == other]
    return SequenceMatcher(None, old, new).get_matching_blocks()


def _unique_lines_in_order(old: list[str], new: list[str]) -> list[_Pair]:
    """The longest sequence of lines that occur exactly once in each text, and in the same order in both."""
    in_old, in_new = Counter(old), Counter(new)
    new_numbers = {line: number for number, line in enumerate(new) if in_old[line] == in_new[line] == 1}
    return _longest_increasing([(number, new_numbers[line]) for number, line in enumerate(old) if line in new_numbers])


def _longest_increasing(pairs: list[_Pair]) -> list[_Pair]:
    """The longest subsequence in which the second numbers increase."""
    ends: list[_Pair] = []  # ends[n] is the lowest pair that ends a subsequence of length n + 1.
    predecessor: dict[_Pair, _Pair | None] = {}
    for pair in pairs:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        predecessor[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    longest = []
    step = ends[-1] if ends else None
    while step:
        longest.append(step)
        step = predecessor[step]
    return longest[::-1]


def _span(start: int, end: int) -> str:
    """A range of lines as a hunk's header writes it."""
    length = end - start
    if length == 0:
        return f"{start},0"
    if length == 1:
        return str(end)
    return f"{start + 1},{length}"
