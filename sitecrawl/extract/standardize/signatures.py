"""An API signature becomes one piece of code, however its generator laid it out."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import CODE, HEADINGS, SIGNATURE, closest, make, names_of, replace, select, text_of

_NAMED = (
    ":is(div, p, li, table, h2, h3, h4, h5, h6):is([class*=signature], [class*=proto], [class*=declaration],"
    "[class*=code-header], [class*=memname])"
)
_NAMES = {"signature", "proto", "prototype", "funcprototype", "declaration", "memname"}
_HOLDS_MORE = f"p, ul, ol, dl, img, th, {CODE}, {', '.join(HEADINGS)}"
_LOOKS_LIKE_CODE = re.compile(r"\w[(<]|::|[-=]>|\w\??: [\w\[({]|\w = \S|\b(?:public|protected|static|typedef|const) \w")
_SPACE_IN_A_CALL = re.compile(r" (?=[,)])|(?<=\() |(?<=\w) (?=\((?!\*))")
_LONGEST_SIGNATURE = 2000


def mark_signatures(root: Node) -> None:
    for term in select(root, "dt.sig, dt:has(> .descname)"):
        replace(term, make(term, SIGNATURE, text_of(term)))
    for table in select(root, "table:not(:has(th, table))"):
        if _is_a_call(table):
            replace(table, make(table, CODE, _SPACE_IN_A_CALL.sub("", _line_of(table)), language=""))
    for node in reversed(select(root, _NAMED)):
        if node.tag in HEADINGS:
            _set_heading_as_code(node)
        elif names_of(node) & _NAMES and _is_one_declaration(node):
            replace(node, make(node, CODE, _line_of(node), language=""))


def _set_heading_as_code(heading: Node) -> None:
    names = names_of(heading)
    is_a_signature = "signature" in names or {"code", "header"} <= names
    if is_a_signature and (text := _line_of(heading)):
        heading.inner_html = ""
        heading.insert_child(make(heading, "code", text), move=True)


def _is_a_call(table: Node) -> bool:
    """True if the cells read as one signature, `type name ( parameters )`, and one in the first row ends in "("."""
    first_row = table.css_first("tr")
    if first_row is None or not any(cell.text().rstrip().endswith("(") for cell in first_row.iter()):
        return False
    text = text_of(table)
    return len(text) < _LONGEST_SIGNATURE and text.count("(") == text.count(")") and not table.css_first(_HOLDS_MORE)


def _is_one_declaration(node: Node) -> bool:
    """The class alone is not enough, since the end of a letter or a forum post is called a signature too."""
    if node.css_first(_HOLDS_MORE) or closest(node, "td"):
        return False
    text = text_of(node)
    if not 0 < len(text) < _LONGEST_SIGNATURE:
        return False
    return "memname" in names_of(node) or bool(node.css_first("a, span") and _LOOKS_LIKE_CODE.search(text))


def _line_of(node: Node) -> str:
    """The text of `node` on one line, with a space where a cell or a line began."""
    for part in node.css("td, div, br"):
        if part.mem_id != node.mem_id:
            part.insert_before(" ")
    return text_of(node).replace("\u200b", "")
