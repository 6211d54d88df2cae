"""Parsing a search query. Each term is quoted for FTS5, so nothing that a user types is read as its syntax."""

import re
from itertools import pairwise
from typing import NamedTuple

from sitecrawl.text.plain import CJK_LETTERS, WORD, letters_of

_MAX_TERMS = 32
# Chinese and Japanese have no spaces, so each character is a token, and a query searches for adjacent pairs.
_UNSPACED = re.compile(f"[{CJK_LETTERS}]+")

_COMPOUND_NAME = re.compile(r"[^\W_]+(?:[._-]+[^\W_]+)+")
_STOP_WORDS = frozenset(
    """a an and are as at be by can do does for from how i in is it me my of on or that the they this to what when
    where which who why with you your""".split()  # noqa: SIM905
)
_QUOTED = re.compile(r'["“]([^"”]+)["”]')
_IDENTIFIER = re.compile(r"[-@$\\]*[^\W_]+(?:(?:[._]+|::)[^\W_]+)+|(?:--?|[@$\\]|__?)[^\W\d][\w-]*")
_ASKS_FOR_HISTORY = re.compile(r"\b(?:release[ds]?|changelog|new in|version|deprecat\w+|removed|v?\d+\.\d+)\b")


class Query(NamedTuple):
    """A query, taken apart."""

    text: str
    expression: str
    """The FTS5 MATCH expression. A name like os.path.join is searched both whole and by its parts."""
    required: list[str]
    """The quoted phrases and operators (like `=>`) that a hit must contain verbatim, in lower case."""
    identifiers: list[str]
    """Code-like words in the query, such as `os.path`. A hit that contains them all verbatim ranks higher."""
    asks_for_history: bool

    @classmethod
    def parse(cls, text: str) -> "Query":
        text = " ".join(text.replace("\0", " ").split())
        lower = text.lower()
        terms = _terms_of(lower)
        if terms:
            operators = list(filter(_is_an_operator, _QUOTED.sub(" ", lower).split()))
        else:
            operators = [lower] if lower else []
        return cls(
            text=text,
            expression=" OR ".join(f'"{term}"' for term in terms[:_MAX_TERMS]),
            required=[*_QUOTED.findall(lower), *operators][:_MAX_TERMS],
            identifiers=_IDENTIFIER.findall(lower)[:_MAX_TERMS],
            asks_for_history=_ASKS_FOR_HISTORY.search(lower) is not None,
        )

    @property
    def name(self) -> str:
        """The query as a page's heading would have it: without quotes or a call's brackets."""
        return self.text.strip('"`').removesuffix("()")


def spaced(text: str) -> str:
    """With zero-width spaces around each Chinese or Japanese character, so that FTS5 takes each for a token."""
    if text.isascii():
        return text
    return _UNSPACED.sub(lambda found: "".join(f"\u200b{character}\u200b" for character in found[0]), text)


def _terms_of(query: str) -> list[str]:
    """The query's FTS5 terms: words, compound names as phrases, and pairs of Chinese or Japanese characters."""
    words = WORD.findall(_UNSPACED.sub(" ", query))
    terms = [word for word in words if word not in _STOP_WORDS] or words
    for name in _COMPOUND_NAME.findall(query):
        terms.append(" ".join(WORD.findall(name)))
    for characters in _UNSPACED.findall(query):
        if len(characters) == 1:
            terms.append(characters)
        else:
            terms += map(" ".join, pairwise(characters))
    return list(dict.fromkeys(terms))


def _is_an_operator(word: str) -> bool:
    """Whether the word is two or more punctuation marks, like `=>` or `!=`."""
    return len(word) > 1 and "_" not in word and not letters_of(word)
