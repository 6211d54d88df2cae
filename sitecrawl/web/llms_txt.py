"""Reading an llms.txt that someone else wrote, by version 2.1 of the proposal and as loosely as sites follow it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from sitecrawl.text.plain import one_line
from sitecrawl.web.urls import has_web_scheme, resolve

if TYPE_CHECKING:
    from markdown_it.token import Token

_NOTE_SEPARATORS = (":", "-", "–", "—")


class ListedLink(NamedTuple):
    """A link in an llms.txt. `section` is the nearest heading above it, or empty."""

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
    label, _, value = line.partition(":")
    if label.lstrip().lower() != "base url" or len(value.split()) != 1:
        return None
    address = value.strip().removeprefix("<").removesuffix(">")
    return resolve(address.removesuffix("/") + "/") if has_web_scheme(address) else None


def _opening(text: str) -> str:
    """What stands before the first section."""
    return text.partition("\n## ")[0]


def read_llms_txt(text: str, url: str) -> LlmsTxt:
    base = next(filter(None, map(base_url_in, _opening(text).splitlines())), url)
    index, section = LlmsTxt(), ""
    for role, words in _text_blocks(text):
        if role == "name":
            section = ""
            index.name = index.name or _text(words)
        elif role == "section":
            section = _text(words)
        elif role == "blockquote_open" and not any((section, index.links, index.summary)):
            index.summary = _text(words)
        elif role == "list_item_open" and (link := _link_in(words, section, base)):
            index.links.append(link)
    return index


def _text_blocks(text: str) -> Iterator[tuple[str, list["Token"]]]:
    """Each heading and paragraph with its role: `name`, `section`, or the type of the token before the paragraph."""
    from markdown_it import MarkdownIt  # Most sites have no llms.txt.

    tokens = MarkdownIt("commonmark").parse(text)
    for number, token in enumerate(tokens):
        if token.children is None:
            continue
        outer, inner = tokens[number - 2], tokens[number - 1]
        if inner.type == "heading_open":
            yield "name" if inner.tag == "h1" else "section", token.children
        else:
            yield outer.type, token.children


def _link_in(words: list["Token"], section: str, base: str) -> ListedLink | None:
    """The link that a list item opens with."""
    first = next((word for word in words if word.type == "link_open" or word.content), None)
    if first is None or first.type != "link_open":
        return None
    url = resolve(str(first.attrs["href"]), base)
    if url is None:
        return None
    end = next(number for number, word in enumerate(words) if word.type == "link_close")
    return ListedLink(section, url, _text(words[:end]), _note_in(words))


def _note_in(words: list["Token"]) -> str:
    """The note in `[Title](url): note`. A dash may stand for the colon."""
    for number, word in enumerate(words):
        if word.type == "link_close" and (rest := _text(words[number:])).startswith(_NOTE_SEPARATORS):
            return rest[1:].strip()
    return ""


def _text(words: list["Token"]) -> str:
    return one_line("".join(" " if word.type.endswith("break") else word.content for word in words))
