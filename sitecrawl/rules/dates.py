"""Dates in text and in paths, ages such as "3 days ago", and stamps such as "Last modified 3 May 2024"."""

import re
from typing import NamedTuple

from sitecrawl.rules import cldr, words
from sitecrawl.web.urls import split_origin

_DAY = r"\d\d?(?:\.|st|nd|rd|th|er)?"
_MONTH = r"[^\W\d_]{3,12}\.?"
_YEAR = r"(?:19|20)\d\d"
_TIME = re.compile(
    r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?-i:[A-Z]{3,4}\b|Z\b))?(?: ?[+-]\d\d:?\d\d)?", re.IGNORECASE
)
_DATE = re.compile(
    rf"""(?:\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?[ ])?
    (?: \b{_DAY}[ ](?:de[ ]|of[ ])?{_MONTH},?[ ](?:de[ ])?{_YEAR}
      | \b{_MONTH}[ ]{_DAY},?[ ](?:[\d:]{{5,8}}[ ])?{_YEAR}
      | (?<!\d){_YEAR}[ ]?[./年년-][ ]?\d\d?[ ]?[./月월-][ ]?\d\d?[ ]?[日일T]?
      | (?<!\d)\d\d?[./-]\d\d?[./-]\d{{2,4}}
      | \b\d+[ ]\w+[ ]ago\b )""",
    re.IGNORECASE | re.VERBOSE,
)
# Much quicker to find than a date, and most lines have none.
_PART_OF_A_DATE = re.compile(r"\d(?:\d\d\d|[./-]\d\d?[./-]\d| \w+ [aA][gG][oO])")
_DATE_IN_A_PATH = re.compile(rf"/({_YEAR})(?:[/-](\d\d?|[A-Za-z]{{3}}(?=/)))?(?:[/-](\d\d?))?(?=[/.?-]|$)")
_DATE_IN_A_QUERY = re.compile(rf"={_YEAR}(?:\d\d){{0,2}}(?!\d)")
_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"\d+")
_LONGEST_AGE = 80
_MOST_WORDS_BESIDE_AN_AGE = 3

_REVISION = re.compile(r"/(?:commits?|blob|tree|edit|revisions?)/|oldid=|[?&]rev=")
_PERMALINK = re.compile(
    rf"\[(?:[^\[\]]|\[[^\[\]]*\])*\]\([^\s)]*(?:{_REVISION.pattern})[^\s)]*\)"
    r"|\[https?://[^\]]*\]\([^\s)]*\)|<?https?://[^\s>]*>?"
)
_LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\([^\s)]*\)")
_COMMIT = re.compile(r"(?:: .*\()?\b(?=[a-f]*\d)[0-9a-f]{7,40}\b\)?")
_EDITOR = re.compile(rf"{words.BY.pattern} \S+(?: \S+){{0,2}}$")
_MASK = "\0"
_LONGEST_STAMP = 400
_MOST_WORDS = 12
_MOST_WORDS_AFTER_THE_DATE = 4
_MOST_WORDS_BEFORE_A_PERMALINK = 3


class PathDate(NamedTuple):
    """A date in a URL's path. It may have only a year, or no day."""

    parts: tuple[str, ...]
    before: str
    after: str
    """The rest of the address."""

    @property
    def names_a_page(self) -> bool:
        """A slug follows it, as in a post's address. Else it is that of an archive or a calendar."""
        return _WORD.search(self.after.partition("?")[0].removesuffix("index.html").removesuffix(".html")) is not None


def date_in_path(url: str) -> PathDate | None:
    origin, target = split_origin(url)
    found = _DATE_IN_A_PATH.search(target.partition("?")[0])
    if found is None:
        return None
    return PathDate(tuple(filter(None, found.groups())), origin + target[: found.start()], target[found.end() :])


def stands_for_a_date(url: str) -> bool:
    """As the addresses of a calendar, an archive or a timeline do."""
    date = date_in_path(url)
    return (date is not None and not date.names_a_page) or _DATE_IN_A_QUERY.search(url) is not None


def is_a_date(text: str) -> bool:
    """The text is a date, perhaps with a time of day, and nothing else."""
    if not _PART_OF_A_DATE.search(text):
        return False
    return not _WORD.search(_TIME.sub("", _DATE.sub("", text)))


def without_dates(text: str, language: str | None) -> str:
    """Less its dates, years, and the names of months and weekdays with the number beside each."""
    names = cldr.month_and_day_names((language or "").partition("-")[0].lower())
    tokens = _DATE.sub(" ", text).split()
    is_a_name = [False, *(token.lower().strip(".,") in names for token in tokens), False]
    kept = []
    for number, token in enumerate(tokens, 1):
        is_a_day = re.fullmatch(rf"{_DAY},?", token) and (is_a_name[number - 1] or is_a_name[number + 1])
        if not (is_a_name[number] or is_a_day or re.fullmatch(_YEAR, token)):
            kept.append(token)
    return " ".join(kept)


def beside_an_age(text: str) -> str | None:
    """If the text is an age with a label at most, that label: "Posted by Ann" of "Posted 2 days ago by Ann"."""
    if len(text) > _LONGEST_AGE or (rest := _without_the_age(text)) is None:
        return None
    label = _WORD.findall(rest)
    is_a_sentence = bool(label) and rest.rstrip().endswith((".", "!", "?", "。"))
    return None if is_a_sentence or len(label) > _MOST_WORDS_BESIDE_AN_AGE else " ".join(label)


def _without_the_age(text: str) -> str | None:
    text = " ".join(text.lower().split())
    if words.RECENTLY.search(text):
        return _TIME.sub("", words.RECENTLY.sub("", text)).replace(" at ", " ")
    if _NUMBER.search(text):
        return _without_a_cldr_age(_NUMBER.sub("#", text), numbers=_NUMBER.findall(text))
    # The number may be a word: "an hour ago", "vor einer Stunde".
    tokens = text.split()
    guesses = (" ".join([*tokens[:n], "#", *tokens[n + 1 :]]) for n in range(len(tokens) if len(tokens) > 2 else 0))
    return next((rest for guess in guesses if (rest := _without_a_cldr_age(guess, [""])) is not None), None)


def _without_a_cldr_age(text: str, numbers: list[str]) -> str | None:
    """`text` has "#" for each of `numbers`. Those outside the age are put back."""
    age = cldr.ages().search(text)
    if age is None or text.count("#") != len(numbers):
        return None
    before, after = text[: age.start()], text[age.end() :]
    del numbers[before.count("#")]
    remaining = iter(numbers)
    return re.sub("#", lambda _: next(remaining), f"{before} {after}")


def stamp_of(line: str) -> str | None:
    """The words of a line by which a theme says when or from what a page was made, without its date, commit or link.

    None for any other line, and for one that says more: "Updated 3 May 2024: the valve can leak". It may be Markdown.
    """
    if len(line) > _LONGEST_STAMP:
        return None
    if _PART_OF_A_DATE.search(line) and _DATE.search(line):
        return _dated_stamp(line)
    return _permalink_stamp(line) if "](" in line or "://" in line else None


def _dated_stamp(line: str) -> str | None:
    if not words.CHANGED.search(line):
        return None
    text = _without_links(line).replace("*", "")
    date = _DATE.search(text)
    if date is None:
        return None
    before, after = text[: date.start()], text[date.end() :]
    for detail in (_DATE, _TIME, _COMMIT, _EDITOR):
        after = detail.sub(_MASK, after)
    if _WORD.search(after.partition(":")[2]):
        return None
    words_before, words_after = _WORD.findall(before), _WORD.findall(after)
    if len(words_after) > _MOST_WORDS_AFTER_THE_DATE or len(words_before + words_after) > _MOST_WORDS:
        return None
    return " ".join([*words_before, "<date>", *words_after])


def _without_links(line: str) -> str:
    """A link to a commit goes whole. Of any other, the label stays."""
    without_permalinks = _LINK.sub(lambda link: _MASK if _is_a_permalink(link) else link[1], line)
    return _PERMALINK.sub(_MASK, without_permalinks)


def _is_a_permalink(link: re.Match[str]) -> bool:
    return bool(_PERMALINK.fullmatch(link[0])) and not _DATE.search(link[1])


def _permalink_stamp(line: str) -> str | None:
    label, *rest = _PERMALINK.split(line)
    label_words = _WORD.findall(label)
    if not rest or any(map(_WORD.search, rest)) or len(label_words) > _MOST_WORDS_BEFORE_A_PERMALINK:
        return None
    # "Source:" before any other address is the author's credit, and "Fixed in commit" the author's fact.
    names_a_revision = words.ORIGIN.fullmatch(" ".join(label_words)) and _REVISION.search(line)
    if names_a_revision or words.CHANGED.search(label):
        return " ".join([*label_words, "<link>"])
    return None
