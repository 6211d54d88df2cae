"""Narrows one of our CSS selectors to the alternatives that can match on a page.

Each part of a selector costs a visit to every element. Our selectors have hundreds of parts, one for each
generator's dialect, and a page uses few of them.

A part has a *need*: some text in a value of one attribute. `div` needs `<div>` in the made-up attribute `<`.
Each need is given a bit, so that a set of needs is an int, and is quick to compare and to look up.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import count

TAG = "<"

_TOKEN = re.compile(
    r"""  :(?P<function>[\w-]+)\(
        | \[ (?P<attribute>[\w-]+) (?: [~|^$*]?= (?P<quote>['"]?) (?P<value>.*?) (?P=quote) (?:[ ]i)? )? \]
        | (?P<sign>[.#:]?) (?P<name>[\w-]+)
        | . """,
    re.VERBOSE,
)
_OPENS_WITH_A_FUNCTION = re.compile(
    r"""  (?P<literal> "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | \\(?:[\da-fA-F]{1,6}\s?|.) :? )
        | (?<![^\s>+~,(]) (?=:[\w-]+\() """,
    re.VERBOSE,
)


class KnownNeeds:
    """The needs of all the selectors that this process has used."""

    def __init__(self) -> None:
        self.all = 0
        self._by_attribute = defaultdict[str, list[tuple[str, int]]](list)
        self._numbers = count()

    def add(self, attribute: str, text: str) -> int:
        bit = 1 << next(self._numbers)
        self._by_attribute[attribute].append((text, bit))
        self.all |= bit
        return bit

    def met_by(self, attribute: str, values: set[str]) -> int:
        needs = self._by_attribute.get(attribute)
        if not needs:
            return 0
        joined = f" {' '.join(values).lower()}"
        return sum([bit for text, bit in needs if text in joined])


KNOWN_NEEDS = KnownNeeds()
_bit_of = cache(KNOWN_NEEDS.add)


@lru_cache(maxsize=10_000)
def for_lexbor(selector: str) -> str:
    """Lexbor tries `:is(main) a` only on a link's parent, but `*:is(main) a` on all its ancestors. So too with `~`."""
    return _OPENS_WITH_A_FUNCTION.sub(lambda match: match["literal"] or "*", selector)


@lru_cache(maxsize=1000)
def needs_of(selector: str) -> int:
    return sum(set(map(_need_of, _TOKEN.finditer(selector))))


@lru_cache(maxsize=10_000)
def narrowed(selector: str, unmet: int) -> str:
    """The selector without the alternatives that have one of the `unmet` needs. Empty if none is left."""
    return for_lexbor(_alternatives(_TOKEN.finditer(f"{selector})"), unmet))


def _need_of(token: re.Match[str]) -> int:
    """0 for a token that needs nothing, such as `>` or `:first-child`."""
    if token["attribute"]:
        return _bit_of(token["attribute"].lower(), (token["value"] or " ").lower())
    name = (token["name"] or "").lower()
    match token["sign"]:
        case "":
            return _bit_of(TAG, f"<{name}>")
        case ".":
            return _bit_of("class", name)
        case "#":
            return _bit_of("id", name)
        case _:
            return 0


def _alternatives(tokens: Iterator[re.Match[str]], unmet: int) -> str:
    """Reads a list of selectors up to its closing bracket, and keeps those that can match."""
    kept: list[str] = []
    text, can_match = "", True
    for token in tokens:
        if token[0] in (",", ")"):
            if can_match:
                kept.append(text.strip())
            if token[0] == ")":
                break
            text, can_match = "", True
        elif token["function"]:
            # Inside `:not()`, all are kept.
            inner = _alternatives(tokens, unmet if token["function"] in ("is", "has") else 0)
            text += f"{token[0]}{inner})"
            can_match &= bool(inner)
        else:
            text += token[0]
            can_match &= not _need_of(token) & unmet
    return ", ".join(kept)
