"""The theme's parts inside the content element: small boxes that stand in the same place on nearly every page.

This only says where to look. On each page, such a part is cut if the site proves its text to be the theme's.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sitecrawl.extract.dom import HEADINGS
from sitecrawl.extract.layout.evidence import Amounts, Evidence
from sitecrawl.extract.layout.sketch import Element, Piece, PieceKind
from sitecrawl.models import LayoutRule
from sitecrawl.text.sentences import SHORTEST_SENTENCE

_NEARLY_ALL = 0.85
_OFTEN = 0.5
_MOSTLY_REPEATED = 0.7
_MOSTLY_LINKS = 0.6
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
    """An element on one page. `content` is that page's content element."""

    page: Evidence
    content: Element
    parent: Element
    element: Element
    is_in_a_repeated_section: bool = False

    @property
    def amounts(self) -> Amounts:
        return self.page.within(self.element)

    @property
    def pieces(self) -> list[Piece]:
        return self.page.sketch.pieces[self.element.start : self.element.end]

    @property
    def links(self) -> list[PieceKind]:
        return [piece.kind for piece in self.pieces if piece.kind is not PieceKind.PROSE]

    @property
    def is_above_the_heading(self) -> bool:
        if self.element.end > self.page.sketch.heading_at:
            return False
        return not self.page.between(self.content.start, self.element.start).prose

    @property
    def is_at_the_end(self) -> bool:
        after = self.page.between(self.element.end, self.content.end)
        return after.prose + after.other < _MOST_UNLINKED_CHARS

    @property
    def is_repeated(self) -> bool:
        return self.amounts.repeated + self.amounts.navigation >= _MOSTLY_REPEATED * self.amounts.total

    @property
    def is_mostly_links(self) -> bool:
        return self.amounts.linked >= _MOSTLY_LINKS * self.amounts.total

    @property
    def may_be_a_notice(self) -> bool:
        """A sentence may be a warning, however many pages have it. A box that ends every page is cut later."""
        return any(piece.is_a_sentence for piece in self.pieces) and not self.is_mostly_links

    @property
    def is_a_repeated_section(self) -> bool:
        """It has a heading, and the same markup as a section with the page's own text. So it is the author's too."""
        if not (self.element.has_heading and self.element.name) or self.amounts.prose:
            return False
        look = self.element.tag, self.element.name
        alike = (each for each in self.parent.children if each.has_heading and (each.tag, each.name) == look)
        return any(self.page.within(each).prose for each in alike)

    @property
    def looks_like_content(self) -> bool:
        """Code, a table, a callout, a section, its start or its words, or a paragraph with no class."""
        if self.element.has_authors_markup or self.element.follows_a_subheading or self.is_a_repeated_section:
            return True
        if self.is_in_a_repeated_section and not self.is_mostly_links:
            return True
        return self.element.tag in _AUTHORS_TAGS and not self.element.name


def site_banner(part: Part) -> bool:
    """The site's name and motto, on a page whose content element is `body` itself."""
    if part.content.tag != "body" or not part.is_above_the_heading or part.looks_like_content:
        return False
    return part.is_repeated and any(piece.names_the_site for piece in part.pieces)


def labels_above_the_heading(part: Part) -> bool:
    """Breadcrumbs or a toolbar."""
    if not part.is_above_the_heading or part.may_be_a_notice:
        return False
    return part.is_repeated or 0 < len(part.links) <= _LINKS_IN_A_TRAIL


def named_box_of_links(part: Part) -> bool:
    if part.looks_like_content or part.element.has_heading:
        return False
    return bool(part.element.name) and part.is_repeated and part.is_mostly_links


def cell_of_links(part: Part) -> bool:
    """A menu in the row of a table that lays out the page. A sentence beside it may be a warning."""
    if part.element.tag != "td" or part.page.within(part.parent).total < part.page.within(part.content).total / 2:
        return False
    if any(piece.is_a_sentence and piece.kind is PieceKind.PROSE for piece in part.pieces):
        return False
    return part.is_repeated and part.is_mostly_links


def repeated_closing_box(part: Part) -> bool:
    if part.looks_like_content or part.may_be_a_notice or not part.is_at_the_end:
        return False
    return part.is_repeated and (bool(part.element.name) or part.is_mostly_links)


def closing_pager(part: Part) -> bool:
    if part.looks_like_content or part.may_be_a_notice or part.element.has_heading or not part.is_at_the_end:
        return False
    if not 0 < len(part.links) <= _LINKS_IN_A_PAGER or PieceKind.OTHER_LINK in part.links:
        return False
    page, element = part.page, part.element
    prose_from_here = page.between(element.start, part.content.end).prose
    text_above = page.between(page.sketch.heading_at, element.start).total
    if prose_from_here or not text_above:
        return False
    return bool(element.name) or part.amounts.repeated > 0


THEME_PARTS = (
    site_banner,
    labels_above_the_heading,
    named_box_of_links,
    cell_of_links,
    repeated_closing_box,
    closing_pager,
)


def theme_paths(pages: list[Evidence], depth: int, earlier: LayoutRule | None) -> tuple[str, ...]:
    """The path of each part, from the content element. The parts of an `earlier` rule need less evidence."""
    finder = _ThemeFinder(len(pages), set(earlier.theme_parts if earlier else ()))
    contents = []
    for page in pages:
        content = page.sketch.path[depth]
        contents.append(Part(page, content, parent=content, element=content))
    return tuple(sorted(finder.paths_in(contents, [])))


class _ThemeFinder:
    """Walks down all pages at once. Each list of parts holds the same element as found on different pages."""

    def __init__(self, pages: int, known: set[str]) -> None:
        self._pages = pages
        self._known = known

    def paths_in(self, parents: list[Part], above: list[str]) -> Iterator[str]:
        settled: set[Element] = set()
        for step, parts in _children_by_step(parents):
            elements = {part.element for part in parts}
            if elements <= settled:
                continue
            if paths := list(self._paths_among(parts, [*above, step])):
                settled |= elements
                yield from paths
            elif len(parts) >= _OFTEN * self._pages and len(above) < _MAX_DEPTH:
                settled |= elements
                yield from self.paths_in(parts, [*above, step])

    def _paths_among(self, parts: list[Part], steps: list[str]) -> Iterator[str]:
        by_name: dict[str, list[Part]] = defaultdict(list)
        for part in parts:
            by_name[part.element.name].append(part)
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
        sketch, element, amounts = part.page.sketch, part.element, part.amounts
        if element.tag in HEADINGS or element in sketch.path or element.start <= sketch.heading_at < element.end:
            return False
        # In a small sample, repeated text proves little: the pages may be one guide, copied for several products.
        if not amounts.linked and self._pages < _PAGES_TO_JUDGE_LABELS:
            return False
        return amounts.total - amounts.linked <= _MOST_UNLINKED_CHARS


def _children_by_step(parents: list[Part]) -> list[tuple[str, list[Part]]]:
    """Each child is listed under two steps, such as `div[0]` and `div[-1]`. Steps counted from the start sort first."""
    by_step: dict[str, list[Part]] = defaultdict(list)
    for parent in parents:
        is_in_a_repeated_section = parent.is_in_a_repeated_section or parent.is_a_repeated_section
        for child in parent.element.children:
            if child.end == child.start:
                continue
            for step in filter(_is_near_an_end, child.steps):
                part = Part(parent.page, parent.content, parent.element, child, is_in_a_repeated_section)
                by_step[step].append(part)
    return sorted(by_step.items(), key=lambda each: ("[-" in each[0], each[0]))


def _is_near_an_end(step: str) -> bool:
    number = int(step[:-1].rpartition("[")[2])
    return -_SIBLINGS_COUNTED <= number < _SIBLINGS_COUNTED


def _may_be_a_trail(part: Part) -> bool:
    if not part.element.name or part.element.end > part.page.sketch.heading_at:
        return False
    return part.amounts.repeated < SHORTEST_SENTENCE
