"""The pages that an index page lists, under its headings."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import HEADINGS, closest, first_text, heading_level, select, text_of
from sitecrawl.extract.facts.menus import LONGEST_LABEL, LONGEST_MENU, label_of
from sitecrawl.extract.links import Base
from sitecrawl.models import Menu, Page
from sitecrawl.web.urls import site_of

_CAPTIONS = "h2, h3, h4, h5, h6, p.caption, p.rubric"
_LINKS = "a[href]:not([href^='#'])"
_ITEMS = ("li", "dt", "dd", "tr", "p", "div", *HEADINGS)
_LEADS_ELSEWHERE = re.compile(
    r"[\d. ]*(?:see also|related\b|further|next steps|what.?s next|references$)", re.IGNORECASE
)
_MOSTLY_LINKS = 0.35
# "struct" or "3.2." may come before the link that an item is about.
_LONGEST_PREFIX = 12
_FEWEST_PAGES = 2
_WORDS_FOR_A_PAGE = 60
_PAGES_THAT_ARE_ALWAYS_ENOUGH = 15
_START_OF_AN_ITEM = 400
_START_OF_A_LABEL = 40
_LONGEST_SUFFIX = 20
# Levels 1 to 6 are those of headings.
_LEVEL_OF_A_CAPTION = 7
_BELOW_HEADINGS = 8


def read_contents(root: Node, page: Page, base: Base) -> Menu:
    """The content's links and headings as a menu. Empty unless the page is largely a list of other pages."""
    needed = max(_FEWEST_PAGES, min(page.words / _WORDS_FOR_A_PAGE, _PAGES_THAT_ARE_ALWAYS_ENOUGH))
    if len(page.links) < needed or len(select(root, _LINKS)) < needed:
        return []
    contents = _Contents(page, base)
    for node in select(root, f"{_CAPTIONS}, li:has(> ul, > ol), {_LINKS}"):
        if node.tag == "li":
            contents.add_group(node)
        elif node.tag == "a":
            contents.add_link(node)
        else:
            contents.add_caption(node)
    return contents.lines[:LONGEST_MENU] if len(contents.listed) > needed else []


class _Contents:
    """Collects a page's captions and links, in order, as the lines of a menu."""

    def __init__(self, page: Page, base: Base) -> None:
        self.lines: Menu = []
        self.listed = {page.url}
        self._page, self._base, self._site = page, base, site_of(page.url)
        self._skipped_level: int | None = None
        """Inside a section such as "See also", the level of its heading."""

    def add_group(self, item: Node) -> None:
        """For a list item with an inner list: adds the item's own text as a caption, unless that text is a link."""
        text = first_text(item)
        if text and not closest(text, "a") and not _is_in_an_inner_list(text, item):
            self.lines.append((_level_of(text), text_of(text)[:LONGEST_LABEL], None))

    def add_caption(self, caption: Node) -> None:
        level = heading_level(caption) or _LEVEL_OF_A_CAPTION
        is_skipped = self._skipped_level is not None and level > self._skipped_level
        if is_skipped or closest(caption, "a", "li"):
            return
        text = text_of(caption)
        self._skipped_level = level if _LEADS_ELSEWHERE.match(text) else None
        self.lines.append((level, text[:LONGEST_LABEL], None))

    def add_link(self, link: Node) -> None:
        if self._skipped_level is not None:
            return
        url = self._base.page(link.attrs.sget("href"))
        if not url or url in self.listed or site_of(url) != self._site:
            return
        if self._page.link_share < _MOSTLY_LINKS and not _leads_its_item(link):
            return
        self.listed.add(url)
        label = label_of(link)
        if self._is_in_the_last_caption(link, label):
            level, _, _ = self.lines.pop()
        else:
            level = _level_of(link)
        self.lines.append((level, label, url))

    def _is_in_the_last_caption(self, link: Node, label: str) -> bool:
        """A heading that is a link gives one line, not two."""
        if not self.lines:
            return False
        _, last_label, last_url = self.lines[-1]
        return not last_url and closest(link, *HEADINGS) is not None and last_label.endswith(label)


def _level_of(node: Node) -> int:
    level, above = _BELOW_HEADINGS, closest(node, "li", "dd")
    while above is not None:
        level, above = level + 1, closest(above, "li", "dd")
    return level


def _leads_its_item(link: Node) -> bool:
    """Whether the link stands at the start of its list item, row or line."""
    item, label = closest(link, *_ITEMS), text_of(link)
    if item is None or not label:
        return False
    text = " ".join(item.text()[:_START_OF_AN_ITEM].split())
    # In a paragraph, a link followed by more than a few words starts a sentence; it is not a list entry.
    is_a_paragraph = item.tag in ("p", "div") and not closest(item, "li", "tr")
    if is_a_paragraph and len(text) > len(label) + _LONGEST_SUFFIX:
        return False
    return label[:_START_OF_A_LABEL] in text[: _LONGEST_PREFIX + len(label)]


def _is_in_an_inner_list(text: Node, item: Node) -> bool:
    return _level_of(text) > _level_of(item) + 1
