"""Names the way in which pages are read, so that a stored page is read again when that changes."""

import hashlib
from functools import cache
from pathlib import Path

from sitecrawl.models import Extraction

_PACKAGE = Path(__file__).parents[1]


@cache
def recipe_of(how: Extraction) -> str:
    """From the options and the extractor's own files: a version number is too easily left as it was."""
    digest = hashlib.sha256(repr(how).encode())
    for file in sorted([*(_PACKAGE / "extract").rglob("*"), *(_PACKAGE / "web").glob("*"), _PACKAGE / "models.py"]):
        if file.suffix in (".py", ".json"):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
