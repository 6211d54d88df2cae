"""Reduces each highlighted code block to its exact text and its language."""

import re
from itertools import pairwise

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import (
    CODE,
    HEADINGS,
    beside,
    classes_of,
    closest,
    make,
    remove,
    remove_all,
    replace,
    select,
    select_first,
    set_attribute,
)
from sitecrawl.extract.standardize.diffs import as_a_diff, mark_changed_lines, without_marks
from sitecrawl.extract.standardize.languages import language_of

_GUTTERS = {
    *("linenos", "lineno", "linenodiv", "ln", "lnt", "gutter", "rouge-gutter", "hljs-ln-numbers", "blob-num", "gl"),
    *("line-numbers-rows", "line-numbers-wrapper", "linenumber", "line-number", "gutter-cell", "CodeMirror-gutters"),
}
_EXTRAS = {
    *("viewcode-back", "copybutton", "copy-button", "copy", "sr-only", "code-annotation-anchor"),
    *("twoslash-popup-container", "twoslash-popup-code", "ttc"),
}
"""Controls and tooltips inside a block."""
_LINES = {"line", "token-line", "code-line", "ec-line", "highlight-line", "cm-line", "giallo-l"}
_MORE_THAN_TOKENS = "br, div, p, li, tr, button, [data-line], [style*=user-select], " + ", ".join(
    f".{name}" for name in sorted(_GUTTERS | _EXTRAS | _LINES)
)
_WITHOUT_PRE = (
    "div.mermaid, div.fragment:has(> .line), div.syntaxhighlighter,code[class*=language-], code.hljs, code.block"
)
_WHITE_SPACE = re.compile(r"\s+", re.ASCII)
_BLANK_LINES = re.compile(r"(?:[ \t]*\n)+")
_KEPT_ATTRIBUTES = ("hidden", "style", "id", "role", "aria-labelledby")
"""The later steps need these to tell whether a block is hidden, or is a tab's panel."""
_ELEMENTS_SEARCHED_FOR_A_GUTTER = 4
_LEAST_SHARE_OF_NUMBERED_ROWS = 1 / 3
_MOST_DIGITS = 9


def mark_code_blocks(root: Node) -> None:
    _mark_blocks_without_pre(root)
    for block in select(root, "pre, xmp, listing"):
        if (cell := closest(block, "td")) and _is_number_column(cell):
            remove(cell)
        elif not closest(block, "pre"):
            _mark(block)
    remove_all(root, "div[class*=language-] > :is(span.lang, .line-numbers-wrapper)")


def _mark_blocks_without_pre(root: Node) -> None:
    for block in select(root, _WITHOUT_PRE):
        is_block = block.tag != "code" or "\n" in block.text().strip()
        if is_block and not closest(block, "pre") and not block.css_first("pre"):
            _mark(block)
    for code in filter(_is_broken_into_lines, select(root, "code:has(> br)")):
        replace(code, make(code, CODE, _as_shown(code), language=language_of(code)))


def lift_links_from_code(root: Node) -> None:
    """`<code><a>` becomes `<a><code>`, since Markdown has no links inside code."""
    for link in select(root, "code > a[href]:only-child"):
        if (code := link.parent) is not None and code.text().strip() == link.text().strip():
            outer = make(link, "a", href=link.attrs.sget("href"))
            outer.insert_child(make(link, "code", link.text()), move=True)
            replace(code, outer)


def _is_broken_into_lines(code: Node) -> bool:
    """As a code span, its lines would run together. In a cell, a term or a link, a break only wraps a long line."""
    if closest(code, "pre", "code", "td", "th", "dt", "a", *HEADINGS):
        return False
    return not code.css_first("pre, a[href], button, [hidden]") and "\n" in _as_shown(code)


def _as_shown(code: Node) -> str:
    """Outside `pre`, only `br` ends a line, and only no-break spaces indent one."""
    lines = [""]
    for node in code.traverse(include_text=True):
        if node.tag == "br":
            lines.append("")
        elif node.is_text_node:
            lines[-1] += node.text_content or ""
    return _trimmed("\n".join(_WHITE_SPACE.sub(" ", line).strip(" ") for line in lines))


def _is_number_column(cell: Node) -> bool:
    """Whether `cell` is the first of a row's two cells, and holds the line numbers for the second."""
    row = cell.parent
    if row is None:
        return False
    match row.css("td"):
        case [first, code] if first.mem_id == cell.mem_id and _has_only_numbers(cell):
            return _is_marked_as_a_gutter(cell) or (_is_the_only_row(row) and code.css_first("pre") is not None)
        case _:
            return False


def _has_only_numbers(cell: Node) -> bool:
    text = cell.text()
    return bool(text) and all(word.isdecimal() for word in text.split())


def _is_marked_as_a_gutter(cell: Node) -> bool:
    outermost = cell.css("[class]")[:_ELEMENTS_SEARCHED_FOR_A_GUTTER]
    is_named = any(_GUTTERS.intersection(classes_of(node)) for node in outermost)
    return is_named or cell.css_first("[style*=user-select]") is not None


def _is_the_only_row(row: Node) -> bool:
    return beside(row, "prev") is None and beside(row, "next") is None


def _remove_row_numbers(block: Node) -> None:
    """Removes line numbers that have no known class: numbers that start their rows and count up by one."""
    rows = block.css("div:has(> :first-child + *)")
    numbers = [first for row in rows if (first := row.first_child) and _may_be_a_line_number(first)]
    if len(numbers) <= max(1, len(rows) * _LEAST_SHARE_OF_NUMBERED_ROWS):
        return
    if counts_up([int(node.text().strip()[:_MOST_DIGITS]) for node in numbers]):
        for number in numbers:
            remove(number)


def _may_be_a_line_number(node: Node) -> bool:
    if not node.is_element_node or not node.text().strip().isdecimal():
        return False
    # A highlighter gives these classes to the numbers in the code itself.
    return {"number", "hljs-number"}.isdisjoint(classes_of(node)[-1:])


def counts_up(numbers: list[int]) -> bool:
    return all(after == before + 1 for before, after in pairwise(numbers))


def _mark(block: Node) -> None:
    text, is_a_diff = _read(block)
    if not text:
        remove(block)
        return
    code = make(block, CODE, text, language="diff" if is_a_diff else language_of(block))
    for name, value in block.attributes.items():
        if name in _KEPT_ATTRIBUTES:
            set_attribute(code, name, value or "")
    replace(block, code)


def _read(block: Node) -> tuple[str, bool]:
    """The block's code, and whether that has been written as a diff."""
    if next(block.iter(), None) is None:
        return _trimmed(block.text()), False
    has_only_tokens = select_first(block, _MORE_THAN_TOKENS) is None
    if not has_only_tokens:
        _remove_row_numbers(block)
    has_changes = mark_changed_lines(block)
    text = _trimmed(block.text() if has_only_tokens else _lines_of(block))
    return as_a_diff(text) if has_changes else (text, False)


def _trimmed(code: str) -> str:
    # Highlighters pad with no-break spaces, which no compiler takes.
    code = code.replace("\xa0", " ").rstrip()
    return code[blank.end() :] if (blank := _BLANK_LINES.match(code)) else code


def _lines_of(element: Node) -> str:
    """The text of `element`. A child that represents a line ends in one newline, however many its markup has."""
    pieces, follows_a_line = [""], False
    for child in element.iter(include_text=True):
        if child.is_text_node or child.tag == "br":
            text = "\n" if child.tag == "br" else child.text_content or ""
            pieces.append(_without_a_blank_first_line(text) if follows_a_line else text)
            follows_a_line = False
        elif child.is_element_node:
            classes = classes_of(child)
            if _is_extra(child, classes):
                continue
            text, follows_a_line = _lines_of(child), _is_line(child, classes)
            pieces.append(_as_a_line(child, text, before=pieces[-1]) if follows_a_line else text)
    return "".join(pieces)


def _without_a_blank_first_line(text: str) -> str:
    first_line, newline, rest = text.partition("\n")
    return rest if newline and not first_line.strip(" \t") else text


def _as_a_line(line: Node, text: str, *, before: str) -> str:
    # A plain div whose children gave no text only wrapped a control or a gutter.
    if not text and line.tag == "div" and not classes_of(line) and line.first_child is not None:
        return ""
    text = "\n" if text == "\n\n" else text.removesuffix("\n") + "\n"
    interrupts_a_line = line.tag != "span" and bool(before) and not before.endswith("\n")
    return f"\n{text}" if interrupts_a_line else text


def _is_line(node: Node, classes: list[str]) -> bool:
    if node.tag in ("div", "p", "li", "tr") or not _LINES.isdisjoint(classes):
        return True
    return node.tag == "span" and "data-line" in node.attrs


def _is_extra(node: Node, classes: list[str]) -> bool:
    """Whether it is a control, a tooltip or a line number."""
    if node.tag == "button" or not _EXTRAS.isdisjoint(classes):
        return True
    is_a_gutter = not _GUTTERS.isdisjoint(classes) or "user-select:none" in "".join(node.attrs.sget("style").split())
    return is_a_gutter and not without_marks(node.text()).strip("0123456789 \n\xa0.:")
