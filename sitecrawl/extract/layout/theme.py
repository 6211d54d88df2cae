"""The theme's parts inside the content element: small boxes that stand in the same place on nearly every page.

This only says where to look. On each page, such a part is cut if the site proves its text to be the theme's.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sitecrawl.extract.dom import HEADINGS
from sitecrawl.extract.layout.evidence import Amounts, Evidence
from sitecrawl.extract.layout.sketch import Box, Kind, Piece
from sitecrawl.models import LayoutRule
from sitecrawl.text.plain import SHORTEST_SENTENCE

_NEARLY_ALL = 0.85
_OFTEN = 0.5
_SLACK_FOR_A_KNOWN_PART = 0.15
_FEWEST_PAGES = 3
_PAGES_TO_JUDGE_LABELS = 8
_MOST_UNLINKED_CHARS = 150
_LINKS_IN_A_PAGER = 6
_LINKS_IN_A_TRAIL = 10
_MAX_DEPTH = 8
_SIBLINGS_COUNTED = 3
_AUTHORS_TAGS = ("p", "ul", "ol", "blockquote")


class Part(NamedTuple):
    """A box on one page. `content` is that page's content element."""

    page: Evidence
    content: Box
    box: Box

    @property
    def amounts(self) -> Amounts:
        return self.page.within(self.box)

    @property
    def pieces(self) -> list[Piece]:
        return self.page.sketch.pieces[self.box.start : self.box.end]

    @property
    def links(self) -> list[Kind]:
        return [piece.kind for piece in self.pieces if piece.kind is not Kind.PROSE]

    @property
    def is_above_the_heading(self) -> bool:
        if self.box.end > self.page.sketch.heading_at:
            return False
        return not self.page.between(self.content.start, self.box.start).prose

    @property
    def is_at_the_end(self) -> bool:
        after = self.page.between(self.box.end, self.content.end)
        return after.prose + after.other < _MOST_UNLINKED_CHARS

    @property
    def is_repeated(self) -> bool:
        return self.amounts.repeated + self.amounts.navigation >= 0.7 * self.amounts.total

    @property
    def is_mostly_links(self) -> bool:
        return self.amounts.linked >= 0.6 * self.amounts.total

    @property
    def may_be_a_notice(self) -> bool:
        """A sentence may be one, however many pages have it. If it ends every page, it is cut as boilerplate."""
        return any(piece.is_a_sentence for piece in self.pieces) and not self.is_mostly_links

    @property
    def looks_written(self) -> bool:
        """Code, a table, a callout, the start of a section, or a paragraph with no class."""
        if self.box.has_authors_markup or self.box.follows_a_subheading:
            return True
        return self.box.tag in _AUTHORS_TAGS and not self.box.name


def site_banner(part: Part) -> bool:
    """The site's name and its motto, on a page that has no element for its content."""
    if part.content.tag != "body" or not part.is_above_the_heading or part.looks_written:
        return False
    return part.is_repeated and any(piece.names_the_site for piece in part.pieces)


def labels_above_the_heading(part: Part) -> bool:
    """Breadcrumbs or a toolbar."""
    if not part.is_above_the_heading or part.may_be_a_notice:
        return False
    return part.is_repeated or 0 < len(part.links) <= _LINKS_IN_A_TRAIL


def named_box_of_links(part: Part) -> bool:
    if part.looks_written or part.box.has_heading:
        return False
    return bool(part.box.name) and part.is_repeated and part.is_mostly_links


def repeated_closing_box(part: Part) -> bool:
    if part.looks_written or part.may_be_a_notice or not part.is_at_the_end:
        return False
    return part.is_repeated and (bool(part.box.name) or part.is_mostly_links)


def closing_pager(part: Part) -> bool:
    if part.looks_written or part.may_be_a_notice or part.box.has_heading or not part.is_at_the_end:
        return False
    if not 0 < len(part.links) <= _LINKS_IN_A_PAGER or Kind.OTHER_LINK in part.links:
        return False
    page, box = part.page, part.box
    if page.between(box.start, part.content.end).prose or not page.between(page.sketch.heading_at, box.start).total:
        return False
    return bool(box.name) or part.amounts.repeated > 0


THEME_PARTS = (site_banner, labels_above_the_heading, named_box_of_links, repeated_closing_box, closing_pager)


def theme_paths(pages: list[Evidence], depth: int, earlier: LayoutRule | None) -> tuple[str, ...]:
    """The path of each part, from the content element. The parts of an `earlier` rule need less evidence."""
    finder = _ThemeFinder(len(pages), set(earlier.theme_parts if earlier else ()))
    contents = [Part(page, page.sketch.path[depth], page.sketch.path[depth]) for page in pages]
    return tuple(sorted(finder.paths_in(contents, [])))


class _ThemeFinder:
    """Each list of parts that it handles is one element on each page that has it."""

    def __init__(self, pages: int, known: set[str]) -> None:
        self._pages = pages
        self._known = known

    def paths_in(self, parents: list[Part], above: list[str]) -> Iterator[str]:
        settled: set[Box] = set()
        for step, parts in _children_by_step(parents):
            boxes = {part.box for part in parts}
            if boxes <= settled:
                continue
            if paths := list(self._paths_among(parts, [*above, step])):
                settled |= boxes
                yield from paths
            elif len(parts) >= _OFTEN * self._pages and len(above) < _MAX_DEPTH:
                settled |= boxes
                yield from self.paths_in(parts, [*above, step])

    def _paths_among(self, parts: list[Part], steps: list[str]) -> Iterator[str]:
        by_name: dict[str, list[Part]] = defaultdict(list)
        for part in parts:
            by_name[part.box.name].append(part)
        for name, alike in by_name.items():
            path = f"{'/'.join(steps)}={name}"
            if self._is_the_themes(alike, slack=_SLACK_FOR_A_KNOWN_PART if path in self._known else 0):
                yield path

    def _is_the_themes(self, alike: list[Part], slack: float) -> bool:
        if len(alike) < _FEWEST_PAGES or not all(map(self._may_be_cut, alike)):
            return False
        matching = sum(any(rule(part) for rule in THEME_PARTS) for part in alike)
        if matching < (_NEARLY_ALL - slack) * len(alike):
            return False
        # Breadcrumbs are missing from the top pages. Anything else that some pages lack is the author's.
        share = _OFTEN if all(map(_may_be_a_trail, alike)) else _NEARLY_ALL
        return matching >= (share - slack) * self._pages

    def _may_be_cut(self, part: Part) -> bool:
        sketch, box, amounts = part.page.sketch, part.box, part.amounts
        if box.tag in HEADINGS or box in sketch.path or box.start <= sketch.heading_at < box.end:
            return False
        # A few pages may be one text, written out for several systems or products.
        if not amounts.linked and self._pages < _PAGES_TO_JUDGE_LABELS:
            return False
        return amounts.total - amounts.linked <= _MOST_UNLINKED_CHARS


def _children_by_step(parents: list[Part]) -> list[tuple[str, list[Part]]]:
    """An element that is alone of its name has two steps. The one that counts from the first comes first."""
    by_step: dict[str, list[Part]] = defaultdict(list)
    for parent in parents:
        for child in parent.box.children:
            if child.end == child.start:
                continue
            for step in filter(_is_near_an_end, child.steps):
                by_step[step].append(parent._replace(box=child))
    return sorted(by_step.items(), key=lambda each: ("[-" in each[0], each[0]))


def _is_near_an_end(step: str) -> bool:
    number = int(step[:-1].rpartition("[")[2])
    return -_SIBLINGS_COUNTED <= number < _SIBLINGS_COUNTED


def _may_be_a_trail(part: Part) -> bool:
    if not part.box.name or part.box.end > part.page.sketch.heading_at:
        return False
    return part.amounts.repeated < SHORTEST_SENTENCE
