"""Open a PDF and read what it holds, or say why it cannot be read."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from statistics import mode
from threading import Lock

import pypdfium2 as pdfium

from sitecrawl.extract.errors import UnreadableError
from sitecrawl.extract.formats.pdf.aligned_tables import mark_aligned_tables
from sitecrawl.extract.formats.pdf.annotations import annotate
from sitecrawl.extract.formats.pdf.grids import read_grids
from sitecrawl.extract.formats.pdf.lines import Line, read_lines
from sitecrawl.extract.formats.pdf.ruled_tables import mark_ruled_table
from sitecrawl.extract.formats.pdf.spelling import clean
from sitecrawl.extract.formats.pdf.words import Characters
from sitecrawl.models import Outcome

# This many dense two-column pages take under half of the time that the pool allows for a file.
MAX_PDF_PAGES = 500
_ENCRYPTED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
# PDFium is not thread-safe, even for different documents.
_PDFIUM = Lock()


@dataclass
class Pdf:
    """What was read from a PDF. `outline` holds the page, depth and text of each bookmark."""

    title: str = ""
    outline: list[tuple[int, int, str]] = field(default_factory=list)
    pages: list[list[Line]] = field(default_factory=list)
    scanned_pages: int = 0


def load_pdf(body: bytes) -> Pdf:
    try:
        with _PDFIUM, pdfium.PdfDocument(body) as pdf:
            document = _read(pdf)
    except pdfium.PdfiumError as error:
        problem = "is encrypted and needs a password" if error.err_code in _ENCRYPTED else "is broken"
        raise UnreadableError(Outcome.FAILED, f"the PDF {problem}") from error
    if not any(document.pages):
        detail = "the PDF is scanned: it has images and no text" if document.scanned_pages else "the PDF has no text"
        raise UnreadableError(Outcome.EMPTY, detail)
    return document


def _read(pdf: pdfium.PdfDocument) -> Pdf:
    if len(pdf) > MAX_PDF_PAGES:
        raise UnreadableError(Outcome.TOO_LARGE, f"the PDF has {len(pdf):,} pages; the limit is {MAX_PDF_PAGES:,}")
    pdf.init_forms()
    document = Pdf(outline=list(_bookmarks(pdf)))
    with suppress(UnicodeDecodeError):
        document.title = clean(pdf.get_metadata_value("Title"))
    for number in range(len(pdf)):
        with closing(pdf[number]) as page:
            lines = _lines_of(page, number)
            document.pages.append(lines)
            if not lines and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                document.scanned_pages += 1
    return document


def _lines_of(page: pdfium.PdfPage, number: int) -> list[Line]:
    lines = read_lines(Characters(page).pieces(), number, page.get_bbox())
    annotate(lines, page, number)
    if not lines:
        return []
    direction = mode(line.direction for line in lines)
    for grid in read_grids(page, direction):
        lines = mark_ruled_table(lines, grid)
    mark_aligned_tables(lines)
    return lines


def _bookmarks(pdf: pdfium.PdfDocument) -> Iterator[tuple[int, int, str]]:
    for bookmark in pdf.get_toc():
        if (target := bookmark.get_dest()) and (page := target.get_index()) is not None:
            with suppress(UnicodeDecodeError):
                yield page, bookmark.level, clean(bookmark.get_title())
