"""How each thing is spelled in Markdown so that CommonMark reads it back the same. Both converters use these."""

import re
from typing import Literal

from sitecrawl.text.markdown import SHORTEST_FENCE
from sitecrawl.text.plain import (
    escape_closing_hashes,
    escape_inline,
    escape_line_start,
    markdown_url,
    one_line,
    visible,
)

Context = Literal["paragraph", "heading", "cell"]

RULE = "***"
LINE_BREAKS: dict[Context, str] = {"paragraph": "  \n", "heading": " ", "cell": "<br>"}

_BACKTICKS = re.compile(r"`+")
_LOOKS_LIKE_A_PAGE = re.compile(r"^# .*\n\s*^Source: ", re.MULTILINE)
_WOULD_OPEN_A_BLOCK = re.compile(r"(?:[-+*]|\d+[.)])(?: |$)|[#>=`~|]|--|__|\*\*")
_BARE_BRACKET = re.compile(r"\\.|([\[\]])")
_TEX_COMMENT = re.compile(r"(?<!\\)%.*")
_START_OF_A_TAG_OR_TARGET = re.compile(r"<(?=[A-Za-z/!?])|\](?=\()")
_MAY_NEED_ESCAPING = re.compile(r"[\\`*_\]\[<&~|#!]")


def may_need_escaping(text: str) -> bool:
    """A quick test that spares most text the work of `escaped`."""
    return bool(text) and (text[0] in ">+=:-" or text[0].isdigit() or bool(_MAY_NEED_ESCAPING.search(text)))


def escaped(text: str, context: Context, *, in_link: bool, starts_line: bool, ends_line: bool, is_touched: bool) -> str:
    """Prose as Markdown. `is_touched` means that more of the line follows with no space between."""
    markdown = escape_inline(text)
    if in_link:
        markdown = _escape_brackets(markdown)
    if starts_line and context == "paragraph":
        markdown = escape_line_start(markdown)
    if ends_line and context == "heading":
        markdown = escape_closing_hashes(markdown)
    # A final `!` would turn a following link into an image, and a final `~` would join a strikethrough's tildes.
    if is_touched and text[-1] in "!~" and not markdown.endswith("\\" + text[-1]):
        markdown = f"{markdown[:-1]}\\{text[-1]}"
    return with_pipes_escaped(markdown, context)


def _escape_brackets(markdown: str) -> str:
    if "[" not in markdown and "]" not in markdown:
        return markdown
    return _BARE_BRACKET.sub(lambda found: f"\\{found[1]}" if found[1] else found[0], markdown)


def with_pipes_escaped(markdown: str, context: Context) -> str:
    """A pipe would end a table cell, even inside code."""
    return markdown.replace("|", "\\|") if context == "cell" else markdown


def image(alt: str, url: str, context: Context) -> str:
    label = escaped(alt, context, in_link=True, starts_line=False, ends_line=False, is_touched=False)
    return f"![{label}]({markdown_url(url)})"


def list_item(marker: str, markdown: str) -> str:
    if "\n" not in markdown:
        return marker + markdown
    first_line, _, rest = markdown.partition("\n")
    return f"{marker}{first_line}\n{_indented(rest, len(marker))}"


def _indented(text: str, width: int) -> str:
    """Unlike `textwrap.indent`, this splits only at newlines, and indents lines of spaces, which code may have."""
    return "\n".join([" " * width + line if line else "" for line in text.split("\n")])


def quoted(markdown: str, kind: str, has_gap: bool) -> str:
    """A block quote. With a `kind` it is a callout, as GitHub writes them."""
    if kind:
        gap = "\n" if has_gap else ""
        markdown = f"[!{kind}]\n{gap}{markdown}"
    return "\n".join([f"> {line}" if line else ">" for line in markdown.split("\n")])


def _longest_run(code: str) -> int:
    return max(map(len, _BACKTICKS.findall(code)), default=0)


def fenced(code: str, language: str) -> str:
    code = visible(code.replace("\r\n", "\n").replace("\r", "\n"))
    fence = "`" * max(len(SHORTEST_FENCE), _longest_run(code) + 1)
    block = f"{fence}{language}\n{code}\n{fence}"
    # Code that looks like the start of a page in llms-full.txt is indented by a space, which CommonMark takes off.
    return _indented(block, 1) if "Source: " in code and _LOOKS_LIKE_A_PAGE.search(code) else block


def code_span(code: str) -> str:
    if "`" not in code:
        return f"`{code}`"
    ticks = "`" * (_longest_run(code) + 1)
    return f"{ticks} {code} {ticks}"


def without_tex_comments(tex: str) -> str:
    return _TEX_COMMENT.sub("", tex)


def formula(tex: str, is_display: bool) -> str:
    """Adds a space to `<a` and `](`, which TeX ignores, so that a parser without math support sees no tag or link."""
    tex = _START_OF_A_TAG_OR_TARGET.sub(r"\g<0> ", without_tex_comments(tex)).replace("`", "'")
    if not is_display:
        return f"${one_line(tex)}$"
    lines: list[str] = []
    for line in filter(None, map(one_line, tex.splitlines())):
        # A line like `- x` would start a Markdown block, so join it to the line before, or to an empty TeX group.
        if _WOULD_OPEN_A_BLOCK.match(line):
            line = f"{lines.pop() if lines else '{}'} {line}"
        lines.append(line)
    return "\n".join(["$$", *lines, "$$"])
