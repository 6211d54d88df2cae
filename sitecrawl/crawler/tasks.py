"""The work that is done in the pool."""

import hashlib
import zlib

from sitecrawl.extract import extract_page
from sitecrawl.extract.decode import decode
from sitecrawl.models import Document, Extraction
from sitecrawl.version import __version__


def read_document(body: bytes, url: str, content_type: str, how: Extraction) -> Document:
    page = extract_page(decode(body, content_type), url, how)
    digest = hashlib.sha256(f"{__version__} {how} {url} {content_type}\n".encode() + body).hexdigest()
    return Document(page, zlib.compress(body, 1), content_type, digest)
