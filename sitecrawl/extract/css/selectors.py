"""What a sheet's selector needs of a page, and how specific it is. The HTML parser does the matching."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import tinycss2
from tinycss2.ast import Node as Token

_AN_ID, _A_CLASS, _A_TAG = 1_000_000, 1_000, 1
_PSEUDO_ELEMENTS = ("before", "after", "first-line", "first-letter")


class Selector(NamedTuple):
    """One selector of a list."""

    text: str
    """The selector without its pseudo-element."""
    specificity: int
    needs: frozenset[str]
    """The `.class`, `#id`, `[attribute` and `tag` names that a page must have for it to match, in lower case."""
    subject: frozenset[str]
    """The names in `needs` that the styled element itself must have: `a` and `.x` in `nav a.x`."""
    pseudo_element: str


def selectors_in(tokens: Sequence[Token]) -> list[Selector]:
    return [_selector(part) for part in split_list(tokens)]


def split_list(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    part: list[Token] = []
    for token in tokens:
        if token == ",":
            yield part
            part = []
        elif token.type != "comment":
            part.append(token)
    yield part


def _selector(tokens: list[Token]) -> Selector:
    while tokens and tokens[-1].type == "whitespace":
        tokens.pop()
    specificity, needs, subject = 0, set[str](), set[str]()
    for number, token in enumerate(tokens):
        if pseudo_element := _pseudo_element_at(tokens, number):
            text = tinycss2.serialize(tokens[:number])
            return Selector(text, specificity, frozenset(needs), frozenset(subject), pseudo_element)
        if token.type == "whitespace" or token in (">", "+", "~"):
            subject = set()
        weight, name = _simple_selector(token, tokens[number - 1] if number else None)
        specificity += weight
        if name:
            needs.add(name)
            subject.add(name)
    return Selector(tinycss2.serialize(tokens).strip(), specificity, frozenset(needs), frozenset(subject), "")


def _pseudo_element_at(tokens: list[Token], number: int) -> str:
    if tokens[number] != ":" or number + 1 == len(tokens):
        return ""
    following = tokens[number + 1]
    if following == ":":
        return str(tinycss2.serialize(tokens[number + 2 :])) or ":"
    return str(following.value) if following.type == "ident" and following.value in _PSEUDO_ELEMENTS else ""


def _simple_selector(token: Token, before: Token | None) -> tuple[int, str]:
    """The token's specificity, and the name that it adds to `Selector.needs`, if any."""
    if token.type == "hash":
        return _AN_ID, f"#{token.value.lower()}"
    if token.type == "[] block":
        names = [each.lower_value for each in token.content if each.type == "ident"]
        return _A_CLASS, f"[{names[0]}" if names else ""
    if token.type == "function":
        return _specificity_of_function(token), ""
    if token.type != "ident":
        return 0, ""
    if before == ".":
        return _A_CLASS, f".{token.value.lower()}"
    return (_A_CLASS, "") if before == ":" else (_A_TAG, token.lower_value)


def _specificity_of_function(token: Token) -> int:
    if token.lower_name in ("is", "not", "has"):
        return max(selector.specificity for selector in selectors_in(token.arguments))
    return 0 if token.lower_name == "where" else _A_CLASS
