"""From a response's bytes to its text."""

import re

from sitecrawl.web.encodings import decode_markup

MAX_PAGE_BYTES = 10 * 2**20
MAX_FILE_BYTES = 50 * 2**20
"""The limit for a PDF or an API description."""
HTML_TYPES = ("text/html", "application/xhtml+xml")

_BYTES_SNIFFED = 1024
_CONTROL_BYTES = frozenset(range(0x20)) - frozenset(b"\t\n\v\f\r\x1b")
_MOST_CONTROLS_IN_TEXT = 2
_STARTS_AS_HTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|html|head|body|title|meta|main|div|h1|p)\b",
    re.IGNORECASE,
)
_TAG_THAT_NEEDS_AN_END = re.compile(
    r"<(?!(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)\b)(?P<name>[a-z][\w:-]*+)[^<>]*+"
)


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def is_html(body: bytes, content_type: str) -> bool:
    """Trusts Content-Type unless the body is binary. Without that header, sniffs the start of the body."""
    if _STARTS_AS_HTML.match(body[:_BYTES_SNIFFED]):
        return media_type(content_type) in (*HTML_TYPES, "")
    return media_type(content_type) in HTML_TYPES and not is_binary(body, content_type)


def is_binary(body: bytes, content_type: str) -> bool:
    is_utf16 = body.startswith((b"\xff\xfe", b"\xfe\xff")) or "utf-16" in content_type.lower()
    if is_utf16:
        return False
    controls = sum(map(body[:_BYTES_SNIFFED].count, _CONTROL_BYTES))
    return controls > _MOST_CONTROLS_IN_TEXT or body.startswith(b"%PDF-")


def decode_html(body: bytes, content_type: str) -> str:
    is_xhtml = media_type(content_type) == "application/xhtml+xml"
    return expand_xhtml(decode_markup(body, content_type), is_xhtml=is_xhtml)


def expand_xhtml(html: str, *, is_xhtml: bool = False) -> str:
    """Gives <script/> or <a id="x"/> an end tag, since an HTML parser would leave it open."""
    if not is_xhtml and not html.startswith("<?xml"):
        return html
    *pieces, rest = html.split("/>")
    return "".join(map(_with_its_last_tag_closed, pieces)) + rest


def _with_its_last_tag_closed(piece: str) -> str:
    """`piece` is the text before a "/>": `<a id="x"` gives `<a id="x"></a>`, and `<br` gives `<br/>`."""
    tag = _TAG_THAT_NEEDS_AN_END.fullmatch(piece, piece.rfind("<"))
    return f"{piece}></{tag['name']}>" if tag else f"{piece}/>"
