"""Finds content that a page holds twice: for another screen size, as an editor's raw text, or to loop a carousel."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Cut, drop
from sitecrawl.extract.dom import CODE, ancestors, elements_in, names_of, select
from sitecrawl.text.markdown import LINK_TARGET
from sitecrawl.text.plain import WORD

_CLONES = ":is(div, li, ul, figure, article):is([class*=clone], [class*=duplicate], [aria-hidden=true], [inert])"
# Raw Markdown also holds the addresses of its links, and the languages of its code.
_NOT_SHOWN = re.compile(rf"{LINK_TARGET.pattern}|^```.*", re.MULTILINE)
_FEWEST_WORDS = 2
_SHARE_IN_THE_SAME_ORDER = 0.9


class ShownText:
    """The text under a root that is outside the given hidden elements."""

    def __init__(self, root: Node, hidden: list[Node]) -> None:
        self._root = root
        self._hidden = {node.mem_id for node in hidden}
        self._above_hidden = {above.mem_id for node in hidden for above in ancestors(node)}

    def holds(self, node: Node) -> bool:
        """Whether the shown text has every word of `node`, nearly all of them in the same order."""
        if node.css_first(CODE):  # In code, punctuation matters too, so equal words prove nothing.
            return False
        words = WORD.findall(_NOT_SHOWN.sub(" ", node.text(separator="\n")))
        if len(words) < _FEWEST_WORDS or not self._distinct_words.issuperset(words):
            return False
        found = sum(pair in self._pairs for pair in pairwise(words))
        return found >= _SHARE_IN_THE_SAME_ORDER * (len(words) - 1)

    @cached_property
    def _words(self) -> list[str]:
        return WORD.findall(" ".join(self._texts_in(self._root)))

    @cached_property
    def _distinct_words(self) -> set[str]:
        return set(self._words)

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(self._words))

    def _texts_in(self, parent: Node) -> Iterator[str]:
        for child in parent.iter(include_text=True):
            if child.mem_id in self._hidden:
                continue
            if child.mem_id in self._above_hidden:
                yield from self._texts_in(child)
            else:
                yield child.text(separator=" ")


def drop_clones(root: Node) -> None:
    """Drop a slide that is marked as a clone or as hidden, if a sibling has the same text and images."""
    marked = {node.mem_id: node for node in select(root, _CLONES)}
    parents = {node.parent.mem_id: node.parent for node in marked.values() if node.parent is not None}
    for parent in parents.values():
        seen: set[tuple[str, ...]] = set()
        # The originals come first, so that they are the ones to stay.
        for slide in sorted(elements_in(parent), key=lambda slide: (_is_named_a_clone(slide), slide.mem_id in marked)):
            content = _content_of(slide)
            if content in seen and any(content) and slide.mem_id in marked:
                drop(slide, Cut.SECOND_COPY)
            seen.add(content)


def _is_named_a_clone(slide: Node) -> bool:
    return bool(names_of(slide) & {"clone", "cloned", "duplicate"})


def _content_of(slide: Node) -> tuple[str, ...]:
    return "".join(slide.text().split()), *(image.attrs.sget("src") for image in slide.css("img"))
