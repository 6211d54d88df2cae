"""From bytes to text: one library call for each kind of format."""

from w3lib.encoding import html_to_unicode, http_content_type_encoding


def decode_markup(body: bytes, content_type: str = "") -> str:
    """HTML or XML, as a browser reads it: by its byte-order mark, its header, or its own declaration."""
    return html_to_unicode(content_type, body)[1]


def decode_text(body: bytes, content_type: str = "") -> str:
    """A text file, by its byte-order mark or its header. A meta tag in it is just text, and declares nothing."""
    from bs4.dammit import UnicodeDammit  # Slow to load, and most sites have no such file.

    stated = http_content_type_encoding(content_type) or "utf-8"
    return UnicodeDammit(body, user_encodings=[stated, "utf-8", "windows-1252", "latin-1"]).unicode_markup or ""


def decode_utf8(body: bytes) -> str:
    """A format that is UTF-8 by its standard. A byte-order mark still counts, since Windows editors write UTF-16."""
    return html_to_unicode("text/plain; charset=utf-8", body)[1]


def split_lines(text: str) -> list[str]:
    """Split at CR, LF and CRLF only. `str.splitlines` also splits at characters that a URL may hold."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
