"""The work that is done in the pool."""

import zlib
from dataclasses import replace

from sitecrawl.crawler.parsing.cache_keys import extractor_digest, source_digest
from sitecrawl.extract import extract_page
from sitecrawl.extract.decode import decode
from sitecrawl.models import Document, Extraction


def read_document(body: bytes, url: str, content_type: str, how: Extraction, rendered_because: str) -> Document:
    page = extract_page(decode(body, content_type), url, how, is_rendered=bool(rendered_because))
    page.rendered_because = rendered_because
    source = source_digest(url, content_type + rendered_because, body)
    return Document(page, zlib.compress(body, 1), content_type, source, extractor_digest(how))


def with_markdown(document: Document, body: bytes, url: str, content_type: str, how: Extraction) -> Document:
    """`document` with its text taken from its Markdown alternate."""
    from sitecrawl.extract.alternate import read_alternate

    alternate = read_alternate(decode(body, content_type), url, how)
    page = replace(document.page, markdown=alternate.markdown, markdown_url=url, is_from_markdown=True)
    page.fingerprint = alternate.fingerprint
    return replace(document, page=page, source=source_digest(url, document.source, body))
