"""The pages that an index page lists, under its headings."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import HEADINGS, closest, first_text, select, text_of
from sitecrawl.extract.facts.menus import LONGEST_LABEL, LONGEST_MENU, label_of
from sitecrawl.extract.links import Base
from sitecrawl.models import Menu, Page
from sitecrawl.web.urls import site_of

_CAPTIONS = "h2, h3, h4, h5, h6, p.caption, p.rubric"
_ITEMS = ("li", "dt", "dd", "tr", "p", "div", *HEADINGS)
_LEADS_ELSEWHERE = re.compile(
    r"[\d. ]*(?:see also|related\b|further|next steps|what.?s next|references$)", re.IGNORECASE
)
_MOSTLY_LINKS = 0.35
# "struct" or "3.2." may come before the link that an item is about.
_LONGEST_PREFIX = 12
_FEWEST_PAGES = 2
_WORDS_FOR_A_PAGE = 60
_BELOW_HEADINGS = 8


def read_contents(root: Node, page: Page, base: Base) -> Menu:
    """Empty unless listing pages is much of what the page does."""
    needed = max(_FEWEST_PAGES, min(page.words / _WORDS_FOR_A_PAGE, 15))
    if len(page.links) < needed or len(select(root, "a[href]:not([href^='#'])")) < needed:
        return []
    lines: Menu = []
    listed, site, skipped_from = {page.url}, site_of(page.url), _BELOW_HEADINGS
    for node in select(root, f"{_CAPTIONS}, li:has(> ul, > ol), a[href]:not([href^='#'])"):
        if node.tag == "li":
            if (text := first_text(node)) and not closest(text, "a") and not _is_in_an_inner_list(text, node):
                lines.append((_level_of(text), text_of(text)[:LONGEST_LABEL], None))
        elif node.tag != "a":
            level = int(node.tag[1]) if node.tag and node.tag in HEADINGS else _BELOW_HEADINGS - 1
            if level <= skipped_from and not closest(node, "a", "li"):
                skipped_from = level if _LEADS_ELSEWHERE.match(text_of(node)) else _BELOW_HEADINGS
                lines.append((level, text_of(node)[:LONGEST_LABEL], None))
        elif skipped_from == _BELOW_HEADINGS and (url := base.page(node.attrs.sget("href"))) and url not in listed:
            is_listed = page.link_share >= _MOSTLY_LINKS or _leads_its_item(node)
            if is_listed and site_of(url) == site:
                listed.add(url)
                _add(lines, node, url)
    return lines[:LONGEST_MENU] if len(listed) > needed else []


def _add(lines: Menu, link: Node, url: str) -> None:
    if lines and not lines[-1][2] and closest(link, *HEADINGS) and lines[-1][1].endswith(label_of(link)):
        lines[-1] = lines[-1][0], label_of(link), url
        return
    lines.append((_level_of(link), label_of(link), url))


def _level_of(node: Node) -> int:
    level, above = _BELOW_HEADINGS, closest(node, "li", "dd")
    while above is not None:
        level, above = level + 1, closest(above, "li", "dd")
    return level


def _leads_its_item(link: Node) -> bool:
    item, label = closest(link, *_ITEMS), text_of(link)
    if item is None or not label:
        return False
    text = " ".join(item.text()[:400].split())
    # In a paragraph, a link that more than a few words follow is the start of a sentence.
    is_sentence = item.tag in ("p", "div") and not closest(item, "li", "tr") and len(text) > len(label) + 20
    return not is_sentence and label[:40] in text[: _LONGEST_PREFIX + len(label)]


def _is_in_an_inner_list(text: Node, item: Node) -> bool:
    return _level_of(text) > _level_of(item) + 1
