"""The language of a code block, wherever its highlighter has noted it."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import ancestors, classes_of

_PREFIXED = re.compile(r"(?:^|\s)(?:language-|lang-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+)([\w+#.-]+)")
_NOT_IN_A_NAME = re.compile(r"[^\w+#.-]")
_MAY_NAME_A_LANGUAGE = ("language", "syntax", "mode", "data-mode", "data-type", "data-code", "data-ext", "rel")
_NO_LANGUAGE = ("default", "none", "text", "plain", "plaintext", "txt", "undefined", "rouge", "fallback", "wrapper")
_ALIASES = {"python3": "python", **dict.fromkeys(_NO_LANGUAGE, "")}
_WELL_KNOWN = {
    *("bash", "c", "cpp", "csharp", "css", "diff", "go", "html", "java", "javascript", "js", "json", "kotlin"),
    *("mermaid", "php", "python", "r", "ruby", "rust", "sh", "shell", "sql", "swift", "toml", "typescript"),
    *("xml", "yaml"),
}
"""These names count even without a prefix such as `language-`, as in `class="python"`."""
_ANCESTORS_SEARCHED = 7
_MOST_WRAPPERS = 4


def language_of(block: Node) -> str:
    """Empty if the block names none."""
    inner = block.css_first("code")
    own = [inner, block] if inner else [block]
    for node in [*own, *_wrappers_of(block)]:
        language = _language_named_by(node)
        # Sphinx highlights its "default" as Python, and marks no token if the code turns out to be something else.
        if language == "default" and node.tag == "div" and block.css_first("span[class]"):
            return "python"
        if language:
            return _ALIASES.get(language, language)
    return _well_known_name_on(own)


def _wrappers_of(block: Node) -> list[Node]:
    near = islice(ancestors(block), _ANCESTORS_SEARCHED)
    return [node for node in near if node.tag in ("div", "figure", "td")][:_MOST_WRAPPERS]


def _language_named_by(node: Node) -> str:
    attributes = node.attributes
    language = _in_an_attribute(attributes) or _after_a_prefix(attributes) or _on_a_figure(node)
    return _NOT_IN_A_NAME.sub("", language.lower()) if language else ""


def _in_an_attribute(attributes: dict[str, str | None]) -> str:
    """An attribute such as `data-lang` may name any language. One such as `data-type` must name a well-known one."""
    for name, value in attributes.items():
        if value and name.startswith("data-") and name.endswith(("-lang", "-language", "-syntax", "-lexer")):
            return value
    named = (value for name, value in attributes.items() if name in _MAY_NAME_A_LANGUAGE and value in _WELL_KNOWN)
    return next(named, None) or ""


def _after_a_prefix(attributes: dict[str, str | None]) -> str:
    """As in `language-go` and `brush: go`."""
    found = _PREFIXED.search(f"{attributes.get('class') or ''} {attributes.get('data-syntaxhighlighter-params') or ''}")
    return found[1] if found else ""


def _on_a_figure(node: Node) -> str:
    """Hexo writes `<figure class="highlight go">`."""
    if node.tag != "figure":
        return ""
    match classes_of(node):
        case ["highlight", language]:
            return language
        case _:
            return ""


def _well_known_name_on(nodes: list[Node]) -> str:
    names = (name for node in nodes for name in [*classes_of(node), node.attrs.sget("lang")])
    return next((name for name in names if name in _WELL_KNOWN), "")
