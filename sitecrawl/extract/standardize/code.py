"""Whatever a highlighter made of a code block, it becomes its exact text and its language."""

import re
from itertools import islice, pairwise

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import (
    CODE,
    ancestors,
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

_GUTTERS = {
    *("linenos", "lineno", "linenodiv", "ln", "lnt", "gutter", "rouge-gutter", "hljs-ln-numbers", "blob-num", "gl"),
    *("line-numbers-rows", "line-numbers-wrapper", "linenumber", "line-number", "gutter-cell", "CodeMirror-gutters"),
}
_EXTRAS = {"viewcode-back", "copybutton", "copy-button", "copy", "sr-only", "code-annotation-anchor"}
_EXTRAS |= {"twoslash-popup-container", "twoslash-popup-code", "ttc"}
_LINES = {"line", "token-line", "code-line", "ec-line", "highlight-line", "cm-line", "giallo-l"}
_NEEDS_A_WALK = "br, div, p, li, tr, button, [data-line], [style*=user-select], " + ", ".join(
    f".{name}" for name in sorted(_GUTTERS | _EXTRAS | _LINES)
)
_WITHOUT_PRE = (
    "div.mermaid, div.fragment:has(> .line), div.syntaxhighlighter,code[class*=language-], code.hljs, code.block"
)
_LANGUAGE = re.compile(r"(?:^|\s)(?:language-|lang-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+)([\w+#.-]+)")
_MAY_NAME_A_LANGUAGE = ("language", "syntax", "mode", "data-mode", "data-type", "data-code", "data-ext", "rel")
_BLANK_LINES = re.compile(r"(?:[ \t]*\n)+")
_NO_LANGUAGE = {"default", "none", "text", "plain", "plaintext", "txt", "undefined", "rouge", "fallback", "wrapper"}
_BARE_LANGUAGES = {
    *("bash", "c", "cpp", "csharp", "css", "diff", "go", "html", "java", "javascript", "js", "json", "kotlin"),
    *(
        "mermaid",
        "php",
        "python",
        "r",
        "ruby",
        "rust",
        "sh",
        "shell",
        "sql",
        "swift",
        "toml",
        "typescript",
        "xml",
        "yaml",
    ),
}


def mark_code_blocks(root: Node) -> None:
    for block in select(root, _WITHOUT_PRE):
        is_block = block.tag != "code" or "\n" in block.text().strip()
        if is_block and not closest(block, "pre") and not block.css_first("pre"):
            _mark(block)
    for block in select(root, "pre, xmp, listing"):
        if (cell := closest(block, "td")) and _is_number_column(cell):
            remove(cell)
        elif not closest(block, "pre"):
            _mark(block)
    remove_all(root, "div[class*=language-] > :is(span.lang, .line-numbers-wrapper)")


def lift_links_from_code(root: Node) -> None:
    """A link inside inline code is turned inside out, since Markdown can only write it so."""
    for link in select(root, "code > a[href]:only-child"):
        if (code := link.parent) is not None and code.text().strip() == link.text().strip():
            outer = make(link, "a", href=link.attrs.sget("href"))
            outer.insert_child(make(link, "code", link.text()), move=True)
            replace(code, outer)


def _is_number_column(cell: Node) -> bool:
    cells = cell.parent.css("td") if cell.parent else []
    if len(cells) != 2 or cells[0].mem_id != cell.mem_id or not re.fullmatch(r"[\d\s]+", cell.text()):
        return False
    is_named = any(_GUTTERS.intersection(classes_of(node)) for node in cell.css("[class]")[:4])
    if is_named or cell.css_first("[style*=user-select]"):
        return True
    is_the_only_row = cell.parent is not None and not (beside(cell.parent, "prev") or beside(cell.parent, "next"))
    return is_the_only_row and cells[1].css_first("pre") is not None


def _remove_row_numbers(block: Node) -> None:
    """Rows that each open with an element holding the next number."""
    rows = block.css("div:has(> :first-child + *)")
    firsts = [row.first_child for row in rows]
    numbers = [node for node in firsts if node and node.is_element_node and node.text().strip().isdecimal()]
    # A highlighter marks the numbers of the code itself.
    numbers = [node for node in numbers if {"number", "hljs-number"}.isdisjoint(classes_of(node)[-1:])]
    values = [int(node.text().strip()[:9]) for node in numbers]
    if len(values) > max(1, len(rows) / 3) and all(after == before + 1 for before, after in pairwise(values)):
        for number in numbers:
            remove(number)


def _mark(block: Node) -> None:
    is_plain = next(block.iter(), None) is None or not select_first(block, _NEEDS_A_WALK)
    if not is_plain:
        _remove_row_numbers(block)
    has_changes = next(block.iter(), None) is not None and mark_changed_lines(block)
    text = block.text() if is_plain else _lines_of(block)
    # Highlighters pad with no-break spaces, which no compiler takes.
    text = text.replace("\xa0", " ").rstrip()
    if blank := _BLANK_LINES.match(text):
        text = text[blank.end() :]
    if not text:
        remove(block)
        return
    text, is_a_diff = as_a_diff(text) if has_changes else (text, False)
    code = make(block, CODE, text, language="diff" if is_a_diff else _language_of(block))
    for name, value in block.attributes.items():
        if name in ("hidden", "style", "id", "role", "aria-labelledby"):
            set_attribute(code, name, value or "")
    replace(block, code)


def _lines_of(element: Node) -> str:
    """An element that stands for a line ends with one newline, whether its markup has none, one or two."""
    text, after_line = [], False
    for child in element.iter(include_text=True):
        names = classes_of(child) if child.is_element_node else []
        if child.is_text_node or child.tag == "br":
            piece = child.text_content or "" if child.is_text_node else "\n"
            text.append(re.sub(r"\A[ \t]*\n", "", piece) if after_line else piece)
            after_line = False
        elif child.is_element_node and child.tag != "button" and not _is_extra(child, names):
            piece = _lines_of(child)
            if after_line := child.tag in ("div", "p", "li", "tr") or _is_line(child, names):
                is_mid_line = child.tag != "span" and text and text[-1] and not text[-1].endswith("\n")
                is_void = not piece and child.tag == "div" and not names and child.first_child is not None
                piece = "" if is_void else ("\n" if is_mid_line else "") + _ended_once(piece)
            text.append(piece)
    return "".join(text)


def _is_line(node: Node, names: list[str]) -> bool:
    return not _LINES.isdisjoint(names) or (node.tag == "span" and "data-line" in node.attrs)


def _is_extra(node: Node, names: list[str]) -> bool:
    if _EXTRAS.intersection(names):
        return True
    is_gutter = _GUTTERS.intersection(names) or re.search(r"user-select:\s*none", node.attrs.sget("style"))
    return bool(is_gutter) and not without_marks(node.text()).strip("0123456789 \n\xa0.:")


def _ended_once(line: str) -> str:
    return "\n" if line == "\n\n" else line.removesuffix("\n") + "\n"


def _language_of(block: Node) -> str:
    inner = block.css_first("code")
    own = [inner, block] if inner else [block]
    wrappers = [node for node in islice(ancestors(block), 7) if node.tag in ("div", "figure", "td")][:4]
    for node in [*own, *wrappers]:
        attributes = node.attributes
        named = _LANGUAGE.search(
            f"{attributes.get('class') or ''} {attributes.get('data-syntaxhighlighter-params') or ''}"
        )
        language = _language_in(attributes) or (named[1] if named else "")
        if node.tag == "figure" and len(names := classes_of(node)) == 2 and names[0] == "highlight":
            language = language or names[1]
        if language and (language := re.sub(r"[^\w+#.-]", "", language.lower())):
            # Sphinx tries Python by default, and marks no token if the code is something else.
            if language == "default" and node.tag == "div" and block.css_first("span[class]"):
                return "python"
            return "" if language in _NO_LANGUAGE else re.sub(r"^python3$", "python", language)
    bare = (name for node in own for name in [*classes_of(node), node.attrs.sget("lang")] if name in _BARE_LANGUAGES)
    return next(bare, "")


def _language_in(attributes: dict[str, str | None]) -> str:
    """An attribute that is called a language may name any. Another must name one that we know."""
    for name, value in attributes.items():
        if value and name.startswith("data-") and name.endswith(("-lang", "-language", "-syntax", "-lexer")):
            return value
    named = (value for name, value in attributes.items() if name in _MAY_NAME_A_LANGUAGE and value in _BARE_LANGUAGES)
    return next(named, None) or ""
