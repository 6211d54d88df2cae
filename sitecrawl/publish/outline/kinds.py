"""What a page is, and so where it goes. The URL alone is not enough: /api/tags may document tags."""

import re
from enum import Enum, IntEnum, auto
from urllib.parse import unquote

from sitecrawl.models import Page, PageKind
from sitecrawl.snapshot.run import StoredPage
from sitecrawl.web.urls import segments_of, split_origin


class Role(Enum):
    """Where a page goes: in its section, under Optional, or in no index."""

    CONTENT = auto()
    OPTIONAL = auto()
    LISTING = auto()
    """It only lists or repeats other pages, or is a form. It stays out of both llms files."""


class Rank(IntEnum):
    """What comes first when there is no room for all pages."""

    GUIDE = auto()
    REFERENCE = auto()
    CONTRIBUTING = auto()
    POST = auto()
    RELEASE_NOTES = auto()


BLOG_FOLDER = re.compile(r"blogs?|news|posts?|journal|announcements", re.IGNORECASE)

_WITHOUT_CONTENT = (PageKind.LISTING, PageKind.GENERATED, PageKind.UTILITY)
_OUTDATED = re.compile(r"archives?|archived|legacy|deprecated")
_LEGAL = re.compile(
    r"privacy(?:[-_]?(?:policy|notice|statement))?|terms[-_](?:of|and)[-_]\w+|tos|legal(?:[-_]?notices?)?|imprint"
    r"|impressum|datenschutz|cookies?[-_](?:policy|notice)|licen[cs]es?|copyright|disclaimer|eula"
)
_ABOUT_THE_SITE = re.compile(r"about|info|meta|pages|polic\w+|docs?|company|asf|stable|latest|v?[\d.]+|\w\w(?:-\w\w)?")
_RELEASES = re.compile(
    r"releases?(?:[-_]?notes?)?|rel[-_]?notes|change[-_]?logs?|changes|whats[-_]?new|release-[\d.-]+"
)
_REFERENCE = re.compile(r"(?:auto)?api(?:[-_]?(?:docs?|reference))?|ref|reference|javadocs?")
_CONTRIBUTING = re.compile(r"contribut[\w-]*|internals|community|governance|code[-_]of[-_]conduct|hacking")

_LISTS = re.compile(
    r"/(?:tags?|categor(?:y|ies)|authors?|archives?|topics|labels?|series)(?:/|\.html|$)"
    r"|[?&](?:paged?|offset|tag|cat|author)=|/(?:19|20)\d\d(?:/\d\d?){0,2}/?(?:index\.html)?$|[/=]category:"
    r"|./(?:reviews|comments)(?:/\d+)?/?$|[?&]\w*(?:facet|filter|sort|order_?by)[^=&]*="
)
_LATER_PAGES = re.compile(r"/page[/-]?\d+(?:/|\.html|$)|/index-?\d+\.html")
_INDEXES = re.compile(
    r"genindex(?:-.*)?|(?:py-)?modindex|bookindex|(?:html-)?sitemap|404|all|classes|hierarchy|files|namespaces?members.*"
    r"|(?:functions|globals)(?:_\w+)?|.*[-_]members|(?:\w+[-_])?index(?:[-_].*)?|ix\d+|dir_[\da-f]{32}"
)
# Only a generator gives a page such a path.
_MADE_FROM_CODE = re.compile(
    r"/(?:_modules|src-html|xref(?:-test)?|class-use|index-files)/|_source\.html|/src/.*\.\w+\.html"
    r"|/(?:package-use|\w+-tree|all(?:classes|packages)[\w-]*|index-all|help-doc|deprecated-list|constant-values"
    r"|serialized-form)\.html|[?&]attachment_id=|[/=](?:special|talk|user|\w+_talk):"
)
_FORMS = re.compile(
    r"search|log[-_]?(?:in|out)|sign[-_]?(?:in|up|out)|register|cart|basket|checkout|accounts?|wishlist"
    r"|(?:password|lost|forgot|reset)[-_]\w+"
)
_ACTIONS = ("add", "new", "edit", "delete", "reply", "create")
_PRINT = re.compile(r"/_print(?:/|$)|/print(?:[-_]?(?:all|page))?(?:\.html|/)?$|[?&]print(?:able)?=")
_WORDS_ON_A_FORM = 80
_WORDS_ON_A_BLANK = 15
_WORDS_IN_A_BOOK = 1000
_LINES_IN_AN_INDEX = 200


def is_a_site_map(page: StoredPage) -> bool:
    """It is in no index itself, but it may say best how the site is divided."""
    return segments_of(page.url)[-1:] in (["sitemap"], ["contents"], ["toc"])


def role_of(page: StoredPage, kind: PageKind, folder_depth: int) -> Role:
    if kind in _WITHOUT_CONTENT:
        return Role.LISTING
    is_outdated = page.depth > 0 and any(map(_OUTDATED.fullmatch, _segments(page, folder_depth)))
    is_a_post = kind is PageKind.ARTICLE
    return Role.OPTIONAL if kind is PageKind.LEGAL or (is_outdated and not is_a_post) else Role.CONTENT


def rank_of(page: StoredPage, kind: PageKind, folder_depth: int) -> Rank:
    """Whether an article is a blog's post is decided later, beside the site's other articles."""
    if kind is PageKind.RELEASE_NOTES:
        return Rank.RELEASE_NOTES
    if any(map(_CONTRIBUTING.fullmatch, _segments(page, folder_depth))):
        return Rank.CONTRIBUTING
    return Rank.REFERENCE if kind is PageKind.REFERENCE else Rank.GUIDE


def kind_of(page: StoredPage, folder_depth: int) -> PageKind:
    """The first `folder_depth` segments of the path are the crawl's own folder, and say nothing."""
    own = PageKind(page.facts.kind or PageKind.PAGE)
    if page.depth == 0:
        return PageKind.PAGE if own in _WITHOUT_CONTENT else own
    if own in (*_WITHOUT_CONTENT, PageKind.DOCUMENT):
        return own
    segments = _segments(page, folder_depth)
    name = segments[-1] if segments else ""
    if own is not PageKind.PRODUCT and (kind := _kind_without_content(page, name)):
        return kind
    is_terms = name == "terms" and re.search(r"service|use|conditions", page.facts.title, re.IGNORECASE)
    # Deep in a site, /privacy may be an essay on the subject.
    is_the_sites = not name.isalpha() or all(map(_ABOUT_THE_SITE.fullmatch, segments[:-1]))
    if is_terms or (_LEGAL.fullmatch(name) and is_the_sites) or segments[:1] == ["legal"]:
        return PageKind.LEGAL
    if any(map(_RELEASES.fullmatch, segments)):
        return PageKind.RELEASE_NOTES
    return PageKind.REFERENCE if own is PageKind.PAGE and any(map(_REFERENCE.fullmatch, segments)) else own


def _segments(page: StoredPage, folder_depth: int) -> list[str]:
    return [segment.lower() for segment in segments_of(page.url)[folder_depth:]]


def _kind_without_content(page: StoredPage, name: str) -> PageKind | None:
    facts, target = page.facts, unquote(split_origin(page.url)[1]).lower()
    if _PRINT.search(target):
        return PageKind.GENERATED if facts.words >= _WORDS_IN_A_BOOK or "_print" in target or "?" in target else None
    if _MADE_FROM_CODE.search(target) or _is_an_index(facts, name):
        return PageKind.GENERATED
    if _is_a_listing(facts, target) or (BLOG_FOLDER.fullmatch(name) and facts.teasers > 1):
        return PageKind.LISTING
    is_bare = facts.words < (_WORDS_ON_A_FORM if facts.has_form or facts.heading == "Search" else _WORDS_ON_A_BLANK)
    if _FORMS.fullmatch(name):
        return PageKind.UTILITY if is_bare or facts.link_share >= 0.5 else None
    return PageKind.UTILITY if facts.has_form and name in _ACTIONS and facts.words < 2 * _WORDS_ON_A_FORM else None


def _is_an_index(facts: Page, name: str) -> bool:
    """Of letters, members or files."""
    if name in ("contents", "toc"):
        return len(facts.contents) > _LINES_IN_AN_INDEX
    is_bare = facts.words < _WORDS_ON_A_FORM and not facts.openings
    if name.startswith(("genindex", "bookindex", "404")) or name.endswith("modindex"):
        return True
    return bool(_INDEXES.fullmatch(name)) and (facts.link_share > 0.3 or is_bare) and len(facts.openings) < 2


def _is_a_listing(facts: Page, target: str) -> bool:
    """Of a tag, an author, a month or a facet; or the second page of any list."""
    lists = (facts.link_share >= 0.5 and bool(facts.contents)) or 2 * facts.teasers > len(facts.topics)
    if _LATER_PAGES.search(target):
        # A long article has later pages too, and they have its date.
        return lists or bool(facts.contents) or (not facts.published and "/page/" in target)
    if _LISTS.search(target):
        is_prose = facts.openings and facts.link_share <= 0.2
        is_bare = facts.words < (_WORDS_ON_A_BLANK if is_prose else _WORDS_ON_A_FORM) and len(facts.topics) < 2
        return lists or is_bare or "category:" in target
    return "?" in target and facts.teasers > 2 and not facts.kind
