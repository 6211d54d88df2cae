"""Markdown as the text that a reader sees."""

from markdown_it import MarkdownIt

from sitecrawl.text.plain import one_line
from sitecrawl.text.sentences import shorten

_READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# Link targets can make Markdown many times longer than its text.
_MARKDOWN_PER_CHARACTER = 30


def opening_text(markdown: str, limit: int) -> str:
    """The start of a page's content as one line, without its h1."""
    body = markdown.partition("\n")[2] if markdown.startswith("# ") else markdown
    parts = []
    for block in _READER.parse(body[: limit * _MARKDOWN_PER_CHARACTER]):
        spans = block.children if block.children is not None else [block]
        parts += [" " if span.type.endswith("break") else span.content for span in spans if span.type != "image"]
        parts.append(" ")
    return shorten(one_line("".join(parts)), limit)
