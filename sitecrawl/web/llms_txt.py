"""Reading an llms.txt that someone else wrote, by version 2.1 of the proposal and as loosely as sites follow it."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from sitecrawl.text.plain import one_line
from sitecrawl.web.urls import resolve

if TYPE_CHECKING:
    from markdown_it.token import Token

_BASE_URL = re.compile(r"\s*Base URL:\s*<?(https?://[^\s>]+)>?\s*", re.IGNORECASE)
_OUR_SENTENCE = re.compile(r"^An index of [\d,]+ pages?(?: from| in| for version|, one section)", re.MULTILINE)
_COPYS_ENDING = re.compile(r"(?:(?<=/)index(?:\.html)?)?\.md$")


class ListedLink(NamedTuple):
    """`section` is the nearest heading above it, or empty."""

    section: str
    url: str
    title: str
    note: str


@dataclass
class LlmsTxt:
    """What an llms.txt says."""

    name: str = ""
    summary: str = ""
    links: list[ListedLink] = field(default_factory=list)


def base_url_in(line: str) -> str | None:
    """The address that a `Base URL:` line gives to relative links."""
    found = _BASE_URL.fullmatch(line)
    return resolve(found[1].removesuffix("/") + "/") if found else None


def is_ours(text: str) -> bool:
    """Whether sitecrawl wrote it."""
    return bool(_OUR_SENTENCE.search(text.partition("\n## ")[0]))


def page_of_markdown_copy(url: str) -> str:
    """An llms.txt often links to a page's Markdown copy, which is the page's URL with `.md` added."""
    return _COPYS_ENDING.sub("", url)


def read_llms_txt(text: str, url: str) -> LlmsTxt:
    from markdown_it import MarkdownIt  # Most sites have no llms.txt.

    opening = text.partition("\n## ")[0].splitlines()
    base = next(filter(None, map(base_url_in, opening)), url)
    tokens, index, section = MarkdownIt("commonmark").parse(text), LlmsTxt(), ""
    for number, line in enumerate(tokens):
        if (words := line.children) is None:
            continue
        outer, inner = tokens[number - 2], tokens[number - 1]
        if inner.type == "heading_open":
            section = "" if inner.tag == "h1" else _text(words)
            index.name = index.name or ("" if section else _text(words))
        elif outer.type == "blockquote_open" and not (section or index.links):
            index.summary = index.summary or _text(words)
        elif outer.type == "list_item_open" and (link := _link_in(words, section, base)):
            index.links.append(link)
    return index


def _link_in(words: list["Token"], section: str, base: str) -> ListedLink | None:
    """The link that a list item opens with. Its note follows a colon or a dash."""
    first = next((word for word in words if word.type == "link_open" or word.content), None)
    if first is None or first.type != "link_open" or not (url := resolve(str(first.attrs["href"]), base)):
        return None
    ends = [number for number, word in enumerate(words) if word.type == "link_close"]
    rests = (_text(words[end:]) for end in ends)
    note = next((rest[1:].strip() for rest in rests if rest[:1] in tuple(":-–—")), "")
    return ListedLink(section, url, _text(words[: ends[0]]), note)


def _text(words: list["Token"]) -> str:
    return one_line("".join(" " if word.type.endswith("break") else word.content for word in words))
