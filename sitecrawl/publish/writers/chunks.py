"""Pages cut at their headings, for search and for retrieval pipelines."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from sitecrawl.models import PublishedPage
from sitecrawl.publish.places import Place, Places
from sitecrawl.text.markdown import heading_level, without_link_targets
from sitecrawl.text.plain import escape_inline, estimate_tokens

# Ever finer places to cut what is too long: after a blank line, a line, a sentence, a word.
_CUTS = (r"(?<=\n\n)", r"(?<=\n)", r"(?<=[.!?。] )|(?<=。)", r"(?<= )")
_TINY = 25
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
    anchor: str | None
    text: str
    """Its title, headings and Markdown, without the targets of links."""


class _Part(NamedTuple):
    """One or more whole sections, as a range of lines."""

    start: int
    end: int
    place: Place
    headings: list[str]


def chunks_of(page: PublishedPage, places: Places, limit: int) -> Iterator[Chunk]:
    """An id depends on the URL, the headings and the place under them, so an edit elsewhere leaves it alone."""
    seen, of_page = Counter[str](), (page.section, page.kind, page.language, page.lastmod, page.published)
    positions = count()
    for part in _with_tiny_ones_joined(places, list(_sections(places)), limit):
        name = "\n".join([page.url, *part.place.path])
        for markdown, place in _standing_alone(places, part, limit):
            seen[name] += 1
            own = estimate_tokens(markdown), _digest(markdown), markdown
            fields = (_digest(f"{name}\n{seen[name]}")[:20], page.url, page.title, part.headings, *own, *of_page)
            text = f"{' > '.join([page.title, *part.headings])}\n\n{without_link_targets(markdown)}"
            yield Chunk(*fields, position=next(positions), anchor=place.anchor, text=text)


def _sections(places: Places) -> Iterator[_Part]:
    """A bare heading goes with what follows it, or at the end of the page with what came before."""
    headed = [places.all[0], *(place for place in places.all if place.level and not place.indent)]
    ends = [*(place.start for place in headed[1:]), len(places.lines)]
    filled = [
        (place, end) for place, end in zip(headed, ends, strict=True) if not _is_bare(places.lines[place.start : end])
    ]
    start = 0
    for number, (place, end) in enumerate(filled, 1):
        yield _Part(start, len(places.lines) if number == len(filled) else end, place, place.path)
        start = end


def _with_tiny_ones_joined(places: Places, sections: list[_Part], limit: int) -> list[_Part]:
    """Tiny neighbours under one parent have that parent's headings."""
    parts: list[_Part] = []
    follows_a_tiny_one = False
    for section in sections:
        is_tiny = _tokens_in(places, section.start, section.end) < _TINY
        may_join = is_tiny and follows_a_tiny_one and parts[-1].place.parent is section.place.parent
        if may_join and _tokens_in(places, parts[-1].start, section.end) <= limit // 2:
            parts[-1] = parts[-1]._replace(end=section.end, headings=section.headings[:-1])
        else:
            parts.append(section)
        follows_a_tiny_one = is_tiny
    return parts


def _standing_alone(places: Places, part: _Part, limit: int) -> Iterator[tuple[str, Place]]:
    """Its pieces, each with the place that it starts in. One inside a table or a definition repeats its head."""
    markdown = "\n".join(places.lines[part.start : part.end]).strip("\n")
    if estimate_tokens(markdown) <= limit:
        yield markdown, part.place
        return
    heads = _heads_by_line(places, part)
    headings = "\n".join(places.lines[part.start : part.place.start + 1]) if places.lines[part.start][:1] == "#" else ""
    reserved = max(estimate_tokens(f"{head}\n\n") for head in [headings, *heads.values()])
    at, line, waiting = 0, part.start, ""
    for piece in packed(markdown, max(limit - reserved, limit // 2)):
        found = markdown.index(piece, at)
        line += markdown.count("\n", at, found)
        is_first, starts_a_line = not at or bool(waiting), markdown[found - 1 : found] in ("", "\n")
        place = part.place if is_first else places.at_line(line)
        head = "" if is_first or (starts_a_line and line == place.start) else heads.get(line, "")
        if _is_bare(piece.split("\n")) and found + len(piece) < len(markdown):
            waiting += f"{piece}\n\n"
        else:
            yield waiting + head + piece, place
            waiting = ""
        at, line = found + len(piece), line + piece.count("\n")


def _heads_by_line(places: Places, part: _Part) -> dict[int, str]:
    """For each line in a definition or a table, its term and its table's header."""
    heads: dict[int, str] = {}
    header: list[str] = []
    for number in range(part.start, part.end):
        line, place = places.lines[number], places.at_line(number)
        term = f"{' ' * place.indent}- **{escape_inline(place.name)}**\n\n" if place.is_a_term else ""
        is_a_row = line.lstrip(" >").startswith("|")
        if head := term + ("".join(header) if is_a_row else ""):
            heads[number] = head
        header = [*header, f"{line}\n"][:2] if is_a_row else []
    return heads


def _is_bare(lines: list[str]) -> bool:
    return all(heading_level(line) for line in lines if line.strip())


def _tokens_in(places: Places, start: int, end: int) -> int:
    return estimate_tokens("\n".join(places.lines[start:end]))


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
