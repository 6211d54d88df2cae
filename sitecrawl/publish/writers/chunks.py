"""Pages cut at their headings, for search and for retrieval pipelines."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from sitecrawl.models import PublishedPage
from sitecrawl.web.markdown import heading_level, split_blocks, without_markup
from sitecrawl.web.text import estimate_tokens

# Ever finer places to cut what is too long: after a blank line, a line, a sentence, a word.
_CUTS = (r"(?<=\n\n)", r"(?<=\n)", r"(?<=[.!?。] )|(?<=。)", r"(?<= )")
_FENCED = re.compile(r"^(?:[ >]|- |\d+\. )*(`{3,})[^`\n]*\n.*?^[ >]*\1$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class Chunk:
    """A line of chunks.jsonl."""

    id: str
    url: str
    title: str
    headings: list[str]
    tokens: int
    content_hash: str
    markdown: str
    section: str
    kind: str
    language: str | None
    lastmod: str | None
    published: str | None
    position: int
    """Its number in its page, from 0."""


def sections_of(markdown: str) -> Iterator[tuple[list[str], str]]:
    """Each section's text, with the path of headings to it below the h1. A bare heading goes with what follows."""
    path: list[tuple[int, str]] = []
    blocks: list[str] = []
    for block in split_blocks(markdown):
        if level := heading_level(block):
            if blocks and not heading_level(blocks[-1]):
                yield [name for _, name in path], "\n\n".join(blocks)
                blocks = []
            path = [step for step in path if step[0] < level] + [(level, without_markup(block[level + 1 :]))] * (
                level > 1
            )
        blocks.append(block)
    yield [name for _, name in path], "\n\n".join(blocks)


def chunks_of(page: PublishedPage, limit: int) -> Iterator[Chunk]:
    """An id depends on the URL, the headings and the place under them, so an edit elsewhere leaves it alone."""
    seen, of_page = Counter[str](), (page.section, page.kind, page.language, page.lastmod, page.published)
    positions = count()
    for headings, section in sections_of(page.markdown):
        place = "\n".join([page.url, *headings])
        for text in packed(section, limit):
            seen[place] += 1
            name = _digest(f"{place}\n{seen[place]}")[:20]
            fields = (name, page.url, page.title, headings, estimate_tokens(text), _digest(text), text, *of_page)
            yield Chunk(*fields, position=next(positions))


def packed(markdown: str, limit: int) -> Iterator[str]:
    """Parts of at most `limit` tokens, but for code blocks that are longer by themselves."""
    part: list[str] = []
    size = 0
    for piece in _pieces(markdown, 4 * limit):
        if size + len(piece.encode()) > 4 * limit and "".join(part).strip():
            yield "".join(part).strip("\n")
            part, size = [], 0
        part.append(piece)
        size += len(piece.encode())
    if text := "".join(part).strip("\n"):
        yield text


def _pieces(markdown: str, size: int) -> Iterator[str]:
    at = 0
    for code in _FENCED.finditer(markdown):
        yield from _cut(markdown[at : code.start()], size, 0)
        yield code[0]
        at = code.end()
    yield from _cut(markdown[at:], size, 0)


def _cut(text: str, size: int, level: int) -> Iterator[str]:
    if level == len(_CUTS):
        yield from (text[n : n + size // 4] for n in range(0, len(text), size // 4))
        return
    for piece in re.split(_CUTS[level], text):
        yield from [piece] if len(piece.encode()) <= size else _cut(piece, size, level + 1)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
