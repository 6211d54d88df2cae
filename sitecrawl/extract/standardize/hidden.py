"""Text that no reader sees goes. Text that a click or a script reveals stays."""

import re
from itertools import islice
from typing import Literal

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.css.looks import Look, has
from sitecrawl.extract.cuts import Cut, drop
from sitecrawl.extract.dom import (
    BLOCKS,
    CODE,
    beside,
    classes_of,
    closest,
    link_share,
    names_of,
    retag,
    select,
    size_of,
    text_of,
)
from sitecrawl.extract.standardize.controls import ACTION
from sitecrawl.extract.standardize.copies import ShownText

_UNSEEN = (Look.HIDDEN, Look.INVISIBLE)
_FOR_SCREEN_READERS = (Look.CLIPPED, Look.OFF_SCREEN)
_CANDIDATES = ", ".join(
    ["[hidden], [style], [aria-hidden=true]", *(look.selector for look in (*_UNSEEN, *_FOR_SCREEN_READERS))]
)
_HIDING_STYLE = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden|(?:left|top|text-indent)\s*:\s*-\d{4})", re.IGNORECASE
)
_TINY_STYLE = re.compile(r"(?:^|;)\s*(?:font-size|opacity)\s*:\s*0(?:px|pt|r?em)?\s*(?:[;!]|$)", re.IGNORECASE)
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
_CONTROLS = "button, summary, label[for], a[href='#'], a[href^=javascript], [role=button], [aria-expanded], [onclick]"
_SUBHEADINGS = "h2, h3, h4, h5, h6, dt"
_LONGEST_OPENER = 250
_SHORTEST_PASSAGE = 30
_DIALOGS = {"modal", "dialog", "popup", "lightbox"}
_LONGEST_STATE = 100
_MORE_THAN_A_STATE = f"h1, h2, h3, h4, li, table, img, {CODE}"
_SIBLINGS_COMPARED = 50
_ID = re.compile(r"[^\s#,;()'\"]+")
_FIGURE = re.compile(r"\d[\d.,]*")
_WORDS = re.compile(r"[^\W_]")


def remove_hidden(root: Node) -> None:
    hidden = [node for node in select(root, _CANDIDATES) if _is_hidden(node)]
    if not hidden:
        return
    # In the whole page, since a row of tabs may have been cut as a menu.
    toggles = root.parser.css(", ".join(f"[{name}]" for name in _TOGGLES))
    toggled = {target for node in toggles for name in _TOGGLES for target in _ID.findall(node.attrs.sget(name))}
    toggled |= {link.attrs.sget("href")[1:] for link in root.parser.css("a[href^='#']") if link.text().strip()}
    size, shown = size_of(root), ShownText(root, hidden)
    for node in hidden:
        if (node.id and node.id in toggled) or _is_folded(node) or _is_the_page(node, size):
            continue
        if _is_a_second_copy(node, shown):
            drop(node, Cut.SECOND_COPY)
        elif opener := _opener_of(node):
            _keep_the_label(opener)
        elif _is_hidden_by_its_markup(node) or _is_for_screen_readers(node) or not _is_hidden_by_a_sheet(node):
            drop(node, Cut.HIDDEN)
        elif cut := _proof_against(node):
            drop(node, cut)


def _is_a_second_copy(node: Node, shown: ShownText) -> bool:
    return _is_hidden_by_a_sheet(node) and not has(node, Look.SHOWN_BY_A_CONTROL) and shown.holds(node)


def _proof_against(node: Node) -> Cut | None:
    """Scripts show much of what a sheet hides, so that alone is not enough."""
    if _is_one_of_several_panels(node):
        return None
    if has(node, Look.FIXED) or names_of(node) & _DIALOGS:
        return Cut.HIDDEN_DIALOG
    # What is only invisible keeps its place, as text that is about to fade in does.
    if has(node, Look.SHOWN_BY_A_CONTROL) or not has(node, Look.HIDDEN):
        return None
    is_a_state = 0 < size_of(node) <= _LONGEST_STATE and not node.css_first(_MORE_THAN_A_STATE)
    return Cut.HIDDEN_STATE if is_a_state else None


def _is_one_of_several_panels(node: Node) -> bool:
    """A like sibling is shown in its place, as one slide or one billing period is."""
    if node.parent is None:
        return False
    siblings = (each for each in islice(node.parent.iter(), _SIBLINGS_COMPARED) if each.tag == node.tag)
    shown = (each for each in siblings if not _is_hidden(each))
    return any(_is_shown_by_a_class(each, node) or _has_other_figures(each, node) for each in shown)


def _is_shown_by_a_class(shown: Node, hidden: Node) -> bool:
    """It has the same classes, and perhaps one more, such as `active`. `md:block` is for a screen, not a state."""
    classes, theirs = set(classes_of(hidden)), set(classes_of(shown))
    return hidden.tag in BLOCKS and bool(classes) and classes <= theirs and ":" not in "".join(theirs - classes)


def _has_other_figures(shown: Node, hidden: Node) -> bool:
    """As the price for a year has beside the one for a month. A shop theme's unused price is the same, or 0."""
    theirs, own = (set(_FIGURE.findall(node.text())) for node in (shown, hidden))
    return bool(theirs) and any(figure.strip("0.,") for figure in own - theirs)


def _is_hidden(node: Node) -> bool:
    if _is_hidden_by_its_markup(node) or _is_hidden_by_a_sheet(node):
        return True
    if _is_for_screen_readers(node):
        return not (_is_alone_in_a_cell(node) or any(map(_is_drawn_text, _neighbours(node))))
    return node.attrs.sget("aria-hidden") == "true" and _is_ornament(node)


def _is_hidden_by_its_markup(node: Node) -> bool:
    attributes = node.attrs
    style = attributes.sget("style")
    if ("hidden" in attributes and attributes.sget("hidden") != "until-found") or _HIDING_STYLE.search(style):
        return True
    is_about_to_fade_in = "transform" in style or next(node.iter(), None) is not None
    return bool(_TINY_STYLE.search(style)) and not is_about_to_fade_in


def _is_hidden_by_a_sheet(node: Node) -> bool:
    return any(has(node, look) for look in _UNSEEN)


def _is_for_screen_readers(node: Node) -> bool:
    """A slide or a drawer may wait outside the screen too, but it is no short label."""
    return has(node, Look.CLIPPED) or (has(node, Look.OFF_SCREEN) and node.tag == "span")


def _is_ornament(node: Node) -> bool:
    """An aria-hidden element is still visible. It goes only if it is an icon, or repeats screen-reader text."""
    if node.css_first(f"img, {CODE}") or _is_alone_in_a_cell(node):
        return False
    has_spoken_copy = any(map(_is_for_screen_readers, _neighbours(node)))
    return has_spoken_copy or not _WORDS.search(node.text()) or bool(names_of(node) & {"icon", "icons", "symbols"})


def _neighbours(node: Node) -> list[Node]:
    sides = beside(node, "prev"), beside(node, "next")
    return [side for side in sides if side is not None and side.is_element_node]


def _is_drawn_text(node: Node) -> bool:
    """Words or a row of stars, which a screen reader gets in other words."""
    if node.attrs.sget("aria-hidden") != "true" or "icons" in names_of(node):
        return False
    return _WORDS.search(node.text()) is not None or size_of(node) > 2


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


def _opener_of(node: Node) -> Node | None:
    """What unfolds a hidden element: the control, question or heading before it, or a "Read more" after it."""
    if not _is_text_to_read(node):
        return None
    before, after = _label_beside(node, "prev"), _label_beside(node, "next")
    if before is not None and node.tag in BLOCKS:
        if control := _control_in(before):
            return control
        if text_of(before).endswith(("?", "？")) or _is_all_under_its_heading(node, before):
            return before
    is_a_passage = size_of(node) >= _SHORTEST_PASSAGE
    return _control_in(after) if after is not None and is_a_passage else None


def _label_beside(node: Node, side: Literal["prev", "next"]) -> Node | None:
    sibling = beside(node, side)
    if sibling is None or not sibling.is_element_node or _is_hidden(sibling):
        return None
    return sibling if 0 < size_of(sibling) <= _LONGEST_OPENER else None


def _control_in(label: Node) -> Node | None:
    control = label.css_first(_CONTROLS)
    if control is None or _acts(control):
        return None
    return control if size_of(control) > size_of(label) / 2 or "aria-expanded" in control.attrs else None


def _is_all_under_its_heading(node: Node, before: Node) -> bool:
    heading = before.css_first(_SUBHEADINGS)
    if heading is None or size_of(heading) < size_of(before) / 2:
        return False
    after = beside(node, "next")
    return after is None or (after.is_element_node and after.css_first(_SUBHEADINGS) is not None)


def _is_text_to_read(node: Node) -> bool:
    """Not a menu or a form."""
    if _is_for_screen_readers(node) or node.css_first("form, input:not([type=checkbox])"):
        return False
    return link_share(node) < 0.6


def _acts(control: Node) -> bool:
    """What follows such a button only says that it has worked, as "Copied!" or "Thank you" does."""
    if text_of(control).lower().startswith("copy"):
        return True
    return control.tag == "button" and control.attrs.sget("type") != "button" and closest(control, "form") is not None


def _keep_the_label(opener: Node) -> None:
    if opener.tag == "button" and not ACTION.match(text_of(opener)):
        retag(opener, "span")


def _is_the_page(node: Node, page_size: int) -> bool:
    """Some pages hide all they have until their script has started."""
    share = size_of(node) / (page_size or 1)
    return share > 0.3 and (node.css_first("h1, main") is not None or (share > 0.5 and len(node.css("h2, h3")) > 2))
