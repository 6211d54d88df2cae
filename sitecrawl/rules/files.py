"""What a file's address suggests about it."""

import re

from sitecrawl.web.urls import path_of

NO_DOCUMENT = "a file for programs, or a copy of pages"

_FILES_FOR_PROGRAMS = {"robots.txt", "ads.txt", "security.txt"}
_SOUNDS_LIKE_AN_API = re.compile(r"swagger|api|spec|\boas", re.IGNORECASE)


def is_not_a_document(url: str) -> bool:
    path = path_of(url)
    name = path.rpartition("/")[2]
    is_an_llms_file = name.startswith("llms") and name.endswith(".txt") and name.count(".") == 1
    is_a_sphinx_source = "/_sources/" in path and name.endswith((".txt", ".md"))
    return name in _FILES_FOR_PROGRAMS or is_an_llms_file or is_a_sphinx_source


def sounds_like_an_api(url: str) -> bool:
    return bool(_SOUNDS_LIKE_AN_API.search(path_of(url)))
