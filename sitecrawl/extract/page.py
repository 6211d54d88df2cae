"""The order in which a page is read. It is parsed once."""

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.app_shell import AppShell
from sitecrawl.extract.content import main_content
from sitecrawl.extract.dom import closest, link_share
from sitecrawl.extract.links import Base, find_links, first_target, listings, refresh_target
from sitecrawl.extract.markdown.render import render
from sitecrawl.extract.menus import read_menu
from sitecrawl.extract.metadata import openings, read_metadata, topics
from sitecrawl.extract.navigation import read_navigation
from sitecrawl.extract.standardize.deferred import place_deferred
from sitecrawl.extract.standardize.nesting import limit_depth, refuse_endless_nesting
from sitecrawl.models import Extraction, Page
from sitecrawl.web.preview import PreviewMap

MAX_LINKS = 100_000

_CANONICAL = "link[rel~=canonical i][href]"
_MARKDOWN = "link[rel~=alternate i][type^='text/markdown' i][href]"
_AROUND_CONTENT = ("header", "nav", "aside", "footer", "dialog")
_TEASERS = ":is(h2, h3, h4) a[href]:not([href*='#']), a[href] :is(h2, h3, h4)"
_LINKS_IN_A_TABLE_OF_CONTENTS = 0.35


def extract_page(html: str, url: str, how: Extraction, *, is_rendered: bool = False) -> Page:
    refuse_endless_nesting(html)
    try:
        return _read(LexborHTMLParser(html), url, how, is_rendered)
    except RecursionError:
        # Measuring every page's depth would cost more than reading the rare deep one twice.
        tree = LexborHTMLParser(html)
        assert tree.body
        limit_depth(tree.body)
        return _read(tree, url, how, is_rendered)


def _read(tree: LexborHTMLParser, url: str, how: Extraction, is_rendered: bool) -> Page:
    base = Base.of(tree, url, PreviewMap(how.preview, how.public), has_routes=is_rendered)
    page = Page(url, canonical=first_target(tree, _CANONICAL, base), refresh=refresh_target(tree, base))
    page.markdown_url = first_target(tree, _MARKDOWN, base)
    read_metadata(tree, page)
    if tree.body is not None:
        place_deferred(tree.body)
    page.links, page.nofollow_links = find_links(tree, base)
    if len(page.links) > MAX_LINKS:
        page.warnings.append((f"Only the first {MAX_LINKS:,} links of a page are followed", f"{len(page.links):,}"))
        del page.links[MAX_LINKS:]
    page.listings = listings(tree, base)
    page.has_password_field = any(not closest(field, *_AROUND_CONTENT) for field in tree.css("input[type=password i]"))
    if tree.body is not None:
        shell = AppShell.of(tree)
        read_navigation(tree, page, base)
        _read_content(main_content(tree.body, page, how), page, base, how)
        page.needs_script = shell.reason_to_render(page)
    return page


def _read_content(root: Node, page: Page, base: Base, how: Extraction) -> None:
    rendering = render(root, base, page.title, how)
    page.markdown, page.heading, page.fingerprint = rendering.markdown, rendering.heading, rendering.fingerprint
    page.openings, page.topics = openings(rendering.blocks, page.heading), topics(rendering.blocks)
    words = root.text(separator=" ").split()
    page.words, page.teasers = len(words), len(root.css(_TEASERS))
    page.has_form = page.has_password_field or root.css_first("form") is not None
    page.link_share = round(link_share(root, len("".join(words))), 2)
    if page.link_share >= _LINKS_IN_A_TABLE_OF_CONTENTS:
        page.contents = read_menu(root, base, page.url)
    if rendering.losses:
        page.warnings.append(("Part of the content was lost in conversion", ", ".join(rendering.losses)))
