"""The work that is done in the pool."""

import hashlib
import pickle
import zlib
from dataclasses import replace

from isal import isal_zlib

from sitecrawl.crawler.parsing.cache_keys import document_version, source_digest
from sitecrawl.extract.css.sheets import imports_of
from sitecrawl.extract.decode import decode_html, is_html
from sitecrawl.extract.formats.sources import read_source
from sitecrawl.extract.layout.learning import learn_rule
from sitecrawl.extract.page import read_whole, sketch_page
from sitecrawl.models import Document, Extraction, LayoutRule, Layouts, StyleSheet, proven_among
from sitecrawl.rules.bot_checks import MAX_WORDS_ON_A_GATE, bot_check_in_body
from sitecrawl.web.encodings import decode_text

_SHEET_DIGEST_DIGITS = 16


def read_document(
    body: bytes, url: str, content_type: str, how: Extraction, layouts: Layouts, rendered_because: str
) -> Document:
    page = read_source(body, url, content_type, how, layouts, is_rendered=bool(rendered_because))
    page.rendered_because = rendered_because
    source = source_digest(url, content_type + rendered_because, body)
    return Document(page, isal_zlib.compress(body, 1), content_type, source, document_version(how, page))


def read_and_check(
    body: bytes, url: str, content_type: str, how: Extraction, layouts: Layouts, rendered_because: str
) -> tuple[Document, str | None]:
    """The document, and the name of the bot check that it is, if any."""
    document = read_document(body, url, content_type, how, layouts, rendered_because)
    may_be_a_gate = document.page.words <= MAX_WORDS_ON_A_GATE and is_html(body, content_type)
    return document, bot_check_in_body(body) if may_be_a_gate else None


def read_document_again(document: Document, how: Extraction, layouts: Layouts, restored: list[str]) -> Document:
    """Parses the same HTML again. `restored` is text that a guess had cut, and that must now be kept."""
    old, body = document.page, zlib.decompress(document.packed_html)
    proven = proven_among(old.suspects, restored)
    is_rendered = bool(old.rendered_because)
    page = read_source(body, old.url, document.content_type, how, layouts, proven, is_rendered=is_rendered)
    if restored:
        page.suspects, page.restored = old.suspects, restored
        # Restored text may be a mere banner, so it changes neither duplicate detection nor the page's opening lines.
        page.fingerprint, page.openings = old.fingerprint, old.openings or page.openings
    # These fields came partly from the response's headers or the browser, so parsing the HTML cannot rebuild them.
    page.robots_tags, page.markdown_url = old.robots_tags, old.markdown_url
    page.unfinished, page.rendered_because = old.unfinished, old.rendered_because
    return replace(document, page=page, extractor=document_version(how, page))


def packed_sketch(packed_html: bytes, url: str, content_type: str, how: Extraction) -> bytes:
    """The page's sketch for `learn_layout`. It is pickled, since the main process only hands it on."""
    return pickle.dumps(sketch_page(decode_html(zlib.decompress(packed_html), content_type), url, how))


def learn_layout(packed_sketches: list[bytes], earlier: LayoutRule | None) -> LayoutRule | None:
    """The sketches are of pages of one layout."""
    sketches = list(filter(None, map(pickle.loads, packed_sketches)))
    return learn_rule(sketches, earlier) if sketches else None


def with_markdown(document: Document, body: bytes, url: str, content_type: str, how: Extraction) -> Document:
    """`document` with its text taken from its Markdown alternate."""
    from sitecrawl.extract.formats.text import markdown_file_html

    alternate = read_whole(markdown_file_html(decode_text(body, content_type)), url, how)
    page = replace(document.page, markdown=alternate.markdown, markdown_url=url, is_from_markdown=True)
    page.fingerprint = alternate.fingerprint
    return replace(document, page=page, source=source_digest(url, document.source, body))


def read_sheet(body: bytes, url: str, content_type: str, headers: list[tuple[str, str]]) -> StyleSheet:
    text = decode_text(body, content_type)
    data = text.encode(errors="replace")
    digest = hashlib.sha256(data).hexdigest()[:_SHEET_DIGEST_DIGITS]
    return StyleSheet(digest, zlib.compress(data), imports_of(text, url), tuple(headers))
