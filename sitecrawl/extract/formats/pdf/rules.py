"""The straight lines that a page draws, and the grids that they make."""

import ctypes
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from sitecrawl.extract.formats.pdf.geometry import Area, Direction, Rect

# These are in points.
_THIN = 3
_TOUCHING = 3
_SHORTEST = 6
# A page with more is a map or a chart.
_MOST_PATHS, _MOST_POINTS, _MOST_RULES = 10_000, 5_000, 600

Point = tuple[float, float]


class Rule(NamedTuple):
    """A level or an upright line. `at` is its place on the other axis."""

    at: float
    start: float
    end: float

    def reaches(self, place: float) -> bool:
        return self.start - _TOUCHING <= place <= self.end + _TOUCHING


class Grid:
    """Rules that cross each other. `xs` and `ys` are the edges of its columns and its rows."""

    def __init__(self, level: list[Rule], upright: list[Rule], direction: Direction) -> None:
        self.direction = direction
        self._level, self._upright = level, upright
        self.xs, self.ys = _edges(upright, across=level), _edges(level, across=upright)

    def cell_that_spans(self, row: int, column: int) -> tuple[int, int]:
        """The first row and column of the cell at that place, which no rule may part from its neighbours."""
        x, y = (self.xs[column] + self.xs[column + 1]) / 2, (self.ys[row] + self.ys[row + 1]) / 2
        while column and not _has_rule(self._upright, self.xs[column], y):
            column -= 1
        while row and not _has_rule(self._level, self.ys[row], x):
            row -= 1
        return row, column


def read_grids(page: pdfium.PdfPage, direction: Direction) -> list[Grid]:
    page_box = page.get_bbox()
    areas = [direction.area_of(rect, page_box) for rect in _thin_shapes(page)]
    level = _joined([Rule((top + bottom) / 2, left, right) for left, top, right, bottom in filter(_is_level, areas)])
    upright = _joined(
        [Rule((area.left + area.right) / 2, area.top, area.bottom) for area in areas if not _is_level(area)]
    )
    return _grids(level, upright, direction) if len(level) + len(upright) <= _MOST_RULES else []


def _is_level(area: Area) -> bool:
    return area.right - area.left > area.bottom - area.top


def _thin_shapes(page: pdfium.PdfPage) -> Iterator[Rect]:
    """A rule is drawn as a stroke, or as a thin filled rectangle. A wide filled one is only shading."""
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    for path in islice(page.get_objects([raw.FPDF_PAGEOBJ_PATH]), _MOST_PATHS):
        raw.FPDFPath_GetDrawMode(path, fill, stroke)
        for points in _outlines(path):
            for shape in pairwise(points) if stroke.value else [points]:
                xs, ys = zip(*shape, strict=True)
                if min(max(xs) - min(xs), max(ys) - min(ys)) <= _THIN:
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


def _joined(rules: list[Rule]) -> list[Rule]:
    """Many programs draw each side of each cell."""
    aligned: list[Rule] = []
    for rule in sorted(rules):
        is_in_line = aligned and rule.at - aligned[-1].at <= _TOUCHING
        aligned.append(rule._replace(at=aligned[-1].at) if is_in_line else rule)
    joined: list[Rule] = []
    for rule in sorted(aligned):
        if joined and joined[-1].at == rule.at and joined[-1].reaches(rule.start):
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, rule.end))
        else:
            joined.append(rule)
    return [rule for rule in joined if rule.end - rule.start >= _SHORTEST]


def _grids(level: list[Rule], upright: list[Rule], direction: Direction) -> list[Grid]:
    groups: list[tuple[set[Rule], set[Rule]]] = []
    for rule in upright:
        crossed, crossing = {each for each in level if each.reaches(rule.at) and rule.reaches(each.at)}, {rule}
        for group in [group for group in groups if not crossed.isdisjoint(group[0])]:
            groups.remove(group)
            crossed, crossing = crossed | group[0], crossing | group[1]
        groups.append((crossed, crossing))
    return [Grid(sorted(crossed), sorted(crossing), direction) for crossed, crossing in groups if crossed]


def _edges(rules: list[Rule], across: list[Rule]) -> list[float]:
    """A table may have no frame, so the ends of the other rules count too."""
    edges = sorted({rule.at for rule in rules})
    first, last = min(rule.start for rule in across), max(rule.end for rule in across)
    if first < edges[0] - _SHORTEST:
        edges.insert(0, first)
    if last > edges[-1] + _SHORTEST:
        edges.append(last)
    return edges


def _has_rule(rules: list[Rule], at: float, place: float) -> bool:
    return any(rule.at == at and rule.start <= place <= rule.end for rule in rules)
