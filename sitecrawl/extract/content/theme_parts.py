"""Cutting menus, pagers and notices from a region. A class name only says where to look."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.content.margin_links import PAGER_LINKS, cut_margin_links
from sitecrawl.extract.content.own_contents import drop_own_contents
from sitecrawl.extract.cuts import Cut, drop
from sitecrawl.extract.dom import (
    CODE,
    HEADINGS,
    LISTS,
    LITERAL,
    beside,
    closest,
    link_share,
    names_of,
    select,
    select_first,
    size_of,
    text_of,
    theme_names_of,
)
from sitecrawl.extract.layout.paths import is_a_link_home, is_a_tagline
from sitecrawl.extract.suspects import NOTES, Suspects
from sitecrawl.rules import words

_MARKED = {
    Cut.NAVIGATION: (
        "nav, search, [role=navigation], [role=banner]:not(:has(h1)), [role=search],"
        "[role=menu], [role=menubar], [role=toolbar]"
    ),
    Cut.DIALOG: "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]",
    Cut.PAGE_FOOTER: "[role=contentinfo]",
}
_BOXES = "div, ul, ol, p, aside, section, header, form, table"
_OVERLAY_NAMES = {"banner", "notice", "bar", "popup", "modal"}
_MOSTLY_LINKS = 0.6
_NEARLY_ALL_LINKS = 0.9
_MOST_LINKED_IN_AN_AUTHORS_FOOTER = 0.3
_FEWEST_LINKS_IN_A_MENU = 3
_HEADINGS_IN_A_BANNER = 2
_LONGEST_LINE = 250
_LONGEST_FINE_PRINT = 600
_LONGEST_COOKIE_NOTICE = 1500

Shape = Callable[[Node], bool]


def _is_mostly_links(node: Node) -> bool:
    return link_share(node) >= _MOSTLY_LINKS


def _is_a_menu(node: Node) -> bool:
    if len(node.css("a[href]")) >= _FEWEST_LINKS_IN_A_MENU:
        return _is_mostly_links(node)
    return link_share(node) >= _NEARLY_ALL_LINKS


def _is_a_trail(node: Node) -> bool:
    """Breadcrumbs: a few labels, with or without links. Not a sentence, nor a banner that also has a heading."""
    if size_of(node) >= _LONGEST_LINE or node.css_first("h2, h3, h4") or len(node.css("p, ul, ol")) > 1:
        return False
    return node.css_first("a[href]") is not None or not text_of(node).endswith(".")


def _is_navigation(node: Node) -> bool:
    """A pager's links may be bare arrows, with the book's title between them."""
    if _is_mostly_links(node):
        return True
    return size_of(node) < _LONGEST_LINE and len(node.css(PAGER_LINKS)) > 1


def _has_pager_links(node: Node) -> bool:
    return node.css_first(PAGER_LINKS) is not None


def _is_a_footer(node: Node) -> bool:
    if _is_mostly_links(node):
        return True
    return size_of(node) < _LONGEST_FINE_PRINT and words.FINE_PRINT.search(node.text()) is not None


def _is_a_prompt(node: Node) -> bool:
    if size_of(node) >= _LONGEST_LINE:
        return False
    return node.css_first("button, form") is not None or _is_mostly_links(node)


def _is_a_cookie_notice(node: Node) -> bool:
    if size_of(node) >= _LONGEST_COOKIE_NOTICE:
        return False
    return bool(names_of(node) & _OVERLAY_NAMES) or node.css_first("button") is not None


# Each rule, the words in a class or id that suggest it, and the shape that the element must also have.
_NAMED: tuple[tuple[Cut, set[str], Shape], ...] = (
    (Cut.BREADCRUMB_TRAIL, {"breadcrumb", "breadcrumbs"}, _is_a_trail),
    (Cut.MENU, {"nav", "navbar", "navigation"}, _is_navigation),
    (Cut.MENU, {"menu", "sidebar", "sphinxsidebar", "skip"}, _is_mostly_links),
    (Cut.PAGER, {"pagination", "pager", "prev"}, _is_mostly_links),
    (Cut.PAGER, {"navheader", "navfooter"}, _has_pager_links),
    (Cut.FOOTER, {"footer"}, _is_a_footer),
    (Cut.PROMPT, {"share", "sharing"}, _is_mostly_links),
    (Cut.PROMPT, {"feedback", "helpful", "edit"}, _is_a_prompt),
    (Cut.COOKIE_NOTICE, {"cookie", "cookies", "consent", "gdpr"}, _is_a_cookie_notice),
)


def cut_theme_parts(root: Node, url: str, suspects: Suspects) -> None:
    _drop_marked(root)
    for footer in select(root, "footer"):
        if not is_the_authors_footer(footer) and not _holds_the_page(footer, root):
            suspects.cut(footer, Cut.FOOTER)
    for node, cut in _named_parts(root):
        if cut is Cut.BREADCRUMB_TRAIL:
            drop(node, cut)
        else:
            suspects.cut(node, cut)
    for heading in _banner_headings(root):
        suspects.cut(heading, Cut.SITE_NAME)
    drop_own_contents(root, url)
    cut_margin_links(root, suspects)


def drop_page_footers(body: Node) -> None:
    """In HTML, a footer that is in no section of the page is that of the whole page."""
    for footer in select(body, "footer"):
        is_in_a_section = closest(footer, "main", "article", "section", "aside") is not None
        if not (is_in_a_section or is_the_authors_footer(footer) or _holds_the_page(footer, body)):
            drop(footer, Cut.PAGE_FOOTER)


def _drop_marked(root: Node) -> None:
    for cut, selector in _MARKED.items():
        for node in select(root, selector):
            if not _holds_the_page(node, root):
                drop(node, cut)


def _holds_the_page(node: Node, root: Node) -> bool:
    """Whether most of the page is inside it, as happens when its end tag is missing."""
    holds_main = select_first(node, "main") is not None
    # Only on a page with no `main` does an h1 show where the content is.
    if not holds_main and (select_first(root, "main") or not select_first(node, "h1")):
        return False
    return size_of(node) > size_of(root) / 2 and not _is_mostly_links(node)


def is_the_authors_footer(footer: Node) -> bool:
    """It closes a quotation, a figure or one section, or it holds the notes."""
    if closest(footer, "blockquote", "figure") or "blockquote" in names_of(footer):
        return True
    if select_first(footer, f"{LITERAL}, {NOTES}"):
        return True
    part = closest(footer, "section", "article")
    if part is None or part.tag != "section" or part.css_first("h1"):
        return False
    return closest(footer, "main", "article") is not None and link_share(footer) < _MOST_LINKED_IN_AN_AUTHORS_FOOTER


def _named_parts(root: Node) -> Iterator[tuple[Node, Cut]]:
    for node in select(root, _BOXES):
        rules = ((Cut.MENU, _is_a_menu),) if node.tag == "aside" else _rules_for(theme_names_of(node))
        if not rules:
            continue
        cut = next((cut for cut, has_the_shape in rules if has_the_shape(node)), None)
        if cut and not _looks_like_content(node):
            yield node, cut


def _looks_like_content(node: Node) -> bool:
    """It has code, or rows of facts as an infobox has, or is a section's list that says more than its links."""
    if node.css_first(f"h1, main, {CODE}"):
        return True
    if node.tag in LISTS:
        before = beside(node, "prev")
        return before is not None and before.tag in HEADINGS[1:] and link_share(node) < _NEARLY_ALL_LINKS
    return node.css_first("th + td") is not None and not _has_pager_links(node)


@lru_cache(maxsize=20_000)
def _rules_for(names: frozenset[str]) -> tuple[tuple[Cut, Shape], ...]:
    return tuple((cut, shape) for cut, its_names, shape in _NAMED if its_names & names)


def _banner_headings(root: Node) -> Iterator[Node]:
    """The site's motto, and its name above the page's own h1, would be taken for the page's heading."""
    headings = select(root, "h1")
    yield from filter(is_a_tagline, headings[:_HEADINGS_IN_A_BANNER])
    if len(headings) > 1 and is_a_link_home(headings[0]):
        yield headings[0]
