"""Whether a media query holds on a desktop screen."""

import operator
import re
from collections.abc import Sequence

import tinycss2
from tinycss2.ast import Node as Token

from sitecrawl.extract.css.selectors import split_list

_SIZES = {"width": 1280, "height": 720, "device-width": 1280, "device-height": 720}
"""In pixels. The browser that renders pages has a window of the same size."""
_FEATURES = {
    "orientation": "landscape",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "hover": "hover",
    "pointer": "fine",
    "scripting": "enabled",
    "forced-colors": "none",
}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_LENGTH = re.compile(r"(\d*\.?\d+)(px|r?em)?")
_PIXELS_IN_AN_EM = 16


def holds(queries: str) -> bool:
    """True if the list is empty or any of its queries holds. A query that is not understood does not hold."""
    tokens = tinycss2.parse_component_value_list(queries.lower(), skip_comments=True)
    return any(map(_holds, split_list(tokens)))


def _holds(query: Sequence[Token]) -> bool:
    words = [token.value for token in query if token.type == "ident"]
    types = [word in ("all", "screen") for word in words if word not in ("not", "only", "and", "or")]
    results = types + [_condition_holds(token.content) for token in query if token.type == "() block"]
    result = any(results) if "or" in words else all(results)
    return result != ("not" in words)


def _condition_holds(tokens: Sequence[Token]) -> bool:
    if any(token.type == "() block" for token in tokens):
        return _holds(tokens)
    text = "".join(tinycss2.serialize(tokens).split())
    name, colon, value = text.partition(":")
    if name in _FEATURES:
        return not colon or value == _FEATURES[name]
    if name.startswith("min-") and colon:
        text = f"{name.removeprefix('min-')}>={value}"
    elif name.startswith("max-") and colon:
        text = f"{name.removeprefix('max-')}<={value}"
    elif colon:
        text = f"{name}={value}"
    return _range_holds(re.split(r"([<>]=?|=)", text))


def _range_holds(parts: list[str]) -> bool:
    """`parts` alternate between sizes and signs: 40em, <=, width, <, 60em."""
    sizes = [size for part in parts[::2] if (size := _pixels(part)) is not None]
    signs = parts[1::2]
    if not signs or len(sizes) != len(signs) + 1:
        return False
    return all(_COMPARISONS[sign](sizes[number], sizes[number + 1]) for number, sign in enumerate(signs))


def _pixels(text: str) -> float | None:
    length = _LENGTH.fullmatch(text)
    if length is None:
        return _SIZES.get(text)
    return float(length[1]) * (_PIXELS_IN_AN_EM if "em" in text else 1)
