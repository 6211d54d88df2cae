"""The lines of a page, in the order in which the PDF draws them, with their place and type."""

import re
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2 as pdfium

from sitecrawl.extract.formats.pdf.spelling import clean
from sitecrawl.extract.formats.pdf.words import MONOSPACED, SPACE, PageText, Word

# Word and LibreOffice draw bullets from the private use area.
BULLET_SIGN = re.compile("[•◦▪▫■●○‣⁃\ue000-\uf8ff]")
_BOLD = re.compile(rb"(?i)bold|black|demi|-medi(?:ital)?$|\b(?:cm|sf)\w*[bs]x")
# These are times the type size.
_CELL_GAP, _SURE_CELL_GAP = 1.1, 2.5
_SUPERSCRIPT = 0.6
_BULLET_GAP = 3


@dataclass(eq=False)
class Line:
    """`y` is the baseline, from the top of the page. `level` is set on the lines that a bookmark names."""

    words: list[Word]
    page: int
    page_height: float
    y: float
    size: float
    level: int = 0
    continues_heading: bool = False

    def __post_init__(self) -> None:
        self.text = clean(" ".join(word.text for word in self.words))
        self.left, self.right = self.words[0].left, self.words[-1].right
        prose = [font for font in {word.font for word in self.words} if not MONOSPACED.search(font)]
        self.is_code = not prose
        self.is_bold = bool(prose) and all(map(_BOLD.search, prose))
        self.has_cells = _has_cells(self.words, self.size)


def _has_cells(words: list[Word], size: float) -> bool:
    gaps = [after.left - before.right for before, after in pairwise(words)]
    # A bullet or a section number stands apart in any text.
    if len(words[0].text) == 1 or not words[0].text.isalpha():
        gaps = gaps[1:]
    if not gaps or max(gaps) < _CELL_GAP * size:
        return False
    # Justified text has wide gaps too, but even ones, except beside code.
    is_uneven = max(gaps) > 3 * min(gaps) and not any(MONOSPACED.search(word.font) for word in words)
    return is_uneven or max(gaps) > _SURE_CELL_GAP * size


def read_lines(page: pdfium.PdfPage, number: int) -> list[Line]:
    lines: list[Line] = []
    for words, height, y, size in PageText(page).pieces():
        line = Line(words, number, height, y, size)
        if lines and _follows(lines[-1], line):
            lines[-1] = _joined(lines[-1], line)
        elif line.text:
            lines.append(line)
    # Some programs draw a page's bullets after all of its text.
    for bullet in [line for line in lines if BULLET_SIGN.fullmatch(line.text)]:
        for index, line in enumerate(lines):
            if bullet.left < line.left < bullet.right + _BULLET_GAP * line.size and _follows(bullet, line):
                lines[index] = Line(bullet.words + line.words, number, line.page_height, line.y, line.size)
                lines = [other for other in lines if other is not bullet]
                break
    return lines


def _follows(line: Line, piece: Line) -> bool:
    """Whether the two are one line. PDFium also breaks a line at a subscript or superscript."""
    size = max(line.size, piece.size)
    return abs(piece.y - line.y) < _SUPERSCRIPT * size and piece.left > line.right - size


def _joined(line: Line, piece: Line) -> Line:
    main = max(line, piece, key=lambda part: len(part.text))
    last, first = line.words[-1], piece.words[0]
    touch = first.left - last.right < SPACE * main.size
    middle = [last._replace(text=last.text + first.text, right=first.right)] if touch else [last, first]
    return Line([*line.words[:-1], *middle, *piece.words[1:]], line.page, main.page_height, main.y, main.size)
