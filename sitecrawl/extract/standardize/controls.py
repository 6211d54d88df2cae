"""Removing buttons, form fields, permalinks, scripts and other things that are not text to read."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import HEADINGS, LITERAL, closest, make, names_of, remove, remove_all, replace, text_of

_UNREADABLE = [
    *("script", "style", "template", "noscript", "svg", "canvas", "iframe", "object", "embed", "audio", "video"),
    *("select", "textarea", "datalist", "title", "noframes", "noembed", "rp", "map"),
]
_PERMALINKS = "a.headerlink, a.hash-link, a.sl-anchor-link, a.viewcode-back, .mw-editsection, a:has(> .viewcode-link)"
_ANCHOR_WORDS = {"", "link", "permalink", "anchor", "copy link"}
_ACTION = re.compile(r"cop(?:y|ied)\b|(?:show|read|see|view) (?:more|less|all)|toggle|close$|menu$", re.IGNORECASE)
_DISCLOSURE_WORDS = {"accordion", "faq", "question", "collapsible", "disclosure"}


def remove_unreadable(root: Node) -> None:
    for icon in root.css("td svg[aria-label]"):
        icon.replace_with(f" {icon.attrs.sget('aria-label')} ")
    # Ruling out spans first is quicker, since a highlighter's spans are most of a page's elements.
    remove_all(root, f":not(span):is({', '.join(_UNREADABLE)})")


def remove_permalinks(root: Node) -> None:
    remove_all(root, _PERMALINKS)
    for heading in root.css(", ".join(HEADINGS)):
        for link in heading.css("a"):
            target, text = link.attrs.sget("href"), text_of(link)
            if text.lower().strip("#¶§🔗⚓∞\u200b\ufe0e\ufe0f ") in _ANCHOR_WORDS and text != text_of(heading):
                if "#" in target:
                    remove(link)
            elif target.startswith("#") and not closest(link, "sup"):
                link.unwrap()


def remove_controls(root: Node) -> None:
    for control in root.css("button, input, clipboard-copy"):
        if control.tag == "input" and control.attrs.sget("type") == "checkbox" and _is_task(control):
            replace(control, make(control, LITERAL, "[x] " if "checked" in control.attrs else "[ ] "))
        elif control.tag == "button" and _labels_content(control):
            control.unwrap()
        elif control.tag == "button":
            # The empty button stays, since `page_chrome` recognizes a cookie notice by it.
            control.inner_html = ""
        else:
            remove(control)


def _is_task(checkbox: Node) -> bool:
    return "disabled" in checkbox.attrs and closest(checkbox, "li") is not None


def _labels_content(button: Node) -> bool:
    """Whether the button's text is content, as an accordion's question or a word in a sentence is."""
    text = text_of(button)
    if (heading := closest(button, *HEADINGS, "dt", "summary", "th")) and len(text) > len(text_of(heading)) / 2:
        return True
    if not text or _ACTION.match(text):
        return False
    parent = button.parent
    around = parent.text(deep=False).strip() if parent is not None and parent.tag in ("p", "li") else ""
    if (parent is not None and parent.tag == "td") or (around and not around.endswith("?")):
        return True
    discloses = "aria-expanded" in button.attrs or "aria-controls" in button.attrs
    is_named = bool(names_of(button) & _DISCLOSURE_WORDS)
    is_phrase = text.endswith("?") or len(text.split()) > 2 or _opens_what_follows(button)
    return is_named or (discloses and is_phrase) or button.css_first("h2, h3, h4, h5, h6") is not None


def _opens_what_follows(button: Node) -> bool:
    following = button.next
    while following is not None and not following.is_element_node:
        following = following.next
    return following is not None and following.id == button.attrs.get("aria-controls", " ")
