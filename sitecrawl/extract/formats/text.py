"""Turns Markdown and plain text into HTML, so that they get absolute links and escaping like any other page."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from itertools import groupby, pairwise
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from sitecrawl.web.encodings import decode_text

_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)\r?\n(?=\s*(?:[\w\"'-]+ *[:=]|#|\1)).*?^\1[ \t]*\r?$", re.DOTALL | re.MULTILINE
)
_TITLE = re.compile(r"""^title *[:=] *["']?(.+?)["']?\s*$""", re.MULTILINE)
_GITHUB_ALERTS = ("NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION")
_FOOTNOTE_HTML = {
    "footnote_ref": '<a role="doc-noteref" href="#fn-{label}">{label}</a>',
    "footnote_reference_open": '<div id="fn-{label}">',
    "footnote_reference_close": "</div>",
}

# The start of a comment or of an element. A self-closing tag is matched whole.
_OPENING = re.compile(r"<(?:!--|([a-z][\w-]*+)(?:[^<>]*/>)?)", re.IGNORECASE)
_CLOSING = re.compile(r"-->|</[\w-]+")
_NEED_NO_END = {"br", "hr", "img", "input", "source", "wbr", "col", "p", "li", "dd", "dt", "td", "th", "tr", "a", "div"}
_AFFECT_THE_WHOLE_PAGE = {"base", "meta", "link", "title", "plaintext", "frameset"}
_HOLD_RAW_TEXT = {"script", "style", "textarea", "xmp", "iframe", "noembed", "noframes", "noscript", "template"}

_UNDERLINED_HEADING = re.compile(r"(?:[=*#~-]{3,}\n)?(?P<title> *\w.*)\n *([=*#~^-])\2{2,}(?:\n|$)")
# Columns, a drawn line, or a line of code.
_LAID_OUT = re.compile(r"\S(?: {3,}|\t)\S|[-=_+|]{5}|[{};]$", re.MULTILINE)
_LIST_ITEM = re.compile(r"(?:[-*+•]|\w{1,2}[.)]) ")
# A shorter line ends in a deliberate break, not in word wrap.
_SHORTEST_WRAPPED_LINE = 50


@cache
def _parser(*, reads_html: bool = True) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": reads_html}).enable(["table", "strikethrough"])
    # The notes stay where they are: moving them to the end would drop those that nothing refers to.
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    # Within a line, two dollar signs are as often prices or variables.
    parser.use(dollarmath_plugin, allow_labels=False, allow_blank_lines=False).disable("math_inline")
    parser.add_render_rule("math_block", _write_formula)
    for token_type, html in _FOOTNOTE_HTML.items():
        parser.add_render_rule(token_type, _writer_of(html))
    return parser


def _write_formula(renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    return f'<div class="math">$${escape(tokens[index].content)}$$</div>'


def _writer_of(html: str) -> Callable[..., str]:
    def write(renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
        return html.format(label=escape(tokens[index].meta.get("label", "")))

    return write


def markdown_html(markdown: str) -> str:
    return _with_callouts(_parser().render(markdown))


def _with_callouts(html: str) -> str:
    for alert in _GITHUB_ALERTS:
        html = html.replace(f"<blockquote>\n<p>[!{alert}]", f'<blockquote class="callout {alert.lower()}"><p>')
    return html


def _body_html(markdown: str) -> str:
    tokens = _parser().parse(markdown)
    closed_in_the_file = set(_CLOSING.findall(markdown.lower()))
    for block in tokens:
        if block.type == "html_block":
            block.content = _html_block(block.content, closed_in_the_file)
        for inline in block.children or ():
            if inline.type == "html_inline":
                inline.content = _with_stray_tags_escaped(inline.content, closed_in_the_file)
    return _with_callouts(_parser().renderer.render(tokens, _parser().options, {}))


def _html_block(source: str, closed_in_the_file: set[str]) -> str:
    """A block that starts with a stray tag is really Markdown, and is read again as such."""
    html = _with_stray_tags_escaped(source, closed_in_the_file)
    if html.lstrip().startswith("&lt;"):
        markdown_as_html: str = _parser(reads_html=False).render(source)
        return markdown_as_html
    return html


def _with_stray_tags_escaped(html: str, closed_in_the_file: set[str]) -> str:
    """`List<T>` is text, and so is a tag that would swallow what follows it, such as a `<script>` with no end."""
    last_closings = {closing[0]: closing.start() for closing in _CLOSING.finditer(html.lower())}

    def is_markup(tag: re.Match[str]) -> bool:
        name = (tag[1] or "").lower()
        closing = f"</{name}" if name else "-->"
        if not name or name in _HOLD_RAW_TEXT:
            return last_closings.get(closing, -1) > tag.start()
        if name in _AFFECT_THE_WHOLE_PAGE:
            return False
        return closing in closed_in_the_file or tag[0].endswith("/>") or name in _NEED_NO_END

    return _OPENING.sub(lambda tag: tag[0] if is_markup(tag) else f"&lt;{tag[0][1:]}", html)


def read_markdown(body: bytes, content_type: str) -> str:
    return markdown_file_html(decode_text(body, content_type))


def markdown_file_html(markdown: str) -> str:
    """Of the front matter, only the title is kept."""
    front_matter = found[0] if (found := _FRONT_MATTER.match(markdown)) else ""
    title = found[1] if (found := _TITLE.search(front_matter)) else ""
    return f"<title>{escape(title)}</title><body>{_body_html(markdown.removeprefix(front_matter))}"


def plain_text_html(body: bytes, content_type: str) -> str:
    """Wrapped lines are joined, and what was laid out with spaces stays as it is."""
    parts: list[str] = []
    for block in _blocks(decode_text(body, content_type)):
        rest = block
        if heading := _UNDERLINED_HEADING.match(block):
            tag = "h2" if parts else "h1"
            parts.append(f"<{tag}>{escape(heading['title'])}</{tag}>")
            rest = block[heading.end() :]
        if _LAID_OUT.search(rest):
            parts.append(f"<pre>{escape(rest)}</pre>")
        elif rest:
            parts.append(_paragraph(dedent(rest)))
    return "<body>" + "".join(parts).replace("</pre><pre>", "\n\n")


def _blocks(text: str) -> list[str]:
    """Split at blank lines."""
    lines = (line.rstrip() for line in text.expandtabs().splitlines())
    return ["\n".join(group) for has_text, group in groupby(lines, bool) if has_text]


def _paragraph(block: str) -> str:
    parts = []
    for line, following in pairwise([*block.split("\n"), ""]):
        is_wrapped = len(line) >= _SHORTEST_WRAPPED_LINE and not _LIST_ITEM.match(following.lstrip())
        parts += [escape(line), " " if is_wrapped else "<br>"]
    return f"<p>{''.join(parts)}</p>"
