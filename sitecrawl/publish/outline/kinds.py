"""Decides each page's kind, and from that its role and rank. A URL is not enough: /api/tags may document tags."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, IntEnum, auto
from functools import cache
from typing import NamedTuple

from sitecrawl.models import PageKind
from sitecrawl.publish.outline.own_text import OwnText
from sitecrawl.publish.outline.without_content import WITHOUT_CONTENT, has_a_generators_path, rule_against
from sitecrawl.publish.side_work import SideWork
from sitecrawl.scope import Scope
from sitecrawl.snapshot.run import Run, StoredPage
from sitecrawl.web.urls import segments_of


class Role(Enum):
    """Where a page goes: in its section, under Optional, or in no index."""

    CONTENT = auto()
    OPTIONAL = auto()
    LEFT_OUT = auto()
    """The page only lists or repeats other pages, or is a form. It stays out of both llms files."""


class Rank(IntEnum):
    """Which pages come first when there is not room for all."""

    GUIDE = auto()
    REFERENCE = auto()
    CONTRIBUTING = auto()
    POST = auto()
    RELEASE_NOTES = auto()


_OUTDATED_FOLDERS = {"archive", "archives", "archived", "legacy", "deprecated"}
_LEGAL = re.compile(
    r"privacy(?:[-_]?(?:policy|notice|statement))?|terms[-_](?:of|and)[-_]\w+|tos|legal(?:[-_]?notices?)?|imprint"
    r"|impressum|datenschutz|cookies?[-_](?:policy|notice)|licen[cs]es?|copyright|disclaimer|eula"
)
_FOLDER_OF_LEGAL_PAGES = re.compile(
    r"about|info|meta|pages|polic\w+|docs?|company|stable|latest|v?[\d.]+|\w\w(?:-\w\w)?"
)
_RELEASES = re.compile(
    r"releases?(?:[-_]?notes?)?|rel[-_]?notes|change[-_]?logs?|changes|whats[-_]?new|release-[\d.-]+"
)
_REFERENCE = re.compile(r"(?:auto)?api(?:[-_]?(?:docs?|reference))?|ref|reference|javadocs?")
_CONTRIBUTING = re.compile(r"contribut[\w-]*|internals|community|governance|code[-_]of[-_]conduct|hacking")

_BY_MARKUP, _BY_PATH, _BY_DEFAULT = "markup", "path", "default"


class Kind(NamedTuple):
    """What a page is, and the name of the rule that says so."""

    kind: PageKind
    rule: str


class PageKinds:
    """The kinds of one run's pages."""

    def __init__(self, run: Run, scope: Scope) -> None:
        self.own_text = OwnText(run)
        self._run, self._scope, self._folder_depth = run, scope, scope.folder.count("/")
        self._known: dict[str, Kind] = {}

    def of(self, page: StoredPage) -> Kind:
        if page.url not in self._known:
            self._known[page.url] = _shared(self._judge(page))
        return self._known[page.url]

    def at(self, url: str) -> Kind:
        """Like `of`, but loads the page only if it has not been judged yet."""
        return self._known.get(url) or self.of(self._run.page(url))

    @contextmanager
    def judging_all(self, side_work: SideWork) -> Iterator[None]:
        """While the block runs, any idle workers judge the run's pages."""
        shares = side_work.at_once
        results = [side_work.start(_kinds_in_a_share, self._scope, number, shares) for number in range(shares)]
        yield
        for result in results:
            self._known |= result()

    def _judge(self, page: StoredPage) -> Kind:
        is_sure = page.depth == 0 or page.facts.kind in (*WITHOUT_CONTENT, PageKind.DOCUMENT, PageKind.PRODUCT)
        if not is_sure and (rule := rule_against(page, self._run, self.own_text)):
            return Kind(rule.kind, rule.name)
        return labelled_kind(page, self._folder_depth)


def _kinds_in_a_share(run: Run, scope: Scope, number: int, shares: int) -> dict[str, Kind]:
    kinds = PageKinds(run, scope)
    return {page.url: kinds.of(page) for page in run.share_of_pages(number, shares)}


def labelled_kind(page: StoredPage, folder_depth: int) -> Kind:
    """The kind by markup and path alone. The first `folder_depth` segments of the path are the crawl's own folder."""
    marked = Kind(PageKind(page.facts.kind), _BY_MARKUP) if page.facts.kind else Kind(PageKind.PAGE, _BY_DEFAULT)
    if page.depth == 0:
        return Kind(PageKind.PAGE, "start-page") if marked.kind in WITHOUT_CONTENT else marked
    if marked.kind in (*WITHOUT_CONTENT, PageKind.DOCUMENT):
        return marked
    by_path = _kind_by_path(page, _segments(page, folder_depth))
    return Kind(by_path, _BY_PATH) if by_path else marked


@cache
def _shared(kind: Kind) -> Kind:
    """Returns one object for all equal kinds, to save memory."""
    return kind


def is_a_site_map(page: StoredPage) -> bool:
    """An HTML site map. It is kept as a hint even if left out of llms.txt, since it shows the site's structure."""
    return segments_of(page.url)[-1:] in (["sitemap"], ["contents"], ["toc"])


def role_of(page: StoredPage, kind: PageKind, folder_depth: int) -> Role:
    if kind in WITHOUT_CONTENT:
        return Role.LEFT_OUT
    if kind is PageKind.LEGAL:
        return Role.OPTIONAL
    if page.depth == 0:
        return Role.CONTENT
    if has_a_generators_path(page.url):
        return Role.OPTIONAL
    # A blog may keep all its posts under /archives/.
    is_outdated = kind is not PageKind.ARTICLE and not _OUTDATED_FOLDERS.isdisjoint(_segments(page, folder_depth))
    return Role.OPTIONAL if is_outdated else Role.CONTENT


def rank_of(page: StoredPage, kind: PageKind, folder_depth: int) -> Rank:
    """Never returns Rank.POST: `find_posts` sets that later, since it needs the site's sidebars and folders."""
    if kind is PageKind.RELEASE_NOTES:
        return Rank.RELEASE_NOTES
    if any(map(_CONTRIBUTING.fullmatch, _segments(page, folder_depth))):
        return Rank.CONTRIBUTING
    return Rank.REFERENCE if kind is PageKind.REFERENCE else Rank.GUIDE


def _kind_by_path(page: StoredPage, segments: list[str]) -> PageKind | None:
    """A path is only a guess, so these kinds label a page or move it to "Optional", and never leave it out."""
    if _is_a_legal_page(page, segments):
        return PageKind.LEGAL
    if any(map(_RELEASES.fullmatch, segments)):
        return PageKind.RELEASE_NOTES
    if not page.facts.kind and any(map(_REFERENCE.fullmatch, segments)):
        return PageKind.REFERENCE
    return None


def _is_a_legal_page(page: StoredPage, segments: list[str]) -> bool:
    name = segments[-1] if segments else ""
    if segments[:1] == ["legal"]:
        return True
    if name == "terms":
        return any(word in page.facts.title.lower() for word in ("service", "use", "conditions"))
    if not _LEGAL.fullmatch(name):
        return False
    # Deep in a site, a one-word name such as /privacy may be an essay on the subject.
    has_several_words = not name.isalpha()
    return has_several_words or all(map(_FOLDER_OF_LEGAL_PAGES.fullmatch, segments[:-1]))


def _segments(page: StoredPage, folder_depth: int) -> list[str]:
    return [segment.lower() for segment in segments_of(page.url)[folder_depth:]]
