"""From what a server sent, in any format that we read, to a Page."""

import re
from pkgutil import resolve_name

from sitecrawl.extract.decode import decode_html
from sitecrawl.extract.formats.file_formats import DATA, PDF, file_format
from sitecrawl.extract.page import extract_page, read_whole
from sitecrawl.models import Extraction, Layouts, Page, PageKind

API_BUNDLE = "application/vnd.sitecrawl.api-bundle"
"""The content type under which the files of an API reference are stored together."""

_WITHOUT_TEXT = re.compile(r'<meta name="sitecrawl-pages-without-text" content="(\d+)">')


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
    """Raises UnreadableError."""
    if content_type == API_BUNDLE:
        from sitecrawl.extract.formats.openapi.page import read_bundle

        return read_bundle(body, url, how)
    found = file_format(body, url, content_type)
    if found is None:
        return extract_page(decode_html(body, content_type), url, how, layouts, proven, is_rendered=is_rendered)
    if found is DATA:
        return Page(url, shows_an_api=True)
    html = resolve_name(found.reader)(body, content_type)
    page = read_whole(html, url, how)
    page.kind = PageKind.DOCUMENT.value
    page.title = page.title or page.heading
    if found is PDF and (scanned := _WITHOUT_TEXT.search(html)):
        message = "Some pages of a PDF are only pictures, and were not read; they need an OCR tool"
        page.warnings.append((message, scanned[1]))
    return page
