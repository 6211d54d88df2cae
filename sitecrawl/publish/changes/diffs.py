"""Unified diffs in time that grows with a page's length, not with its square."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from itertools import pairwise

_MOST_PAIRS_OF_LINES = 250_000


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
    """Lines that stand once on each side cut the page into parts, and difflib compares only the small ones."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__()
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[Match] = []
        for block in self._matches():
            if blocks and (last := blocks[-1]).a + last.size == block.a and last.b + last.size == block.b:
                blocks[-1] = Match(last.a, last.b, last.size + block.size)
            elif block.size:
                blocks.append(block)
        return [*blocks, Match(len(self._old), len(self._new), 0)]

    def _matches(self) -> Iterator[Match]:
        old, new = self._old, self._new
        for (a, b), (next_a, next_b) in pairwise([(-1, -1), *_anchors(old, new), (len(old), len(new))]):
            left, right = old[a + 1 : next_a], new[b + 1 : next_b]
            if len(left) * len(right) > _MOST_PAIRS_OF_LINES:
                same = (n for n, (one, other) in enumerate(zip(left, right, strict=False)) if one == other)
                yield from (Match(a + 1 + n, b + 1 + n, 1) for n in same)
            elif left and right:
                found = SequenceMatcher(None, left, right).get_matching_blocks()
                yield from (Match(a + 1 + each.a, b + 1 + each.b, each.size) for each in found)
            yield Match(next_a, next_b, int(next_a < len(old)))


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The longest run of such lines that is in the same order on both sides, as patience diff finds it."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: number for number, line in enumerate(new) if in_old[line] == in_new[line] == 1}
    ends: list[tuple[int, int]] = []
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in ((number, places[line]) for number, line in enumerate(old) if line in places):
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        before[pair], ends[length : length + 1] = ends[length - 1] if length else None, [pair]
    run, step = [], ends[-1] if ends else None
    while step:
        run.append(step)
        step = before[step]
    return run[::-1]


def _span(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"
