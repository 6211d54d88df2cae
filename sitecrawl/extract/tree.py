"""A parsed page that knows which markup it holds, so that a search skips what cannot be there.

Each part of a CSS selector costs a visit to every element. Our selectors have hundreds of parts, one for each
generator's dialect, and a page uses few of them. One pass over the page tells which.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, compress
from typing import Any

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

Need = tuple[str, str]
"""What a part of a selector needs: an attribute's name, and text in one of its values. `<` stands for the tag."""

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


@lru_cache(maxsize=10_000)
def for_lexbor(selector: str) -> str:
    """Lexbor tries `:is(main) a` only on a link's parent, but `*:is(main) a` on all its ancestors. So too with `~`."""
    return _OPENS_WITH_A_FUNCTION.sub(lambda match: match["literal"] or "*", selector)


class _Values(dict[str, str]):
    """For each attribute name, all its values on the page as one lower-case string, built on first use."""

    def __init__(self) -> None:
        self.sets = defaultdict[str, set[str]](set)

    def __missing__(self, name: str) -> str:
        text = self[name] = f" {' '.join(self.sets[name]).lower()}" if name in self.sets else ""
        return text


class Tree(LexborHTMLParser):
    """Code that adds a tag or attribute must call `note` or `note_all`, or selectors miss it. dom.py does so."""

    def __init__(self, html: str) -> None:
        super().__init__(html)
        self._values = _Values()
        self._narrowed: dict[str, str] = {}
        if self.root:
            self.note_all(self.root)

    def note_all(self, root: Node) -> None:
        one_of_each_tag, values = {}, defaultdict[str, set[str]](set)
        for node in root.traverse():
            one_of_each_tag[node.tag_id] = node
            attributes = node.attributes
            for name in attributes:
                values[name].add(attributes[name] or "")
        sets = self._values.sets
        sets["<"] |= {f"<{node.tag}>" for node in one_of_each_tag.values()}
        for name, found in values.items():
            # A selector for `href` also finds SVG's `xlink:href`.
            sets[name.rpartition(":")[2].lower()] |= found
        self._values.clear()
        self._narrowed.clear()

    def note(self, name: str, value: str) -> None:
        if value not in (known := self._values.sets[name]):
            known.add(value)
            # The cached selectors can only be stale if one of them has looked at this attribute.
            if name in self._values:
                del self._values[name]
                self._narrowed.clear()

    def values_of(self, attribute: str) -> set[str]:
        return self._values.sets.get(attribute, set())

    def attribute_names(self) -> list[str]:
        return list(self._values.sets)

    def names(self) -> frozenset[str]:
        """Each `tag`, `.class`, `#id` and `[attribute` on the page, in lower case."""
        tags = (tag.strip("<>") for tag in self.values_of("<"))
        classes = (f".{name}" for name in self._values["class"].split())
        ids = (f"#{name}" for name in self._values["id"].split())
        return frozenset(chain(tags, classes, ids, (f"[{name}" for name in self._values.sets)))

    def css_as_written(self, query: str) -> list[Node]:
        """Runs a selector without narrowing it. For a site's or a user's selector, which `narrow` may misparse."""
        return super().css(for_lexbor(query))

    def narrow(self, selector: str) -> str:
        """The alternatives of one of our own selectors that can match on this page. Empty if none can."""
        if selector not in self._narrowed:
            values = self._values
            are_met = tuple([text in values[name] for name, text in _needs_of(selector)])
            self._narrowed[selector] = _narrowed(selector, are_met)
        return self._narrowed[selector]

    def css(self, query: str) -> list[Node]:
        return super().css(query) if (query := self.narrow(query)) else []

    def css_first(self, query: str, *args: Any, **kwargs: Any) -> Any:
        return super().css_first(query, *args, **kwargs) if (query := self.narrow(query)) else None


def _need_of(token: re.Match[str]) -> Need | None:
    if token["attribute"]:
        return token["attribute"].lower(), (token["value"] or " ").lower()
    name = (token["name"] or "").lower()
    return {"": ("<", f"<{name}>"), ".": ("class", name), "#": ("id", name)}.get(token["sign"])


@lru_cache(maxsize=1000)
def _needs_of(selector: str) -> tuple[Need, ...]:
    return tuple(dict.fromkeys(filter(None, map(_need_of, _TOKEN.finditer(selector)))))


@lru_cache(maxsize=10_000)
def _narrowed(selector: str, are_met: tuple[bool, ...]) -> str:
    met = tuple(compress(_needs_of(selector), are_met))
    return for_lexbor(_alternatives(_TOKEN.finditer(f"{selector})"), met))


def _alternatives(tokens: Iterator[re.Match[str]], met: tuple[Need, ...] | None) -> str:
    """Reads a list of selectors up to its closing bracket, and keeps those whose needs are all in `met`.

    If `met` is None, as it is inside `:not()`, all are kept.
    """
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
            inner = _alternatives(tokens, met if token["function"] in ("is", "has") else None)
            text += f"{token[0]}{inner})"
            can_match &= bool(inner)
        else:
            text += token[0]
            can_match &= _is_met(_need_of(token), met)
    return ", ".join(kept)


def _is_met(need: Need | None, met: tuple[Need, ...] | None) -> bool:
    return need is None or met is None or need in met
