"""Text that no reader sees goes. Text that a click or a script reveals stays."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Reason, drop
from sitecrawl.extract.dom import CODE, classes_of, closest, names_of, select, size_of

_FOR_SCREEN_READERS = ("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only")
_HIDING_CLASSES = {"hidden", "d-none", "is-hidden", "hide"}
_CANDIDATES = "[hidden], [style], [aria-hidden=true], " + ", ".join(
    [*(f"[class*={name}]" for name in _FOR_SCREEN_READERS), *(f".{name}" for name in sorted(_HIDING_CLASSES))]
)
_HIDING_STYLE = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden|(?:left|top|text-indent)\s*:\s*-\d{4})", re.IGNORECASE
)
_TINY_STYLE = re.compile(r"(?:^|;)\s*(?:font-size|opacity)\s*:\s*0(?:px|pt|r?em)?\s*(?:[;!]|$)", re.IGNORECASE)
_SHOWN_ON_WIDE_SCREENS = re.compile(r"(?:sm|md|lg|xl):(?:block|flex|grid|inline|table)|d-(?:sm|md|lg|xl)-(?!none)")
_FOLDED = {
    "accordion",
    "collapse",
    "collapsible",
    "answer",
    "faq",
    "tab",
    "tabs",
    "tabcontent",
    "spoiler",
    "expandable",
    "more",
}
_TOGGLES = ("aria-controls", "data-target", "data-bs-target", "onclick")
_ID = re.compile(r"[^\s#,;()'\"]+")
_WORDS = re.compile(r"[^\W_]")


def remove_hidden(root: Node) -> None:
    hidden = [node for node in select(root, _CANDIDATES) if _is_hidden(node)]
    if not hidden:
        return
    toggles = select(root, ", ".join(f"[{name}]" for name in _TOGGLES))
    toggled = {target for node in toggles for name in _TOGGLES for target in _ID.findall(node.attrs.sget(name))}
    size = size_of(root)
    for node in hidden:
        if not (node.id in toggled or _is_folded(node) or _is_the_page(node, size)):
            drop(node, Reason.HIDDEN)


def _is_hidden(node: Node) -> bool:
    attributes, classes = node.attrs, classes_of(node)
    style = attributes.sget("style")
    if ("hidden" in attributes and attributes.sget("hidden") != "until-found") or _HIDING_STYLE.search(style):
        return True
    if _TINY_STYLE.search(style) and "transform" not in style and next(node.iter(), None) is None:
        return True
    if _HIDING_CLASSES.intersection(classes):
        return not any(map(_SHOWN_ON_WIDE_SCREENS.match, classes))
    if _is_for_screen_readers(node):
        return not (_is_alone_in_a_cell(node) or any(map(_is_drawn_text, (node.prev, node.next))))
    return attributes.sget("aria-hidden") == "true" and _is_ornament(node)


def _is_for_screen_readers(node: Node) -> bool:
    """A theme may put a prefix before each class. One with a colon is a condition, as in `focus:not-sr-only`."""
    return any(
        name.endswith(_FOR_SCREEN_READERS) and "not-" not in name and not re.match(r"\w{3,}.*:|(?:sm|md|lg|xl):", name)
        for name in classes_of(node)
    )


def _is_ornament(node: Node) -> bool:
    """An aria-hidden element is still visible. It goes only if it is an icon, or repeats screen-reader text."""
    if node.css_first(f"img, {CODE}") or _is_alone_in_a_cell(node):
        return False
    beside = (side for side in (node.prev, node.next) if side is not None and side.is_element_node)
    has_spoken_copy = any(_is_for_screen_readers(side) for side in beside)
    return has_spoken_copy or not _WORDS.search(node.text()) or bool(names_of(node) & {"icon", "icons", "symbols"})


def _is_drawn_text(node: Node | None) -> bool:
    is_unspoken = node is not None and node.is_element_node and node.attrs.sget("aria-hidden") == "true"
    return is_unspoken and node is not None and bool(_WORDS.search(node.text())) and "icons" not in names_of(node)


def _is_alone_in_a_cell(node: Node) -> bool:
    cell = closest(node, "td")
    return cell is not None and size_of(cell) == size_of(node) > 0


def _is_folded(node: Node) -> bool:
    if node.tag in ("span", "i", "a", "button") and "more" not in names_of(node):
        return False
    attributes = node.attrs
    is_scripted = "x-show" in attributes or attributes.sget("data-state") in ("closed", "inactive")
    names = names_of(node) | names_of(node.parent or node)
    return is_scripted or attributes.sget("role") == "region" or bool(names & _FOLDED)


def _is_the_page(node: Node, page_size: int) -> bool:
    """Some pages hide all they have until their script has started."""
    share = size_of(node) / (page_size or 1)
    return share > 0.3 and (node.css_first("h1, main") is not None or (share > 0.5 and len(node.css("h2, h3")) > 2))
