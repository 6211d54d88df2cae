"""Coordinates that turn with the text: from the start of a line to the right, and from the top of the page down."""

from typing import NamedTuple

Rect = tuple[float, float, float, float]
"""Left, bottom, right and top, as a PDF gives them."""

MIDDLE_OF_A_LETTER = 0.3
"""The height of a letter's middle above the baseline, as a multiple of the font size."""


class Area(NamedTuple):
    """A rectangle, in points."""

    left: float
    top: float
    right: float
    bottom: float


class Direction(NamedTuple):
    """Which way the text runs. A wide table is often set sideways."""

    is_horizontal: bool = True
    is_forward: bool = True

    def along(self, x: float, y: float) -> float:
        distance = x if self.is_horizontal else y
        return distance if self.is_forward else -distance

    def down(self, x: float, y: float, page: Rect) -> float:
        left, _, _, top = page
        distance = top - y if self.is_horizontal else x - left
        return distance if self.is_forward else self.height_of(page) - distance

    def height_of(self, page: Rect) -> float:
        left, bottom, right, top = page
        return top - bottom if self.is_horizontal else right - left

    def area_of(self, rect: Rect, page: Rect) -> Area:
        corners = rect[:2], rect[2:]
        left, right = sorted(self.along(x, y) for x, y in corners)
        top, bottom = sorted(self.down(x, y, page) for x, y in corners)
        return Area(left, top, right, bottom)
