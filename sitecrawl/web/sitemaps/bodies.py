"""From a sitemap's bytes to its text: gzip, then the encoding."""

from collections import Counter

from sitecrawl.web.compression import GZIP_MAGIC, DamagedError, unpack
from sitecrawl.web.encodings import decode_markup, decode_text

MAX_BYTES = 200 * 2**20
"""Four times what the protocol allows."""
MAX_GZIP_RATIO = 500
MAX_GZIP_LAYERS = 3

_RATIO_APPLIES_FROM = 10 * 2**20
_SNIFFED_BYTES = 1024
GZIP_CUT_SHORT = "its gzip data is damaged or cut short; read as far as it goes"
XML_CUT_SHORT = "it is cut short; read as far as it goes"
CUT_SHORT = frozenset({GZIP_CUT_SHORT, XML_CUT_SHORT})


class SitemapLimitError(Exception):
    """The file is past a stated limit."""


def gunzip(body: bytes, repairs: Counter[str]) -> bytes:
    """The file's bytes with every layer of gzip removed, within the limits."""
    limit = min(MAX_BYTES, max(_RATIO_APPLIES_FROM, len(body) * MAX_GZIP_RATIO))
    for _ in range(MAX_GZIP_LAYERS + 1):
        if len(body) > MAX_BYTES:
            raise SitemapLimitError(f"it is over the limit of {MAX_BYTES // 2**20} MB")
        if len(body) > limit:
            raise SitemapLimitError(f"it unpacks to over the limit of {MAX_GZIP_RATIO} times its size")
        if not body.startswith(GZIP_MAGIC):
            return body
        try:
            body = unpack(body, "gzip", limit)
        except DamagedError as error:
            body = error.readable
            repairs[GZIP_CUT_SHORT] += 1
    raise SitemapLimitError(f"it is gzipped more than {MAX_GZIP_LAYERS} times")


def text_of(body: bytes) -> str:
    is_xml = body[:_SNIFFED_BYTES].lstrip(b"\0 \t\r\n").startswith(b"<")
    return decode_markup(body) if is_xml else decode_text(body)
