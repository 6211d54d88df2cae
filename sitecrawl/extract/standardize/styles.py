"""Turns formatting that exists only in CSS into markup: emphasis, superscripts, blocks, spaces and line breaks."""

import re
from itertools import pairwise

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.css.looks import Look, has
from sitecrawl.extract.dom import BLOCKS, HEADINGS, closest, make, move_children, retag, select, text_of

_ALREADY_BOLD = (*HEADINGS, "th", "dt", "summary", "strong", "b", "code")
_RAISED_TEXT = re.compile(r"[.,]?\d{1,3}|[*†‡]+")
_TWO_SPANS = ":is(div, li, td, dt, summary, a, button, h2, h3, h4) > span + span"
_LINE_BREAK = re.compile(r"(?<=\S)[ \t]*\n(?=\s*\S)")


def mark_emphasis(root: Node) -> None:
    for node in select(root, Look.NOT_BOLD.selector):
        retag(node, "span")
    for node in select(root, Look.BOLD.selector):
        if not closest(node, *_ALREADY_BOLD):
            _wrap_its_content(node, "strong")
    for node in select(root, Look.ITALIC.selector):
        _wrap_its_content(node, "em")
    for node in select(root, f"strike, {Look.STRUCK.selector}"):
        _wrap_its_content(node, "del")


def mark_raised_figures(root: Node) -> None:
    """Keeps raised cents and footnote marks apart from the number before them: $19⁹⁹ must not read as $1999."""
    for node in select(root, Look.RAISED.selector):
        if _RAISED_TEXT.fullmatch(text_of(node)) and _text_beside(node.prev)[-1:].isalnum():
            retag(node, "sup")
    for node in select(root, "sup"):
        touches_a_figure = _text_beside(node.prev)[-1:].isdecimal() and node.text()[:1].isdecimal()
        # A plain number gets its caret later, from `BlockReader`. This is for the likes of "1,2".
        if touches_a_figure and not text_of(node).replace(".", "").isdecimal():
            node.insert_before("^")


def join_split_words(root: Node) -> None:
    """Turns inline divs into spans. An animated heading may have a div for each word or letter."""
    for node in reversed(select(root, Look.INLINE.selector)):
        is_a_word = len(node.text().split()) == 1 and not any(each.tag in BLOCKS for each in node.iter())
        if is_a_word and (closest(node, "p", *HEADINGS) or len(node.text()) == 1):
            _set_apart(retag(node, "span"))


def mark_blocks(root: Node) -> None:
    for node in select(root, f"span[data-as], {Look.BLOCK.selector}"):
        tag = node.attrs.sget("data-as") or "div"
        if tag not in BLOCKS or not node.text().strip():
            continue
        if closest(node, "code", "sup", *HEADINGS) or _is_laid_out_in_a_row(node):
            _set_apart(node)
        elif node.tag == "span":
            retag(node, tag if tag in ("p", *HEADINGS) else "div")
        else:
            _wrap_its_content(node, "div")


def add_spaces(root: Node) -> None:
    """Write a space where the layout sets two elements apart but the HTML has none between them."""
    # Plain `code` is exempt: it often has a margin, and a suffix such as a plural "s" must stay attached.
    for node in select(root, f"{Look.SPACE_BEFORE.selector}:not(code:not([class]))"):
        _separate(node.prev, node)
    for node in select(root, f"{Look.SPACE_AFTER.selector}:not(code:not([class]))"):
        _separate(node, node.next)
    for box in select(root, f"button, {Look.LAYS_OUT.selector}"):
        _separate_children(box)
    for span in select(root, _TWO_SPANS):
        if (before := span.prev) is not None and before.tag == "span" and _are_two_labels(before, span):
            span.insert_before(" ")


def keep_lines(root: Node) -> None:
    for box in select(root, Look.KEEPS_LINES.selector):
        for text in [child for child in box.iter(include_text=True) if child.is_text_node]:
            first, *later = _LINE_BREAK.split(text.text_content or "")
            for line in reversed(later):
                text.insert_after(line)
                text.insert_after(make(box, "br"), move=True)
            if later:
                text.replace_with(first)


def bracket_readings(root: Node) -> None:
    """Puts a ruby annotation (`<rt>`) in brackets, or it would run into the word that it stands above."""
    for reading in select(root, "rt"):
        text = reading.text().strip()
        reading.replace_with(f"({text})" if text else "")


def _wrap_its_content(node: Node, tag: str) -> None:
    node.insert_child(move_children(node, make(node, tag)), move=True)


def _is_laid_out_in_a_row(node: Node) -> bool:
    parent = node.parent
    return parent is not None and has(parent, Look.LAYS_OUT) and not has(parent, Look.STACKED)


def _set_apart(node: Node) -> None:
    _separate(node.prev, node)
    _separate(node, node.next)


def _separate_children(box: Node) -> None:
    children = [child for child in box.iter(include_text=True) if child.tag in BLOCKS or child.text()]
    for first, second in pairwise(children):
        _separate(first, second)


def _separate(first: Node | None, second: Node | None) -> None:
    if first is None or second is None or first.tag in BLOCKS or second.tag in (*BLOCKS, "sup", "sub"):
        return
    if _needs_a_space(_text_beside(first), _text_beside(second)):
        second.insert_before(" ")


def _needs_a_space(left: str, right: str) -> bool:
    """No space goes inside a word or a number, after an opening bracket or a currency sign, or before punctuation."""
    if _are_single_letters(left, right) or _are_parts_of_a_number(left, right):
        return False
    if left.isalpha() and right.startswith("/"):
        return True
    ends_a_word = left[-1:].isalnum() or left.endswith((".", ",", ":", ";", "!", "?", ")", "%"))
    starts_a_word = right[:1].isalnum() or right.startswith(("$", "€", "£", "¥"))
    return ends_a_word and starts_a_word


def _are_single_letters(left: str, right: str) -> bool:
    return len(left) == len(right) == 1 and (left + right).isalpha()


def _are_parts_of_a_number(left: str, right: str) -> bool:
    """True for "19." and "99". The separator may be an element by itself."""
    return left.endswith((".", ",", ":")) and left[-2:-1] in "0123456789" and right[:1].isdecimal()


def _text_beside(node: Node | None) -> str:
    return "" if node is None or node.is_comment_node else node.text()


def _are_two_labels(first: Node, second: Node) -> bool:
    """Guesses without CSS that two spans need a space: their classes differ, and their parent has no bare text."""
    parent, left, right = second.parent, first.text(), second.text()
    if parent is None or len(left) <= 1 or len(right) <= 1 or parent.text(deep=False).strip():
        return False
    classes = first.attrs.sget("class"), second.attrs.sget("class")
    return all(classes) and classes[0] != classes[1] and left[-1].isalnum() and right[0].isalnum()
