"""Unpacks a body or a gzip file. Scrapy's functions return the readable half of a broken one as if it were whole."""

import sys
import zlib
from collections.abc import Callable
from typing import Any

import brotli

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CODINGS = ("gzip", "x-gzip", "deflate", "br", "zstd")
GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
# zlib's `wbits` also says which header to expect.
_ZLIB_HEADER, _NO_HEADER, _GZIP_HEADER = zlib.MAX_WBITS, -zlib.MAX_WBITS, zlib.MAX_WBITS + 16
_PIECE = 2**16


class DamagedError(Exception):
    """The data is cut short, or is not what its coding says."""

    def __init__(self, readable: bytes = b"") -> None:
        super().__init__()
        self.readable = readable


def unpack(body: bytes, coding: str, limit: int) -> bytes:
    """Stops soon after `limit` bytes, so a result longer than that is incomplete. Raises DamagedError."""
    try:
        match coding:
            case "br":
                return _unbrotli(body, limit)
            case "zstd":
                return _members(body, zstd.ZstdDecompressor, limit, _ZSTD_MAGIC)
            case "deflate":
                wbits = _ZLIB_HEADER if _has_zlib_header(body) else _NO_HEADER
                return _members(body, lambda: zlib.decompressobj(wbits), limit, b"")
            case _:
                return _members(body, lambda: zlib.decompressobj(_GZIP_HEADER), limit, GZIP_MAGIC)
    except brotli.error:
        raise DamagedError from None


def _has_zlib_header(body: bytes) -> bool:
    """Some servers send raw deflate. A zlib header's two bytes name the method and are a multiple of 31 (RFC 1950)."""
    return body[0] & 0x0F == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0


def _members(body: bytes, new_decompressor: Callable[[], Any], limit: int, magic: bytes) -> bytes:
    """Unpack one stream, and each further one that starts with `magic`. Trailing junk is ignored, as in browsers."""
    unpacked, at, decompressor = bytearray(), 0, new_decompressor()
    while len(unpacked) <= limit:
        if not (piece := body[at : at + _PIECE]):
            raise DamagedError(bytes(unpacked))
        try:
            unpacked += decompressor.decompress(piece, limit + 1 - len(unpacked))
        except (zlib.error, zstd.ZstdError):
            raise DamagedError(bytes(unpacked)) from None
        at += len(piece) - len(decompressor.unused_data)
        if decompressor.eof:
            following = body[at : at + len(magic)]
            if not following or not magic.startswith(following):
                break
            decompressor = new_decompressor()
    return bytes(unpacked)


def _unbrotli(body: bytes, limit: int) -> bytes:
    decompressor = brotli.Decompressor()
    unpacked: bytes = decompressor.process(body, output_buffer_limit=limit + 1)
    while not decompressor.is_finished() and len(unpacked) <= limit:
        if not (more := decompressor.process(b"", output_buffer_limit=limit + 1)):
            raise DamagedError
        unpacked += more
    return unpacked
