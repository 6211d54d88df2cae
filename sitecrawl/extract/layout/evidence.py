"""Which text of a page is its own, judged by the other pages of its layout."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from sitecrawl.extract.layout.sketch import Box, Kind, Sketch

# Text on more than this share of the pages is no page's own. It is the theme's if it stands on many more.
_OWN_SHARE = 1 / 6
_THEME_SHARE = 0.3


class Amounts(NamedTuple):
    """How many characters of each sort a box holds."""

    prose: int
    """The page's own sentences, outside menus, footers and teasers."""
    other: int
    """Its own links and short labels."""
    cards: int
    """Its own text in teasers."""
    repeated: int
    """What many pages have."""
    navigation: int
    """The rest of its menus and footers, and links to its own headings."""
    linked: int
    """Of all those, what is in links."""
    total: int

    def __sub__(self, other: "Amounts") -> "Amounts":
        return Amounts(*(mine - theirs for mine, theirs in zip(self, other, strict=True)))


class Evidence:
    """One sketch, with each piece of its text judged."""

    def __init__(self, sketch: Sketch, pages_with: Counter[int], pages: int) -> None:
        self.sketch = sketch
        rows = [self._judge(number, pages_with, pages) for number in range(len(sketch.pieces))]
        self._sums = [[0, *accumulate(column)] for column in zip(*rows, strict=True)] or [[0]] * len(Amounts._fields)

    @classmethod
    def of_all(cls, sketches: Sequence[Sketch]) -> list["Evidence"]:
        pages_with = Counter(digest for sketch in sketches for digest in {piece.digest for piece in sketch.pieces})
        return [cls(sketch, pages_with, len(sketches)) for sketch in sketches]

    def within(self, box: Box) -> Amounts:
        return self.between(box.start, box.end)

    def between(self, start: int, end: int) -> Amounts:
        return Amounts(*(sums[max(end, start)] - sums[start] for sums in self._sums))

    def _judge(self, number: int, pages_with: Counter[int], pages: int) -> Amounts:
        sketch = self.sketch
        digest, size, kind, is_a_sentence, _ = sketch.pieces[number]
        sorts = dict.fromkeys(Amounts._fields, 0) | {"total": size, "linked": size * (kind is not Kind.PROSE)}
        if pages_with[digest] >= max(3, _THEME_SHARE * pages):
            sorts["repeated"] = size
        elif number in sketch.in_margin or kind is Kind.ANCHOR:
            sorts["navigation"] = size
        elif number in sketch.in_card:
            sorts["cards"] = size
        elif not is_a_sentence:
            sorts["other"] = size
        elif pages_with[digest] <= max(1, _OWN_SHARE * pages):
            sorts["prose"] = size
        elif pages_with[digest] < 3:
            sorts["other"] = size
        return Amounts(**sorts)
