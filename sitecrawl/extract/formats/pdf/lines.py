"""The lines of a page, in the order in which the PDF draws them, with their place and type."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from sitecrawl.extract.formats.pdf.geometry import Direction, Rect
from sitecrawl.extract.formats.pdf.spelling import Shift, clean, shifted
from sitecrawl.extract.formats.pdf.words import MONOSPACED, NARROWEST_SPACE, Piece, Word, shift_of

# Word and LibreOffice draw bullets from the private use area.
BULLET_SIGN = re.compile("[•◦▪▫■●○‣⁃\ue000-\uf8ff]")
_LEADERS = re.compile(r"(?:\. ?){4,} ?[\divxlc, ]+$")
_BOLD = re.compile(rb"(?i)bold|black|demi|-medi(?:ital)?$|\b(?:cm|sf)\w*[bs]x")

# Multiples of the font size.
_CELL_GAP, _SURE_CELL_GAP = 1.1, 2.5
_FARTHEST_SHIFT = 0.6  # of a superscript or subscript, from the baseline
_WIDEST_BULLET_GAP = 3

_UNEVEN_GAPS = 3  # the widest over the narrowest
_MOST_WORDS_IN_A_LABEL = 6
_LONGEST_EXPONENT = 8  # characters


@dataclass(eq=False)
class Line:
    """`y` is the baseline, from the top of the page. `level` is a heading level, set if a bookmark names it."""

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
        self.left = min(word.left for word in self.words)
        self.right = max(word.right for word in self.words)
        self.is_right_to_left = _is_right_to_left(self.text)
        # The edges in reading order, mirrored for right-to-left text so that `end` is always the greater.
        self.start, self.end = (-self.right, -self.left) if self.is_right_to_left else (self.left, self.right)
        prose_fonts = [font for font in {word.font for word in self.words} if not MONOSPACED.search(font)]
        self.is_code = not prose_fonts
        self.is_bold = not self.is_code and all(map(_BOLD.search, prose_fonts))
        self.has_cells = _has_cells(self)

    @property
    def is_like_prose(self) -> bool:
        return len(self.words) > _MOST_WORDS_IN_A_LABEL and not self.has_cells

    @property
    def starts_in_lower_case(self) -> bool:
        return self.text[:1].islower()

    def from_the_left(self) -> list[Word]:
        return sorted(self.words, key=lambda word: word.left)

    def with_words(self, words: list[Word]) -> "Line":
        return replace(self, words=words)


Cell = list[Line]


@dataclass(eq=False)
class Table:
    """Every row has a cell for each column."""

    rows: list[list[Cell]]


def text_of(lines: Iterable[Line]) -> str:
    return " ".join(line.text for line in lines)


def is_a_contents_entry(line: Line) -> bool:
    """Whether the line ends with dots that lead to a page number."""
    return _LEADERS.search(line.text) is not None


def is_numeric(line: Line) -> bool:
    return any(map(str.isdecimal, line.text)) and not any(map(str.isalpha, line.text))


def _is_right_to_left(text: str) -> bool:
    if text.isascii():
        return False
    directions = [unicodedata.bidirectional(letter) for letter in text]
    return directions.count("R") + directions.count("AL") > directions.count("L")


def _has_cells(line: Line) -> bool:
    """Whether the line's words stand as far apart as the cells of a table."""
    words = [word for word in line.from_the_left() if not word.is_a_leader]
    gaps = [after.left - before.right for before, after in pairwise(words)]
    if len(gaps) == 1 and not any(map(_has_letters, words)):
        return gaps[0] > _CELL_GAP * line.size
    if gaps and _may_be_a_list_mark(words[0]):
        gaps = gaps[1:]
    return _has_a_cell_gap(gaps, words, line.size)


def _has_letters(word: Word) -> bool:
    return any(map(str.isalpha, word.text))


def _may_be_a_list_mark(word: Word) -> bool:
    """A wide gap after a bullet or a section number is normal, and no sign of a table."""
    return len(word.text) == 1 or not word.text.isalpha()


def _has_a_cell_gap(gaps: list[float], words: list[Word], size: float) -> bool:
    if not gaps or max(gaps) < _CELL_GAP * size:
        return False
    if max(gaps) > _SURE_CELL_GAP * size:
        return True
    # Justified text has wide gaps too, but all of one width, unless the line has code in it.
    return max(gaps) > _UNEVEN_GAPS * min(gaps) and not any(MONOSPACED.search(word.font) for word in words)


def read_lines(pieces: Iterable[Piece], number: int, page: Rect) -> list[Line]:
    lines: list[Line] = []
    for words, y, size, direction in pieces:
        line = Line(_in_order(words, size), number, direction.height_of(page), y, size, direction)
        if lines and _is_one_line(lines[-1], line):
            lines[-1] = _joined(lines[-1], line)
        elif line.text:
            lines.append(line)
    return _with_bullets_attached(lines)


def _with_bullets_attached(lines: list[Line]) -> list[Line]:
    """Some programs draw a page's bullets after all of its text."""
    for bullet in [line for line in lines if BULLET_SIGN.fullmatch(line.text)]:
        for index, line in enumerate(lines):
            if bullet.left < line.left < bullet.right + _WIDEST_BULLET_GAP * line.size and _is_one_line(bullet, line):
                lines[index] = line.with_words(bullet.words + line.words)
                lines = [other for other in lines if other is not bullet]
                break
    return lines


def _in_order(words: list[Word], size: float) -> list[Word]:
    """Some programs draw a row's numbers out of order, and in pieces."""
    steps_back = any(after.right < before.left for before, after in pairwise(words))
    if not steps_back or any(_is_right_to_left(word.text) for word in words):
        return words
    first, *others = sorted(words, key=lambda word: word.left)
    ordered = [first]
    for word in others:
        ordered[-1:] = _glued(ordered[-1], word, size)
    return ordered


def _glued(first: Word, second: Word, size: float) -> list[Word]:
    """The two words, merged into one if they touch."""
    if abs(second.left - first.right) < NARROWEST_SPACE * size:
        return [first._replace(text=first.text + second.text, right=second.right)]
    return [first, second]


def _is_one_line(line: Line, piece: Line) -> bool:
    """Whether `piece` continues `line`. PDFium breaks a line at a subscript or superscript."""
    size = max(line.size, piece.size)
    return abs(piece.y - line.y) < _FARTHEST_SHIFT * size and piece.left > line.right - size


def _joined(line: Line, piece: Line) -> Line:
    main, other = sorted([line, piece], key=lambda part: len(part.text), reverse=True)
    # In 10 to the power of -12, the longer part is the exponent.
    if _shift_against(other, main) is not Shift.NONE:
        main = other
    *before, last = _as_part_of(line, main)
    first, *after = _as_part_of(piece, main)
    return main.with_words([*before, *_glued(last, first, main.size), *after])


def _as_part_of(piece: Line, main: Line) -> list[Word]:
    shift = _shift_against(main, piece)
    return [word._replace(text=shifted(word.text, shift)) for word in piece.words]


def _shift_against(main: Line, piece: Line) -> Shift:
    """Whether `piece` is a superscript or a subscript of `main`."""
    if len(piece.text) > _LONGEST_EXPONENT:
        return Shift.NONE
    return shift_of(main.y - piece.y, piece.size, main.size)
