"""The blocks, headings and links of the Markdown that we write, found without a parser."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

LINK_TARGET = re.compile(r"\]\([^\s)]*\)")
SHORTEST_FENCE = "```"
DEEPEST_HEADING = 6

_TARGET = re.compile(r"\]\(([^\s)]*)\)")
_LIST_AND_QUOTE_MARKS = " >-.0123456789"
# What may stand before a block on its first line: an indent, and the marks of the lists and quotes that it is in.
_INDENT = r"(?: *+(?:>|-|\d++\.) )*+ *+"
_HEADING = re.compile(rf"(?P<indent>{_INDENT})(?P<marks>#{{1,6}}) (?P<name>.*)")
# A heading, the rule below a table's header, or a fence. Searching for a newline is much quicker than for ^.
_COUNTED_LINE = re.compile(rf"\n{_INDENT}(?=([#|`]))(?:#{{1,6}} |\| --- |`{{3,}}+[^`\n]*+$)", re.MULTILINE)
_FENCES_IN_A_BLOCK = 2
# Escapes and code spans are matched too, so that a bracket inside one opens no link.
_CODE_OR_LINK = re.compile(
    r"""(?=[\\`!\[]) (?:
          \\. | (`+).+?\1
        | (?P<image>!?) \[ (?P<text>(?: [^\[\]\\`]++ | \\. | `[^`]*` | \[(?:\\.|[^\[\]\\])*+\] | ` )*+) \]
          \( (?P<target>[^\s)]*) \) )""",
    re.VERBOSE,
)
_MARKUP = re.compile(
    r"""  \\(?P<escaped>[!-/:-@\[-`{-~])
        | (?P<fence>`{3,})[^`\n]*\n(?P<block>(?s:.*?))(?P=fence)
        | (?P<ticks>`+)(?P<code>.+?)(?P=ticks)
        | \]\([^\s)]*\) | !?\[(?=[^\]\n]{0,300}\]\() | \*\*(?=\S) | (?<=\S)\*\* | ^\#{1,6}[ ] """,
    re.MULTILINE | re.VERBOSE,
)


Rewrite = Callable[[str, str, bool], str]
"""Gets a link's text, its target and whether it is an image. Returns what to write in its place."""


class Link(NamedTuple):
    """A link or an image. Its text is Markdown, and may hold an image."""

    text: str
    target: str
    is_an_image: bool


class HeadingLine(NamedTuple):
    """A heading, which may be in a list or a quote. Its name is Markdown."""

    name: str
    level: int
    indent: int


class BlockCounts(NamedTuple):
    """How many blocks of each kind a text has, at any depth."""

    headings: int
    tables: int
    code_blocks: int


def split_blocks(markdown: str) -> list[str]:
    """Joined with blank lines they give `markdown` again. What is indented stays with its list item."""
    blocks: list[list[str]] = []
    fence = ""
    for chunk in markdown.split("\n\n"):
        if blocks and (fence or _is_indented(chunk)):
            blocks[-1].append(chunk)
        else:
            blocks.append([chunk])
        if fence or SHORTEST_FENCE in chunk:
            fence = _fence_open_after(chunk, fence)
    return ["\n\n".join(chunks) for chunks in blocks]


def _is_indented(chunk: str) -> bool:
    """A code block may be indented by one space and still be at the top level: see `syntax.fenced`."""
    return chunk[:1] in (" ", "\n", "") and not chunk.startswith(" `")


def _fence_open_after(chunk: str, fence: str) -> str:
    """`fence` is the one that was open before the chunk. Empty means none."""
    if not fence:
        first_line, _, chunk = chunk.partition("\n")
        fence = _fence_in(first_line.removeprefix(" "))
    last_line = chunk.rpartition("\n")[2]
    return "" if last_line.removeprefix(" ") == fence else fence


def _fence_in(line: str) -> str:
    """The backticks of a line that opens or closes a code block. Empty for any other line."""
    language = line.lstrip("`")
    if not line.startswith(SHORTEST_FENCE) or "`" in language:
        return ""
    return line.removesuffix(language)


def heading_level(block: str) -> int:
    """0 for a block that is no heading."""
    level = len(block) - len(block.lstrip("#"))
    return level if level <= DEEPEST_HEADING and block.startswith(" ", level) else 0


def heading_in(line: str) -> HeadingLine | None:
    found = _HEADING.match(line)
    if found is None:
        return None
    return HeadingLine(found["name"], len(found["marks"]), len(found["indent"]))


def count_blocks(markdown: str) -> BlockCounts:
    """Lines of code that look like a heading or a table count too."""
    signs = _COUNTED_LINE.findall(f"\n{markdown}")
    return BlockCounts(signs.count("#"), signs.count("|"), signs.count("`") // _FENCES_IN_A_BLOCK)


def without_markup(markdown: str) -> str:
    """Roughly the text that a reader sees, which is good enough for a search index or a snippet."""
    return _MARKUP.sub(lambda found: found["escaped"] or found["block"] or found["code"] or "", markdown)


def lines_outside_code(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each line with its index. A code block's opening fence counts as outside it."""
    open_fence = ""
    for number, line in enumerate(lines):
        fence = _fence_in(line.lstrip(_LIST_AND_QUOTE_MARKS)) if SHORTEST_FENCE in line else ""
        if not open_fence:
            yield number, line
            open_fence = fence
        elif fence == open_fence:
            open_fence = ""


def code_block_spans(markdown: str) -> Iterator[tuple[int, int]]:
    """Where each code block starts and ends, from the start of its first line to the end of its last."""
    lines = markdown.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    outside = [number for number, _ in lines_outside_code(lines)]
    for first, following in pairwise([*outside, len(lines)]):
        if following > first + 1:
            yield starts[first], starts[following] - 1


def link_targets(markdown: str) -> list[str]:
    """Quick, and so it also finds what only looks like a link, in code."""
    return _TARGET.findall(markdown)


def split_at_links(line: str) -> Iterator[str | Link]:
    """A line's links, and the text before, between and after them."""
    at = 0
    for found in _CODE_OR_LINK.finditer(line):
        if found["target"] is not None:
            yield line[at : found.start()]
            yield Link(found["text"], found["target"], bool(found["image"]))
            at = found.end()
    yield line[at:]


def links_in(line: str) -> list[Link]:
    return [part for part in split_at_links(line) if isinstance(part, Link)]


def without_images(markdown: str) -> str:
    return rewrite_links(markdown, lambda text, target, is_an_image: "" if is_an_image else f"[{text}]({target})")


def without_link_targets(markdown: str) -> str:
    return rewrite_links(markdown, lambda label, _, __: label)


def rewrite_links(markdown: str, rewrite: Rewrite) -> str:
    """Code is left as it is."""
    lines = markdown.split("\n")
    for number, line in lines_outside_code(lines):
        if "](" in line:
            lines[number] = _rewrite_line(line, rewrite)
    return "\n".join(lines)


def _rewrite_line(line: str, rewrite: Rewrite) -> str:
    parts = []
    for part in split_at_links(line):
        if isinstance(part, Link):
            parts.append(rewrite(_rewrite_line(part.text, rewrite), part.target, part.is_an_image))
        else:
            parts.append(part)
    return "".join(parts)
