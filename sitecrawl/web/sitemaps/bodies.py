"""From a sitemap's bytes to its text, a piece at a time: gzip, then the encoding."""

import codecs
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from sitecrawl.web.sitemaps.repairs import GZIP_CUT_SHORT

MAX_BYTES = 200 * 2**20
"""Four times what the protocol allows."""
MAX_GZIP_RATIO = 500
MAX_GZIP_LAYERS = 3

_PIECE = 2**18
_RATIO_APPLIES_FROM = 10 * 2**20
_GZIP = b"\x1f\x8b"
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]{0,100}encoding\s*=\s*["']([\w-]+)""")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


class SitemapLimitError(Exception):
    """The file is past a stated limit."""


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 in a file that claims to be are nearly always Windows-1252."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("sitecrawl-windows-1252", _as_windows_1252)


def unpack(body: bytes, repairs: Counter[str]) -> Iterator[bytes]:
    """The file's bytes with every layer of gzip removed, within the limits."""
    pieces: Iterator[bytes] = (body[n : n + _PIECE] for n in range(0, len(body), _PIECE))
    for _ in range(MAX_GZIP_LAYERS + 1):
        first = next(pieces, b"")
        pieces = chain([first], pieces)
        if not first.startswith(_GZIP):
            return _limited(pieces, len(body))
        pieces = _limited(_gunzip(pieces, repairs), len(body))
    raise SitemapLimitError(f"it is gzipped more than {MAX_GZIP_LAYERS} times")


def decode(pieces: Iterator[bytes]) -> Iterator[str]:
    first = next(pieces, b"")
    encoding = _encoding_of(first)
    errors = "sitecrawl-windows-1252" if encoding.startswith("utf-8") else "replace"
    return codecs.iterdecode(chain([first], pieces), encoding, errors)


def _gunzip(pieces: Iterator[bytes], repairs: Counter[str]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(wbits=31)
    try:
        for piece in pieces:
            while piece:
                if inflater.eof:
                    if not piece.startswith(_GZIP):
                        return
                    inflater = zlib.decompressobj(wbits=31)
                if output := inflater.decompress(piece, _PIECE):
                    yield output
                piece = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
        yield inflater.flush()
    except zlib.error:
        pass
    if not inflater.eof:
        repairs[GZIP_CUT_SHORT] += 1


def _limited(pieces: Iterator[bytes], packed_size: int) -> Iterator[bytes]:
    size = 0
    for piece in pieces:
        size += len(piece)
        if size > MAX_BYTES:
            raise SitemapLimitError(f"it is over the limit of {MAX_BYTES // 2**20} MB")
        if size > max(_RATIO_APPLIES_FROM, packed_size * MAX_GZIP_RATIO):
            raise SitemapLimitError(f"it unpacks to over the limit of {MAX_GZIP_RATIO} times its size")
        yield piece


def _encoding_of(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if b"\0" in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    declared = _DECLARED_ENCODING.search(start[:2048])
    name = declared[1].decode() if declared else "utf-8"
    try:
        # A declaration that we could read as ASCII cannot be right about UTF-16.
        is_ascii_based = b"<?xml".decode(name) == "<?xml"
    except (LookupError, ValueError):
        return "utf-8"
    # Files labelled Latin-1 are often UTF-8; the error handler reads those that are not.
    is_western = codecs.lookup(name).name in ("utf-8", "ascii", "iso8859-1", "cp1252")
    return name if is_ascii_based and not is_western else "utf-8"
