"""The words of a page with their places and fonts. A call to PDFium is slow, so few are made for each word."""

import ctypes
import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

# By name: few fonts set the fixed-pitch flag, and those for Chinese or Japanese set it for prose.
MONOSPACED = re.compile(rb"(?i)mono(?!type)|courier|consol|menlo|monaco|monl|typewriter|code(?:pro|-)|tt\d+$")
SPACE = 0.17  # the narrowest, times the type size
# PDFium writes U+FFFE or U+0002 in place of a hyphen and the line break after it.
_PIECE = re.compile("[^\r\n\ufffe\x02]+[\ufffe\x02]?")
_WORD = re.compile("[^ \t\xa0]+")
_LONGEST_FONT_NAME = 128


class Word(NamedTuple):
    """Places are in points, along the direction of writing."""

    text: str
    left: float
    right: float
    font: bytes


class PageText:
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
        self._is_upright, self._is_forward = True, True

    def pieces(self) -> Iterator[tuple[list[Word], float, float, float]]:
        """For each of PDFium's lines: its words, the page's height, its baseline from the top, and its type size."""
        for piece in _PIECE.finditer(self._text):
            spans = [word.span() for word in _WORD.finditer(self._text, *piece.span())]
            if found := [(start, end, self._font((start + end - 1) // 2)) for start, end in spans]:
                height, y, size = self._turn_to(_typical(found))
                yield [word for span in found for word in self._words(*span, size)], height, y, size

    def _font(self, index: int) -> bytes:
        raw.FPDFText_GetFontInfo(self._raw, index, self._name, _LONGEST_FONT_NAME, None)
        return self._name.value

    def _turn_to(self, index: int) -> tuple[float, float, float]:
        """Take the direction of writing from a character, and give the page's height, its baseline and its size."""
        matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetMatrix(self._raw, index, matrix)
        raw.FPDFText_GetCharOrigin(self._raw, index, x, y)
        size = abs(raw.FPDFText_GetFontSize(self._raw, index)) * math.hypot(matrix.c, matrix.d)
        self._is_upright = abs(matrix.a) >= abs(matrix.b)
        self._is_forward = (matrix.a if self._is_upright else matrix.b) > 0
        left, bottom, right, top = self._page_box
        height, down = (top - bottom, top - y.value) if self._is_upright else (right - left, x.value - left)
        return height, down if self._is_forward else height - down, max(round(size, 1), 1)

    def _edges(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetLooseCharBox(self._raw, index, box := self._box)
        low, high = (box.left, box.right) if self._is_upright else (box.bottom, box.top)
        return (low, high) if self._is_forward else (-high, -low)

    def _words(self, start: int, end: int, font: bytes, size: float) -> list[Word]:
        """Ghostscript makes spaces by letter spacing, which PDFium misses: the word is then wider than its letters."""
        text, widths = self._text[start:end], self._widths[font, size]
        for letter in set(text).difference(widths):
            left, right = self._edges(start + text.index(letter))
            widths[letter] = right - left
        edges = *self._edges(start), *self._edges(end - 1)
        left, right = min(edges), max(edges)
        if right - left - sum(map(widths.__getitem__, text)) < SPACE * size / 2 or not text.isascii():
            return [Word(text, left, right, font)]
        boxes = [self._edges(index) for index in range(start, end)]
        gaps = [after[0] - before[1] for before, after in pairwise(boxes)]
        spacing = max(median_low(gaps), 0) if len(gaps) > 2 else 0
        cuts = [at for at, gap in enumerate(gaps, start=1) if gap - spacing > SPACE * size]
        return [Word(text[a:b], boxes[a][0], boxes[b - 1][1], font) for a, b in pairwise([0, *cuts, len(text)])]


def _typical(words: list[tuple[int, int, bytes]]) -> int:
    """The start of the longest word in the main font: seldom a footnote mark, a bullet or code, whose sizes differ."""
    counts = Counter(font for _, _, font in words)
    main = max(counts, key=lambda font: (not MONOSPACED.search(font), counts[font]))
    return max((word for word in words if word[2] == main), key=lambda word: word[1] - word[0])[0]
