"""What a page says of itself in JSON-LD, in schema.org's terms."""

import json
from collections.abc import Iterator
from typing import Any

from sitecrawl.extract.tree import Tree
from sitecrawl.text.plain import one_line

Thing = dict[str, Any]

ARTICLES = ("Article", "BlogPosting", "NewsArticle", "ScholarlyArticle", "Report", "Recipe", "ReportageNewsArticle")


class LinkedData:
    """The things that a page describes. Any value may be missing, a list, or of a wrong type."""

    def __init__(self, tree: Tree) -> None:
        self.things = list(_things_in(tree))
        self.types = {kind for thing in self.things for kind in self.texts(thing, "@type")}

    def of_type(self, *types: str) -> list[Thing]:
        return [thing for thing in self.things if not set(types).isdisjoint(self.texts(thing, "@type"))]

    def parts(self, thing: Thing, name: str) -> list[Thing]:
        """The objects under `name`. A reference such as `{"@id": "#author"}` is resolved."""
        return [self._referred_to_by(part) | part for part in _as_list(thing.get(name)) if isinstance(part, dict)]

    def _referred_to_by(self, part: Thing) -> Thing:
        if "@id" not in part:
            return {}
        return next((thing for thing in self.things if thing.get("@id") == part["@id"]), {})

    def texts(self, thing: Thing, name: str) -> list[str]:
        """The values under `name`, or the names of the things there."""
        values = [*_as_list(thing.get(name)), *(part.get("name") for part in self.parts(thing, name))]
        return [text for value in values if type(value) in (str, int) and (text := one_line(str(value)))]

    def first(self, things: list[Thing], name: str) -> str:
        return next((text for thing in things for text in self.texts(thing, name)), "")


def _things_in(tree: Tree) -> Iterator[Thing]:
    for script in tree.css("script[type='application/ld+json']"):
        try:
            # Decimals are read as text, so that a price of 24.00 keeps its zeros.
            data = json.loads(script.text(), strict=False, parse_float=str)
        except (ValueError, RecursionError):
            continue
        for thing in _as_list(data):
            graph = thing.get("@graph") if isinstance(thing, dict) else None
            yield from (each for each in _as_list(graph or thing) if isinstance(each, dict))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
