"""The theme's parts inside the content element: what stands in the same place on nearly every page."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sitecrawl.extract.dom import HEADINGS
from sitecrawl.extract.layout.evidence import Evidence
from sitecrawl.extract.layout.sketch import Box, Kind
from sitecrawl.models import LayoutRule

MAX_UNLINKED_CHARS = 300
"""In a menu or a pager."""

_NEARLY_ALL = 0.85
_OFTEN = 0.5
_SLACK_FOR_A_KNOWN_PART = 0.15
_PAGES_TO_JUDGE_SENTENCES = 8
_LINKS_IN_A_PAGER = 6
_LINKS_IN_A_TRAIL = 10
_SHORTEST_SENTENCE = 25
_MAX_DEPTH = 8
_SIBLINGS_COUNTED = 3
_AUTHORS_TAGS = ("p", "ul", "ol", "blockquote")

Found = list[tuple[Evidence, Box]]
"""One element on each page that has it."""


class _Part(NamedTuple):
    path: str
    has_sentences: bool


def theme_paths(pages: list[Evidence], depth: int, earlier: LayoutRule | None) -> tuple[tuple[str, ...], ...]:
    """The paths of its menus and pagers, and those of its elements that hold sentences."""
    finder = _ThemeFinder(len(pages), depth, {*earlier.theme_links, *earlier.theme_text} if earlier else set())
    parts = sorted(finder.parts_in([(page, page.sketch.path[depth]) for page in pages], []))
    return tuple(tuple(part.path for part in parts if part.has_sentences == wanted) for wanted in (False, True))


class _ThemeFinder:
    def __init__(self, pages: int, depth: int, known: set[str]) -> None:
        self._pages = pages
        self._depth = depth
        self._known = known

    def parts_in(self, parents: Found, above: list[str]) -> Iterator[_Part]:
        by_step: dict[str, Found] = defaultdict(list)
        for page, parent in parents:
            for child in parent.children:
                for step in child.steps if child.end > child.start else ():
                    if -_SIBLINGS_COUNTED <= int(step[:-1].rpartition("[")[2]) < _SIBLINGS_COUNTED:
                        by_step[step].append((page, child))
        settled: set[Box] = set()
        # An element that is alone of its name has two steps. The one that counts from the first is used.
        for step, found in sorted(by_step.items(), key=lambda each: ("[-" in each[0], each[0])):
            if all(box in settled for _, box in found):
                continue
            if parts := list(self._parts_among(found, [*above, step])):
                settled.update(box for _, box in found)
                yield from parts
            elif len(found) >= _OFTEN * self._pages and len(above) < _MAX_DEPTH:
                settled.update(box for _, box in found)
                yield from self.parts_in(found, [*above, step])

    def _parts_among(self, found: Found, steps: list[str]) -> Iterator[_Part]:
        by_name: dict[str, Found] = defaultdict(list)
        for page, box in found:
            by_name[box.name].append((page, box))
        for name, alike in by_name.items():
            path = f"{'/'.join(steps)}={name}"
            slack = _SLACK_FOR_A_KNOWN_PART * (path in self._known)
            if len(alike) < 3 or not all(self._may_be_cut(page, box) for page, box in alike):
                continue
            # Breadcrumbs are missing from the top pages. A notice that some pages lack is the author's.
            is_trail = name and all(self._may_be_a_trail(page, box) for page, box in alike)
            if sum(self._is_themes(page, box) for page, box in alike) < max(
                ((_OFTEN if is_trail else _NEARLY_ALL) - slack) * self._pages, (_NEARLY_ALL - slack) * len(alike)
            ):
                continue
            unlinked = max((amounts := page.within(box)).total - amounts.linked for page, box in alike)
            if unlinked <= MAX_UNLINKED_CHARS / 2:
                yield _Part(path, has_sentences=False)
            elif name and self._pages >= _PAGES_TO_JUDGE_SENTENCES:
                yield _Part(path, has_sentences=True)

    def _may_be_a_trail(self, page: Evidence, box: Box) -> bool:
        return box.end <= page.sketch.heading_at and page.within(box).repeated < _SHORTEST_SENTENCE

    def _may_be_cut(self, page: Evidence, box: Box) -> bool:
        holds_heading = box in page.sketch.path or box.start <= page.sketch.heading_at < box.end
        return not holds_heading and box.tag not in HEADINGS and page.within(box).prose <= MAX_UNLINKED_CHARS / 2

    def _is_themes(self, page: Evidence, box: Box) -> bool:
        amounts, content = page.within(box), page.sketch.path[self._depth]
        after = page.between(box.end, content.end)
        is_above = box.end <= page.sketch.heading_at and not page.between(content.start, box.start).prose
        is_below = after.prose + after.other < MAX_UNLINKED_CHARS / 2
        is_mostly_links = amounts.linked >= 0.6 * amounts.total
        is_plain = box.tag in _AUTHORS_TAGS and not box.name
        if not is_above and (box.has_authors_markup or is_plain or (box.has_heading and not is_below)):
            return False
        if amounts.repeated + amounts.navigation >= 0.7 * amounts.total:
            # Repeated sentences among the page's own are judged later, with the pages of similar layouts.
            has_enough = bool(amounts.linked) or self._pages >= _PAGES_TO_JUDGE_SENTENCES
            return has_enough and (
                is_above or (is_below and bool(box.name or is_mostly_links)) or (is_mostly_links and bool(box.name))
            )
        links = [piece.kind for _, piece in page.sketch.numbered(box) if piece.kind is not Kind.PROSE]
        if is_above:
            return 0 < len(links) <= _LINKS_IN_A_TRAIL and not amounts.prose
        is_pager = 0 < len(links) <= _LINKS_IN_A_PAGER and Kind.OTHER_LINK not in links and not amounts.prose
        has_text_before = page.between(page.sketch.heading_at, box.start).total > 0
        return (
            is_pager
            and not after.prose
            and is_below
            and has_text_before
            and not box.has_heading
            and (bool(box.name) or amounts.repeated > 0)
        )
