"""The order in which a page is read. It is parsed once."""

import hashlib
import re

from bs4 import BeautifulSoup
from markdownify import MarkdownConverter
from selectolax.lexbor import LexborHTMLParser

from sitecrawl.extract.links import base_url, find_links, listings, refresh_target, related
from sitecrawl.models import Page
from sitecrawl.web.text import one_line, shorten, visible
from sitecrawl.web.urls import absolute

_ROBOTS_WORDS = re.compile(r"noindex|nofollow|none|unavailable_after", re.IGNORECASE)
_NOT_CONTENT = "script, style, template, nav, aside, footer, form, svg, .headerlink, .navheader, .navfooter"


def extract_page(html: str, url: str) -> Page:
    tree = LexborHTMLParser(html)
    base = base_url(tree, url)
    page = Page(url, canonical=related(tree, "canonical", base), refresh=refresh_target(tree, base))
    page.links, page.nofollow_links = find_links(tree, base)
    page.listings = listings(tree, base)
    _read_metadata(tree, page)
    _read_content(tree, page, base)
    return page


def _read_metadata(tree: LexborHTMLParser, page: Page) -> None:
    tags = [
        ((meta.attrs.sget("name") or meta.attrs.sget("property")).strip().lower(), one_line(meta.attrs.sget("content")))
        for meta in tree.css("meta[content]")
    ]
    named = dict(reversed(tags))
    page.robots_tags = [(name, content) for name, content in tags if _ROBOTS_WORDS.search(content)]
    page.description = named.get("description") or named.get("og:description", "")
    page.site_name = named.get("og:site_name", "")
    page.title = one_line(title.text()) if (title := tree.css_first("title")) else ""
    page.language = (one_line(tree.root.attrs.sget("lang")) if tree.root else None) or None


def _read_content(tree: LexborHTMLParser, page: Page, base: str) -> None:
    main = tree.css_first("main, [role=main]") or tree.body
    if main is None:
        return
    for node in reversed(main.css(_NOT_CONTENT)):
        node.decompose()
    page.heading = one_line(heading.text()) if (heading := main.css_first("h1")) else ""
    page.lead = shorten(one_line(paragraph.text()), 200) if (paragraph := main.css_first("p")) else ""
    page.fingerprint = hashlib.sha256((main.inner_html or "").encode()).hexdigest()[:32]
    for link in main.css("a[href]"):
        link.attrs["href"] = absolute(link.attrs.sget("href"), base) or ""
    soup = BeautifulSoup(main.html or "", "lxml")
    page.markdown = visible(MarkdownConverter(heading_style="atx", escape_misc=True).convert_soup(soup)).strip()
