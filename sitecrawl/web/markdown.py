"""The top-level blocks of the Markdown that we write, found without a parser."""

import re

LINK_TARGET = re.compile(r"\]\([^\s)]*\)")

_FENCE = re.compile(r" ?(`{3,})[^`]*")
_HEADING = re.compile(r"(#{1,6}) ")
_MARKUP = re.compile(
    r"(?<!\\)(?:\]\([^\s)]*\)|!?\[(?=[^\]\n]{0,300}\]\()|`{3,}\w*|`|\*\*(?=\S)|(?<=\S)\*\*)|^#{1,6} ", re.MULTILINE
)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def split_blocks(markdown: str) -> list[str]:
    """Joined with blank lines they give `markdown` again. What is indented stays with its list item."""
    blocks: list[list[str]] = []
    fence = ""
    for chunk in markdown.split("\n\n"):
        if blocks and (fence or (chunk[:1] in (" ", "\n", "") and not chunk.startswith(" `"))):
            blocks[-1].append(chunk)
        else:
            blocks.append([chunk])
        if not fence and (opening := _FENCE.fullmatch(chunk.partition("\n")[0])):
            fence, chunk = opening[1], chunk.partition("\n")[2]
        if fence and chunk.rpartition("\n")[2].removeprefix(" ") == fence:
            fence = ""
    return ["\n\n".join(chunks) for chunks in blocks]


def heading_level(block: str) -> int:
    """0 for a block that is no heading."""
    return len(found[1]) if (found := _HEADING.match(block)) else 0


def without_markup(markdown: str) -> str:
    """Near enough to what a reader sees for an index or a snippet."""
    return _ESCAPE.sub(r"\1", _MARKUP.sub("", markdown))
