"""A run of text, code and images with their links and emphasis, as HTML whose Markdown reads back the same."""

import re
from dataclasses import dataclass
from html import escape
from typing import Literal

from sitecrawl.extract.markdown.held import Held
from sitecrawl.extract.markdown.verbatim import code_span
from sitecrawl.web.text import escape_inline, escape_line_start

Marks = tuple[str, ...]
"""What encloses a piece, outermost first: `em`, `strong`, `del`, or a link's number."""
Kind = Literal["text", "code", "markdown", "image", "break", "open", "close"]

_EMPHASIS = ("em", "strong", "del")
_CLOSING_HASHES = re.compile(r"(?<![^ ])(?=#+$)")
_BARE_BRACKET = re.compile(r"\\.|([\[\]])")


@dataclass(slots=True)
class Piece:
    kind: Kind
    text: str
    marks: Marks = ()
    spaced: bool = False
    """A space comes before it."""


def inline_html(pieces: list[Piece], held: Held, place: Literal["paragraph", "heading", "cell"]) -> str:
    pieces = _merged(_nested(pieces, 0, " ", " "))
    html: list[str] = []
    in_link, at_line_start = False, place == "paragraph"
    for number, piece in enumerate(pieces):
        kind, text = piece.kind, piece.text
        if piece.spaced and number and kind != "break" and pieces[number - 1].kind != "break":
            html.append(" ")
        if kind == "text":
            following = pieces[number + 1] if number + 1 < len(pieces) else None
            markdown = _escaped(text, in_link, at_line_start, place, following)
            html.append(held.escapes(markdown).replace("&", "&amp;").replace("<", "&lt;"))
        elif kind in ("code", "markdown"):
            markdown = code_span(text) if kind == "code" else text
            html.append(held.text(markdown.replace("|", "\\|") if place == "cell" else markdown))
        elif kind == "break":
            html.append({"paragraph": held.text("  \n"), "cell": held.text("<br>"), "heading": " "}[place])
        elif kind == "image":
            url, _, alt = text.partition(" ")
            html.append(f'<img src="{url}" alt="{escape(held.text(_escaped(alt, True, False, place, None)))}">')
        elif text in _EMPHASIS:
            html.append(f"<{text}>" if kind == "open" else f"</{text}>")
        else:
            in_link = kind == "open"
            html.append(f'<a href="{text}">' if in_link else "</a>")
        at_line_start = place == "paragraph" and kind == "break"
    return "".join(html)


def _escaped(text: str, in_link: bool, at_line_start: bool, place: str, following: Piece | None) -> str:
    markdown = escape_inline(text)
    if in_link and ("[" in text or "]" in text):
        markdown = _BARE_BRACKET.sub(lambda found: f"\\{found[1]}" if found[1] else found[0], markdown)
    if at_line_start:
        markdown = escape_line_start(markdown)
    if following is None:
        markdown = _CLOSING_HASHES.sub(r"\\", markdown) if place == "heading" else markdown
    elif not following.spaced and text[-1] in "!~" and not markdown.endswith("\\" + text[-1]):
        markdown = f"{markdown[:-1]}\\{text[-1]}"
    return markdown.replace("|", "\\|") if place == "cell" else markdown


def _nested(pieces: list[Piece], level: int, before: str, after: str) -> list[Piece]:
    """Put each stretch with one mark between an open and a close, if Markdown can write that there."""
    groups: list[tuple[Marks, list[Piece]]] = []
    last = None
    for piece in pieces:
        if (mark := piece.marks[level : level + 1]) != last:
            groups.append((last := mark, []))
        groups[-1][1].append(piece)
    if len(groups) == 1 and not last:
        return pieces
    result: list[Piece] = []
    for number, (mark, group) in enumerate(groups):
        if not mark:
            result += group
            continue
        is_link = mark[0] not in _EMPHASIS
        is_leaf = len(group) == 1 and len(group[0].marks) == level + 1
        inner = group if is_leaf else _nested(group, level + 1, *(("[", "]") if is_link else ("*", "*")))
        if not is_link:
            next_mark, next_group = groups[number + 1] if number + 1 < len(groups) else ((), [])
            left = " " if group[0].spaced else _edge(result[-1], -1) if result else before
            right = after if not next_group else " " if next_group[0].spaced else _edge(next_group[0], 0)
            if next_mark and next_mark[0] in _EMPHASIS and right != " ":
                right = "*"
            if not (_flanks(left, _edge(inner[0], 0)) and _flanks(right, _edge(inner[-1], -1))):
                result += inner
                continue
        opening, first = Piece("open", mark[0], (), inner[0].spaced), Piece(inner[0].kind, inner[0].text)
        result += [opening, first, *inner[1:], Piece("close", mark[0])]
    return result


def _edge(piece: Piece, side: int) -> str:
    """The first or last character of a piece's Markdown, or one of the same class."""
    if piece.kind == "text":
        return piece.text[side].replace("*", "\\")
    return " " if piece.kind == "break" else "*" if piece.text in _EMPHASIS and piece.kind != "code" else "`"


def _flanks(outside: str, inside: str) -> bool:
    """CommonMark's rule for a delimiter, made stricter where two delimiters would touch."""
    return "*" not in (outside, inside) and (inside.isalnum() or outside in " []`\\.,;:!?()\"'-—–/“”‘’=<>{}")


def _merged(pieces: list[Piece]) -> list[Piece]:
    """Neighbouring text is escaped as one, and two code spans that touch would read as one anyway."""
    result: list[Piece] = []
    run: list[str] = []
    for piece in pieces:
        kind = piece.kind
        if result and result[-1].kind == kind and (kind == "text" or (kind == "code" and not piece.spaced)):
            run.append(f" {piece.text}" if piece.spaced else piece.text)
            continue
        if run:
            result[-1], run = _extended(result[-1], run), []
        result.append(piece)
    if run:
        result[-1] = _extended(result[-1], run)
    return result


def _extended(piece: Piece, more: list[str]) -> Piece:
    return Piece(piece.kind, piece.text + "".join(more), (), piece.spaced)
