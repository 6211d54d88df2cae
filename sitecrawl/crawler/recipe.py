"""Names for what a page was read from and how, so that it is read again only when one of them changes."""

import hashlib
from functools import cache
from pathlib import Path

from sitecrawl.models import Extraction

_PACKAGE = Path(__file__).parents[1]


@cache
def recipe_of(how: Extraction) -> str:
    """From the options and the extractor's own files: a version number is too easily left as it was."""
    digest = hashlib.sha256(repr(how).encode())
    for file in sorted(
        [*(_PACKAGE / "extract").rglob("*"), *(_PACKAGE / "web").glob("*"), _PACKAGE / "models" / "pages.py"]
    ):
        if file.suffix in (".py", ".json"):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def source_of(url: str, content_type: str, body: bytes) -> str:
    digest = hashlib.sha256(f"{url} {content_type}\n".encode())
    digest.update(body)
    return digest.hexdigest()[:32]
