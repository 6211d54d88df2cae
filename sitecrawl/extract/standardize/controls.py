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

_UNREADABLE = [
    *("script", "style", "template", "noscript", "svg", "canvas", "iframe", "object", "embed", "audio", "video"),
    *("select", "textarea", "datalist", "title", "noframes", "noembed", "rp", "map"),
]
_PERMALINKS = "a.headerlink, a.hash-link, a.sl-anchor-link, a.viewcode-back, .mw-editsection, a:has(> .viewcode-link)"
_ANCHOR_WORDS = {"", "link", "permalink", "anchor", "copy link"}
ACTION = re.compile(r"cop(?:y|ied)\b|(?:show|read|see|view) (?:more|less|all)|toggle|close$|menu$", re.IGNORECASE)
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
_WHERE = re.compile(r"(?:Defined (?:in|at)|Source|Definition at line of file)[ :.,]*")
_METHOD_OR_STATUS = re.compile(r"(?i:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) ?/|[1-5](?:\d\d|XX)\b|default \w")
_DISCLOSURE_WORDS = {"accordion", "faq", "question", "collapsible", "disclosure"}


def show_fixed_fields(root: Node) -> None:
    """A field that cannot be typed in holds something to copy."""
    for field in select(root, "textarea[readonly]"):
        replace(field, make(field, "pre", field.text()))
    for field in select(root, "input[readonly][value]:is([type=text], [type=url], :not([type]))"):
        replace(field, make(field, "code", field.attrs.sget("value")))


def remove_unreadable(root: Node) -> None:
    for icon in select(root, _ICON_FONTS):
        if _ICON_NAME.fullmatch(icon.text()) and not _is_a_cells_value(icon):
            drop(icon, Cut.ICON)
    # Ruling out spans first is quicker, since a highlighter's spans are most of a page's elements.
    remove_all(root, f":not(span):is({', '.join(_UNREADABLE)})")


def _is_a_cells_value(icon: Node) -> bool:
    cell = closest(icon, "td")
    return cell is not None and text_of(cell) == text_of(icon)


def remove_permalinks(root: Node) -> None:
    for link in select(root, _PERMALINKS):
        _remove_permalink(link)
    for heading in select(root, ", ".join(HEADINGS)):
        _remove_anchors_of(heading)
    for link in select(root, "a[href]"):
        text = link.text()
        if _LINE_OF_CODE.search(link.attrs.sget("href")) and (line := link.parent) and _says_only_where(line):
            drop(line, Cut.SOURCE_LINK)
        if len(text) > 20 or not text.strip():
            continue
        if not text.strip(_SIGNS) and "#" in link.attrs.sget("href") and not _stands_in_text(link):
            remove(link)
        elif _SOURCE.fullmatch(text.strip()) and _is_a_source_control(link):
            drop(link, Cut.SOURCE_LINK)


def _remove_permalink(link: Node) -> None:
    """Most hold only a sign, which is no text to account for."""
    if link.text().strip(_SIGNS):
        drop(link, Cut.PERMALINK)
    else:
        remove(link)


def _remove_anchors_of(heading: Node) -> None:
    for link in heading.css("a"):
        target, text = link.attrs.sget("href"), text_of(link)
        if text.lower().strip(_SIGNS) in _ANCHOR_WORDS and text != text_of(heading):
            if "#" in target or (text and not text.strip(_SIGNS)):
                _remove_permalink(link)
        elif target.startswith("#") and not _BARE_ACTION.fullmatch(text) and not closest(link, "sup"):
            link.unwrap()


def _stands_in_text(link: Node) -> bool:
    """An index of symbols may link "#", and a law "§"."""
    holder = link.parent
    is_in_text = holder is not None and holder.tag == "p" and _has_text_on_both_sides(link)
    return is_in_text or (holder is not None and (holder.tag in ("td", "li", "code") or bool(link.css_first("code"))))


def _has_text_on_both_sides(node: Node) -> bool:
    return all(side is not None and re.search(r"\w", side.text_content or "") for side in (node.prev, node.next))


def _says_only_where(line: Node) -> bool:
    return line.tag in ("li", "p", "div", "small") and bool(_WHERE.fullmatch(" ".join(line.text(deep=False).split())))


def _is_a_source_control(link: Node) -> bool:
    """Not the word in a sentence, nor an author's link to a download."""
    target = link.attrs.sget("href")
    is_marked = link.text().strip().startswith("[") or bool(names_of(link) & {"src", "source", "srclink"})
    return not _stands_in_a_sentence(link) and (is_marked or bool(_LINE_OF_CODE.search(target)))


def _stands_in_a_sentence(node: Node) -> bool:
    return any(side is not None and re.search(r"[^\W\d]", side.text_content or "") for side in (node.prev, node.next))


def remove_controls(root: Node) -> None:
    for control in select(root, _SCRIPTED):
        if _BARE_ACTION.fullmatch(text_of(control)) and (
            closest(control, *HEADINGS) or not _stands_in_a_sentence(control)
        ):
            drop(control, Cut.SCRIPTED_CONTROL)
    for control in select(root, "button, input, clipboard-copy"):
        if control.tag == "button" and _labels_content(control):
            control.unwrap()
        elif control.tag == "button":
            # The empty button stays, since a cookie notice or a prompt is recognized by it.
            drop(move_children(control, make(control, "span")), Cut.BUTTON)
        elif control.tag == "input" and control.attrs.sget("type") in ("", "email"):
            replace(control, make(control, "button"))
        else:
            remove(control)


def _labels_content(button: Node) -> bool:
    """Whether the button's text is content, as an accordion's question or a word in a sentence is."""
    text = text_of(button)
    heading = closest(button, *HEADINGS, "dt", "summary", "th")
    if heading and (text == text_of(heading) or (len(text) > len(text_of(heading)) / 2 and not ACTION.match(text))):
        return True
    if not text or (ACTION.match(text) and not _has_text_on_both_sides(button)):
        return False
    if _METHOD_OR_STATUS.match(text):
        return True
    parent = button.parent
    around = parent.text(deep=False).strip() if parent is not None and parent.tag in ("p", "li") else ""
    if (parent is not None and parent.tag == "td") or (around and not around.endswith("?")):
        return True
    discloses = "aria-expanded" in button.attrs or "aria-controls" in button.attrs
    is_named = bool(names_of(button) & _DISCLOSURE_WORDS)
    is_phrase = text.endswith("?") or len(text.split()) > 2 or _opens_what_follows(button)
    return is_named or (discloses and is_phrase) or button.css_first("h2, h3, h4, h5, h6") is not None


def _opens_what_follows(button: Node) -> bool:
    following = beside(button, "next")
    return (
        following is not None and following.is_element_node and following.id == button.attrs.get("aria-controls", " ")
    )
