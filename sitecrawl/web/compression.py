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
_PIECE = 2**16


class DamagedError(Exception):
    """The data is cut short, or is not what its coding says."""

    def __init__(self, readable: bytes = b"") -> None:
        super().__init__()
        self.readable = readable


def unpack(body: bytes, coding: str, limit: int) -> bytes:
    """It stops soon after `limit` bytes, so a longer result is not whole. Raises DamagedError."""
    try:
        match coding:
            case "br":
                return _unbrotli(body, limit)
            case "zstd":
                return _members(body, zstd.ZstdDecompressor, limit, b"\x28\xb5\x2f\xfd")
            case "deflate":
                # Some servers leave out the zlib header, which is a multiple of 31.
                has_header = body[0] & 0x0F == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
                return _members(body, lambda: zlib.decompressobj(15 if has_header else -15), limit, b"")
            case _:
                return _members(body, lambda: zlib.decompressobj(31), limit, GZIP_MAGIC)
    except brotli.error:
        raise DamagedError from None


def _members(body: bytes, new_decompressor: Callable[[], Any], limit: int, magic: bytes) -> bytes:
    """Another member follows wherever `magic` does. Anything else after the end is ignored, as browsers do."""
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
