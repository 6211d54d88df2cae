"""Where a page leads."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Self

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import closest, text_of
from sitecrawl.extract.tree import Tree
from sitecrawl.models import Page
from sitecrawl.rules.actions import harm_in_label
from sitecrawl.scope.preview import PreviewMap
from sitecrawl.web.headers import refresh_reference
from sitecrawl.web.urls import absolute, resolve, route_in, site_of, without_session

_LINKS = (
    "a[href], area[href], frame[src], iframe[src], link[rel~=next i][href], link[rel~=prev i][href],"
    "link[rel~=alternate i][hreflang][href]:not([type*=xml i])"
)
_GOES_TO = re.compile(
    r"""(?:javascript:\s*)?(?:(?:window|document|top|self|parent)\.)?
        (?: location(?:\.href)?\s*= | (?:location\.(?:assign|replace)|open)\( ) \s*
        (?P<quote>['"]) (?P<address>[^'"\\]+) (?P=quote)
        (?:\s*,\s*['"][^'"]*['"])* \s*\)? \s*;? \s*(?:return\s+false;?)?""",
    re.VERBOSE,
)
_PLAIN_ADDRESS = re.compile(r"(?:https?://|\.{0,2}/)\S+|[\w./-]+\.html?(?:[?#]\S*)?")
_FEEDS = "link[rel~=alternate i][href]:is([type*=rss i], [type*=atom i])"
_HAS_A_PATH = re.compile(r"https?://\w|[\w./][^:]*$")
_PLAIN_FRAGMENT = re.compile(r"[\w.:/-]*", re.ASCII)
_MAY_BE_A_FILE = re.compile(r"\.(?:md|markdown|te?xt)\b|pdf|download|file|attach|document|\bdl\b|id=\d", re.IGNORECASE)
_NAMES_NO_FILE = re.compile(
    r"(?:\W|\b(?:click|here|this|the|a|as|in|link|download|view|read|open|more|pdf|te?xt|markdown|file|version|format"
    r"|[\d.,]+ ?[kmg]i?b)\b)*+|https?://.*",
    re.IGNORECASE,
)
_TYPE_AND_SIZE = re.compile(r" ?[(\[](?:[ ,;|/–-]|pdf|te?xt|[\d.,]++ ?(?:[kmg]i?b|pages?))++[)\]]$", re.IGNORECASE)
_WORTH_KEEPING = 500
_LONGEST_LABEL = 60

_resolve, _absolute = lru_cache(maxsize=10_000)(resolve), lru_cache(maxsize=10_000)(absolute)


class Base:
    """Resolves a page's references where it was served, and gives their public addresses."""

    def __init__(self, url: str, preview_map: PreviewMap, *, has_routes: bool) -> None:
        """`has_routes` says that `#/guide` is a page of its own, as it is in a rendered app."""
        self.has_routes = has_routes
        self._url = url
        self._preview_map = preview_map
        self._folder = absolute(".", url) or url
        self._known: dict[str, str | None] = {}
        self._targets: dict[str, str | None] = {}

    @classmethod
    def of(cls, tree: Tree, url: str, preview_map: PreviewMap, *, has_routes: bool) -> Self:
        served, base = preview_map.to_preview(url), tree.css_first("base[href]")
        return cls(
            (resolve(base.attrs.sget("href"), served) if base else None) or served, preview_map, has_routes=has_routes
        )

    def page(self, reference: str) -> str | None:
        """A web address, without its fragment unless that is a route."""
        address, _, fragment = reference.partition("#")
        if address not in self._known:
            url = (_resolve if len(address) < _WORTH_KEEPING else resolve)(address, self._base_for(address))
            self._known[address] = url and self._public(url)
        url = self._known[address]
        return url + route_in(fragment) if url and self.has_routes else url

    def leads_away(self, reference: str) -> bool:
        return reference[:1] != "#" or (self.has_routes and reference.startswith(("#/", "#!/")))

    def target(self, reference: str) -> str | None:
        """Any URL, whole."""
        address, mark, fragment = reference.partition("#")
        if not _PLAIN_FRAGMENT.fullmatch(fragment) or (address and address[-1] <= " "):
            address, mark, fragment = reference, "", ""
        if address not in self._targets:
            url = (_absolute if len(address) < _WORTH_KEEPING else absolute)(address, self._base_for(address))
            self._targets[address] = url and self._public(url)
        url = self._targets[address]
        return url and url + mark + fragment

    def _public(self, url: str) -> str:
        """A session id in a link to this site is ours. On another site, the same name may pick a page."""
        plain = without_session(url)
        is_ours = plain != url and site_of(url) == site_of(self._url)
        return self._preview_map.to_public(plain if is_ours else url)

    def _base_for(self, reference: str) -> str:
        """Most references mean the same on every page of a folder, so a site's menus are resolved once."""
        return self._folder if _HAS_A_PATH.match(reference) else self._url


def read_links(tree: Tree, page: Page, base: Base) -> None:
    """The distinct pages linked, in order: those to follow, those only ever marked nofollow, and those that act."""
    urls: dict[str, bool] = {}
    harms: dict[str, str] = {}
    for node, reference in _references_in(tree):
        url = base.page(reference) if base.leads_away(reference) else None
        if url is None or (node.tag == "iframe" and site_of(url) != site_of(page.url)):
            continue
        rel = node.attrs.sget("rel").lower().replace(",", " ").split()
        urls[url] = urls.get(url) or "nofollow" not in rel
        if harm := harm_in_label(_label_of(node)):
            harms[url] = harm
    page.links = [url for url, follow in urls.items() if follow]
    page.nofollow_links = [url for url, follow in urls.items() if not follow]
    page.actions = list(harms.items())


def _references_in(tree: Tree) -> Iterator[tuple[Node, str]]:
    """Also the plain addresses that a click or a choice from a list leads to."""
    for node in tree.css(_LINKS):
        attributes = node.attributes
        yield node, attributes.get("href") or attributes.get("src") or "#"
    for node in tree.css("[onclick]"):
        if found := _GOES_TO.fullmatch(node.attrs.sget("onclick").strip()):
            yield node, found["address"]
    for node in tree.css("option[value]"):
        if _is_a_choice_of_page(node):
            yield node, node.attrs.sget("value")


def _is_a_choice_of_page(option: Node) -> bool:
    """A form's field may hold a path as data, so a list with a name counts only if choosing from it navigates."""
    field = closest(option, "select")
    if field is None or not _PLAIN_ADDRESS.fullmatch(option.attrs.sget("value")):
        return False
    return "onchange" in field.attrs or "name" not in field.attrs or closest(field, "form") is None


def _label_of(link: Node) -> str:
    text = link.text(strip=True, separator=" ") or link.attrs.sget("aria-label") or link.attrs.sget("title")
    return " ".join(text[:_LONGEST_LABEL].split()).strip("[]×✕ ")


def file_labels(tree: Tree, base: Base) -> list[tuple[str, str]]:
    """(URL, text) of the links that may lead to a document, and whose text could be its title."""
    labels: dict[str, str] = {}
    for link in tree.css("a[href]"):
        reference, text = link.attrs.sget("href"), text_of(link) or link.attrs.sget("title")
        is_a_title = _MAY_BE_A_FILE.search(f"{reference} {text}") and not _NAMES_NO_FILE.fullmatch(
            text[:_WORTH_KEEPING]
        )
        if is_a_title and (url := base.page(reference)):
            labels.setdefault(url, _TYPE_AND_SIZE.sub("", text[:_WORTH_KEEPING]))
    return list(labels.items())


def first_target(tree: Tree, selector: str, base: Base) -> str | None:
    link = tree.css_first(selector)
    return base.page(link.attrs.sget("href")) if link else None


def refresh_target(tree: Tree, base: Base) -> str | None:
    for meta in tree.css("meta[http-equiv=refresh i][content]"):
        reference = refresh_reference(meta.attrs.sget("content"))
        target = base.page(reference) if reference else None
        # In `noscript` it may lead to a plea for scripts, unless the page itself is only a link to there.
        if not closest(meta, "noscript") or [base.page(a.attrs.sget("href")) for a in tree.css("a[href]")] == [target]:
            return target
    return None


def listings(tree: Tree, base: Base) -> list[str]:
    links = [*tree.css("link[rel~=sitemap i][href]"), *tree.css(_FEEDS)]
    return list(dict.fromkeys(filter(None, (base.page(link.attrs.sget("href")) for link in links))))
