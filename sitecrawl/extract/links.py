"""Finds and resolves a page's links: to other pages, files, feeds and sitemaps."""

import re
import string
from collections.abc import Iterator
from functools import lru_cache
from typing import Self

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import closest, text_of
from sitecrawl.extract.tree import Tree
from sitecrawl.models import Page
from sitecrawl.rules.actions import harm_in_label
from sitecrawl.rules.url_keys import without_session
from sitecrawl.scope.preview import PreviewMap
from sitecrawl.web.headers import refresh_reference
from sitecrawl.web.urls import absolute, resolve, route_in, site_of

_LINKS = (
    "a[href], area[href], frame[src], iframe[src], link[rel~=next i][href], link[rel~=prev i][href],"
    "link[rel~=alternate i][hreflang][href]:not([type*=xml i])"
)
# An `onclick` that does nothing but open one address.
_GOES_TO = re.compile(
    r"""(?:javascript:\s*)?(?:(?:window|document|top|self|parent)\.)?
        (?: location(?:\.href)?\s*= | (?:location\.(?:assign|replace)|open)\( ) \s*
        (?P<quote>['"]) (?P<address>[^'"\\]+) (?P=quote)
        (?:\s*,\s*['"][^'"]*['"])* \s*\)? \s*;? \s*(?:return\s+false;?)?""",
    re.VERBOSE,
)
_PLAIN_ADDRESS = re.compile(r"(?:https?://|\.{0,2}/)\S+|[\w./-]+\.html?(?:[?#]\S*)?")
_FEEDS = "link[rel~=alternate i][href]:is([type*=rss i], [type*=atom i])"
_NEVER_ESCAPED = frozenset(string.ascii_letters + string.digits + "_.:/-")
_MAY_BE_A_FILE = re.compile(r"\.(?:md|markdown|te?xt)\b|pdf|download|file|attach|document|\bdl\b|id=\d", re.IGNORECASE)
# A label such as "Download here (PDF, 2 MB)", which does not say what the file is about.
_NAMES_NO_FILE = re.compile(
    r"(?:\W|\b(?:click|here|this|the|a|as|in|link|download|view|read|open|more|pdf|te?xt|markdown|file|version|format"
    r"|[\d.,]+ ?[kmg]i?b)\b)*+|https?://.*",
    re.IGNORECASE,
)
_TYPE_AND_SIZE = re.compile(r" ?[(\[](?:[ ,;|/–-]|pdf|te?xt|[\d.,]++ ?(?:[kmg]i?b|pages?))++[)\]]$", re.IGNORECASE)
_LONGEST_CACHED_ADDRESS = 500
_LONGEST_FILE_LABEL = 500
_LONGEST_LABEL = 60

_cached_resolve = lru_cache(maxsize=10_000)(resolve)
_cached_absolute = lru_cache(maxsize=10_000)(absolute)


class Base:
    """Resolves a page's links against the URL it was fetched from, and maps preview URLs to public ones."""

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
        served = preview_map.to_preview(url)
        tag = tree.css_first("base[href]")
        declared = resolve(tag.attrs.sget("href"), served) if tag else None
        return cls(declared or served, preview_map, has_routes=has_routes)

    def page(self, reference: str) -> str | None:
        """The http(s) URL of `reference`, without its fragment unless that is a route such as `#/guide`."""
        address, _, fragment = reference.partition("#")
        if address not in self._known:
            resolver = _cached_resolve if len(address) < _LONGEST_CACHED_ADDRESS else resolve
            url = resolver(address, self._base_for(address))
            self._known[address] = url and self._public(url)
        url = self._known[address]
        return url + route_in(fragment) if url and self.has_routes else url

    def leads_away(self, reference: str) -> bool:
        return reference[:1] != "#" or (self.has_routes and reference.startswith(("#/", "#!/")))

    def target(self, reference: str) -> str | None:
        """A URL of any scheme, with its fragment."""
        address, mark, fragment = reference.partition("#")
        # Links that differ only in their fragments are resolved once, unless splitting them would change the result.
        ends_in_white_space = bool(address) and address[-1] <= " "
        if ends_in_white_space or not _NEVER_ESCAPED.issuperset(fragment):
            address, mark, fragment = reference, "", ""
        if address not in self._targets:
            resolver = _cached_absolute if len(address) < _LONGEST_CACHED_ADDRESS else absolute
            url = resolver(address, self._base_for(address))
            self._targets[address] = url and self._public(url)
        url = self._targets[address]
        return url and url + mark + fragment

    def _public(self, url: str) -> str:
        """A session id is removed only from links to this site. On another, that parameter may choose the page."""
        plain = without_session(url)
        is_ours = plain != url and site_of(url) == site_of(self._url)
        return self._preview_map.to_public(plain if is_ours else url)

    def _base_for(self, reference: str) -> str:
        """The page's folder where that resolves alike, so that the pages of a folder share cached results."""
        if reference.startswith(("http://", "https://")):
            return self._folder
        starts_as_a_path = reference[:1].isalnum() or reference.startswith((".", "/", "_"))
        return self._folder if starts_as_a_path and ":" not in reference else self._url


def read_links(tree: Tree, page: Page, base: Base) -> None:
    """Sorts the linked pages into those to follow, those always marked nofollow, and actions such as "Log out"."""
    may_follow: dict[str, bool] = {}
    harms: dict[str, str] = {}
    for node, url in _linked_pages(tree, page.url, base):
        if not may_follow.get(url):
            may_follow[url] = "nofollow" not in node.attrs.sget("rel").lower().replace(",", " ").split()
        if harm := harm_in_label(_label_of(node)):
            harms[url] = harm
    page.links = [url for url, follow in may_follow.items() if follow]
    page.nofollow_links = [url for url, follow in may_follow.items() if not follow]
    page.actions = list(harms.items())


def _linked_pages(tree: Tree, own_url: str, base: Base) -> Iterator[tuple[Node, str]]:
    """An iframe counts only if it shows a page of the same site."""
    for node, reference in _references_in(tree):
        url = base.page(reference) if base.leads_away(reference) else None
        if url is None:
            continue
        if node.tag != "iframe" or site_of(url) == site_of(own_url):
            yield node, url


def _references_in(tree: Tree) -> Iterator[tuple[Node, str]]:
    """Each element with its raw URL: links, frames, an `onclick` that navigates, and the options of a jump menu."""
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
    """A named `select` in a form may submit a path as data, so it counts as a menu only if it has `onchange`."""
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
        reference = link.attrs.sget("href")
        text = text_of(link) or link.attrs.sget("title")
        if not _MAY_BE_A_FILE.search(f"{reference} {text}"):
            continue
        label = text[:_LONGEST_FILE_LABEL]
        if not _NAMES_NO_FILE.fullmatch(label) and (url := base.page(reference)):
            labels.setdefault(url, _TYPE_AND_SIZE.sub("", label))
    return list(labels.items())


def first_target(tree: Tree, selector: str, base: Base) -> str | None:
    link = tree.css_first(selector)
    return base.page(link.attrs.sget("href")) if link else None


def refresh_target(tree: Tree, base: Base) -> str | None:
    for meta in tree.css("meta[http-equiv=refresh i][content]"):
        reference = refresh_reference(meta.attrs.sget("content"))
        target = base.page(reference) if reference else None
        if not closest(meta, "noscript"):
            return target
        # A refresh in `noscript` often leads to "Please enable JavaScript". Trust it only if the page's sole link
        # agrees.
        if [base.page(link.attrs.sget("href")) for link in tree.css("a[href]")] == [target]:
            return target
    return None


def listings(tree: Tree, base: Base) -> list[str]:
    """The sitemaps and feeds that the page names."""
    links = [*tree.css("link[rel~=sitemap i][href]"), *tree.css(_FEEDS)]
    return list(dict.fromkeys(filter(None, (base.page(link.attrs.sget("href")) for link in links))))
