"""What a query asks for. Only quoted words reach FTS5, so no query is syntax."""

import re
from typing import NamedTuple

_MAX_TERMS = 32
# Chinese and Japanese have no spaces, so each character is a token, and a query is its pairs.
_UNSPACED = re.compile(r"([\u3040-\u30ff\u4e00-\u9fff])")
_STOP_WORDS = frozenset(
    """a an and are as at be by can do does for from how i in is it me my of on or that the they this to what when
    where which who why with you your""".split()  # noqa: SIM905
)
_QUOTED = re.compile(r'["“]([^"”]+)["”]')
_IDENTIFIER = re.compile(r"[-@$\\]*[^\W_]+(?:(?:[._]+|::)[^\W_]+)+|(?:--?|[@$\\]|__?)[^\W\d][\w-]*")
_OPERATOR = re.compile(r"[^\w\s]{2,}")
_ASKS_FOR_HISTORY = re.compile(r"\b(?:release[ds]?|changelog|new in|version|deprecat\w+|removed|v?\d+\.\d+)\b")


class Query(NamedTuple):
    """A query, taken apart."""

    text: str
    expression: str
    """For FTS5. A name like os.path.join counts whole, and by its parts."""
    required: list[str]
    """The quoted phrases and operators that a hit must hold as they are written, in lower case."""
    identifiers: list[str]
    """A hit that holds these as they are written ranks higher."""
    asks_for_history: bool

    @classmethod
    def parse(cls, text: str) -> "Query":
        text = " ".join(text.replace("\0", " ").split())
        lower = text.lower()
        words = re.findall(r"[^\W_]+", _UNSPACED.sub(" ", lower))
        terms = [word for word in words if word not in _STOP_WORDS] or words
        terms += [re.sub(r"[\W_]+", " ", name) for name in re.findall(r"[^\W_]+(?:[._-]+[^\W_]+)+", lower)]
        for run in re.findall(r"[\u3040-\u30ff\u4e00-\u9fff]+", text):
            terms += [" ".join(run[n : n + 2]) for n in range(max(1, len(run) - 1))]
        expression = " OR ".join(f'"{term}"' for term in list(dict.fromkeys(terms))[:_MAX_TERMS])
        operators = (
            [word for word in _QUOTED.sub(" ", lower).split() if _OPERATOR.fullmatch(word)] if terms else [lower]
        )
        required = [each for each in (*_QUOTED.findall(lower), *operators) if each][:_MAX_TERMS]
        identifiers = _IDENTIFIER.findall(lower)[:_MAX_TERMS]
        return cls(text, expression, required, identifiers, _ASKS_FOR_HISTORY.search(lower) is not None)

    @property
    def name(self) -> str:
        """As a page would define it."""
        return self.text.strip('"`').removesuffix("()")


def spaced(text: str) -> str:
    """As the index must hold it."""
    return text if text.isascii() else _UNSPACED.sub("\u200b\\1\u200b", text)
