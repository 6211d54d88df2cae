"""The top-level blocks of the Markdown that we write, found without a parser."""

import re
from collections.abc import Callable, Iterator

LINK_TARGET = re.compile(r"\]\([^\s)]*\)")

_FENCE = re.compile(r" ?(`{3,})[^`]*")
_ANY_FENCE = re.compile(r"[ >\-\d.]*(`{3,})[^`]*")
_CODE_OR_LINK = re.compile(
    r"\\.|(`+).+?\1|(?P<image>!?)\[(?P<text>(?:\\.|`[^`]*`|\[[^\[\]]*\]|[^\[\]\\])*+)\]\((?P<target>[^\s)]*)\)"
)
_HEADING = re.compile(r"(#{1,6}) ")
_MARKUP = re.compile(
    r"""  \\(?P<escaped>[!-/:-@\[-`{-~])
        | (?P<fence>`{3,})[^`\n]*\n(?P<block>(?s:.*?))(?P=fence)
        | (?P<ticks>`+)(?P<code>.+?)(?P=ticks)
        | \]\([^\s)]*\) | !?\[(?=[^\]\n]{0,300}\]\() | \*\*(?=\S) | (?<=\S)\*\* | ^\#{1,6}[ ] """,
    re.MULTILINE | re.VERBOSE,
)


def split_blocks(markdown: str) -> list[str]:
    """Joined with blank lines they give `markdown` again. What is indented stays with its list item."""
    blocks: list[list[str]] = []
    fence = ""
    for chunk in markdown.split("\n\n"):
        if blocks and (fence or (chunk[:1] in (" ", "\n", "") and not chunk.startswith(" `"))):
            blocks[-1].append(chunk)
        else:
            blocks.append([chunk])
        if not fence and "```" in chunk[:4] and (opening := _FENCE.fullmatch(chunk.partition("\n")[0])):
            fence, chunk = opening[1], chunk.partition("\n")[2]
        if fence and chunk.rpartition("\n")[2].removeprefix(" ") == fence:
            fence = ""
    return ["\n\n".join(chunks) for chunks in blocks]


def heading_level(block: str) -> int:
    """0 for a block that is no heading."""
    return len(found[1]) if (found := _HEADING.match(block)) else 0


def without_markup(markdown: str) -> str:
    """Roughly the text that a reader sees, which is good enough for a search index or a snippet."""
    return _MARKUP.sub(lambda found: found["escaped"] or found["block"] or found["code"] or "", markdown)


def lines_outside_code(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each with its number."""
    fence = ""
    for number, line in enumerate(lines):
        marks = _ANY_FENCE.fullmatch(line) if "```" in line else None
        if not fence:
            yield number, line
        if marks and (not fence or marks[1] == fence):
            fence = "" if fence else marks[1]


def without_link_targets(markdown: str) -> str:
    return rewrite_links(markdown, lambda label, _, __: label)


def rewrite_links(markdown: str, rewrite: Callable[[str, str, bool], str]) -> str:
    """`rewrite` gets each link's text, its target and whether it is an image. Code is left as it is."""

    def replace(found: re.Match[str]) -> str:
        if found["target"] is None:
            return found[0]
        return rewrite(_CODE_OR_LINK.sub(replace, found["text"]), found["target"], bool(found["image"]))

    lines = markdown.split("\n")
    for number, line in lines_outside_code(lines):
        if "](" in line:
            lines[number] = _CODE_OR_LINK.sub(replace, line)
    return "\n".join(lines)
