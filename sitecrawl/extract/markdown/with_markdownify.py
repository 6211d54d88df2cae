"""The default converter."""

import re
from typing import Any

from bs4 import BeautifulSoup
from bs4.builder import TreeBuilder
from bs4.element import NavigableString, PageElement, Tag
from markdownify import MarkdownConverter

_TOKEN = re.compile(r"<(/?)(\w+)([^>]*)>|([^<]+)")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


def _is_gap(node: PageElement) -> bool:
    return isinstance(node, str) and node.endswith("\n")


class _PlainTag(Tag):
    def find_parent(self, *args: Any, **kwargs: Any) -> None:
        """markdownify asks each tag whether it is in a `pre`, which is slow. Plain HTML has none."""


class _PlainBuilder(TreeBuilder):
    """Reads only the HTML that `PlainHtml` writes, which is much quicker than html.parser."""

    def feed(self, markup: str | bytes) -> None:
        assert self.soup is not None
        for closing, name, attributes, text in _TOKEN.findall(str(markup)):
            if text:
                self.soup.handle_data(text.replace("&lt;", "<").replace("&amp;", "&"))
            elif not closing:
                self.soup.handle_starttag(name, None, None, dict(_ATTRIBUTE.findall(attributes)) if attributes else {})
            if closing or name == "img":
                self.soup.handle_endtag(name)


class PlainConverter(MarkdownConverter):
    """Takes plain HTML. The stock rules for items and rows search their siblings, which is quadratic."""

    def process_text(self, el: NavigableString, parent_tags: set[str] | None = None) -> str:
        """Its spaces and escapes are settled already, but for the gaps between blocks."""
        return str(super().process_text(el, parent_tags) if "\n" in el else el)  # type: ignore[misc]

    def convert_ul(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        before = el.previous_sibling
        follows_text = "li" in parent_tags and before is not None and not _is_gap(before)
        return f"\n{text}" if follows_text else f"\n\n{text}\n"

    convert_ol = convert_ul

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        marker = "- "
        if el.parent is not None and el.parent.name == "ol":
            number = int(str(el.parent["start"]))
            marker, el.parent["start"] = f"{number}. ", str(number + 1)
        body = text.strip().replace("\n", "\n" + " " * len(marker))
        return marker + body + ("\n\n" if _is_gap(el.contents[-1]) else "\n")

    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"|{text}\n" + (f"|{' --- |' * len(el.contents)}\n" if el.previous_sibling is None else "")


_CONVERTER = PlainConverter(
    heading_style="atx",
    autolinks=False,
    escape_asterisks=False,
    escape_underscores=False,
    keep_inline_images_in=["td", "th", "a", "em", "strong", "del"],
)


def convert(html: str) -> str:
    return _CONVERTER.convert_soup(BeautifulSoup(html, builder=_PlainBuilder(), element_classes={Tag: _PlainTag}))
