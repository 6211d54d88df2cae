"""What a page shows of its site's structure: next and up links, breadcrumbs and menus."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import ancestors, link_share, names_of, select, select_first, text_of, words_in
from sitecrawl.extract.facts.linked_data import LinkedData, Thing
from sitecrawl.extract.facts.menus import LONGEST_LABEL, label_of, read_menu
from sitecrawl.extract.links import Base, first_target
from sitecrawl.extract.tree import Tree
from sitecrawl.models import Menu, Page
from sitecrawl.rules.same_page import loose_key
from sitecrawl.rules.versions import VERSION_NUMBER
from sitecrawl.text.plain import one_line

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
_MENU_STEMS = ("side", "nav", "menu", "summary")
_MOST_LINKED_IN_PROSE = 0.5
_LINKS_IN_A_PAGER = 15
_MENUS_KEPT = 4
_LONGEST_TRAIL = 10
# Links deeper in a header are mostly its menu, and those that skip to the content.
_LOGO = ":is(header, nav, [role=banner], [class*=logo], [class*=brand]) > a[href], a:is([class*=logo], [class*=brand])"
_LINKS_BEFORE_A_LOGO = 3
_VERSION_LINKS = "[class*=version i] :is(a[href], option[value])"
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
    """Rejects what `_MENUS` matched only inside a utility class, such as `top-[var(--navbar-height)]`."""
    if container.tag in ("nav", "aside", "header") or container.attrs.sget("role") == "navigation":
        return True
    return bool(container.id) or any(stem in name for name in names_of(container) for stem in _MENU_STEMS)


def _holds_prose(container: Node) -> bool:
    """A wrapper with a class such as `has-sidebar` may hold the content too."""
    if container.tag == "nav" or not container.css_first("h1, pre"):
        return False
    return link_share(container) < _MOST_LINKED_IN_PROSE


def _is_a_pager(container: Node) -> bool:
    """Whether a bar or a sidebar only leads to the next and previous pages.

    `_may_show_structure` asks that too, but only after the slow reading of all its lines.
    """
    links = container.css("a[href]:not([href^='#'])")
    is_short = len(links) < _LINKS_IN_A_PAGER - 1 and not select_first(container, "a[href^='#/'], a[href^='#!/']")
    return is_short and any(_is_a_pagers_label(text_of(label)) for label in [*links, *select(container, "h3, h4")])


def _is_a_pagers_label(label: str) -> bool:
    direction, _, unit = label.lower().removesuffix(":").partition(" ")
    return direction in ("next", "prev", "previous") and unit in ("", "topic", "page", "chapter")


def _may_show_structure(menu: Menu) -> bool:
    targets = {target for _, _, target in menu if target}
    is_pager = len(targets) < _LINKS_IN_A_PAGER and any(_is_a_pagers_label(label) for _, label, _ in menu)
    return len(targets) > 1 and not is_pager


def _trail(container: Node, page: Page, base: Base) -> list[tuple[str, str | None]]:
    """The breadcrumbs above this page, as (label, URL)."""
    steps = []
    for item in container.css("li") or container.css("a[href]"):
        link = item.css_first("a[href]")
        url = base.page(link.attrs.sget("href")) if link else None
        label = one_line(item.text()).strip(" />»›")
        if _is_the_current_step(link or item, label, url, page):
            break
        if label or url:
            steps.append((label, url))
    return steps[:_LONGEST_TRAIL]


def _is_the_current_step(step: Node, label: str, url: str | None, page: Page) -> bool:
    if "aria-current" in step.attrs:
        return True
    if url:
        return url == page.url
    return bool(label) and label in page.title


def _trail_in_data(data: LinkedData, page: Page, base: Base) -> list[tuple[str, str | None]]:
    """As `_trail`, from JSON-LD. There the step for the page itself may have no address."""
    lists = data.of_type("BreadcrumbList")
    if not lists:
        return []
    steps: list[tuple[str, str | None]] = []
    for step in data.parts(lists[0], "itemListElement"):
        reference = _address_of(step, data)
        url = base.page(reference) if reference else None
        label = data.first([step, *data.parts(step, "item")], "name")
        is_this_page = loose_key(url) == loose_key(page.url) if url else label in page.title
        if is_this_page:
            break
        steps.append((label, url))
    return steps[:_LONGEST_TRAIL]


def _address_of(step: Thing, data: LinkedData) -> str:
    """A step's `item` is either a thing with an address, or the address itself."""
    if items := data.parts(step, "item"):
        return data.first(items, "@id") or data.first(items, "url")
    return data.first([step], "item")


def _logo(tree: Tree, page: Page, base: Base) -> str:
    """The text of a logo that links to this very page, as it does on a site's home page."""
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
    """Each number in a menu of versions, and whether it is marked as the latest."""
    found: dict[str, bool] = {}
    for link in tree.css(_VERSION_LINKS)[:_MOST_VERSIONS]:
        label = text_of(link)
        if len(label) < LONGEST_LABEL and (number := VERSION_NUMBER.search(label)):
            marks = words_in(label) | names_of(link) | names_of(link.parent or link)
            found[number[0]] = found.get(number[0]) or bool(marks & _LATEST)
    return list(found.items())
