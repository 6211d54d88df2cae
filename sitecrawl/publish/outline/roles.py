"""Finding listings, forms and legal pages. The URL alone is not enough: /api/tags may document tags."""

import re
from enum import Enum, auto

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
_WORDS_ON_A_FORM = 80
_WORDS_ON_A_BLANK = 10
_WORDS_IN_A_BOOK = 1000
_LINES_IN_AN_INDEX = 200


def role_of(page: StoredPage, folder_depth: int) -> Role:
    """The first `folder_depth` segments of the path are the crawl's own folder, and say nothing."""
    if page.depth == 0:
        return Role.CONTENT
    segments = [segment.lower() for segment in segments_of(page.url)[folder_depth:]]
    name = segments[-1] if segments else ""
    if _is_listing(page, name):
        return Role.LISTING
    is_terms = name == "terms" and re.search(r"service|use|conditions", page.facts.title, re.IGNORECASE)
    is_legal = is_terms or _LEGAL.fullmatch(name) or segments[:1] == ["legal"]
    return Role.OPTIONAL if is_legal or any(map(_OUTDATED.fullmatch, segments)) else Role.CONTENT


def _is_listing(page: StoredPage, name: str) -> bool:
    facts, target = page.facts, split_origin(page.url)[1].lower()
    is_links = facts.link_share >= 0.5
    if _PRINT.search(target):
        return facts.words >= _WORDS_IN_A_BOOK or "_print" in target or "?" in target
    if _LISTS.search(target):
        return is_links or facts.teasers > 0
    if _FORMS.fullmatch(name):
        return is_links or facts.words < (_WORDS_ON_A_FORM if facts.has_form else _WORDS_ON_A_BLANK)
    if _GENERATED.fullmatch(name):
        return facts.link_share > 0.3 or facts.words < _WORDS_ON_A_FORM or "index" in name
    return name in ("contents", "toc") and len(facts.contents) > _LINES_IN_AN_INDEX
