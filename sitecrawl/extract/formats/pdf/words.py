"""The words of a page with their places and fonts. A call to PDFium is slow, so few are made for each word."""

import ctypes
import math
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from sitecrawl.extract.formats.pdf.geometry import Direction
from sitecrawl.extract.formats.pdf.spelling import Shift, shifted

# Known by the font's name: few fonts set the fixed-pitch flag, and those for Chinese or Japanese set it for prose.
MONOSPACED = re.compile(rb"(?i)mono(?!type)|courier|consol|menlo|monaco|monl|typewriter|code(?:pro|-)|tt\d+$")
# PDFium writes U+FFFE or U+0002 in place of a hyphen and the line break after it.
_PIECE = re.compile("[^\r\n\ufffe\x02]+[\ufffe\x02]?")
# The dots that lead to a page's number or a price are a word of their own.
_WORD = re.compile(r"\.{5,}|(?:(?!\.{5})[^ \t\xa0])+")
_LONGEST_FONT_NAME = 128
_FEWEST_GAPS_FOR_A_MEDIAN = 3

# Multiples of the font size.
NARROWEST_SPACE = 0.17
_LEAST_RISE, _LEAST_DROP = 0.2, 0.1  # of a superscript, and of a subscript
_LARGEST_SHIFTED_TYPE = 0.9
_LONGEST_STEP_BACK = 1.5  # within a word, for an accent or a ligature


class Word(NamedTuple):
    """`left` and `right` are in points, along the direction of writing."""

    text: str
    left: float
    right: float
    font: bytes
    link: str = ""

    @property
    def is_a_leader(self) -> bool:
        """Whether the word is only dots, like those that lead to a page number."""
        return not self.text.strip(".")


class Piece(NamedTuple):
    """What PDFium takes for a line. `y` is its baseline."""

    words: list[Word]
    y: float
    size: float
    direction: Direction


class _Span(NamedTuple):
    """Where a word is among the page's characters."""

    start: int
    end: int
    font: bytes


class Characters:
    """A page's characters, each at the index that PDFium has for it."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        textpage = page.get_textpage()
        self._textpage, self._raw, self._page_box = textpage, textpage.raw, page.get_bbox()
        self._text: str = textpage.get_text_range(errors="surrogatepass")
        if len(self._text) != (count := textpage.count_chars()):
            codes = (raw.FPDFText_GetUnicode(self._raw, index) for index in range(count))
            self._text = "".join(chr(min(code, sys.maxunicode)) for code in codes)
        self._box, self._name = raw.FS_RECTF(), ctypes.create_string_buffer(_LONGEST_FONT_NAME)
        self._widths: dict[tuple[bytes, float], dict[str, float]] = defaultdict(dict)
        self._direction = Direction()
        self._x, self._y, self._matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()

    def pieces(self) -> Iterator[Piece]:
        for start, end in self._spans_of_lines():
            spans = [self._span(*word.span()) for word in _WORD.finditer(self._text, start, end)]
            if not spans:
                continue
            typical = _typical(spans).start
            self._turn_to(typical)
            y, size = self._baseline(typical), self._size(typical)
            words = [word for span in spans for word in self._words(span, y, size)]
            yield Piece(words, y, size, self._direction)

    def _spans_of_lines(self) -> Iterator[tuple[int, int]]:
        """PDFium mistakes a column of short cells for one vertical line. That is split, unless it is East Asian."""
        for piece in _PIECE.finditer(self._text):
            letters = [index for index in range(*piece.span()) if not self._text[index].isspace()]
            if not letters:
                continue
            self._turn_to(letters[0])
            size = max(self._size(letters[0]), self._size(letters[-1]))
            is_straight = abs(self._baseline(letters[-1]) - self._baseline(letters[0])) < size
            if is_straight or any(unicodedata.east_asian_width(letter) == "W" for letter in piece[0]):
                yield piece.span()
                continue
            steps = (after for before, after in pairwise(letters) if self._step(before, after) >= size)
            yield from pairwise([piece.start(), *steps, piece.end()])

    def _step(self, before: int, after: int) -> float:
        return abs(self._baseline(after) - self._baseline(before))

    def _span(self, start: int, end: int) -> _Span:
        """A word's font is that of its middle character."""
        raw.FPDFText_GetFontInfo(self._raw, (start + end - 1) // 2, self._name, _LONGEST_FONT_NAME, None)
        return _Span(start, end, self._name.value)

    def _turn_to(self, index: int) -> None:
        """Take the direction of writing from a character."""
        raw.FPDFText_GetMatrix(self._raw, index, matrix := self._matrix)
        is_horizontal = abs(matrix.a) >= abs(matrix.b)
        self._direction = Direction(is_horizontal, is_forward=(matrix.a if is_horizontal else matrix.b) > 0)

    def _baseline(self, index: int) -> float:
        raw.FPDFText_GetCharOrigin(self._raw, index, self._x, self._y)
        return self._direction.down(self._x.value, self._y.value, self._page_box)

    def _size(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._raw, index, matrix := self._matrix)
        size: float = abs(raw.FPDFText_GetFontSize(self._raw, index)) * math.hypot(matrix.c, matrix.d)
        return max(round(size, 1), 1)

    def _edges(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetLooseCharBox(self._raw, index, box := self._box)
        low, high = (box.left, box.right) if self._direction.is_horizontal else (box.bottom, box.top)
        return (low, high) if self._direction.is_forward else (-high, -low)

    def _words(self, span: _Span, y: float, size: float) -> list[Word]:
        """Splits `span` at spaces that PDFium misses: Ghostscript makes them by letter spacing.

        Such a word is wider than the sum of its letters.
        """
        start, end, font = span
        text, widths = self._text[start:end], self._widths[font, size]
        for letter in set(text).difference(widths):
            left, right = self._edges(start + text.index(letter))
            widths[letter] = right - left
        edges = *self._edges(start), *self._edges(end - 1)
        left, right = min(edges), max(edges)
        spare_width = right - left - sum(map(widths.__getitem__, text))
        if abs(spare_width) < NARROWEST_SPACE * size / 2 or not text.isascii():
            return [Word(self._spelled(start, end, y, size), left, right, font)]
        boxes = [self._edges(index) for index in range(start, end)]
        return [
            Word(self._spelled(start + first, start + stop, y, size), boxes[first][0], boxes[stop - 1][1], font)
            for first, stop in pairwise([0, *_breaks(boxes, size), len(text)])
        ]

    def _spelled(self, start: int, end: int, y: float, size: float) -> str:
        """The text with its superscripts and subscripts marked, so that a footnote mark is not read as a digit."""
        text = self._text[start:end]
        if text.isalpha() and abs(self._baseline(end - 1) - y) < _LEAST_DROP * size:
            return text

        def shift_at(index: int) -> Shift:
            rise = y - self._baseline(index)
            return shift_of(rise, self._size(index), size) if abs(rise) > _LEAST_DROP * size else Shift.NONE

        runs = groupby(range(start, end), shift_at)
        return "".join(shifted("".join(self._text[index] for index in run), shift) for shift, run in runs)


def shift_of(rise: float, size: float, size_of_the_line: float) -> Shift:
    """For text of that size whose baseline is `rise` points above the line's."""
    if size > _LARGEST_SHIFTED_TYPE * size_of_the_line:
        return Shift.NONE
    if rise > _LEAST_RISE * size_of_the_line:
        return Shift.SUPERSCRIPT
    if -rise > _LEAST_DROP * size_of_the_line:
        return Shift.SUBSCRIPT
    return Shift.NONE


def _breaks(boxes: list[tuple[float, float]], size: float) -> list[int]:
    """The indexes of the letters that start a new word: after a gap, or a step back from a cell that overflows."""
    gaps = [left - right for (_, right), (left, _) in pairwise(boxes)]
    spacing = max(median_low(gaps), 0) if len(gaps) >= _FEWEST_GAPS_FOR_A_MEDIAN else 0
    return [
        index
        for index, gap in enumerate(gaps, start=1)
        if gap - spacing > NARROWEST_SPACE * size or gap < -_LONGEST_STEP_BACK * size
    ]


def _typical(spans: list[_Span]) -> _Span:
    """The longest word in the main font. It is seldom a footnote mark, a bullet or code, whose sizes differ."""
    counts = Counter(span.font for span in spans)
    main = max(counts, key=lambda font: (not MONOSPACED.search(font), counts[font]))
    return max((span for span in spans if span.font == main), key=lambda span: span.end - span.start)
