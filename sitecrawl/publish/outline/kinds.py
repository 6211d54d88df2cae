"""What a page is, and so where it goes. The URL alone is not enough: /api/tags may document tags."""

import re
from enum import Enum, auto

from sitecrawl.models import PageKind
from sitecrawl.snapshot.run import StoredPage
from sitecrawl.web.urls import segments_of, split_origin


class Role(Enum):
    """Where a page goes: in its section, under Optional, or in no index."""

    CONTENT = auto()
    OPTIONAL = auto()
    LISTING = auto()
    """It only lists or repeats other pages, or is a form. It stays out of both llms files."""


_OUTDATED = re.compile(r"archives?|archived|legacy|deprecated|_modules")
_LEGAL = re.compile(
    r"privacy(?:[-_]?(?:policy|notice|statement))?|terms[-_](?:of|and)[-_]\w+|tos|legal(?:[-_]?notices?)?|imprint"
    r"|impressum|datenschutz|cookies?[-_](?:policy|notice)|licen[cs]e|copyright|disclaimer|eula"
)
_LISTS = re.compile(
    r"/(?:tags?|categor(?:y|ies)|authors?|archives?|topics|labels?)(?:/|\.html|$)|/page/\d+|[?&](?:paged?|offset|tag)="
    r"|/(?:19|20)\d\d(?:/\d\d?){0,2}/?$"
)
_GENERATED = re.compile(r"genindex(?:-.*)?|(?:py-)?modindex|bookindex|(?:html-)?sitemap|404")
_FORMS = re.compile(r"search|log[-_]?(?:in|out)|sign[-_]?(?:in|up|out)|register|cart|checkout|account")
_PRINT = re.compile(r"/_print(?:/|$)|/print(?:[-_]?(?:all|page))?(?:\.html|/)?$|[?&]print(?:able)?=")
_RELEASES = re.compile(r"releases?(?:[-_]?notes?)?|rel[-_]?notes|change[-_]?logs?|changes|whats[-_]?new")
_REFERENCE = re.compile(r"api(?:[-_]?(?:docs?|reference))?|ref|reference|javadocs?")
_WORDS_ON_A_FORM = 80
_WORDS_ON_A_BLANK = 10
_WORDS_IN_A_BOOK = 1000
_LINES_IN_AN_INDEX = 200


def role_of(page: StoredPage, folder_depth: int) -> Role:
    kind = kind_of(page, folder_depth)
    if kind in (PageKind.LISTING, PageKind.GENERATED, PageKind.UTILITY):
        return Role.LISTING
    is_outdated = page.depth > 0 and any(map(_OUTDATED.fullmatch, _segments(page, folder_depth)))
    return Role.OPTIONAL if kind is PageKind.LEGAL or is_outdated else Role.CONTENT


def kind_of(page: StoredPage, folder_depth: int) -> PageKind:
    """The first `folder_depth` segments of the path are the crawl's own folder, and say nothing."""
    own = PageKind(page.facts.kind or PageKind.PAGE)
    if page.depth == 0:
        return own
    segments = _segments(page, folder_depth)
    name = segments[-1] if segments else ""
    if kind := _kind_without_content(page, name):
        return kind
    is_terms = name == "terms" and re.search(r"service|use|conditions", page.facts.title, re.IGNORECASE)
    if is_terms or _LEGAL.fullmatch(name) or segments[:1] == ["legal"]:
        return PageKind.LEGAL
    if any(map(_RELEASES.fullmatch, segments)):
        return PageKind.RELEASE_NOTES
    return PageKind.REFERENCE if own is PageKind.PAGE and any(map(_REFERENCE.fullmatch, segments)) else own


def _segments(page: StoredPage, folder_depth: int) -> list[str]:
    return [segment.lower() for segment in segments_of(page.url)[folder_depth:]]


def _kind_without_content(page: StoredPage, name: str) -> PageKind | None:
    facts, target = page.facts, split_origin(page.url)[1].lower()
    is_links = facts.link_share >= 0.5
    if _PRINT.search(target):
        return PageKind.GENERATED if facts.words >= _WORDS_IN_A_BOOK or "_print" in target or "?" in target else None
    if _LISTS.search(target):
        return PageKind.LISTING if is_links or facts.teasers > 0 else None
    if _FORMS.fullmatch(name):
        is_bare = facts.words < (_WORDS_ON_A_FORM if facts.has_form else _WORDS_ON_A_BLANK)
        return PageKind.UTILITY if is_links or is_bare else None
    if _GENERATED.fullmatch(name):
        return (
            PageKind.GENERATED if facts.link_share > 0.3 or facts.words < _WORDS_ON_A_FORM or "index" in name else None
        )
    return PageKind.GENERATED if name in ("contents", "toc") and len(facts.contents) > _LINES_IN_AN_INDEX else None
