"""The default converter."""

from typing import Any

from bs4 import BeautifulSoup
from bs4.element import PageElement, Tag
from markdownify import MarkdownConverter


def _is_gap(node: PageElement) -> bool:
    return isinstance(node, str) and node.endswith("\n")


class _PlainTag(Tag):
    def find_parent(self, *args: Any, **kwargs: Any) -> None:
        """markdownify asks each tag whether it is in a `pre`, which is slow. Plain HTML has none."""


class PlainConverter(MarkdownConverter):
    """Takes plain HTML. The stock rules for items and rows search their siblings, which is quadratic."""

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
    return _CONVERTER.convert_soup(
        BeautifulSoup(html, "html.parser", element_classes={Tag: _PlainTag}, multi_valued_attributes=None)
    )
