"""The lines of a page, in the order in which the PDF draws them, with their place and type."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from sitecrawl.extract.formats.pdf.geometry import Direction, Rect
from sitecrawl.extract.formats.pdf.spelling import clean, shifted
from sitecrawl.extract.formats.pdf.words import MONOSPACED, SPACE, Piece, Word, shift_of

# Word and LibreOffice draw bullets from the private use area.
BULLET_SIGN = re.compile("[•◦▪▫■●○‣⁃\ue000-\uf8ff]")
_LEADERS = re.compile(r"(?:\. ?){4,} ?[\divxlc, ]+$")
_BOLD = re.compile(rb"(?i)bold|black|demi|-medi(?:ital)?$|\b(?:cm|sf)\w*[bs]x")
# These are times the type size.
_CELL_GAP, _SURE_CELL_GAP = 1.1, 2.5
_SUPERSCRIPT = 0.6
_BULLET_GAP = 3
_WORDS_IN_A_LABEL = 6
_LONGEST_EXPONENT = 8  # characters


@dataclass(eq=False)
class Line:
    """`y` is the baseline, from the top of the page. `level` is set on the lines that a bookmark names."""

    words: list[Word]
    page: int
    page_height: float
    y: float
    size: float
    direction: Direction
    level: int = 0
    continues_heading: bool = False
    table: "Table | None" = None

    def __post_init__(self) -> None:
        self.text = clean(" ".join(word.text for word in self.words))
        self.left, self.right = min(word.left for word in self.words), max(word.right for word in self.words)
        self.is_from_the_right = _is_from_the_right(self.text)
        # Where its reader starts and ends. The end is always the greater.
        self.start, self.end = (-self.right, -self.left) if self.is_from_the_right else (self.left, self.right)
        prose = [font for font in {word.font for word in self.words} if not MONOSPACED.search(font)]
        self.is_code = not prose
        self.is_bold = bool(prose) and all(map(_BOLD.search, prose))
        self.has_cells = _has_cells([word for word in self.from_the_left() if not word.is_a_leader], self.size)

    @property
    def is_like_prose(self) -> bool:
        return len(self.words) > _WORDS_IN_A_LABEL and not self.has_cells

    def from_the_left(self) -> list[Word]:
        return sorted(self.words, key=lambda word: word.left)

    def with_words(self, words: list[Word]) -> "Line":
        return replace(self, words=words)


Cell = list[Line]


@dataclass(eq=False)
class Table:
    """Every row has a cell for each column."""

    rows: list[list[Cell]]


def is_an_entry_of_contents(line: Line) -> bool:
    """Dots lead to a page's number."""
    return _LEADERS.search(line.text) is not None


def is_a_figure(line: Line) -> bool:
    return any(map(str.isdecimal, line.text)) and not any(map(str.isalpha, line.text))


def _is_from_the_right(text: str) -> bool:
    if text.isascii():
        return False
    directions = [unicodedata.bidirectional(letter) for letter in text]
    return directions.count("R") + directions.count("AL") > directions.count("L")


def _has_cells(words: list[Word], size: float) -> bool:
    gaps = [after.left - before.right for before, after in pairwise(words)]
    # A bullet or a section number stands apart in any text.
    if len(gaps) == 1 and not any(letter.isalpha() for word in words for letter in word.text):
        return gaps[0] > _CELL_GAP * size
    if gaps and (len(words[0].text) == 1 or not words[0].text.isalpha()):
        gaps = gaps[1:]
    if not gaps or max(gaps) < _CELL_GAP * size:
        return False
    # Justified text has wide gaps too, but even ones, except beside code.
    is_uneven = max(gaps) > 3 * min(gaps) and not any(MONOSPACED.search(word.font) for word in words)
    return is_uneven or max(gaps) > _SURE_CELL_GAP * size


def read_lines(pieces: Iterable[Piece], number: int, page: Rect) -> list[Line]:
    lines: list[Line] = []
    for words, y, size, direction in pieces:
        line = Line(_in_order(words, size), number, direction.height_of(page), y, size, direction)
        if lines and _follows(lines[-1], line):
            lines[-1] = _joined(lines[-1], line)
        elif line.text:
            lines.append(line)
    # Some programs draw a page's bullets after all of its text.
    for bullet in [line for line in lines if BULLET_SIGN.fullmatch(line.text)]:
        for index, line in enumerate(lines):
            if bullet.left < line.left < bullet.right + _BULLET_GAP * line.size and _follows(bullet, line):
                lines[index] = line.with_words(bullet.words + line.words)
                lines = [other for other in lines if other is not bullet]
                break
    return lines


def _in_order(words: list[Word], size: float) -> list[Word]:
    """Some programs draw a row's figures out of turn, and in pieces."""
    steps_back = any(after.right < before.left for before, after in pairwise(words))
    if not steps_back or any(_is_from_the_right(word.text) for word in words):
        return words
    first, *others = sorted(words, key=lambda word: word.left)
    ordered = [first]
    for word in others:
        ordered[-1:] = _glued(ordered[-1], word, size)
    return ordered


def _glued(first: Word, second: Word, size: float) -> list[Word]:
    """One word if they touch."""
    if abs(second.left - first.right) < SPACE * size:
        return [first._replace(text=first.text + second.text, right=second.right)]
    return [first, second]


def _follows(line: Line, piece: Line) -> bool:
    """Whether the two are one line. PDFium also breaks a line at a subscript or superscript."""
    size = max(line.size, piece.size)
    return abs(piece.y - line.y) < _SUPERSCRIPT * size and piece.left > line.right - size


def _joined(line: Line, piece: Line) -> Line:
    main, other = sorted([line, piece], key=lambda part: len(part.text), reverse=True)
    # In 10 to the power of -12, the longer part is the exponent.
    if len(main.text) <= _LONGEST_EXPONENT and shift_of(other.y - main.y, main.size, other.size):
        main = other
    *before, last = _as_part_of(line, main)
    first, *after = _as_part_of(piece, main)
    return main.with_words([*before, *_glued(last, first, main.size), *after])


def _as_part_of(piece: Line, main: Line) -> list[Word]:
    is_short = len(piece.text) <= _LONGEST_EXPONENT
    shift = shift_of(main.y - piece.y, piece.size, main.size) if is_short else 0
    return [word._replace(text=shifted(word.text, shift)) for word in piece.words]
