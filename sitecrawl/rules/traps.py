"""Crawler traps that show in the URL alone: parts that repeat, and session ids."""

import re
from collections import Counter
from functools import lru_cache
from urllib.parse import parse_qsl

from sitecrawl.rules.url_keys import url_key
from sitecrawl.web.urls import path_of

_REPEATS = 4
_MAX_QUOTED_NAME = 40
_TOKEN = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z0-9]{16,}|(?<==)\d{10,}|(?<==)0\.\d{8,}")


@lru_cache(maxsize=10_000)
def repetition_in(url: str) -> str | None:
    segments = url.count("/") - len("//")
    if segments < _REPEATS and "?" not in url:
        return None
    if segment := _repeated(list(filter(None, path_of(url).split("/")))):
        return f"/{segment}/ repeats in the path"
    pairs = parse_qsl(url.partition("?")[2], keep_blank_values=True)
    if name := _repeated([name.replace("amp;", "") for name, _ in pairs]):
        return f"the parameter {name} repeats"
    if len(set(pairs)) < len(pairs):
        return "the query says the same thing twice"
    # A login page may link to itself with ?next=ITS_OWN_URL, which escapes each % once more on every round.
    return "the URL holds itself" if "%252525" in url else None


def _repeated(names: list[str]) -> str | None:
    return next((name[:_MAX_QUOTED_NAME] for name, count in Counter(names).items() if count >= _REPEATS), None)


@lru_cache(maxsize=10_000)
def without_tokens(url: str) -> str | None:
    """The key of a URL with what looks like a session id masked. None if it has none."""
    return key_without_tokens(url_key(url))


def key_without_tokens(key: str) -> str | None:
    masked, count = _TOKEN.subn("*", key)
    return masked if count else None
