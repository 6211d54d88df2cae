"""What a page shows of its site's structure: next and up links, breadcrumbs and menus."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import ancestors, link_share, names_of, select, select_first, text_of, words_in
from sitecrawl.extract.facts.linked_data import LinkedData
from sitecrawl.extract.facts.menus import LONGEST_LABEL, label_of, read_menu
from sitecrawl.extract.links import Base, first_target
from sitecrawl.extract.tree import Tree
from sitecrawl.models import Menu, Page
from sitecrawl.text.plain import one_line
from sitecrawl.web.urls import loose_key

_NEXT = (
    "link[rel~=next i][href], a[href]:is([rel~=next i], .pagination-nav__link--next, .md-footer__link--next,"
    ".pager-link.next, .next-page, [accesskey=n i])"
)
_UP = "link[rel~=up i][href], a[href]:is([rel~=up i], [accesskey=u i])"
_TRAILS = ":is([class*=breadcrumb i], [aria-label*=breadcrumb i], [id*=breadcrumb i]):is(nav, ol, ul, div, p)"
_MENUS = (
    "nav, aside, header:not(:has(nav, h1), article *, main *), [role=navigation],"
    ":is(div, ul, td, section):is([class*=sidebar i], [id*=sidebar i], [class*=navbar],"
    "[id*=nav i], [id*=menu i], [id*=leftcol i], .menu, .nav, .navigation, .sidenav, .side-nav, .book-summary)"
)
_MENU_NAME = re.compile("side|nav|menu|summary")
# Some bars and sidebars only lead to the pages on either side.
_PAGER = re.compile(r"(?:next|prev|previous)(?: topic| page| chapter)?:?", re.IGNORECASE)
_LINKS_IN_A_PAGER = 15
_MENUS_KEPT = 4
_LONGEST_TRAIL = 10
_LOGO = ":is(header, nav, [role=banner], [class*=logo], [class*=brand]) a[href], a:is([class*=logo], [class*=brand])"
_LINKS_BEFORE_A_LOGO = 3
_VERSION_LINKS = "[class*=version i] :is(a[href], option[value])"
_VERSION = re.compile(r"\d+(?:\.[\dx]+)+")
_LATEST = {"latest", "stable"}
_MOST_VERSIONS = 50


def read_navigation(tree: Tree, page: Page, base: Base, data: LinkedData) -> None:
    page.next, page.up = first_target(tree, _NEXT, base), first_target(tree, _UP, base)
    trails = [node for node in tree.css(_TRAILS) if not node.css_first("h1, main")]
    page.trail = _trail(trails[0], page, base) if trails else _trail_in_data(data, page, base)
    page.logo = _logo(tree, page, base)
    page.translations = _translations(tree, base)
    page.versions = _versions(tree)
    menus = (
        read_menu(container, base, page.url)
        for container in _menu_containers(tree, trails)
        if not _is_a_pager(container)
    )
    distinct = {tuple(menu): menu for menu in menus if _may_show_structure(menu)}
    page.menus = sorted(distinct.values(), key=len, reverse=True)[:_MENUS_KEPT]


def _menu_containers(tree: Tree, trails: list[Node]) -> Iterator[Node]:
    taken = {node.mem_id for node in trails}
    for container in filter(_is_named_a_menu, tree.css(_MENUS)):
        is_inner = any(node.mem_id in taken or node.tag == "footer" for node in (container, *ancestors(container)))
        if not is_inner and not select_first(container, "main, article, [role=main]") and not _holds_prose(container):
            taken.add(container.mem_id)
            yield container


def _is_named_a_menu(container: Node) -> bool:
    """The selector also finds a name inside a utility class, such as `top-[var(--navbar-height)]`."""
    if container.tag in ("nav", "aside", "header") or container.attrs.sget("role") == "navigation":
        return True
    return bool(container.id) or any(map(_MENU_NAME.search, names_of(container)))


def _holds_prose(container: Node) -> bool:
    """A box named for its sidebar may hold the content too."""
    return container.tag != "nav" and bool(container.css_first("h1, pre")) and link_share(container) < 0.5


def _is_a_pager(container: Node) -> bool:
    """Most are known without reading their lines, which may be a long table of the page's own contents."""
    links = container.css("a[href]:not([href^='#'])")
    is_short = len(links) < _LINKS_IN_A_PAGER - 1 and not select_first(container, "a[href^='#/'], a[href^='#!/']")
    return is_short and any(_PAGER.fullmatch(text_of(label)) for label in [*links, *select(container, "h3, h4")])


def _may_show_structure(menu: Menu) -> bool:
    targets = {target for _, _, target in menu if target}
    is_pager = len(targets) < _LINKS_IN_A_PAGER and any(_PAGER.fullmatch(label) for _, label, _ in menu)
    return len(targets) > 1 and not is_pager


def _trail(container: Node, page: Page, base: Base) -> list[tuple[str, str | None]]:
    """The steps above this page."""
    steps = []
    for item in container.css("li") or container.css("a[href]"):
        link = item.css_first("a[href]")
        url = base.page(link.attrs.sget("href")) if link else None
        label = re.sub(r"^[\s/>»›]+|[\s/>»›]+$", "", one_line(item.text()))
        if "aria-current" in (link or item).attrs or url == page.url or (not url and label and label in page.title):
            break
        if label or url:
            steps.append((label, url))
    return steps[:_LONGEST_TRAIL]


def _trail_in_data(data: LinkedData, page: Page, base: Base) -> list[tuple[str, str | None]]:
    """Its last step is the page itself if it has no address."""
    lists = data.of_type("BreadcrumbList")
    steps: list[tuple[str, str | None]] = []
    for step in data.parts(lists[0], "itemListElement") if lists else ():
        items = data.parts(step, "item")
        reference = data.first(items, "@id") or data.first(items, "url") if items else data.first([step], "item")
        url = base.page(reference) if reference else None
        label = data.first([step, *items], "name")
        if (url and loose_key(url) == loose_key(page.url)) or (not url and label in page.title):
            break
        steps.append((label, url))
    return steps[:_LONGEST_TRAIL]


def _logo(tree: Tree, page: Page, base: Base) -> str:
    for link in tree.css(_LOGO)[:_LINKS_BEFORE_A_LOGO]:
        url = base.page(link.attrs.sget("href"))
        if url and loose_key(url) == loose_key(page.url):
            pictured = (image.attrs.sget("alt") for image in link.css("img"))
            return label_of(link) or one_line(next(filter(None, pictured), ""))[:LONGEST_LABEL]
    return ""


def _translations(tree: Tree, base: Base) -> list[tuple[str, str]]:
    links = tree.css("link[rel~=alternate i][hreflang][href]:not([type*=xml i])")
    pairs = ((link.attrs.sget("hreflang").strip(), base.page(link.attrs.sget("href"))) for link in links)
    return [(language, url) for language, url in pairs if language and url]


def _versions(tree: Tree) -> list[tuple[str, bool]]:
    """The lines of a menu of versions."""
    found: dict[str, bool] = {}
    for link in tree.css(_VERSION_LINKS)[:_MOST_VERSIONS]:
        label = text_of(link)
        if len(label) < LONGEST_LABEL and (number := _VERSION.search(label)):
            marks = words_in(label) | names_of(link) | names_of(link.parent or link)
            found[number[0]] = found.get(number[0]) or bool(marks & _LATEST)
    return list(found.items())
