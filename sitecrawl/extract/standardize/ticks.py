"""An icon of a tick or a cross becomes ✓ or ✗, where it is a cell's value or tells the items of a list apart."""

import re
from collections import defaultdict
from typing import NamedTuple

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.css.looks import Look, has
from sitecrawl.extract.dom import ancestors, closest, elements_in, first_text, select, size_of, words_in

TICK, CROSS = "✓", "✗"

_ICONS = f"svg, i[class], img, span[class*=icon], [class*=material-], {Look.TICK.selector}, {Look.CROSS.selector}"
_NAMING = ("class", "data-icon", "data-testid", "data-lucide", "aria-label", "alt", "href", "xlink:href")
_WORDS = {
    CROSS: {"x", "xmark", "cross", "times", "close", "cancel", "minus", "no", "not", "excluded", "unavailable"},
    TICK: {"check", "checkmark", "tick", "done", "yes", "included"},
}
_POINT = r"[\s,]*(-?(?:\d*\.\d+|\d+)(?!\d))" * 2
_STROKE = re.compile(rf"([Mm]){_POINT}\s*([Ll]?){_POINT}")
_STROKES_OF_A_CROSS = 2
_MOST_OFF_CENTRE = 0.1
"""How far apart the middles of a cross's lines may be, as a share of a line's length."""
_LONGEST_PATH = 60
_LONGEST_ITEM = 200
_STEPS_TO_AN_ITEM = 4
_FEWEST_CELLS_IN_A_ROW = 3


class _Stroke(NamedTuple):
    """A straight line between two points, each as x + yj."""

    start: complex
    end: complex

    @property
    def middle(self) -> complex:
        return (self.start + self.end) / 2

    @property
    def slant(self) -> float:
        """Positive or negative by the way it leans, and 0 if it is level or upright."""
        return (self.end - self.start).real * (self.end - self.start).imag


class _MarkedItem(NamedTuple):
    icon: Node
    item: Node
    mark: str


def write_ticks(root: Node) -> None:
    by_list = defaultdict[int, list[_MarkedItem]](list)
    for icon in select(root, _ICONS):
        mark = _mark_drawn_by(icon)
        if not mark or closest(icon, "a", "button", "svg", "pre", "summary"):
            continue
        cell = _empty_cell_of(icon)
        if cell is not None:
            _write(icon, cell, mark)
        elif (item := _item_opened_by(icon)) is not None and item.parent is not None:
            by_list[item.parent.mem_id].append(_MarkedItem(icon, item, mark))
    _write_in_lists(list(by_list.values()))


def _write_in_lists(lists: list[list[_MarkedItem]]) -> None:
    is_a_comparison = any(each.mark == CROSS for marked in lists for each in marked)
    for marked in lists:
        if _tell_items_apart(marked, is_a_comparison=is_a_comparison):
            for icon, item, mark in marked:
                _write(icon, item, mark)


def _tell_items_apart(marked: list[_MarkedItem], *, is_a_comparison: bool) -> bool:
    """Ticks before all items are only bullets, unless another list on the page has crosses."""
    first = marked[0].item
    assert first.parent is not None
    items = [each for each in first.parent.iter() if each.tag == first.tag and size_of(each)]
    if len(marked) == 1 and first.tag != "li":
        has_like_siblings = sum(each.css_first(_ICONS) is not None for each in items) > 1
        return has_like_siblings and marked[0].mark == CROSS
    return is_a_comparison or len(marked) < len(items)


def _mark_drawn_by(icon: Node) -> str:
    if has(icon, Look.CROSS):
        return CROSS
    if has(icon, Look.TICK):
        return TICK
    words = _words_about(icon)
    named = next((mark for mark, names in _WORDS.items() if names & words), "")
    return named or (CROSS if _draws_a_cross(icon) else "")


def _words_about(icon: Node) -> frozenset[str]:
    """The words that name an icon: from an image's `alt`, an icon font's ligature, or the element's attributes."""
    if icon.tag == "img":
        return _words_about_an_image(icon)
    if icon.tag != "svg" and size_of(icon):
        return words_in(icon.text()) if "material-" in icon.attrs.sget("class") else frozenset()
    values = " ".join(node.attrs.sget(name) for node in [icon, *icon.css("use")] for name in _NAMING)
    return words_in(" ".join(name for name in values.split() if not _is_a_utility_class(name)))


def _words_about_an_image(image: Node) -> frozenset[str]:
    """From its `alt` or its file name. An image that takes several words to describe is no icon."""
    file_name = image.attrs.sget("src").partition("?")[0].rpartition("/")[2].rpartition(".")[0]
    # Site builders put an id before the name: `6a1_check.svg`.
    words = words_in(image.attrs.sget("alt") or file_name.rpartition("_")[2])
    return words if len(words - {"icon", "circle", "mark"}) == 1 else frozenset()


def _is_a_utility_class(name: str) -> bool:
    """`translate-x-2` and `no-underline` hold a word for a cross, but draw none."""
    return name.startswith(("no-", "non-", "not-")) or any(map(str.isdecimal, name))


def _draws_a_cross(icon: Node) -> bool:
    """Whether it is an SVG of two slanted lines with one middle. A tick's lines meet at an end, a plus's are level."""
    paths = [each.attrs.sget("d") for each in icon.css("path")] if icon.tag == "svg" else []
    if len("".join(paths)) >= _LONGEST_PATH or _STROKE.sub("", "".join(paths)).strip():
        return False
    strokes = [stroke for path in paths for stroke in _strokes_of(path)]
    if len(strokes) != _STROKES_OF_A_CROSS:
        return False
    first, second = strokes
    slant_apart = first.slant * second.slant < 0
    return slant_apart and abs(first.middle - second.middle) < _MOST_OFF_CENTRE * abs(first.end - first.start)


def _strokes_of(path: str) -> list[_Stroke]:
    """In an SVG path, a lower-case command is relative to where the pen is."""
    strokes, pen = [], 0j
    for move, x, y, line, to_x, to_y in _STROKE.findall(path):
        start = complex(float(x), float(y)) + (pen if move == "m" else 0)
        pen = complex(float(to_x), float(to_y)) + (start if (line or move).islower() else 0)
        strokes.append(_Stroke(start, pen))
    return strokes


def _empty_cell_of(icon: Node) -> Node | None:
    """The cell that holds only this icon. None if the icon has a label or text, which a later step keeps instead."""
    if icon.attrs.sget("aria-label") or (icon.tag != "svg" and size_of(icon)):
        return None
    for node in [icon, *ancestors(icon)][:_STEPS_TO_AN_ITEM]:
        if node.parent is None or size_of(node) > size_of(icon):
            return None
        if _is_a_cell(node, row=node.parent):
            return node
    return None


def _is_a_cell(node: Node, *, row: Node) -> bool:
    """A table's cell, or one of a row of boxes."""
    if node.tag == "td" or node.attrs.sget("role") == "cell":
        return True
    return node.tag == "div" and has(row, Look.LAYS_OUT) and len(elements_in(row)) >= _FEWEST_CELLS_IN_A_ROW


def _item_opened_by(icon: Node) -> Node | None:
    """The nearest element around the icon that has text, with any wrappers that add none, up to a list item."""
    own = 0 if icon.tag in ("li", "div") else size_of(icon)
    item = next((node for node in [icon, *ancestors(icon)][:_STEPS_TO_AN_ITEM] if size_of(node) > own), None)
    if item is None or size_of(item) > _LONGEST_ITEM:
        return None
    while item.tag != "li" and item.parent is not None and size_of(item.parent) == size_of(item):
        item = item.parent
    return item


def _write(icon: Node, holder: Node, mark: str) -> None:
    if icon.tag in ("svg", "img") or "material-" in icon.attrs.sget("class"):
        icon.decompose(recursive=False)
    text = first_text(holder)
    if text is None:
        holder.insert_child(mark)
    elif not (text.text_content or "").lstrip().startswith(mark):
        text.insert_before(f"{mark} ")
