"""The order in which a page is read. It is parsed once."""

from selectolax.lexbor import LexborHTMLParser

from sitecrawl.extract.content import main_content
from sitecrawl.extract.links import base_url, find_links, listings, refresh_target, related
from sitecrawl.extract.markdown.render import render
from sitecrawl.extract.metadata import openings, read_metadata
from sitecrawl.extract.standardize.deferred import place_deferred
from sitecrawl.extract.standardize.depth import limit_depth
from sitecrawl.models import Extraction, Page


def extract_page(html: str, url: str, how: Extraction) -> Page:
    try:
        return _read(LexborHTMLParser(html), url, how)
    except RecursionError:
        # Measuring every page's depth would cost more than reading the rare deep one twice.
        tree = LexborHTMLParser(html)
        assert tree.body
        limit_depth(tree.body)
        return _read(tree, url, how)


def _read(tree: LexborHTMLParser, url: str, how: Extraction) -> Page:
    base = base_url(tree, url)
    page = Page(url, canonical=related(tree, "canonical", base), refresh=refresh_target(tree, base))
    read_metadata(tree, page)
    if tree.body is not None:
        place_deferred(tree.body)
    page.links, page.nofollow_links = find_links(tree, base)
    page.listings = listings(tree, base)
    if tree.body is not None:
        rendering = render(main_content(tree.body, page, how), base, page.title, how)
        page.markdown, page.heading, page.fingerprint = rendering.markdown, rendering.heading, rendering.fingerprint
        page.openings = openings(rendering.paragraphs)
        if rendering.losses:
            page.warnings.append(("Part of the content was lost in conversion", ", ".join(rendering.losses)))
    return page
