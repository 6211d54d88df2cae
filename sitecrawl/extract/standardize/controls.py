"""Removing buttons, form fields, permalinks, scripts and other things that are not text to read."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Cut, drop
from sitecrawl.extract.dom import (
    HEADINGS,
    beside,
    closest,
    make,
    move_children,
    names_of,
    remove,
    remove_all,
    replace,
    select,
    text_of,
)
from sitecrawl.rules import words
from sitecrawl.text.plain import has_letters, has_letters_or_digits

_UNREADABLE = [
    *("script", "style", "template", "noscript", "svg", "canvas", "iframe", "object", "embed", "audio", "video"),
    *("select", "textarea", "datalist", "title", "noframes", "noembed", "rp", "map"),
]
_PERMALINKS = "a.headerlink, a.hash-link, a.sl-anchor-link, a.viewcode-back, .mw-editsection, a:has(> .viewcode-link)"
_ANCHOR_WORDS = {"", "link", "permalink", "anchor", "copy link"}
_SCRIPTED = "a[href='#'], a[href^=javascript], [role=button]:not(button), summary, :is(div, span, a)[class*=copy i]"
_BARE_ACTION = re.compile(
    r"\W*(?:cop(?:y|ied)(?: (?:code|link|to clipboard))?|(?:collapse|expand|show|hide)(?: all| description)?"
    r"|toggle.{0,25})\W*",
    re.IGNORECASE,
)
_ICON_FONTS = "[class*=material-icons], [class*=material-symbols], .google-symbols, mat-icon, md-icon"
_ICON_NAME = re.compile(r"\s*[a-z0-9_]+\s*")
_SIGNS = "#¶§◆🔗⚓∞\u200b\ufe0e\ufe0f\xa0 \n"
_SOURCE = re.compile(r"\[?(?:(?:view|show) )?(?:source|src)(?: code)?\]?", re.IGNORECASE)
_LINE_OF_CODE = re.compile(r"#[Ll](?:ine)?[-.]?\d+")
_SAYS_WHERE = ("Defined in", "Defined at", "Source", "Definition at line of file")
_METHOD_OR_STATUS = re.compile(r"(?i:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) ?/|[1-5](?:\d\d|XX)\b|default \w")
_DISCLOSURE_WORDS = {"accordion", "faq", "question", "collapsible", "disclosure"}
_LONGEST_LINK_LABEL = 20
_MOST_WORDS_IN_A_COMMAND = 2
_LEAST_SHARE_OF_A_HEADING = 0.5


def show_fixed_fields(root: Node) -> None:
    """A read-only field holds something to copy, such as a command, so it becomes code."""
    for field in select(root, "textarea[readonly]"):
        replace(field, make(field, "pre", field.text()))
    for field in select(root, "input[readonly][value]:is([type=text], [type=url], :not([type]))"):
        replace(field, make(field, "code", field.attrs.sget("value")))


def remove_unreadable(root: Node) -> None:
    for icon in select(root, _ICON_FONTS):
        if _ICON_NAME.fullmatch(icon.text()) and not _is_a_cells_value(icon):
            drop(icon, Cut.ICON)
    remove_all(root, ", ".join(_UNREADABLE))


def _is_a_cells_value(icon: Node) -> bool:
    cell = closest(icon, "td")
    return cell is not None and text_of(cell) == text_of(icon)


def remove_permalinks(root: Node) -> None:
    for link in select(root, _PERMALINKS):
        _remove_permalink(link)
    for heading in select(root, ", ".join(HEADINGS)):
        _remove_anchors_of(heading)
    for link in select(root, "a[href]"):
        _remove_source_line_around(link)
        if _is_a_permalink_sign(link, text := link.text()):
            remove(link)
        elif _is_a_source_control(link, text):
            drop(link, Cut.SOURCE_LINK)


def _remove_permalink(link: Node) -> None:
    """Records the removal only if the link has words. Most permalinks are just `<a href="#x">¶</a>`."""
    if link.text().strip(_SIGNS):
        drop(link, Cut.PERMALINK)
    else:
        remove(link)


def _remove_anchors_of(heading: Node) -> None:
    """Removes a permalink beside the heading's text. Other links to a `#fragment` are unwrapped, keeping their text."""
    for link in heading.css("a"):
        target, text = link.attrs.sget("href"), text_of(link)
        if text.lower().strip(_SIGNS) in _ANCHOR_WORDS and text != text_of(heading):
            if "#" in target or _is_only_signs(text):
                _remove_permalink(link)
        elif target.startswith("#") and not _BARE_ACTION.fullmatch(text) and not closest(link, "sup"):
            link.unwrap()


def _is_only_signs(text: str) -> bool:
    return bool(text.strip()) and not text.strip(_SIGNS)


def _is_a_permalink_sign(link: Node, text: str) -> bool:
    if len(text) > _LONGEST_LINK_LABEL or not _is_only_signs(text):
        return False
    return "#" in link.attrs.sget("href") and not _stands_in_text(link)


def _stands_in_text(link: Node) -> bool:
    """A sign can be a real link's text: "#" in an index of symbols, or "§" in a sentence about a law."""
    parent = link.parent
    if parent is None:
        return False
    if parent.tag in ("td", "li", "code") or link.css_first("code"):
        return True
    return parent.tag == "p" and _has_text_on_both_sides(link)


def _texts_beside(node: Node) -> list[str]:
    """The text right before and right after `node`. Empty on a side where the neighbour is an element."""
    return ["" if side is None else side.text_content or "" for side in (node.prev, node.next)]


def _has_text_on_both_sides(node: Node) -> bool:
    return all(map(has_letters_or_digits, _texts_beside(node)))


def _remove_source_line_around(link: Node) -> None:
    """Drops a line such as "Defined in kiln.ts:12", if the link leads to a line of code."""
    if not _LINE_OF_CODE.search(link.attrs.sget("href")):
        return
    line = link.parent
    if line is None or line.tag not in ("li", "p", "div", "small"):
        return
    if " ".join(line.text(deep=False).split()).rstrip(" :.,") in _SAYS_WHERE:
        drop(line, Cut.SOURCE_LINK)


def _is_a_source_control(link: Node, text: str) -> bool:
    """A generator's "[source]" link. The word in a sentence, or an author's link to a download, is not one."""
    if len(text) > _LONGEST_LINK_LABEL or not _SOURCE.fullmatch(text.strip()) or _stands_in_a_sentence(link):
        return False
    is_marked = text.strip().startswith("[") or bool(names_of(link) & {"src", "source", "srclink"})
    return is_marked or bool(_LINE_OF_CODE.search(link.attrs.sget("href")))


def _stands_in_a_sentence(node: Node) -> bool:
    return any(map(has_letters, _texts_beside(node)))


def remove_controls(root: Node) -> None:
    for control in select(root, _SCRIPTED):
        if _is_a_bare_action(control):
            drop(control, Cut.SCRIPTED_CONTROL)
    for control in select(root, "button, input, clipboard-copy"):
        if control.tag == "button" and _labels_content(control):
            control.unwrap()
        elif control.tag == "button":
            # Only the text is cut. Later rules recognize a cookie notice or a prompt by the empty button.
            drop(move_children(control, make(control, "span")), Cut.BUTTON)
        elif control.tag == "input" and control.attrs.sget("type") in ("", "email"):
            replace(control, make(control, "button"))
        else:
            remove(control)


def _is_a_bare_action(control: Node) -> bool:
    """True if the control says only "Copy", "Expand" or the like, and is not a word in a sentence."""
    if not _BARE_ACTION.fullmatch(text_of(control)):
        return False
    return closest(control, *HEADINGS) is not None or not _stands_in_a_sentence(control)


def _labels_content(button: Node) -> bool:
    """Whether the button's text is content, as an accordion's question or a word in a sentence is."""
    text = text_of(button)
    if _fills_a_heading(button, text):
        return True
    if not text or (words.ACTION.match(text) and not _has_text_on_both_sides(button)):
        return False
    if _METHOD_OR_STATUS.match(text):
        return True
    return _is_in_a_cell_or_a_statement(button) or _is_a_disclosure_title(button, text)


def _fills_a_heading(button: Node, text: str) -> bool:
    heading = closest(button, *HEADINGS, "dt", "summary", "th")
    if heading is None:
        return False
    whole = text_of(heading)
    return text == whole or (len(text) > len(whole) * _LEAST_SHARE_OF_A_HEADING and not words.ACTION.match(text))


def _is_in_a_cell_or_a_statement(button: Node) -> bool:
    """A button after a question, such as "Was this helpful?", is an answer to click."""
    parent = button.parent
    if parent is None or parent.tag not in ("td", "p", "li"):
        return False
    if parent.tag == "td":
        return True
    around = parent.text(deep=False).strip()
    return bool(around) and not around.endswith("?")


def _is_a_disclosure_title(button: Node, text: str) -> bool:
    """Whether the button is the title of a panel that it expands, as in an accordion."""
    if names_of(button) & _DISCLOSURE_WORDS or button.css_first("h2, h3, h4, h5, h6"):
        return True
    if "aria-expanded" not in button.attrs and "aria-controls" not in button.attrs:
        return False
    return text.endswith("?") or len(text.split()) > _MOST_WORDS_IN_A_COMMAND or _opens_what_follows(button)


def _opens_what_follows(button: Node) -> bool:
    following = beside(button, "next")
    if following is None or not following.is_element_node or "aria-controls" not in button.attrs:
        return False
    return following.id == button.attrs.get("aria-controls")
