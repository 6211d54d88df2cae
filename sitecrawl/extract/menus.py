"""A sidebar or a table of contents, as lines with levels."""

from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import HEADINGS
from sitecrawl.extract.links import Base
from sitecrawl.models import Menu
from sitecrawl.web.text import one_line

_LISTS = ("ul", "ol", "dl")
_SKIPPED = {"script", "style", "svg", "select", "input", "template", "form", "img", "h1", "-comment"}
_TOGGLES = ("summary", "label", "button", "a")
_LONGEST_LABEL = 80
_LONGEST_MENU = 5000


@dataclass(slots=True)
class _Line:
    level: int
    label: str
    url: str | None = None
    is_heading: bool = False
    is_fragment: bool = False


def read_menu(container: Node, base: Base, own_url: str) -> Menu:
    lines: list[_Line] = []
    listed: set[str] = set()
    for line in _lines(container, 0, base, own_url):
        # A theme may write a group's name twice: on a toggle and on a link.
        if lines and (lines[-1].level, lines[-1].label) == (line.level, line.label):
            lines[-1].url = lines[-1].url or line.url
        elif not (line.is_fragment and line.url in listed):
            lines.append(line)
            listed.add(line.url or "")
    menu: Menu = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        # A heading with nothing nested in it heads the lines that follow.
        leads = line.is_heading and following is not None and following.level <= line.level
        menu.append((line.level - leads, line.label, line.url))
    return menu[:_LONGEST_MENU]


def _lines(node: Node, level: int, base: Base, own_url: str) -> Iterator[_Line]:
    for child in node.iter():
        tag = child.tag
        if tag in _SKIPPED:
            continue
        attributes = child.attributes if tag == "a" else {}
        if (reference := attributes.get("href")) is not None and attributes.get("role") != "button":
            is_own = reference == "" or (reference == "#" and "current" in (attributes.get("class") or ""))
            url = own_url if is_own else base.page(reference) if base.leads_away(reference) else None
            if (url or reference == "#") and (label := _label_of(child)):
                yield _Line(level, label, url, is_fragment="#" in reference and url is not None)
        elif tag in _LISTS or (tag != "a" and _holds_a_link(child)):
            if tag == "li" and (own := one_line(child.text(deep=False))) and child.css_first("ul, ol"):
                yield _Line(level, own[:_LONGEST_LABEL])
            yield from _lines(child, level + 2 * (tag in _LISTS), base, own_url)
        elif 0 < len(label := one_line(child.text())) <= _LONGEST_LABEL and _may_name_a_group(child):
            yield _Line(level, label, is_heading=tag == "li" or child.css_first(", ".join(HEADINGS)) is not None)


def _label_of(link: Node) -> str:
    heading = link.css_first("h2, h3, h4") if next(link.iter(), None) is not None else None
    return one_line((heading or link).text())[:_LONGEST_LABEL]


def _holds_a_link(node: Node) -> bool:
    first = node.first_child
    return (first is not None and first.tag == "a" and "href" in first.attributes) or bool(node.css_first("a[href]"))


def _may_name_a_group(node: Node) -> bool:
    """Text that follows a link is a badge or a note. Text that comes before any is a group's name."""
    if node.tag in (*_TOGGLES, *HEADINGS, "li") or "caption" in node.attrs.sget("class"):
        return True
    before = node.prev
    while before is not None and not before.text().strip():
        before = before.prev
    return before is None or before.tag in _LISTS
