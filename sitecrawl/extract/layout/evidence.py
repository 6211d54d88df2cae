"""Which text of a page is its own, judged by the other pages of its layout."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from sitecrawl.extract.layout.sketch import Element, PieceKind, Sketch

# Text is a page's own if at most this share of the pages has it.
_OWN_SHARE = 1 / 6
# Text is the theme's if at least this share of the pages, and this many, have it.
_THEME_SHARE = 0.3
_FEWEST_PAGES_WITH_THEME_TEXT = 3


class Amounts(NamedTuple):
    """How many characters of each sort an element holds."""

    prose: int
    """The page's own sentences, outside menus, footers and teasers."""
    other: int
    """The page's own links and short labels."""
    cards: int
    """The page's own text in teasers."""
    repeated: int
    """Text that many pages have."""
    navigation: int
    """Text in menus and footers, and links within the page, unless counted as `repeated`."""
    linked: int
    """All text in links. It overlaps the counts above."""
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

    def within(self, element: Element) -> Amounts:
        return self.between(element.start, element.end)

    def between(self, start: int, end: int) -> Amounts:
        return Amounts(*(sums[max(end, start)] - sums[start] for sums in self._sums))

    def _judge(self, number: int, pages_with: Counter[int], pages: int) -> Amounts:
        sketch = self.sketch
        digest, size, kind, is_a_sentence, _ = sketch.pieces[number]
        sorts = dict.fromkeys(Amounts._fields, 0) | {"total": size, "linked": size * (kind is not PieceKind.PROSE)}
        if pages_with[digest] >= max(_FEWEST_PAGES_WITH_THEME_TEXT, _THEME_SHARE * pages):
            sorts["repeated"] = size
        elif number in sketch.in_margin or kind is PieceKind.ANCHOR:
            sorts["navigation"] = size
        elif number in sketch.in_card:
            sorts["cards"] = size
        elif not is_a_sentence:
            sorts["other"] = size
        elif pages_with[digest] <= max(1, _OWN_SHARE * pages):
            sorts["prose"] = size
        elif pages_with[digest] < _FEWEST_PAGES_WITH_THEME_TEXT:
            sorts["other"] = size
        return Amounts(**sorts)
