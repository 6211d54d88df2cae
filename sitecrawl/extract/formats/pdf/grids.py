"""The rulings (straight lines) that a page draws, and the grids that they make."""

import ctypes
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from sitecrawl.extract.formats.pdf.geometry import Direction, Rect

# These are in points.
_THICKEST = 3
_TOUCHING = 3
_SHORTEST = 6
# A page that exceeds these limits is a map or a chart, not a table.
_MOST_PATHS, _MOST_POINTS, _MOST_RULINGS = 10_000, 5_000, 600

Point = tuple[float, float]


class Ruling(NamedTuple):
    """A horizontal or vertical line. `at` is its place on the other axis."""

    at: float
    start: float
    end: float

    def reaches(self, place: float) -> bool:
        return self.start - _TOUCHING <= place <= self.end + _TOUCHING

    def crosses(self, other: "Ruling") -> bool:
        return self.reaches(other.at) and other.reaches(self.at)


class Grid:
    """Rulings that cross each other. `xs` and `ys` are the edges of its columns and its rows."""

    def __init__(self, horizontal: list[Ruling], vertical: list[Ruling], direction: Direction) -> None:
        self.direction = direction
        self._horizontal, self._vertical = horizontal, vertical
        self.xs, self.ys = _edges(vertical, across=horizontal), _edges(horizontal, across=vertical)

    def cell_that_spans(self, row: int, column: int) -> tuple[int, int]:
        """The first row and column of the cell at that place. A cell spans several where rulings are missing."""
        x = (self.xs[column] + self.xs[column + 1]) / 2
        y = (self.ys[row] + self.ys[row + 1]) / 2
        while column and not _has_ruling(self._vertical, self.xs[column], y):
            column -= 1
        while row and not _has_ruling(self._horizontal, self.ys[row], x):
            row -= 1
        return row, column


def read_grids(page: pdfium.PdfPage, direction: Direction) -> list[Grid]:
    page_box = page.get_bbox()
    horizontal, vertical = [], []
    for rect in _thin_shapes(page):
        left, top, right, bottom = direction.area_of(rect, page_box)
        if right - left > bottom - top:
            horizontal.append(Ruling((top + bottom) / 2, left, right))
        else:
            vertical.append(Ruling((left + right) / 2, top, bottom))
    horizontal, vertical = _joined(horizontal), _joined(vertical)
    if len(horizontal) + len(vertical) > _MOST_RULINGS:
        return []
    return _grids(horizontal, vertical, direction)


def _thin_shapes(page: pdfium.PdfPage) -> Iterator[Rect]:
    """A ruling is drawn as a stroke, or as a thin filled rectangle. A wide filled one is only shading."""
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    for path in islice(page.get_objects([raw.FPDF_PAGEOBJ_PATH]), _MOST_PATHS):
        raw.FPDFPath_GetDrawMode(path, fill, stroke)
        for points in _outlines(path):
            shapes = pairwise(points) if stroke.value else [points]
            for shape in shapes:
                xs, ys = zip(*shape, strict=True)
                if min(max(xs) - min(xs), max(ys) - min(ys)) <= _THICKEST:
                    yield min(xs), min(ys), max(xs), max(ys)


def _outlines(path: pdfium.PdfObject) -> list[list[Point]]:
    """Each run of straight segments, in the page's own coordinates."""
    matrix, holder = path.get_matrix(), path.container
    while holder is not None:
        matrix, holder = matrix.multiply(holder.get_matrix()), holder.container
    x, y = ctypes.c_float(), ctypes.c_float()
    outlines: list[list[Point]] = []
    for index in range(min(raw.FPDFPath_CountSegments(path), _MOST_POINTS)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        if not outlines or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            outlines.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        outlines[-1].append(matrix.on_point(x.value, y.value))
    return [points for points in outlines if len(points) > 1]


def _joined(rulings: list[Ruling]) -> list[Ruling]:
    """Merges rulings that touch end to end. Many programs draw each side of each cell separately."""
    aligned: list[Ruling] = []
    for ruling in sorted(rulings):
        is_in_line = aligned and ruling.at - aligned[-1].at <= _TOUCHING
        aligned.append(ruling._replace(at=aligned[-1].at) if is_in_line else ruling)
    joined: list[Ruling] = []
    for ruling in sorted(aligned):
        if joined and joined[-1].at == ruling.at and joined[-1].reaches(ruling.start):
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, ruling.end))
        else:
            joined.append(ruling)
    return [ruling for ruling in joined if ruling.end - ruling.start >= _SHORTEST]


def _grids(horizontal: list[Ruling], vertical: list[Ruling], direction: Direction) -> list[Grid]:
    """One for each group of rulings that are connected by their crossings."""
    groups: list[tuple[set[Ruling], set[Ruling]]] = []
    for ruling in vertical:
        across = {each for each in horizontal if each.crosses(ruling)}
        down = {ruling}
        connected = [group for group in groups if not across.isdisjoint(group[0])]
        for other_across, other_down in connected:
            groups.remove((other_across, other_down))
            across |= other_across
            down |= other_down
        groups.append((across, down))
    return [Grid(sorted(across), sorted(down), direction) for across, down in groups if across]


def _edges(rulings: list[Ruling], across: list[Ruling]) -> list[float]:
    """The positions of `rulings`. A table may have no frame, so the ends of the rulings `across` count too."""
    edges = sorted({ruling.at for ruling in rulings})
    first, last = min(ruling.start for ruling in across), max(ruling.end for ruling in across)
    if first < edges[0] - _SHORTEST:
        edges.insert(0, first)
    if last > edges[-1] + _SHORTEST:
        edges.append(last)
    return edges


def _has_ruling(rulings: list[Ruling], at: float, place: float) -> bool:
    return any(ruling.at == at and ruling.start <= place <= ruling.end for ruling in rulings)
