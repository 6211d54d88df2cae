"""Pages cut at their headings, for search and for retrieval pipelines."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, pairwise
from typing import NamedTuple

from sitecrawl.models import PublishedPage
from sitecrawl.publish.places import Place, Places
from sitecrawl.text.markdown import code_block_spans, heading_level, without_link_targets
from sitecrawl.text.plain import BYTES_PER_TOKEN, escape_inline, estimate_tokens
from sitecrawl.text.sentences import sentence_ends

_TINY_SECTION_TOKENS = 25
_ID_LENGTH = 20
_TABLE_HEADER_LINES = 2
_MAX_BYTES_OF_A_CHARACTER = 4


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


class _Piece(NamedTuple):
    """A piece of a part that was too long, and where it stands."""

    markdown: str
    line: int
    starts_a_line: bool
    is_last: bool


def chunks_of(page: PublishedPage, places: Places, limit: int) -> Iterator[Chunk]:
    """An id depends on the URL, the headings and the place under them, so an edit elsewhere leaves it alone."""
    seen = Counter[str]()
    positions = count()
    for part in _with_tiny_ones_joined(places, list(_sections(places)), limit):
        name = "\n".join([page.url, *part.place.path])
        heading_path = " > ".join([page.title, *part.headings])
        for markdown, place in _split_to_fit(places, part, limit):
            seen[name] += 1
            yield Chunk(
                id=_digest(f"{name}\n{seen[name]}")[:_ID_LENGTH],
                url=page.url,
                title=page.title,
                headings=part.headings,
                tokens=estimate_tokens(markdown),
                content_hash=_digest(markdown),
                markdown=markdown,
                section=page.section,
                kind=page.kind,
                language=page.language,
                lastmod=page.lastmod,
                published=page.published,
                position=next(positions),
                anchor=place.anchor,
                text=f"{heading_path}\n\n{without_link_targets(markdown)}",
            )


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
    """Joins tiny neighbours under one parent, up to half the limit. The joined part gets the parent's headings."""
    parts: list[_Part] = []
    follows_a_tiny_one = False
    for section in sections:
        is_tiny = _tokens_in(places, section.start, section.end) < _TINY_SECTION_TOKENS
        may_join = is_tiny and follows_a_tiny_one and parts[-1].place.parent is section.place.parent
        if may_join and _tokens_in(places, parts[-1].start, section.end) <= limit // 2:
            parts[-1] = parts[-1]._replace(end=section.end, headings=section.headings[:-1])
        else:
            parts.append(section)
        follows_a_tiny_one = is_tiny
    return parts


def _split_to_fit(places: Places, part: _Part, limit: int) -> Iterator[tuple[str, Place]]:
    """The Markdown of each chunk of a part, with the place that it starts in.

    So that it can be read alone, a chunk that starts inside a table or a definition repeats the header or the term.
    """
    markdown = "\n".join(places.lines[part.start : part.end]).strip("\n")
    if estimate_tokens(markdown) <= limit:
        yield markdown, part.place
        return
    heads = _heads_by_line(places, part)
    room = max(limit - _tokens_to_reserve(places, part, heads), limit // 2)
    bare_headings = ""
    for number, piece in enumerate(_located_pieces(markdown, room, part.start)):
        if not piece.is_last and _is_bare(piece.markdown.split("\n")):
            bare_headings += f"{piece.markdown}\n\n"
        elif number == 0 or bare_headings:
            yield bare_headings + piece.markdown, part.place
            bare_headings = ""
        else:
            place = places.at_line(piece.line)
            opens_the_place = piece.starts_a_line and piece.line == place.start
            head = "" if opens_the_place else heads.get(piece.line, "")
            yield head + piece.markdown, place


def _tokens_to_reserve(places: Places, part: _Part, heads: dict[int, str]) -> int:
    """The size of the longest text that may be put before a piece."""
    headings = ""
    if places.lines[part.start].startswith("#"):
        headings = "\n".join(places.lines[part.start : part.place.start + 1])
    return max(estimate_tokens(f"{head}\n\n") for head in [headings, *heads.values()])


def _located_pieces(markdown: str, limit: int, first_line: int) -> Iterator[_Piece]:
    end, line = 0, first_line
    for text in packed(markdown, limit):
        start = markdown.index(text, end)
        line += markdown.count("\n", end, start)
        end = start + len(text)
        yield _Piece(text, line, starts_a_line=start == 0 or markdown[start - 1] == "\n", is_last=end == len(markdown))
        line += text.count("\n")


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
        if not is_a_row:
            header = []
        elif len(header) < _TABLE_HEADER_LINES:
            header.append(f"{line}\n")
    return heads


def _is_bare(lines: list[str]) -> bool:
    """Whether there is nothing but headings."""
    return all(heading_level(line) for line in lines if line.strip())


def _tokens_in(places: Places, start: int, end: int) -> int:
    return estimate_tokens("\n".join(places.lines[start:end]))


def packed(markdown: str, limit: int) -> Iterator[str]:
    """Parts of at most `limit` tokens, but for code blocks that are longer by themselves."""
    part: list[str] = []
    size = 0
    max_bytes = BYTES_PER_TOKEN * limit
    for piece in _fragments(markdown, max_bytes):
        if size + len(piece.encode()) > max_bytes and "".join(part).strip():
            yield "".join(part).strip("\n")
            part, size = [], 0
        part.append(piece)
        size += len(piece.encode())
    if text := "".join(part).strip("\n"):
        yield text


def _fragments(markdown: str, max_bytes: int) -> Iterator[str]:
    """Each code block whole, and the text between them cut to size."""
    at = 0
    for start, end in code_block_spans(markdown):
        yield from _cut(markdown[at:start], max_bytes, 0)
        yield markdown[start:end]
        at = end
    yield from _cut(markdown[at:], max_bytes, 0)


def _cut(text: str, max_bytes: int, level: int) -> Iterator[str]:
    """Cuts with `_CUTS[level]`, and what is still too long with the finer ones. The last resort is inside a word."""
    if level == len(_CUTS):
        length = max_bytes // _MAX_BYTES_OF_A_CHARACTER
        yield from (text[n : n + length] for n in range(0, len(text), length))
        return
    for fragment in _CUTS[level](text):
        if len(fragment.encode()) <= max_bytes:
            yield fragment
        else:
            yield from _cut(fragment, max_bytes, level + 1)


def _split_after(separator: str, text: str) -> list[str]:
    *parts, last = text.split(separator)
    return [*(part + separator for part in parts), last]


def _split_after_sentences(line: str) -> list[str]:
    """The space after a sentence stays with it."""
    ends = [end + 1 if line.startswith(" ", end) else end for end in sentence_ends(line)]
    return [line[start:end] for start, end in pairwise([0, *ends, len(line)])]


# Ever finer ways to cut what is too long: into blocks, lines, sentences and words.
_CUTS: tuple[Callable[[str], list[str]], ...] = (
    partial(_split_after, "\n\n"),
    partial(_split_after, "\n"),
    _split_after_sentences,
    partial(_split_after, " "),
)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
