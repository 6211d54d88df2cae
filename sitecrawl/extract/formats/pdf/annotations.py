"""What lies on top of a page's text: the addresses of its links, and the values of its form fields."""

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from sitecrawl.extract.formats.pdf.geometry import MIDDLE_OF_A_LETTER, Area, Direction, Rect
from sitecrawl.extract.formats.pdf.lines import Line
from sitecrawl.extract.formats.pdf.words import Word

_TICKED_FIELDS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TEXT_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_DEFAULT_TYPE_SIZE = 10


def annotate(lines: list[Line], page: pdfium.PdfPage, number: int) -> None:
    """Gives words their links, and adds each field's value where it stands."""
    page_box = page.get_bbox()
    for annotation, rect in _shown_annotations(page):
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        if subtype == raw.FPDF_ANNOT_LINK and (address := _address(page.pdf, annotation)):
            _add_link(lines, address, rect, page_box)
        elif subtype == raw.FPDF_ANNOT_WIDGET and page.pdf.formenv and (value := _value(page.pdf.formenv, annotation)):
            _add_value(lines, value, rect, page_box, number)


def _shown_annotations(page: pdfium.PdfPage) -> Iterator[tuple[Any, Rect]]:
    rect = raw.FS_RECTF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetRect(annotation, rect) and not raw.FPDFAnnot_GetFlags(annotation) & _HIDDEN:
            yield annotation, (rect.left, rect.bottom, rect.right, rect.top)
        raw.FPDFPage_CloseAnnot(annotation)


def _address(pdf: pdfium.PdfDocument, annotation: Any) -> str:
    """Empty for a link within the document."""
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(pdf, action, None, 0) + 1)
    raw.FPDFAction_GetURIPath(pdf, action, buffer, len(buffer))
    return buffer.value.decode(errors="replace").strip()


def _value(form: Any, annotation: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _TICKED_FIELDS:
        return "☒" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
    if kind not in _TEXT_FIELDS or raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    size = raw.FPDFAnnot_GetFormFieldValue(form, annotation, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetFormFieldValue(form, annotation, buffer, size)
    return bytes(buffer).decode("utf-16-le", "ignore").strip("\0 \r\n")


def _is_at_the_height_of(line: Line, area: Area) -> bool:
    return area.top <= line.y - MIDDLE_OF_A_LETTER * line.size <= area.bottom


def _add_link(lines: list[Line], address: str, rect: Rect, page_box: Rect) -> None:
    for line in lines:
        area = line.direction.area_of(rect, page_box)
        if _is_at_the_height_of(line, area):
            line.words = [word._replace(link=address) if _is_under(word, area) else word for word in line.words]


def _is_under(word: Word, area: Area) -> bool:
    """Whether the word and the area overlap by more than half the width of the narrower one."""
    overlap = min(word.right, area.right) - max(word.left, area.left)
    return overlap > min(word.right - word.left, area.right - area.left) / 2


def _add_value(lines: list[Line], value: str, rect: Rect, page_box: Rect, number: int) -> None:
    """Adds a field's value to the nearest line beside it, most likely its label, or else after the line above."""
    direction = lines[0].direction if lines else Direction()
    area = direction.area_of(rect, page_box)
    word = Word(value, area.left, area.right, font=b"")
    if beside := [line for line in lines if _is_at_the_height_of(line, area)]:
        label = min(beside, key=lambda line: max(line.left - area.right, area.left - line.right))
        lines[lines.index(label)] = label.with_words(sorted([*label.words, word], key=lambda word: word.left))
        return
    y = (area.top + area.bottom) / 2
    size = min((line.size for line in lines), default=_DEFAULT_TYPE_SIZE)
    above = max((line for line in lines if line.y < y), key=lambda line: line.y, default=None)
    index = lines.index(above) + 1 if above else 0
    lines.insert(index, Line([word], number, direction.height_of(page_box), y, size, direction))
