"""A tick or a cross that is only drawn is written, where it is what tells one item from another."""

import re
from collections import defaultdict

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
_POINT = r"\s*-?[\d.]+[\s,]*-?[\d.]+\s*"
_TWO_STROKES = re.compile(rf"(?:[Mm]{_POINT}[Ll]?{_POINT}){{2}}")
_LONGEST_PATH = 60
_LONGEST_ITEM = 200
_STEPS_TO_AN_ITEM = 4


def write_ticks(root: Node) -> None:
    by_list = defaultdict[int, list[tuple[Node, Node, str]]](list)
    for icon in select(root, _ICONS):
        mark = _mark_drawn_by(icon)
        if not mark or closest(icon, "a", "button", "svg", "pre", "summary"):
            continue
        cell = _empty_cell_of(icon)
        if cell is not None:
            _write(icon, cell, mark)
        elif (item := _item_opened_by(icon)) is not None and item.parent is not None:
            by_list[item.parent.mem_id].append((icon, item, mark))
    is_a_comparison = any(mark == CROSS for marked in by_list.values() for *_, mark in marked)
    for marked in by_list.values():
        if _tell_items_apart(marked, is_a_comparison=is_a_comparison):
            for icon, item, mark in marked:
                _write(icon, item, mark)


def _tell_items_apart(marked: list[tuple[Node, Node, str]], *, is_a_comparison: bool) -> bool:
    """Ticks before all items are only bullets, unless another list on the page has crosses."""
    first = marked[0][1]
    assert first.parent is not None
    items = [each for each in first.parent.iter() if each.tag == first.tag and size_of(each)]
    if len(marked) == 1 and first.tag != "li":
        has_like_siblings = sum(each.css_first(_ICONS) is not None for each in items) > 1
        return has_like_siblings and marked[0][2] == CROSS
    return is_a_comparison or len(marked) < len(items)


def _mark_drawn_by(icon: Node) -> str:
    if has(icon, Look.CROSS):
        return CROSS
    if has(icon, Look.TICK):
        return TICK
    words = _words_about(icon)
    named = next((mark for mark, names in _WORDS.items() if names & words), "")
    return named or (CROSS if _is_two_strokes(icon) else "")


def _words_about(icon: Node) -> frozenset[str]:
    """From its names, its file's name, or the name that an icon font draws. A picture with a long `alt` is no icon."""
    if icon.tag == "img":
        file_name = icon.attrs.sget("src").partition("?")[0].rpartition("/")[2].rpartition(".")[0]
        # A builder puts an id before the name.
        words = words_in(icon.attrs.sget("alt") or file_name.rpartition("_")[2])
        return words if len(words - {"icon", "circle", "mark"}) == 1 else frozenset()
    if icon.tag != "svg" and size_of(icon):
        return words_in(icon.text()) if "material-" in icon.attrs.sget("class") else frozenset()
    names = [node.attrs.sget(name) for node in [icon, *icon.css("use")] for name in _NAMING]
    # A utility class may hold such a word too, as `translate-x-2` and `no-underline` do.
    plain = (name for name in " ".join(names).split() if not re.search(r"\d|^no[nt]?-", name))
    return words_in(" ".join(plain))


def _is_two_strokes(icon: Node) -> bool:
    """A cross with no name. A plus and an equals sign have level strokes, which a path writes with H and V."""
    path = "".join(each.attrs.sget("d") for each in icon.css("path")) if icon.tag == "svg" else ""
    return len(path) < _LONGEST_PATH and _TWO_STROKES.fullmatch(path) is not None


def _empty_cell_of(icon: Node) -> Node | None:
    """A table's cell, or a box in a row of boxes, that holds only this icon."""
    for node in [icon, *ancestors(icon)][:_STEPS_TO_AN_ITEM]:
        parent = node.parent
        if parent is None or size_of(node) > size_of(icon):
            return None
        is_in_a_row = has(parent, Look.LAYS_OUT) and node.tag == "div" and len(elements_in(parent)) > 2
        if node.tag == "td" or node.attrs.sget("role") == "cell" or is_in_a_row:
            return None if icon.attrs.sget("aria-label") or (size_of(icon) and icon.tag != "svg") else node
    return None


def _item_opened_by(icon: Node) -> Node | None:
    """The nearest element around it that has text, or the list item that this fills."""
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
