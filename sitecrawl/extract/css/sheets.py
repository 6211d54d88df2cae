"""Parses a style sheet, and keeps the rules that affect a page's text."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import tinycss2
from tinycss2.ast import Node as Token

from sitecrawl.extract.css import media
from sitecrawl.extract.css.looks import PROPERTIES, TAGS, Look, Said
from sitecrawl.extract.css.selectors import Selector, selectors_in, split_list
from sitecrawl.web.urls import resolve

_SHEETS_KEPT = 128
_OUTSIDE_LAYERS = 10_000
_MOST_SELECTORS = 1_000
_DRAWN = (Look.TICK, Look.CROSS)
_PARENT = re.compile(r"(?<!\\)&")
# A highlighter's rule, such as `.highlight .k`. There are dozens, each slow to match, and code needs no emphasis.
_A_TOKEN_OF_CODE = re.compile(r"\.[\w-]+ \.[a-z][a-z1]?")
# These states are all rewritten to :hover, the only one that the HTML parser knows. It never matches.
_STATE = re.compile(r"(?<!\\):(?:hover|focus(?:-within|-visible)?|active|target|visited)\b")
# The states in which a control has been used to show something.
_OPENED = re.compile(r"(?<!:not\()(?<!\\)(?::hover|:checked|\[open\]|\[aria-(?:expanded|selected)=\W?true\W?\])")


class StyleRule(NamedTuple):
    """What one selector says about one look."""

    rank: tuple[bool, int, int]
    """Whether the rule is `!important`, its cascade layer and its specificity."""
    order: int
    look: Look
    value: int
    selector: Selector


class Sheet:
    """A sheet's rules, each filed under one of the names that it needs."""

    def __init__(self, text: str) -> None:
        self._rules = defaultdict[str, list[StyleRule]](list)
        self._layers: dict[str, int] = {}
        self._order = 0
        self._read(tinycss2.parse_stylesheet(text, skip_comments=True, skip_whitespace=True), [], _OUTSIDE_LAYERS)

    def rules_for(self, names: frozenset[str]) -> Iterator[StyleRule]:
        """The rules that can match on a page with these names. See `Selector.needs`."""
        for name in self._rules.keys() & (names | {""}):
            yield from (rule for rule in self._rules[name] if rule.selector.needs <= names)

    def _read(self, nodes: Iterable[Token], selectors: list[str], layer: int) -> None:
        """`selectors` are those of the enclosing rule, since CSS rules can nest."""
        nodes = list(nodes)
        if said := list(_said_by(nodes)):
            for text in selectors:
                self._add(_STATE.sub(":hover", text), said, layer)
        for node in nodes:
            if node.type == "qualified-rule" and _may_affect_text(node.content):
                self._read(_contents_of(node), _nested(node.prelude, selectors), layer)
            elif node.type == "at-rule":
                self._read_at_rule(node, selectors, layer)

    def _read_at_rule(self, node: Token, selectors: list[str], layer: int) -> None:
        keyword, prelude = node.lower_at_keyword, tinycss2.serialize(node.prelude).strip()
        if keyword == "layer":
            for name in prelude.split(","):
                layer = self._layers.setdefault(name.strip(), len(self._layers))
        if node.content and _at_rule_applies(keyword, prelude):
            self._read(_contents_of(node), selectors, layer)

    def _add(self, text: str, said: list[tuple[Look, int, bool]], layer: int) -> None:
        selector = _parsed(text)
        is_never_at_rest = ":hover" in text and "(" not in text
        for look, value, is_important in said:
            if _is_about(selector, look) and not is_never_at_rest:
                self._file(StyleRule((is_important, layer, selector.specificity), self._order, look, value, selector))
        shows = any(look is Look.HIDDEN and not value for look, value, _ in said)
        if shows and not selector.pseudo_element and _OPENED.search(text):
            at_rest = _parsed(_OPENED.sub(":not(:hover)", text))
            self._file(StyleRule((False, 0, 0), self._order, Look.SHOWN_BY_A_CONTROL, True, at_rest))

    def _file(self, rule: StyleRule) -> None:
        self._order += 1
        # `min` prefers an id or a class to a tag. They are rarer, so fewer pages have to check the rule.
        self._rules[min(rule.selector.needs, default="")].append(rule)


@lru_cache(maxsize=_SHEETS_KEPT)
def compiled(text: str | bytes) -> Sheet:
    """`text` is CSS, or CSS compressed with zlib."""
    try:
        return Sheet(text if isinstance(text, str) else zlib.decompress(text).decode())
    except RecursionError:
        return Sheet("")


@lru_cache(maxsize=10_000)
def said_by_attribute(style: str) -> Said:
    nodes = tinycss2.parse_blocks_contents(style, skip_comments=True, skip_whitespace=True)
    return {look: value for look, value, _ in _said_by(nodes)}


def imports_of(text: str, url: str) -> tuple[str, ...]:
    """The URLs of the sheets that it imports for a desktop screen."""
    if "@import" not in text.lower():
        return ()
    rules = tinycss2.parse_stylesheet(text, skip_comments=True, skip_whitespace=True)
    imports = (_imported(rule) for rule in rules if rule.type == "at-rule" and rule.lower_at_keyword == "import")
    return tuple(filter(None, (resolve(reference, url) for reference in imports if reference)))


def _imported(rule: Token) -> str:
    """The URL in an `@import`, as written. Empty if the import is for other media."""
    tokens = [token for token in rule.prelude if token.type not in ("whitespace", "comment")]
    if not tokens or not media.holds(_media_queries_in(tokens[1:])):
        return ""
    parts = tokens[0].arguments if tokens[0].type == "function" else tokens[:1]
    return next((str(part.value) for part in parts if part.type in ("url", "string")), "")


def _media_queries_in(conditions: list[Token]) -> str:
    """An import's conditions without `layer`, `layer()` and `supports()`."""
    words = (token.serialize() for token in conditions if token.type != "function")
    return " ".join(word for word in words if word != "layer")


def _at_rule_applies(keyword: str, prelude: str) -> bool:
    if keyword == "media":
        return media.holds(prelude)
    if keyword == "supports":
        return not prelude.startswith("not")
    return keyword == "layer"


def _contents_of(rule: Token) -> list[Token]:
    return list(tinycss2.parse_blocks_contents(rule.content, skip_comments=True, skip_whitespace=True))


def _may_affect_text(content: list[Token]) -> bool:
    """A quick test that saves parsing most rules."""
    return any(
        token.type == "{} block" or (token.type == "ident" and token.lower_value in PROPERTIES) for token in content
    )


def _nested(prelude: list[Token], outer: list[str]) -> list[str]:
    """A rule's selectors, each joined to each of those that it is nested in."""
    own = [str(tinycss2.serialize(part)).strip() for part in split_list(prelude)]
    if not outer:
        return own
    joined = (text if "&" in text else f"& {text}" for text in own)
    parents = [parent.replace("\\", "\\\\") for parent in outer]  # `sub` reads backslashes in a replacement.
    selectors = (_PARENT.sub(parent, text) for text in joined for parent in parents)
    return list(islice(selectors, _MOST_SELECTORS))


def _parsed(text: str) -> Selector:
    return selectors_in(tinycss2.parse_component_value_list(text))[0]


def _said_by(nodes: Iterable[Token]) -> Iterator[tuple[Look, int, bool]]:
    """Each look that the declarations set, with its value and whether it is `!important`."""
    for node in nodes:
        if node.type == "declaration" and node.lower_name in PROPERTIES:
            value = tinycss2.serialize(token for token in node.value if token.type != "comment")
            said = PROPERTIES[node.lower_name](value.strip().lower())
            yield from ((look, each, node.important) for look, each in said.items())


def _is_about(selector: Selector, look: Look) -> bool:
    """Whether the selector can give an element that look. Only ticks and crosses come from a `::before`."""
    pseudo_element = "before" if look in _DRAWN else ""
    if not selector.text or selector.pseudo_element != pseudo_element:
        return False
    if look in (Look.BOLD, Look.ITALIC) and _A_TOKEN_OF_CODE.fullmatch(selector.text):
        return False
    tags = [name for name in selector.subject if name[0].isalpha()]
    return look not in TAGS or not tags or tags[0] in TAGS[look]
