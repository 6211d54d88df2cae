"""From what a server sent, in any format that we read, to a Page."""

import re

from sitecrawl.extract.decode import decode_html, is_binary, is_html, media_type
from sitecrawl.extract.page import extract_page, read_whole
from sitecrawl.models import Extraction, Layouts, Page, PageKind
from sitecrawl.web.encodings import decode_text
from sitecrawl.web.file_formats import FileFormat, format_of

API_BUNDLE = "application/vnd.sitecrawl.api-bundle"
"""The content type under which the files of an API reference are stored together."""

_WITHOUT_TEXT = re.compile(r'<meta name="sitecrawl-pages-without-text" content="(\d+)">')


def file_format(body: bytes, url: str, content_type: str) -> FileFormat | None:
    """None for HTML, and for what we cannot read."""
    if body.startswith(b"%PDF-"):
        return FileFormat.PDF
    found = None if is_html(body, content_type) else format_of(url, media_type(content_type))
    # Some servers call every file that they do not know text/plain.
    return None if found is not FileFormat.PDF and is_binary(body, content_type) else found


def read_source(
    body: bytes,
    url: str,
    content_type: str,
    how: Extraction,
    layouts: Layouts,
    proven: frozenset[str] | None = None,
    *,
    is_rendered: bool = False,
) -> Page:
    """Each reader is imported when it is needed, since most sites need none. Raises UnreadableError."""
    if content_type == API_BUNDLE:
        from sitecrawl.extract.formats.openapi.page import read_bundle

        return read_bundle(body, url, how)
    found = file_format(body, url, content_type)
    if found is None:
        return extract_page(decode_html(body, content_type), url, how, layouts, proven, is_rendered=is_rendered)
    if found is FileFormat.DATA:
        return Page(url, shows_an_api=True)
    html = _document_html(body, content_type, found)
    page = read_whole(html, url, how)
    page.kind, page.title = PageKind.DOCUMENT.value, page.title or page.heading
    if scanned := _WITHOUT_TEXT.search(html) if found is FileFormat.PDF else None:
        message = "Some pages of a PDF are only pictures, and were not read; they need an OCR tool"
        page.warnings.append((message, scanned[1]))
    return page


def _document_html(body: bytes, content_type: str, found: FileFormat) -> str:
    if found is FileFormat.PDF:
        from sitecrawl.extract.formats.pdf import pdf_html

        return pdf_html(body)
    from sitecrawl.extract.formats.text import markdown_file_html, plain_text_html

    text = decode_text(body, content_type)
    return markdown_file_html(text) if found is FileFormat.MARKDOWN else plain_text_html(text)
