"""A parsed page that knows which markup it holds, so that a search skips what cannot be there."""

from collections import defaultdict
from itertools import chain
from typing import Any

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.narrowing import KNOWN_NEEDS, TAG, for_lexbor, narrowed, needs_of


class Tree(LexborHTMLParser):
    """Code that adds a tag or attribute must call `note` or `note_all`, or selectors miss it. dom.py does so."""

    def __init__(self, html: str) -> None:
        super().__init__(html)
        self._values = defaultdict[str, set[str]](set)
        self._checked = 0
        """The needs that have been looked for on this page. `_unmet` are those that were not found."""
        self._unmet = 0
        if self.root:
            self.note_all(self.root)

    def note_all(self, root: Node) -> None:
        one_of_each_tag, values = {}, defaultdict[str, set[str]](set)
        for node in root.traverse():
            one_of_each_tag[node.tag_id] = node
            attributes = node.attributes
            for name in attributes:
                values[name].add(attributes[name] or "")
        self._values[TAG] |= {f"<{node.tag}>" for node in one_of_each_tag.values()}
        for name, found in values.items():
            # A selector for `href` also finds SVG's `xlink:href`.
            self._values[name.rpartition(":")[2].lower()] |= found
        self._check_needs()

    def note(self, name: str, value: str) -> None:
        if value not in (known := self._values[name]):
            known.add(value)
            self._unmet &= ~KNOWN_NEEDS.met_by(name, {value})

    def values_of(self, attribute: str) -> set[str]:
        return self._values.get(attribute, set())

    def attribute_names(self) -> list[str]:
        return list(self._values)

    def names(self) -> frozenset[str]:
        """Each `tag`, `.class`, `#id` and `[attribute` on the page, in lower case."""
        tags = [tag.strip("<>") for tag in self.values_of(TAG)]
        classes = [f".{name}" for name in self._words_in("class")]
        ids = [f"#{name}" for name in self._words_in("id")]
        return frozenset(chain(tags, classes, ids, [f"[{name}" for name in self._values]))

    def css_as_written(self, query: str) -> list[Node]:
        """Runs a selector without narrowing it. For a site's or a user's selector, which `narrow` may misparse."""
        return super().css(for_lexbor(query))

    def narrow(self, selector: str) -> str:
        """The alternatives of one of our own selectors that can match on this page. Empty if none can."""
        needs = needs_of(selector)
        if needs & self._checked != needs:  # This process had not used the selector before.
            self._check_needs()
        return narrowed(selector, needs & self._unmet)

    def css(self, query: str) -> list[Node]:
        return super().css(query) if (query := self.narrow(query)) else []

    def css_first(self, query: str, *args: Any, **kwargs: Any) -> Any:
        return super().css_first(query, *args, **kwargs) if (query := self.narrow(query)) else None

    def _check_needs(self) -> None:
        self._checked = self._unmet = KNOWN_NEEDS.all
        for name, values in self._values.items():
            self._unmet &= ~KNOWN_NEEDS.met_by(name, values)

    def _words_in(self, attribute: str) -> list[str]:
        return " ".join(self.values_of(attribute)).lower().split()
