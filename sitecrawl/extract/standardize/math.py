"""A formula becomes its TeX, once, however many copies its renderer left."""

import re
import string

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import (
    MATH,
    ancestors,
    classes_of,
    closest,
    elements_in,
    make,
    remove,
    remove_all,
    replace,
    select,
    select_first,
    text_of,
)

_WRAPPERS = {"katex", "katex-display", "mwe-math-element", "MathJax"}
_MATHJAX_COPIES = ".MathJax_Preview, .MathJax_Display, [id^=MathJax-Element][id$=Frame]"
_DELIMITED = re.compile(r"\\\((?P<inline>.+?)\\\)|\\\[(?P<display>.+?)\\\]|\$\$(?P<dollars>.+?)\$\$", re.DOTALL)
_DELIMITERS = ((r"\(", r"\)", False), (r"\[", r"\]", True), ("$$", "$$", True), ("$", "$", False))
"""What opens a formula, what closes it, and whether it is then set on a line of its own."""
_BINOMIAL = re.compile(r"\( \{([^{}]*) \\atop ([^{}]*)\} \)")
_LONGEST_TEXT = 20_000
_MATHML = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msub": "{0}_{{{1}}}",
    "munder": "{0}_{{{1}}}",
    "msup": "{0}^{{{1}}}",
    "mover": "{0}^{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
}
_ACCENTS_OVER = {
    **dict.fromkeys("→⃗", "vec"),
    **dict.fromkeys("^ˆ̂", "hat"),
    **dict.fromkeys("~˜∼̃", "tilde"),
    **dict.fromkeys("¯‾―ˉ_̄", "overline"),
    **dict.fromkeys("˙.̇", "dot"),
    "¨": "ddot",
    "ˇ": "check",
    "˘": "breve",
    "⏞": "overbrace",
}
_ACCENTS_UNDER = {**dict.fromkeys("_¯‾―̲", "underline"), "⏟": "underbrace"}
_ENCLOSURES = {"top": "overline", "bottom": "underline", "radical": "sqrt", "updiagonalstrike": "cancel"}


def mark_math(root: Node) -> None:
    for node in select(root, "math, script[type^='math/tex'], .math, .arithmatex"):
        if node.tag == "script":
            _mark(node, node.text(), "display" in node.attrs.sget("type"))
        elif node.tag == "math":
            _mark_mathml(node)
        elif node.tag == "img":
            _mark(node, node.attrs.sget("alt"), is_display=False)
        elif not node.css_first("math, script"):
            _mark_source(node)
    if select_first(root, MATH):
        remove_all(root, _MATHJAX_COPIES)
    if root.parser.css_first("script[src*=mathjax i], script[src*=katex i], script[src*=tex-mml], #MathJax-script"):
        _mark_in_prose(root)


def _mark(node: Node, tex: str, is_display: bool) -> None:
    if tex.strip():
        replace(node, make(node, MATH, tex.strip(), mode="display" if is_display else "inline"))


def _mark_mathml(math: Node) -> None:
    wrappers = [node for node in ancestors(math) if node.tag == "mjx-container" or _WRAPPERS & set(classes_of(node))]
    outermost = wrappers[-1] if wrappers else math
    # MathJax 2 keeps the same formula in a script, which is marked instead.
    if wrappers and outermost.attrs.sget("id").startswith("MathJax-Element"):
        return
    is_display = math.attrs.sget("display") == "block" or any("katex-display" in classes_of(node) for node in wrappers)
    _mark(outermost, _tex_of_formula(math), is_display)


def _tex_of_formula(math: Node) -> str:
    """The author's own TeX if the renderer kept it, and otherwise a translation of the MathML."""
    if annotation := math.css_first("annotation[encoding*=tex i]"):
        return annotation.text()
    return math.attrs.sget("alttext") or _BINOMIAL.sub(r"\\binom{\1}{\2}", _tex_of(math))


def _tex_of(node: Node) -> str:
    parts = [_tex_of(child) for child in elements_in(node) if child.tag != "annotation"]
    return _composed(node, parts) or text_of(node)


def _composed(node: Node, parts: list[str]) -> str:
    """The TeX of a MathML element, given that of its children."""
    match node.tag, parts:
        case "mover", [base, sign] if sign in _ACCENTS_OVER:
            return _command(_ACCENTS_OVER[sign], base)
        case "munder", [base, sign] if sign in _ACCENTS_UNDER:
            return _command(_ACCENTS_UNDER[sign], base)
        case "mfrac", [top, bottom] if _is_zero(node.attrs.sget("linethickness")):
            return rf"{{{top} \atop {bottom}}}"
        case "menclose", _:
            return _command(_ENCLOSURES.get(node.attrs.sget("notation"), "boxed"), " ".join(parts))
        case "msqrt", _:
            return _command("sqrt", " ".join(parts))
        case "mfenced", _:
            return _in_brackets(node, ", ".join(parts))
        case "mtable", _:
            return r"\begin{matrix} " + r" \\ ".join(parts) + r" \end{matrix}"
        case "mtr", _:
            return " & ".join(parts)
        case str(tag), _ if tag in _MATHML:
            # The empty strings stand in for children that are missing.
            return _MATHML[tag].format(*parts, "", "", "")
        case _:
            return " ".join(parts)


def _command(name: str, argument: str) -> str:
    return rf"\{name}{{{argument}}}"


def _in_brackets(fenced: Node, tex: str) -> str:
    opening, closing = fenced.attrs.get("open", "("), fenced.attrs.get("close", ")")
    return f"{opening or ''} {tex} {closing or ''}"


def _is_zero(length: str) -> bool:
    return length.startswith("0") and not length.rstrip(string.ascii_lowercase).strip("0.")


def _mark_source(node: Node) -> None:
    """Sphinx, MkDocs and Pandoc leave the TeX for a script to typeset."""
    number = node.css_first(".eqno")
    source = node.text().replace(number.text() if number else "", "", 1).strip()
    if source.startswith(r"\begin{"):
        _mark(node, source, is_display=True)
        return
    for opening, closing, is_display in _DELIMITERS:
        if source.startswith(opening) and source.endswith(closing):
            _mark(node, source[len(opening) : -len(closing)], is_display)
            return


def _mark_in_prose(root: Node) -> None:
    """Find the formulas that the page's MathJax or KaTeX script would."""
    for node in [node for node in root.traverse(include_text=True) if node.is_text_node]:
        text = node.text_content or ""
        if len(text) >= _LONGEST_TEXT or not _DELIMITED.search(text):
            continue
        if not closest(node, "pre", "code", "script", "style", "textarea", MATH):
            _split_at_formulas(node, text)


def _split_at_formulas(node: Node, text: str) -> None:
    at = 0
    for formula in _DELIMITED.finditer(text):
        node.insert_before(text[at : formula.start()])
        tex = formula["inline"] or formula["display"] or formula["dollars"]
        node.insert_before(make(node, MATH, tex, mode="inline" if formula["inline"] else "display"), move=True)
        at = formula.end()
    node.insert_before(text[at:])
    remove(node)
