"""Runs the steps of extraction in order, on one parsed tree."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.api_viewer import has_a_viewer
from sitecrawl.extract.app_shell import AppShell
from sitecrawl.extract.content import main_content
from sitecrawl.extract.content.comments import take_comments
from sitecrawl.extract.css.cascade import mark_looks
from sitecrawl.extract.cuts import Cut, doubtful_phrases, drop_all, dropped_parts, rules_that_cut
from sitecrawl.extract.dom import classes_of, closest, link_share, select, text_of
from sitecrawl.extract.facts.anchors import read_anchors
from sitecrawl.extract.facts.answers import add_answers
from sitecrawl.extract.facts.closing_boxes import closing_boxes
from sitecrawl.extract.facts.contents import read_contents
from sitecrawl.extract.facts.metadata import read_metadata
from sitecrawl.extract.facts.navigation import read_navigation
from sitecrawl.extract.facts.openings import openings, topics
from sitecrawl.extract.facts.product import add_facts, product_facts
from sitecrawl.extract.layout.paths import find_heading, path_to
from sitecrawl.extract.layout.sketch import Sketch
from sitecrawl.extract.links import Base, file_labels, first_target, listings, read_links, refresh_target
from sitecrawl.extract.markdown.blocks import Block
from sitecrawl.extract.markdown.render import render
from sitecrawl.extract.standardize.deferred import place_deferred
from sitecrawl.extract.standardize.nesting import limit_depth, refuse_endless_nesting
from sitecrawl.extract.suspects import Suspects
from sitecrawl.extract.teasers import teaser_links
from sitecrawl.extract.tree import Tree
from sitecrawl.extract.unfinished import mark_gaps, reason_to_expect_more
from sitecrawl.models import Extraction, Layouts, Page, PageKind
from sitecrawl.scope.preview import PreviewMap
from sitecrawl.web.urls import origin_of

T = TypeVar("T")

MAX_LINKS = 100_000

_CANONICAL = "link[rel~=canonical i][href]"
_MARKDOWN = "link[rel~=alternate i][type^='text/markdown' i][href]"
_AROUND_CONTENT = ("header", "nav", "aside", "footer", "dialog")
# WordPress and Ghost name the kind of a page in the classes of its body.
_KINDS = {
    "attachment": PageKind.GENERATED,
    "archive": PageKind.LISTING,
    "tag-template": PageKind.LISTING,
    "author-template": PageKind.LISTING,
}


def extract_page(
    html: str,
    url: str,
    how: Extraction,
    layouts: Layouts | None = None,
    proven: frozenset[str] | None = None,
    *,
    is_rendered: bool = False,
) -> Page:
    """`layouts` is what has been learnt from the page's site.

    `proven` is the text known to be the theme's. If it is given, guesses keep the page's other suspected text.
    """

    def read(tree: Tree) -> Page:
        page = _read(tree, url, how, layouts or Layouts(), proven, is_rendered)
        if tree.head:
            page.cuts = rules_that_cut(tree.head)
            page.dropped = doubtful_phrases(tree.head)
        return page

    return _with_tree(html, read)


def read_whole(html: str, url: str, how: Extraction) -> Page:
    """Reads HTML that we generated, which has no theme to remove and no scripts to run."""
    page = extract_page(html, url, replace(how, content_selector="body", remove_selector=()))
    return replace(page, needs_script="", unfinished="", shows_an_api=False, refresh=None, canonical=None)


def dropped_from(
    html: str, url: str, how: Extraction, layouts: Layouts, proven: frozenset[str] | None = None
) -> list[tuple[Cut, list[str]]]:
    """The text that `extract_page` leaves out, and why."""

    def read(tree: Tree) -> list[tuple[Cut, list[str]]]:
        _read(tree, url, how, layouts, proven, is_rendered=False)
        return list(dropped_parts(tree.head)) if tree.head else []

    return _with_tree(html, read)


def sketch_page(html: str, url: str, how: Extraction) -> Sketch | None:
    """The page as `learn_rule` takes it. None if it has no layout."""

    def read(tree: Tree) -> Sketch | None:
        page = Page(url)
        types = read_metadata(tree, page).types
        if tree.body is None:
            return None
        place_deferred(tree.body)
        for selector in how.remove_selector:
            drop_all(tree.body, selector, Cut.REMOVE_SELECTOR)
        if (heading := find_heading(tree.body, page.title)) is None:
            return None
        take_comments(tree.body, heading, types)
        return Sketch(path_to(heading), heading, origin_of(url), page.title)

    return _with_tree(html, read)


def _with_tree(html: str, read: Callable[[Tree], T]) -> T:
    refuse_endless_nesting(html)
    try:
        return read(Tree(html))
    except RecursionError:
        # Measuring every page's depth would cost more than reading the rare deep one twice.
        tree = Tree(html)
        assert tree.body
        limit_depth(tree.body)
        return read(tree)


def _read(
    tree: Tree, url: str, how: Extraction, layouts: Layouts, proven: frozenset[str] | None, is_rendered: bool
) -> Page:
    base = Base.of(tree, url, PreviewMap(how.preview, how.public), has_routes=is_rendered)
    page = Page(url, canonical=first_target(tree, _CANONICAL, base), refresh=refresh_target(tree, base))
    page.markdown_url = first_target(tree, _MARKDOWN, base)
    data = read_metadata(tree, page)
    body = tree.body
    if body is not None:
        place_deferred(body)
    _read_urls_to_crawl(tree, page, base, how)
    page.shows_an_api = has_a_viewer(tree)
    page.has_password_field = _has_a_password_field(tree)
    if body is None:
        return page

    # These need the whole page. `main_content` takes it apart.
    shell = AppShell.of(tree)
    mark_looks(tree, page, base, layouts.sheets)
    read_navigation(tree, page, base, data)
    product = product_facts(tree, data)
    kind = _kind_in_classes(body)
    if shell.has_scripts and not is_rendered:
        mark_gaps(body)
    page.anchors = read_anchors(body)
    suspects = Suspects(body, page, base, proven)

    root = main_content(body, page, how, layouts, data, suspects)
    page.suspects = suspects.found
    if product is not None:
        page.kind = PageKind.PRODUCT.value
        add_facts(root, product)
    elif kind is not None:
        page.kind = kind.value
    add_answers(root, data)
    every_block = _read_content(root, page, base, how)

    page.has_scripts = shell.has_scripts
    page.needs_script = shell.reason_to_render(page)
    if shell.has_scripts and not page.needs_script:
        page.unfinished = reason_to_expect_more(root, every_block, page, is_rendered=is_rendered)
    return page


def _read_urls_to_crawl(tree: Tree, page: Page, base: Base, how: Extraction) -> None:
    read_links(tree, page, base)
    if len(page.links) > MAX_LINKS:
        message = f"Only the first {MAX_LINKS:,} links of a page are followed; give any others with --urls"
        page.warnings.append((message, f"{len(page.links):,}"))
        del page.links[MAX_LINKS:]
    page.file_labels = file_labels(tree, base) if how.documents else []
    page.listings = listings(tree, base)


def _has_a_password_field(tree: Tree) -> bool:
    """A password field in a header or a dialog does not count: a site may offer to sign in there on every page."""
    return any(not closest(field, *_AROUND_CONTENT) for field in tree.css("input[type=password i]"))


def _kind_in_classes(body: Node) -> PageKind | None:
    return next((_KINDS[name] for name in classes_of(body) if name in _KINDS), None)


def _read_content(root: Node, page: Page, base: Base, how: Extraction) -> list[Block]:
    """Fills in `page`, and returns the content's blocks, the nested ones too."""
    words = root.text(separator=" ").split()
    unspaced = "".join(words)
    rendering = render(root, unspaced, base, page.title, how)
    page.markdown, page.heading, page.fingerprint = rendering.markdown, rendering.heading, rendering.fingerprint
    labels = set(map(text_of, select(root, "label")))
    page.openings = [text for text in openings(rendering.blocks, page.heading, page.title) if text not in labels]
    page.closing_boxes = closing_boxes(root)
    page.topics = topics(rendering.blocks)
    page.words = len(words)
    page.teasers = sum(base.page(link.attrs.sget("href")) != page.url for link in teaser_links(root))
    forms = select(root, "form")
    page.has_form = page.has_password_field or bool(forms)
    page.form_words = sum(len(form.text(separator=" ").split()) for form in forms)
    page.size = len(" ".join(words))
    page.link_share = round(link_share(root, len(unspaced)), 2)
    page.contents = read_contents(root, page, base)
    if rendering.losses:
        message = "Part of the content was lost in conversion; compare the Markdown with the page"
        page.warnings.append((message, ", ".join(rendering.losses)))
    return rendering.every_block
