"""The small pieces of HTML that an API reference is made of."""

import json
import re
from collections.abc import Iterable
from html import escape

from selectolax.lexbor import LexborHTMLParser

from sitecrawl.extract.formats.openapi.loading import WrittenFloat
from sitecrawl.extract.formats.text import markdown_html

_HEADING = re.compile(r"(</?h)([1-6])\b")
# Any other name in angle brackets is a placeholder, as in `Bearer <token>`.
_PLACEHOLDER = re.compile(
    r"<(?!/?(?:a|b|i|p|s|u|br|hr|em|ul|ol|li|d[dlt]|h[1-6]|t[dhr]|del|div|img|kbd|pre|su[bp]|code|span|small|strong"
    r"|table|thead|tbody|details|summary|blockquote)[\s/>]|!--)",
    re.IGNORECASE,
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


def heading(level: int, html: str) -> str:
    return f"<h{min(level, 6)}>{html}</h{min(level, 6)}>"


def paragraph(html: str) -> str:
    return f"<p>{html}</p>" if html else ""


def labelled(label: str, html: str) -> str:
    return f"<p><strong>{label}</strong></p>{html}" if html else ""


def bullets(items: Iterable[str]) -> str:
    html = "".join(f"<li>{item}</li>" for item in items)
    return f"<ul>{html}</ul>" if html else ""


def led_by(lead: str, blocks: str) -> str:
    """`lead` opens the first paragraph of `blocks`, or stands above them."""
    return f"<p>{lead}: {blocks[3:]}" if blocks.startswith("<p>") else f"<p>{lead}</p>{blocks}"


def prose(markdown: object, below: int = 5) -> str:
    """A description, with its headings below that level. Whatever HTML it opens is closed."""
    if not isinstance(markdown, str) or not _MAY_BE_MARKUP.search(markdown):
        return paragraph(text(markdown))
    html = _PLACEHOLDER.sub("&lt;", markdown_html(markdown))
    top = min((int(level) for _, level in _HEADING.findall(html)), default=1)
    html = _HEADING.sub(lambda tag: f"{tag[1]}{min(int(tag[2]) - top + below + 1, 6)}", html)
    body = LexborHTMLParser(html).body if "<" in markdown else None
    return (body.inner_html or "" if body else html).strip()
