"""What a file's address suggests about it."""

import re

from sitecrawl.web.urls import path_of

NO_DOCUMENT = "a file for programs, or a copy of pages"

_NO_DOCUMENT = re.compile(r"/(?:robots|ads|security|llms[\w-]*)\.txt$|/_sources/.*\.(?:txt|md)$")
_SOUNDS_LIKE_AN_API = re.compile(r"swagger|api|spec|\boas", re.IGNORECASE)


def is_no_document(url: str) -> bool:
    return bool(_NO_DOCUMENT.search(path_of(url)))


def sounds_like_an_api(url: str) -> bool:
    return bool(_SOUNDS_LIKE_AN_API.search(path_of(url)))
