"""The content of a paragraph, heading or cell: text, code and images, with their links and emphasis."""

from dataclasses import dataclass
from typing import Literal


@dataclass(slots=True, eq=False)
class Link:
    """One link element. Two links to the same URL stay two links."""

    url: str


Marks = tuple[str | Link, ...]
"""What encloses a span, outermost first: `em`, `strong`, `del` or a link."""
Kind = Literal["text", "code", "math", "markdown", "image", "break", "open", "close"]


@dataclass(slots=True)
class Span:
    """A piece of a line. An image's text is its alt text; that of an `open` or `close` is an HTML tag's name."""

    kind: Kind
    text: str
    marks: Marks = ()
    spaced: bool = False
    """A space comes before it."""
    url: str = ""

    @property
    def shown(self) -> str:
        """As plain text."""
        if self.kind == "image":
            return ""
        return f"${self.text}$" if self.kind == "math" else self.text

    def with_marks(self, marks: Marks) -> "Span":
        return Span(self.kind, self.text, marks, self.spaced, self.url)

    def after_a_space(self) -> "Span":
        return Span(self.kind, self.text, self.marks, True, self.url)


def has_link(marks: Marks) -> bool:
    return Link in map(type, marks)


def without(marks: Marks, *unwanted: str) -> Marks:
    return tuple([mark for mark in marks if mark not in unwanted])


def tagged(spans: list[Span]) -> list[Span]:
    """The line with its marks turned into `open` and `close` spans. Emphasis that Markdown cannot write is lost."""
    if len(spans) == 1 and not spans[0].marks:
        return spans
    if len(spans) == 1 and len(spans[0].marks) == 1 and isinstance(link := spans[0].marks[0], Link):
        return _enclosed(spans, "a", link.url)  # Most lines of an index are like this.
    return _merged(_nested(spans, 0, " ", " "))


def _nested(spans: list[Span], depth: int, before: str, after: str) -> list[Span]:
    """Turn the marks from `depth` on into tags. `before` and `after` are the characters on either side of `spans`."""
    if len(spans) == 1 and len(spans[0].marks) == depth:
        return spans
    result: list[Span] = []
    done = 0
    for start, end in _runs(spans, depth):
        result += spans[done:start]
        run, done = spans[start:end], end
        mark = run[0].marks[depth]
        if isinstance(mark, Link):
            result += _enclosed(_nested(run, depth + 1, "[", "]"), "a", mark.url)
        else:
            left = _edge(result[-1], -1) if result else before
            right = _first_character(spans[end], depth) if end < len(spans) else after
            result += _emphasized(_nested(run, depth + 1, "*", "*"), mark, left, right)
    return result + spans[done:]


def _runs(spans: list[Span], depth: int) -> list[tuple[int, int]]:
    """The start and end of each run of neighbouring spans that have the same mark at `depth`."""
    runs: list[tuple[int, int]] = []
    last_mark = None
    for number, span in enumerate(spans):
        if len(span.marks) <= depth:
            last_mark = None
        elif span.marks[depth] == last_mark:
            runs[-1] = (runs[-1][0], number + 1)
        else:
            runs.append((number, number + 1))
            last_mark = span.marks[depth]
    return runs


def _emphasized(spans: list[Span], tag: str, left: str, right: str) -> list[Span]:
    """The spans stay plain if CommonMark would not read the delimiters as emphasis between `left` and `right`."""
    if spans[0].spaced:
        left = " "
    first, last = _edge(spans[0], 0), _edge(spans[-1], -1)
    opens_a_fence = tag == "del" and first == "~"
    if opens_a_fence or not _flanks(left, first) or not _flanks(right, last):
        return spans
    return _enclosed(spans, tag)


def _enclosed(spans: list[Span], tag: str, url: str = "") -> list[Span]:
    """A space before the first span moves outside the tag."""
    first = spans[0]
    opening = Span("open", tag, (), first.spaced, url)
    if first.spaced:
        first = Span(first.kind, first.text, (), False, first.url)
    return [opening, first, *spans[1:], Span("close", tag, (), False, url)]


def _first_character(span: Span, depth: int) -> str:
    character = " " if span.spaced else _edge(span, 0)
    is_emphasis = depth < len(span.marks) and isinstance(span.marks[depth], str)
    return "*" if is_emphasis and character != " " else character


def _edge(span: Span, side: int) -> str:
    """The first or last character of a span's Markdown, or one that CommonMark's rules for emphasis treat alike."""
    if span.kind == "text":
        return span.text[side].replace("*", "\\")
    if span.kind == "break":
        return " "
    is_a_delimiter = span.kind in ("open", "close") and not span.url
    return "*" if is_a_delimiter else "`"


def _flanks(outside: str, inside: str) -> bool:
    """CommonMark's rule for an emphasis delimiter, made stricter where two delimiters would touch."""
    return "*" not in (outside, inside) and (inside.isalnum() or outside in " []`\\.,;:!?()\"'-—–/“”‘’=<>{}")


def _merged(spans: list[Span]) -> list[Span]:
    """Join neighbouring text, so that it is escaped as a whole, and code spans that touch, which would read as one."""
    result: list[Span] = []
    run: list[str] = []
    last_kind = None
    for span in spans:
        kind = span.kind
        if kind == last_kind and (kind == "text" or (kind == "code" and not span.spaced)):
            run.append(f" {span.text}" if span.spaced else span.text)
            continue
        if run:
            result[-1], run = _extended(result[-1], run), []
        result.append(span)
        last_kind = kind
    if run:
        result[-1] = _extended(result[-1], run)
    return result


def _extended(span: Span, more: list[str]) -> Span:
    return Span(span.kind, span.text + "".join(more), (), span.spaced)
