"""Removing menus, pagers and notices. A class name alone is not enough: the element must look the part too."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Reason, drop
from sitecrawl.extract.dom import (
    BLOCKS,
    CODE,
    HEADINGS,
    LITERAL,
    ancestors,
    closest,
    link_share,
    names_of,
    select,
    size_of,
    text_of,
    theme_names_of,
    words_in,
)
from sitecrawl.extract.layout.paths import is_a_link_home, is_a_tagline
from sitecrawl.web.urls import resolve, route_in

_BY_ROLE = (
    "nav, dialog, search, footer, [role=navigation], [role=banner], [role=contentinfo], [role=search], [role=dialog],"
    "[role=alertdialog], [role=menu], [role=menubar], [role=toolbar], .navheader, .navfooter, .md-source-file,"
    ".md-content__button, .md-feedback, .pagination-links"
)
_PAGER_TEXT = re.compile(
    r"[«‹←].*|(?:prev|previous|next)(?: (?:page|post|article|chapter|topic))?(?: ?[:»›→].*)?|back to top|skip to .*",
    re.IGNORECASE,
)
_BARE_PAGER = re.compile(r"\W*prev(?:ious)?\W*next\W*", re.IGNORECASE)
_LABELLED_PAGER = re.compile(r"(?:Next|Previous|Prev|Up):")
_EDIT_TEXT = re.compile(
    r"\W*(?:(?:edit|improve|view)(?: this)?(?: page| doc| article)?(?: source)?(?: on git\w+)?|suggest (?:an )?"
    r"(?:edit|change)s?.*|(?:report|open|file) an? (?:issue|bug|problem)|(?:give|send|leave) feedback|back to top)\W*",
    re.IGNORECASE,
)
_ASKS_FOR_FEEDBACK = re.compile(r"(?:was|is|did) this (?:\w+ )?(?:helpful|useful|help(?: you)?) ?\?", re.IGNORECASE)
_MAY_ASK = re.compile(r"\s*(?:was|is|did)\s", re.IGNORECASE)
_PAGER_LINKS = "a:is([rel=prev], [rel=next], [rel=up], [accesskey=p], [accesskey=n], [accesskey=u])"
_FINE_PRINT = re.compile(r"(?:©|\(c\)|copyright)\W*(?:19|20)\d\d|all rights reserved|trademarks? of", re.IGNORECASE)
_LONGEST_FINE_PRINT = 600
_TOC_TITLE = re.compile(r"(?:table of )?contents|on this page|in this (?:article|page|guide)|jump to:?", re.IGNORECASE)


def _is_links(node: Node) -> bool:
    return link_share(node) >= 0.6


def _is_a_menu(node: Node) -> bool:
    return link_share(node) >= (0.6 if len(node.css("a[href]")) > 2 else 0.9)


def _is_short(node: Node) -> bool:
    return size_of(node) < 250


def _is_trail(node: Node) -> bool:
    return _is_short(node) and node.css_first("a[href]") is not None


def _is_navigation(node: Node) -> bool:
    """A pager's links may be bare arrows, with the book's title between them."""
    return _is_links(node) or (_is_short(node) and len(node.css(_PAGER_LINKS)) > 1)


def _is_a_footer(node: Node) -> bool:
    return _is_links(node) or (size_of(node) < _LONGEST_FINE_PRINT and bool(_FINE_PRINT.search(node.text())))


def _is_prompt(node: Node) -> bool:
    return _is_short(node) and bool(node.css_first("button, form") or _is_links(node))


def _is_cookie_notice(node: Node) -> bool:
    words = words_in(f"{node.attrs.sget('class')} {node.id}")
    is_overlay = words & {"banner", "notice", "bar", "popup", "modal"} or node.css_first("button")
    return bool(is_overlay) and size_of(node) < 1500


_SHAPE_FOR_NAME: dict[str, Callable[[Node], bool]] = {
    **dict.fromkeys(("breadcrumb", "breadcrumbs"), _is_trail),
    **dict.fromkeys(("nav", "navbar", "navigation"), _is_navigation),
    **dict.fromkeys(("menu", "sidebar", "sphinxsidebar"), _is_links),
    "footer": _is_a_footer,
    **dict.fromkeys(("pagination", "pager", "prev", "skip", "share", "sharing"), _is_links),
    **dict.fromkeys(("feedback", "helpful", "edit"), _is_prompt),
    **dict.fromkeys(("cookie", "cookies", "consent", "gdpr"), _is_cookie_notice),
}


def remove_chrome(root: Node, url: str) -> None:
    by_role = select(root, _BY_ROLE)
    size = size_of(root) if any(node.css_first("h1, main") for node in by_role) else 0
    for node in by_role:
        # A nav whose end tag is missing holds the whole page, and must stay.
        is_the_page = node.css_first("h1, main") and size_of(node) > size / 2 and not _is_links(node)
        if not is_the_page and not (node.tag == "footer" and _is_authors_footer(node)):
            drop(node, Reason.NAVIGATION)
    for node in select(root, "div, ul, ol, p, aside, section, header, form, table"):
        shapes = (_is_a_menu,) if node.tag == "aside" else _shapes_for(theme_names_of(node))
        if shapes and any(shape(node) for shape in shapes) and not node.css_first(f"h1, main, {CODE}"):
            drop(node, Reason.NAVIGATION)
    _remove_banner_headings(root)
    _remove_own_contents(root, url)
    _remove_margin_links(root)


def _remove_banner_headings(root: Node) -> None:
    """The site's motto, and its name above the page's own h1, would be taken for the page's heading."""
    headings = select(root, "h1")
    for heading in headings[:2]:
        if is_a_tagline(heading) or (heading is headings[0] and len(headings) > 1 and is_a_link_home(heading)):
            drop(heading, Reason.NAVIGATION)


def _is_authors_footer(footer: Node) -> bool:
    """It closes a quote, a figure or one section, not the page."""
    if closest(footer, "blockquote", "figure") or footer.css_first(LITERAL) or "blockquote" in names_of(footer):
        return True
    part = closest(footer, "section", "article")
    is_in_a_section = part is not None and part.tag == "section" and not part.css_first("h1")
    return is_in_a_section and closest(footer, "main", "article") is not None and link_share(footer) < 0.3


@lru_cache(maxsize=20_000)
def _shapes_for(names: str) -> tuple[Callable[[Node], bool], ...]:
    return tuple(shape for word, shape in _SHAPE_FOR_NAME.items() if word in words_in(names))


def _remove_own_contents(root: Node, url: str) -> None:
    """A list that only links to the page's own headings."""
    for node in select(root, "ul, ol, dl.toc"):
        first = node.css_first("a[href]")
        if first is None or not _leads_here(first, url) or closest(node, "li", "dd"):
            continue
        links = node.css("a[href]")
        if len(links) > 1 and all(_leads_here(link, url) for link in links) and link_share(node) > 0.85:
            _remove_with_title(node)


def _leads_here(link: Node, url: str) -> bool:
    address, mark, fragment = link.attrs.sget("href").partition("#")
    return bool(mark) and not route_in(fragment) and (not address or resolve(address, url) == url)


def _remove_with_title(node: Node) -> None:
    while node.parent is not None and node.parent.tag in ("div", "details") and size_of(node.parent) == size_of(node):
        node = node.parent
    title = node.prev
    while title is not None and not title.text().strip():
        title = title.prev
    if title is not None and title.tag != "h1" and _TOC_TITLE.fullmatch(text_of(title).rstrip(":")):
        drop(title, Reason.OWN_CONTENTS)
    elif title is not None and _introduces_a_list(title) and not _is_named_contents(node):
        return
    drop(node, Reason.OWN_CONTENTS)


def _introduces_a_list(before: Node) -> bool:
    """A sentence or a section's heading makes the list the author's."""
    if before.tag in HEADINGS:
        return before.tag != "h1"
    return not before.css_first("h1") and (len((text := text_of(before)).split()) > 2 or not text.isascii())


def _is_named_contents(node: Node) -> bool:
    boxes = [*node.css("ul, ol, dl, div")[:3], *(box for box in islice(ancestors(node), 1) if not box.css_first("h1"))]
    return any(names_of(box) & {"toc", "contents", "tableofcontents"} for box in [node, *boxes])


def _remove_margin_links(root: Node) -> None:
    """Previous, next, edit and feedback, at the top or the foot and on a line of their own."""
    links = select(root, "a[href]")
    for link in [*links[:3], *links[3:][-6:]]:
        text = text_of(link)
        is_pager = link.attrs.sget("rel") in ("prev", "next") or (len(text) < 80 and _PAGER_TEXT.fullmatch(text))
        is_margin = is_pager or _is_labelled_so(link) or _EDIT_TEXT.fullmatch(text)
        if is_margin and (line := closest(link, *BLOCKS)) is not None and line.tag not in (*HEADINGS, "li", "td", "dt"):
            if _is_only_links(line) and line.parent and line.mem_id != root.mem_id:
                drop(line, Reason.NAVIGATION)
            elif link.parent is not None and link.parent.tag in ("main", "article", "div") and not _in_prose(link):
                drop(link, Reason.NAVIGATION)
    for node in select(root, "ul")[-2:]:
        if _BARE_PAGER.fullmatch(node.text()):
            drop(node, Reason.NAVIGATION)
    for node in select(root, "p, div, form")[-8:]:
        if _MAY_ASK.match(node.text()) and size_of(node) < 60 and _ASKS_FOR_FEEDBACK.match(text_of(node)):
            drop(node, Reason.NAVIGATION)


def _is_labelled_so(link: Node) -> bool:
    return link.prev is not None and bool(_LABELLED_PAGER.match((link.prev.text_content or "").strip(", \n")))


def _is_only_links(line: Node) -> bool:
    """Or, if they say that they are a pager's, links with a word before each."""
    links = len(line.css("a[href]"))
    unlinked = size_of(line) * (1 - link_share(line))
    is_pager = len(line.css(_PAGER_LINKS)) > 1 or _LABELLED_PAGER.match(text_of(line))
    return (links <= 3 and link_share(line) > 0.8) or (bool(is_pager) and links <= 6 and unlinked <= 12 * links)


def _in_prose(link: Node) -> bool:
    return any(side is not None and len((side.text_content or "").strip()) > 3 for side in (link.prev, link.next))
