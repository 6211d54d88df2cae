"""A look is an effect of CSS that matters to the text, such as hidden or bold. This maps declarations to looks."""

import re
from collections.abc import Callable
from enum import StrEnum

from selectolax.lexbor import LexborNode as Node

from sitecrawl.text.plain import numbers_in

LOOKS = "data-sitecrawl-looks"
"""The attribute in which the cascade leaves an element's looks, as words."""

TICKS, CROSSES = "✓✔✅☑", "✗✘✕✖❌×"

_NUMBER = re.compile(r"(-?[\d.]+)([a-z%]*)")
_REPEAT = re.compile(r"repeat\(\s*(\d+)\s*,")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\]]*\]")
_PIXELS_IN = {"em": 16, "rem": 16, "ch": 8, "%": 8, "vw": 12}
_NARROWEST_SPACE = 3
_FAR_OUTSIDE = -999
_LIGHTEST_BOLD, _HEAVIEST_NORMAL = 600, 400


class Look(StrEnum):
    """An effect of CSS on an element. The cascade is run separately for each look."""

    HIDDEN = "hidden"
    INVISIBLE = "invisible"
    SHOWN_BY_A_CONTROL = "shown-by-a-control"
    CLIPPED = "clipped"
    OFF_SCREEN = "off-screen"
    FIXED = "fixed"
    BLOCK = "block"
    INLINE = "inline"
    LAYS_OUT = "lays-out"
    """Each child of the element is a box of its own, as in a flex box or a grid."""
    STACKED = "stacked"
    COLUMNS = "columns"
    SPACE_BEFORE = "space-before"
    SPACE_AFTER = "space-after"
    BOLD = "bold"
    NOT_BOLD = "not-bold"
    ITALIC = "italic"
    STRUCK = "struck"
    RAISED = "raised"
    KEEPS_SPACES = "keeps-spaces"
    KEEPS_LINES = "keeps-lines"
    MONOSPACE = "monospace"
    TICK = "tick"
    CROSS = "cross"

    @property
    def selector(self) -> str:
        return f"[{LOOKS}~={self}]"


Said = dict[Look, int]
"""Whether an element has each look. For COLUMNS, how many."""

_SPANS = ("span", "small", "time", "label", "bdi", "font")
_BOXES = ("div", "li", "p", "a", "span", "ul", "section", "summary", "button", "dt", "td", "h1", "h2", "h3", "h4")
TAGS: dict[Look, tuple[str, ...]] = {
    Look.BLOCK: (*_SPANS, "strong", "b", "em", "cite"),
    Look.INLINE: ("div",),
    **dict.fromkeys((Look.LAYS_OUT, Look.STACKED, Look.COLUMNS), _BOXES),
    **dict.fromkeys((Look.SPACE_BEFORE, Look.SPACE_AFTER), (*_SPANS, "strong", "b", "s", "del", "code")),
    **dict.fromkeys((Look.BOLD, Look.ITALIC, Look.RAISED), _SPANS),
    Look.NOT_BOLD: ("b", "strong"),
    Look.STRUCK: (*_SPANS, "p", "div", "li"),
    **dict.fromkeys((Look.KEEPS_SPACES, Look.KEEPS_LINES, Look.MONOSPACE), ("div", "p", "td", "table")),
    **dict.fromkeys((Look.TICK, Look.CROSS), ("li", "td", "div", "span", "i")),
}
"""The tags on which a look matters, for looks that do not matter on all. Other elements are skipped."""


def has(node: Node, look: Look) -> bool:
    return look in node.attrs.sget(LOOKS).split()


def columns_of(node: Node) -> int:
    """0 if it is no grid, or if its number of columns depends on its width."""
    counts = (word.removeprefix(Look.COLUMNS) for word in node.attrs.sget(LOOKS).split())
    return next((int(count) for count in counts if count.isdecimal()), 0)


def word_for(look: Look, value: int) -> str:
    return f"{look}{value}" if look is Look.COLUMNS else look


def _display(value: str) -> Said:
    return {
        Look.HIDDEN: value == "none",
        Look.BLOCK: value in ("block", "flex", "grid", "flow-root", "list-item", "table", "table-row"),
        Look.INLINE: value in ("inline", "inline-block"),
        Look.LAYS_OUT: value.endswith(("flex", "grid", "table-row")),
    }


def _font_weight(value: str) -> Said:
    if value.isdecimal():
        return {Look.BOLD: int(value) >= _LIGHTEST_BOLD, Look.NOT_BOLD: int(value) <= _HEAVIEST_NORMAL}
    return {Look.BOLD: "bold" in value, Look.NOT_BOLD: value == "normal"}


def _font_family(value: str) -> Said:
    return {Look.MONOSPACE: "mono" in value or "courier" in value}


def _white_space(value: str) -> Said:
    keeps_spaces = value in ("pre", "pre-wrap", "break-spaces", "preserve")
    return {Look.KEEPS_SPACES: keeps_spaces, Look.KEEPS_LINES: keeps_spaces or value in ("pre-line", "preserve-breaks")}


def _margin(value: str) -> Said:
    match _without_brackets(value).split() or ["0"]:
        case [_, right, _, left, *_]:
            pass
        case [right] | [_, right, *_]:
            left = right
    return {Look.SPACE_BEFORE: _is_a_space(left), Look.SPACE_AFTER: _is_a_space(right)}


def _margin_inline(value: str) -> Said:
    sides = _without_brackets(value).split() or ["0"]
    return {Look.SPACE_BEFORE: _is_a_space(sides[0]), Look.SPACE_AFTER: _is_a_space(sides[-1])}


def _grid_columns(value: str) -> Said:
    if "auto-fi" in value or value.startswith(("var(", "none", "subgrid")):
        return {Look.COLUMNS: 0}
    repeats = sum(int(count) - 1 for count in _REPEAT.findall(value))
    return {Look.COLUMNS: len(_without_brackets(value).split()) + repeats}


def _is_a_space(length: str) -> bool:
    """Whether a margin is wide enough to read as a space. One given by `calc()` or `var()` is assumed to be."""
    return length.startswith(("calc", "var")) or _pixels(length) >= _NARROWEST_SPACE


def _pixels(length: str) -> float:
    found = _NUMBER.fullmatch(length)
    try:
        return float(found[1]) * _PIXELS_IN.get(found[2], 1) if found else 0
    except ValueError:
        return 0


def _without_brackets(value: str) -> str:
    count = 1
    while count:
        value, count = _BRACKETS.subn("", value)
    return value


def _is_clipped_away(value: str) -> bool:
    is_a_dot = value.startswith("rect(") and all(float(size) <= 1 for size in numbers_in(value))
    return (is_a_dot and "auto" not in value) or value == "inset(50%)"


PROPERTIES: dict[str, Callable[[str], Said]] = {
    "display": _display,
    "visibility": lambda value: {Look.INVISIBLE: value in ("hidden", "collapse")},
    **dict.fromkeys(("clip", "clip-path"), lambda value: {Look.CLIPPED: _is_clipped_away(value)}),
    **dict.fromkeys(("left", "text-indent"), lambda value: {Look.OFF_SCREEN: _pixels(value) <= _FAR_OUTSIDE}),
    "position": lambda value: {Look.FIXED: value == "fixed"},
    "flex-direction": lambda value: {Look.STACKED: value.startswith("column")},
    "grid-template-columns": _grid_columns,
    "margin": _margin,
    "margin-inline": _margin_inline,
    **dict.fromkeys(("margin-left", "margin-inline-start"), lambda value: {Look.SPACE_BEFORE: _is_a_space(value)}),
    **dict.fromkeys(("margin-right", "margin-inline-end"), lambda value: {Look.SPACE_AFTER: _is_a_space(value)}),
    "font-weight": _font_weight,
    "font-style": lambda value: {Look.ITALIC: value.startswith(("italic", "oblique"))},
    "font-family": _font_family,
    **dict.fromkeys(("text-decoration", "text-decoration-line"), lambda value: {Look.STRUCK: "line-through" in value}),
    "vertical-align": lambda value: {Look.RAISED: value in ("super", "top", "text-top")},
    **dict.fromkeys(("white-space", "white-space-collapse"), _white_space),
    "content": lambda value: {
        Look.TICK: value.strip("\"' ") in tuple(TICKS),
        Look.CROSS: value.strip("\"' ") in tuple(CROSSES),
    },
}
"""For each property, a function from its value in lower case to the looks that it sets."""
