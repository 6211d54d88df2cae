"""The small pieces of HTML that an API reference is made of."""

import json
import re
from collections.abc import Iterable
from html import escape

from selectolax.lexbor import LexborHTMLParser

from sitecrawl.extract.formats.openapi.loading import WrittenFloat
from sitecrawl.extract.formats.text import markdown_html
from sitecrawl.text.markdown import DEEPEST_HEADING

_HEADING = re.compile(r"(</?h)([1-6])\b")
_TAG = re.compile(r"<(?!!--)(?:/?(?P<name>\w+)(?=[\s/>]))?")
_NEED_NO_END = frozenset(("br", "hr", "img", "p", "li", "dd", "dt", "td", "th", "tr"))
_NEED_AN_END = frozenset(
    """a b i s u em ul ol dl h1 h2 h3 h4 h5 h6 del div kbd pre sub sup code span small strong table thead tbody
    details summary blockquote""".split()  # noqa: SIM905
)
_MAY_BE_MARKUP = re.compile(r"[\n\\`*_<&\[~]|^[\W\d]")


def text(value: object) -> str:
    return "" if value is None else escape(str(value))


def code(value: object) -> str:
    return f"<code>{escape(_spelled(value) or json.dumps(value))}</code>"


def codes(values: Iterable[object]) -> str:
    return ", ".join(map(code, values))


def code_block(value: object, language: str = "") -> str:
    language = language if isinstance(value, str) else "json"
    return f'<pre><code class="language-{escape(language)}">{escape(_spelled(value, indent=2))}</code></pre>'


def _spelled(value: object, indent: int | None = None) -> str:
    return str(value) if isinstance(value, str | WrittenFloat) else json.dumps(value, indent=indent, ensure_ascii=False)


def heading(level: int, html: str, anchor: object = None) -> str:
    tag = f"h{min(level, DEEPEST_HEADING)}"
    return f'<{tag} id="{text(_as_an_id(anchor))}">{html}</{tag}>' if anchor else f"<{tag}>{html}</{tag}>"


def _as_an_id(anchor: object) -> str:
    return "-".join(str(anchor).split())


def paragraph(html: str) -> str:
    return f"<p>{html}</p>" if html else ""


def labelled(label: str, html: str) -> str:
    return f"<p><strong>{label}</strong></p>{html}" if html else ""


def bullets(items: Iterable[str]) -> str:
    html = "".join(f"<li>{item}</li>" for item in items)
    return f"<ul>{html}</ul>" if html else ""


def led_by(lead: str, blocks: str) -> str:
    """`lead` opens the first paragraph of `blocks`, or stands above them."""
    return f"<p>{lead}: {blocks.removeprefix('<p>')}" if blocks.startswith("<p>") else f"<p>{lead}</p>{blocks}"


def prose(markdown: object, below: int = DEEPEST_HEADING - 1) -> str:
    """Markdown as HTML, with its headings moved below level `below` and any open tags closed."""
    if not isinstance(markdown, str) or not _MAY_BE_MARKUP.search(markdown):
        return paragraph(text(markdown))
    html = _with_headings_below(below, _with_placeholders_escaped(markdown_html(markdown)))
    if "<" in markdown and (body := LexborHTMLParser(html).body):
        html = body.inner_html or ""
    return html.strip()


def _with_headings_below(level: int, html: str) -> str:
    highest = min((int(own) for _, own in _HEADING.findall(html)), default=1)
    step = level + 1 - highest
    return _HEADING.sub(lambda tag: f"{tag[1]}{min(int(tag[2]) + step, DEEPEST_HEADING)}", html)


def _with_placeholders_escaped(html: str) -> str:
    """Escapes placeholders that look like tags: unknown, as in `Bearer <token>`, or unclosed, as in `FROM <table>`."""
    lower = html.lower()
    known = _NEED_NO_END | {name for name in _NEED_AN_END if f"</{name}>" in lower}
    return _TAG.sub(lambda tag: tag[0] if (tag["name"] or "").lower() in known else f"&lt;{tag[0][1:]}", html)
