"""Text that no reader sees goes. Text that a click or a script reveals stays."""

import re
from itertools import islice
from typing import Literal

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.css.looks import Look, has
from sitecrawl.extract.css.sheets import said_by_attribute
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
    set_attribute,
    size_of,
    text_of,
)
from sitecrawl.extract.standardize.copies import ShownText
from sitecrawl.extract.standardize.values import FIGURE
from sitecrawl.rules import words
from sitecrawl.text.plain import has_letters_or_digits

_UNSEEN = (Look.HIDDEN, Look.INVISIBLE)
_FOR_SCREEN_READERS = (Look.CLIPPED, Look.OFF_SCREEN)
_CANDIDATES = ", ".join(
    ["[hidden], [style], [aria-hidden=true]", *(look.selector for look in (*_UNSEEN, *_FOR_SCREEN_READERS))]
)
# This counts only in a `style` attribute, since style sheets use it for text that fades in.
_TINY_STYLE = re.compile(r"(?:^|;)\s*(?:font-size|opacity)\s*:\s*0(?:px|pt|r?em)?\s*(?:[;!]|$)", re.IGNORECASE)
_FOLDED = {
    *("accordion", "collapse", "collapsible", "answer", "faq", "tab", "tabs", "tabcontent", "spoiler"),
    *("expandable", "more"),
}
_TOGGLES = ("aria-controls", "data-target", "data-bs-target", "onclick")
_SHOWN_BY_AN_OPTION = "data-sitecrawl-option"
_CONTROLS = "button, summary, label[for], a[href='#'], a[href^=javascript], [role=button], [aria-expanded], [onclick]"
_SUBHEADINGS = "h2, h3, h4, h5, h6, dt"
_LONGEST_OPENER = 250
_SHORTEST_PASSAGE = 30
_DIALOGS = {"modal", "dialog", "popup", "lightbox"}
_LONGEST_STATE = 100
_MORE_THAN_A_STATE = f"h1, h2, h3, h4, li, table, img, {CODE}"
_SIBLINGS_COMPARED = 50
_ID = re.compile(r"[^\s#,;()'\"]+")
_LONGEST_ICON = 2
_LEAST_SHARE_OF_A_LABEL = 0.5
_LINK_SHARE_OF_A_MENU = 0.6
# What a hidden element must have to be taken for the page itself.
_LEAST_SHARE_WITH_THE_TITLE = 0.3
_LEAST_SHARE_WITH_SECTIONS = 0.5
_FEWEST_SECTIONS = 3


def mark_panels_of_options(root: Node) -> None:
    """Marks each element whose id is the value of an `option`. Call it before the `select` is removed."""
    values = {option.attrs.sget("value").removeprefix("#") for option in root.parser.css("option[value]")}
    if not values:
        return
    for node in select(root, "[id]"):
        if node.id in values:
            set_attribute(node, _SHOWN_BY_AN_OPTION, "")


def remove_hidden(root: Node) -> None:
    hidden = [node for node in select(root, _CANDIDATES) if _is_hidden(node)]
    if not hidden:
        return
    targets, size, shown = _ids_that_controls_name(root), size_of(root), ShownText(root, hidden)
    for node in hidden:
        has_a_control = node.id in targets or _SHOWN_BY_AN_OPTION in node.attrs
        is_revealed = has_a_control or _is_folded(node) or _is_the_page(node, size)
        if not is_revealed:
            _drop_unless_readable(node, shown)


def _ids_that_controls_name(root: Node) -> set[str]:
    """The whole page is searched, since a row of tabs may have been cut from the content as a menu."""
    page = root.parser
    ids = {link.attrs.sget("href")[1:] for link in page.css("a[href^='#']") if link.text().strip()}
    for control in page.css(", ".join(f"[{name}]" for name in _TOGGLES)):
        for name in _TOGGLES:
            ids.update(_ID.findall(control.attrs.sget(name)))
    return ids - {""}


def _drop_unless_readable(node: Node, shown: ShownText) -> None:
    if _is_a_second_copy(node, shown):
        drop(node, Cut.SECOND_COPY)
    elif opener := _opener_of(node):
        _keep_the_label(opener)
    elif not _is_hidden_only_by_a_sheet(node):
        drop(node, Cut.HIDDEN)
    elif cut := _proof_against(node):
        drop(node, cut)


def _is_hidden_only_by_a_sheet(node: Node) -> bool:
    return _is_hidden_by_a_sheet(node) and not _is_hidden_by_its_markup(node) and not _is_for_screen_readers(node)


def _is_a_second_copy(node: Node, shown: ShownText) -> bool:
    return _is_hidden_by_a_sheet(node) and not has(node, Look.SHOWN_BY_A_CONTROL) and shown.holds(node)


def _proof_against(node: Node) -> Cut | None:
    """Scripts show much of what a style sheet hides, so it is cut only if it is a dialog or a short state."""
    if _is_one_of_several_panels(node):
        return None
    if has(node, Look.FIXED) or names_of(node) & _DIALOGS:
        return Cut.HIDDEN_DIALOG
    # Text with `visibility: hidden` still takes up room, and is usually about to fade in.
    if has(node, Look.SHOWN_BY_A_CONTROL) or not has(node, Look.HIDDEN):
        return None
    is_a_state = 0 < size_of(node) <= _LONGEST_STATE and not node.css_first(_MORE_THAN_A_STATE)
    return Cut.HIDDEN_STATE if is_a_state else None


def _is_one_of_several_panels(node: Node) -> bool:
    """Whether a similar sibling is shown instead of it, as with slides, or monthly and yearly prices."""
    if node.parent is None:
        return False
    siblings = (each for each in islice(node.parent.iter(), _SIBLINGS_COMPARED) if each.tag == node.tag)
    shown = (each for each in siblings if not _is_hidden(each))
    return any(_is_shown_by_a_class(each, node) or _has_other_figures(each, node) for each in shown)


def _is_shown_by_a_class(shown: Node, hidden: Node) -> bool:
    """`shown` has all the classes of `hidden`, and perhaps one such as `active`. `md:block` names a screen size."""
    classes, theirs = set(classes_of(hidden)), set(classes_of(shown))
    return hidden.tag in BLOCKS and bool(classes) and classes <= theirs and ":" not in "".join(theirs - classes)


def _has_other_figures(shown: Node, hidden: Node) -> bool:
    """True for a yearly price beside a monthly one. A shop theme's unused price repeats the shown one, or is 0."""
    theirs, own = (set(FIGURE.findall(node.text())) for node in (shown, hidden))
    return bool(theirs) and any(figure.strip("0.,") for figure in own - theirs)


def _is_hidden(node: Node) -> bool:
    if _is_hidden_by_its_markup(node) or _is_hidden_by_a_sheet(node):
        return True
    if _is_for_screen_readers(node):
        return not (_is_alone_in_a_cell(node) or any(map(_is_text_for_the_eye_only, _neighbours(node))))
    return node.attrs.sget("aria-hidden") == "true" and _is_ornament(node)


def _is_hidden_by_its_markup(node: Node) -> bool:
    attributes = node.attrs
    style = attributes.sget("style")
    if "hidden" in attributes and attributes.sget("hidden") != "until-found":
        return True
    if not style:
        return False
    looks = said_by_attribute(style)
    if any(map(looks.get, (*_UNSEEN, Look.OFF_SCREEN))):
        return True
    is_about_to_fade_in = "transform" in style or next(node.iter(), None) is not None
    return bool(_TINY_STYLE.search(style)) and not is_about_to_fade_in


def _is_hidden_by_a_sheet(node: Node) -> bool:
    return any(has(node, look) for look in _UNSEEN)


def _is_for_screen_readers(node: Node) -> bool:
    """Of what is placed off the screen only a `span` counts, since slides and drawers wait there too."""
    return has(node, Look.CLIPPED) or (has(node, Look.OFF_SCREEN) and node.tag == "span")


def _is_ornament(node: Node) -> bool:
    """An aria-hidden element is still visible. It goes only if it is an icon, or repeats screen-reader text."""
    if node.css_first(f"img, {CODE}") or _is_alone_in_a_cell(node):
        return False
    has_spoken_copy = any(map(_is_for_screen_readers, _neighbours(node)))
    is_an_icon = not has_letters_or_digits(node.text()) or bool(names_of(node) & {"icon", "icons", "symbols"})
    return has_spoken_copy or is_an_icon


def _neighbours(node: Node) -> list[Node]:
    sides = beside(node, "prev"), beside(node, "next")
    return [side for side in sides if side is not None and side.is_element_node]


def _is_text_for_the_eye_only(node: Node) -> bool:
    """Words or a row of stars that are `aria-hidden`, because a label beside them speaks for them."""
    if node.attrs.sget("aria-hidden") != "true" or "icons" in names_of(node):
        return False
    return has_letters_or_digits(node.text()) or size_of(node) > _LONGEST_ICON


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
    if control is None or _copies_or_submits(control):
        return None
    fills_the_label = size_of(control) > size_of(label) * _LEAST_SHARE_OF_A_LABEL
    return control if fills_the_label or "aria-expanded" in control.attrs else None


def _is_all_under_its_heading(node: Node, before: Node) -> bool:
    heading = before.css_first(_SUBHEADINGS)
    if heading is None or size_of(heading) < size_of(before) * _LEAST_SHARE_OF_A_LABEL:
        return False
    after = beside(node, "next")
    return after is None or (after.is_element_node and after.css_first(_SUBHEADINGS) is not None)


def _is_text_to_read(node: Node) -> bool:
    """Not a menu or a form."""
    if _is_for_screen_readers(node) or node.css_first("form, input:not([type=checkbox])"):
        return False
    return link_share(node) < _LINK_SHARE_OF_A_MENU


def _copies_or_submits(control: Node) -> bool:
    """Hidden text after such a button is only its confirmation: "Copied!" or "Thank you"."""
    if text_of(control).lower().startswith("copy"):
        return True
    return control.tag == "button" and control.attrs.sget("type") != "button" and closest(control, "form") is not None


def _keep_the_label(opener: Node) -> None:
    """A later step removes buttons, but this one's text is the title of what it unfolds."""
    if opener.tag == "button" and not words.ACTION.match(text_of(opener)):
        retag(opener, "span")


def _is_the_page(node: Node, page_size: int) -> bool:
    """Some pages hide all they have until their script has started."""
    share = size_of(node) / (page_size or 1)
    if share > _LEAST_SHARE_WITH_THE_TITLE and node.css_first("h1, main"):
        return True
    return share > _LEAST_SHARE_WITH_SECTIONS and len(node.css("h2, h3")) >= _FEWEST_SECTIONS
