"""Markdown and plain text as HTML. Read that way, their links are absolute and they cannot break out of a page."""

import re
from functools import cache
from html import escape
from textwrap import dedent

from markdown_it import MarkdownIt

from sitecrawl.web.encodings import decode_text

_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)\r?\n(?=\s*(?:[\w\"'-]+ *[:=]|#|\1)).*?^\1[ \t]*\r?$", re.DOTALL | re.MULTILINE
)
_TITLE = re.compile(r"""^title *[:=] *["']?(.+?)["']?\s*$""", re.MULTILINE)
_ALERT = re.compile(r"<blockquote>\n<p>\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]")
_OPENING = re.compile(r"<(?:!--|([a-z][\w-]*+)(?:[^<>]*/>)?)", re.IGNORECASE)
_NEEDS_NO_END = re.compile(r"br|hr|img|input|source|wbr|col|p|li|d[dt]|t[dhr]|a|div", re.IGNORECASE)
_OF_A_HEAD = re.compile(r"base|meta|link|title|plaintext|frameset", re.IGNORECASE)
_HOLDS_RAW_TEXT = re.compile(r"script|style|textarea|xmp|iframe|no(?:embed|frames|script)|template", re.IGNORECASE)
_UNDERLINED = re.compile(r"(?:[=*#~-]{3,}\n)?(?P<title> *\w.*)\n *([=*#~^-])\2{2,}(?:\n|$)")
_LAID_OUT = re.compile(r"\S(?: {3,}|\t)\S|[-=_+|]{5}|[{};]$", re.MULTILINE)
_ITEM = re.compile(r"(?:[-*+•]|\w{1,2}[.)]) ")
# A shorter line was ended by its author, not by the margin.
_FULL_LINE = 50


@cache
def _reader(*, reads_html: bool = True) -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": reads_html}).enable(["table", "strikethrough"])


def markdown_html(markdown: str) -> str:
    return _with_callouts(_reader().render(markdown))


def _with_callouts(html: str) -> str:
    return _ALERT.sub(lambda kind: f'<blockquote class="callout {kind[1].lower()}"><p>', html)


def _body_html(markdown: str) -> str:
    tokens, ends = _reader().parse(markdown), set(re.findall(r"</([\w-]+)", markdown.lower()))
    for token in (each for block in tokens for each in (block, *(block.children or ()))):
        if token.type in ("html_block", "html_inline"):
            html = _without_stray_tags(token.content, ends)
            is_no_html = token.block and html.lstrip().startswith("&lt;")
            token.content = _reader(reads_html=False).render(token.content) if is_no_html else html
    return _with_callouts(_reader().renderer.render(tokens, _reader().options, {}))


def _without_stray_tags(html: str, ends: set[str]) -> str:
    """`List<T>` is text, and so is a tag that would swallow what follows it. `ends` names the file's end tags."""
    last_ends = {found[1]: found.start() for found in re.finditer(r"(-->|</[\w-]+)", html.lower())}

    def written(tag: re.Match[str]) -> str:
        name = (tag[1] or "").lower()
        if not name or _HOLDS_RAW_TEXT.fullmatch(name):
            is_markup = last_ends.get(f"</{name}" if name else "-->", -1) > tag.start()
        else:
            is_closed = name in ends or tag[0].endswith("/>") or bool(_NEEDS_NO_END.fullmatch(name))
            is_markup = is_closed and not _OF_A_HEAD.fullmatch(name)
        return tag[0] if is_markup else f"&lt;{tag[0][1:]}"

    return _OPENING.sub(written, html)


def read_markdown(body: bytes, content_type: str) -> str:
    return markdown_file_html(decode_text(body, content_type))


def markdown_file_html(markdown: str) -> str:
    front = found[0] if (found := _FRONT_MATTER.match(markdown)) else ""
    title = _TITLE.search(front)
    return f"<title>{escape(title[1]) if title else ''}</title><body>{_body_html(markdown[len(front) :])}"


def plain_text_html(body: bytes, content_type: str) -> str:
    """Blank lines divide it. What was wrapped is joined, and what was laid out with spaces stays as it is."""
    lines = (line.rstrip() for line in decode_text(body, content_type).expandtabs().splitlines())
    parts = ["<body>"]
    for block in filter(None, re.split(r"\n{2,}", "\n".join(lines).strip("\n"))):
        heading = _UNDERLINED.match(block)
        if heading:
            tag = "h2" if len(parts) > 1 else "h1"
            parts.append(f"<{tag}>{escape(heading['title'])}</{tag}>")
        if rest := block[heading.end() :] if heading else block:
            parts.append(f"<pre>{escape(rest)}</pre>" if _LAID_OUT.search(rest) else _paragraph(dedent(rest)))
    return "".join(parts).replace("</pre><pre>", "\n\n")


def _paragraph(block: str) -> str:
    lines = block.split("\n")
    joints = (
        " " if len(line) >= _FULL_LINE and not _ITEM.match(following.lstrip()) else "<br>"
        for line, following in zip(lines, [*lines[1:], ""], strict=True)
    )
    return "<p>" + "".join(escape(line) + joint for line, joint in zip(lines, joints, strict=True)) + "</p>"
