"""What differs between two fetches of a page that nobody edited: ages, counters, "last updated" stamps and tokens.

Anything else is a change.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sitecrawl.rules import words
from sitecrawl.rules.dates import beside_an_age, stamp_of
from sitecrawl.rules.files import may_be_a_file
from sitecrawl.text.markdown import LINK_TARGET, lines_outside_code

_PAGES_WITH_A_SPOT = 4
_LONGEST_COUNTER = 40

# Splits a line into the parts that are compared one by one: link labels, table cells and the parts of a byline.
_PARTS = re.compile(rf"({LINK_TARGET.pattern}|[\[|·•]| [—–-] )")
_TOKEN = r"(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{16,}|(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,}"
_NONCE = re.compile(
    r"(?<=[?&;])(?:_?(?:wp)?nonce|_?csrf\w*|_?token|cb|_|sig(?:nature)?|expires|x-amz-\w+)=[^&)#]*"
    r"|(?<=email-protection#)\w+",
    re.IGNORECASE,
)
# A token or a number after the address of a file, or a digest in its name.
_CACHE_BUSTER = re.compile(
    rf"(?<=[?&])(?!id=)\w+=(?:{_TOKEN}|\d{{10,}})(?=[&)])|(?<=[?&])(?:v|ver|t|ts)=[\w.]+|[.-][0-9a-f]{{8,}}(?=\.\w{{3,4}}\))"
)
_SPOT = re.compile(rf"(?<![\w-])(?:{_TOKEN})(?![\w-])|\b\d\d?:\d\d:\d\d\b|\b\d+(?:\.\d+ ?(?:ms|s|sec\w*)| ?ms)\b")
# Round thousands are no count: "10,000 page views" is a limit in a table of prices.
_COUNT = re.compile(r"(?<![\d,.$€£])\d[\d,.]*+(?<!000)[km]?", re.IGNORECASE)


class _ChangedLine(NamedTuple):
    was: str
    now: str
    is_code: bool


def reads_the_same(old: str, new: str, ignored: Sequence[str], spots: Collection[str] = ()) -> bool:
    """Whether two texts differ only in what changes by itself.

    `ignored` are the user's patterns. `spots` are from `self_changing_spots`.
    """
    changed = _changed_lines(old, new, ignored)
    if changed is None or any(line.is_code for line in changed):
        return False
    return all(_is_the_same_line(was, now) or _spot_of(was, now) in spots for was, now, _ in changed)


def self_changing_spots(texts: Iterable[tuple[str, str]]) -> set[str]:
    """The lines in which a token, a clock or a timer changed on many pages at once. `texts` are old and new."""
    pages = Counter[str]()
    for old, new in texts:
        changed = _changed_lines(old, new, ()) or []
        spots = {_spot_of(line.was, line.now) for line in changed if not line.is_code}
        pages.update(filter(None, spots))
    return {spot for spot, count in pages.items() if count >= _PAGES_WITH_A_SPOT}


def _changed_lines(old: str, new: str, ignored: Sequence[str]) -> list[_ChangedLine] | None:
    """The lines that differ. None if lines were added or removed, so that they cannot be paired."""
    old_lines, new_lines = _lines(old, ignored), _lines(new, ignored)
    if len(old_lines) != len(new_lines):
        return None
    outside_code = {number for number, _ in lines_outside_code(new_lines)}
    pairs = enumerate(zip(old_lines, new_lines, strict=True))
    return [_ChangedLine(was, now, number not in outside_code) for number, (was, now) in pairs if was != now]


def _lines(markdown: str, ignored: Sequence[str]) -> list[str]:
    for pattern in ignored:
        markdown = re.sub(pattern, "", markdown, flags=re.MULTILINE)
    return [line for line in markdown.split("\n") if line.strip()]


def _is_the_same_line(was: str, now: str) -> bool:
    was, now = _without_tokens(was), _without_tokens(now)
    if was == now:
        return True
    old_parts, new_parts = _PARTS.split(was), _PARTS.split(now)
    return len(old_parts) == len(new_parts) and all(map(_is_the_same_part, old_parts, new_parts))


def _without_tokens(line: str) -> str:
    """Remove nonces and cache busters from the addresses of the line's links and images."""

    def plain(target: re.Match[str]) -> str:
        address = _NONCE.sub("", target[0])
        return _CACHE_BUSTER.sub("", address) if _names_a_file(address.removesuffix(")")) else address

    return LINK_TARGET.sub(plain, line)


def _names_a_file(address: str) -> bool:
    """A service that resizes pictures has the file's name in its query."""
    path, _, query = address.partition("?")
    return any(map(may_be_a_file, [path, *query.split("&")]))


def _is_the_same_part(was: str, now: str) -> bool:
    if was == now:
        return True
    for label_of in (_beside_a_counter, beside_an_age):
        if (label := label_of(was)) is not None:
            return label == label_of(now)
    return False


def _beside_a_counter(text: str) -> str | None:
    """The label of a counter: "view" for "317 views". None if the text is anything more than a counter."""
    if len(text) > _LONGEST_COUNTER:
        return None
    label, numbers = _COUNT.subn("", text)
    label = label.strip(" *:_")
    is_a_counter = words.VIEWS.fullmatch(label.removesuffix("times").strip())
    return label.removesuffix("s") if numbers == 1 and is_a_counter else None


def _spot_of(was: str, now: str) -> str | None:
    """What two lines share, if they differ only in a token, a clock, a timer or the date of a stamp."""
    if (stamp := stamp_of(now)) and stamp == stamp_of(was):
        return stamp
    rest = _SPOT.sub("…", now)
    return rest if _SPOT.sub("…", was) == rest else None
