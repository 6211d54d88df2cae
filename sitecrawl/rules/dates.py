"""Dates in text and in paths, ages such as "3 days ago", and stamps such as "Last modified 3 May 2024"."""

import calendar
import re
from typing import NamedTuple

from sitecrawl.rules import cldr, words
from sitecrawl.text.markdown import Rewrite, rewrite_links
from sitecrawl.text.plain import DIGITS, WORD, numbers_in
from sitecrawl.text.sentences import ends_a_sentence
from sitecrawl.web.urls import has_web_scheme, split_origin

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
_MONTHS = {name.lower() for name in (*calendar.month_name, *calendar.month_abbr)}
_LONGEST_AGE = 80
_MOST_WORDS_BESIDE_AN_AGE = 3
_FEWEST_WORDS_IN_A_SPELLED_AGE = 3

_REVISION = re.compile(r"/(?:commits?|blob|tree|edit|revisions?)/|oldid=|[?&]rev=")
_BARE_URL = re.compile(r"<?https?://[^\s>]*>?")
_COMMIT = re.compile(r"(?:: .*\()?\b(?=[a-f]*\d)[0-9a-f]{7,40}\b\)?")
_EDITOR = re.compile(rf"{words.BY.pattern} \S+(?: \S+){{0,2}}$")
_MASK = "\0"
_LONGEST_STAMP = 400
_MOST_WORDS_IN_A_STAMP = 12
_MOST_WORDS_AFTER_THE_DATE = 4
_MOST_WORDS_BEFORE_A_PERMALINK = 3


class PathDate(NamedTuple):
    """A date in a URL's path. It may have only a year, or no day."""

    parts: tuple[str, ...]
    before: str
    after: str
    """`before` and `after` are the rest of the URL, on either side of the date."""

    @property
    def names_a_page(self) -> bool:
        """Whether a slug follows the date, as in a post's URL. An archive's or a calendar's URL has none."""
        slug = self.after.partition("?")[0].removesuffix("index.html").removesuffix(".html")
        return WORD.search(slug) is not None


def date_in_path(url: str) -> PathDate | None:
    origin, target = split_origin(url)
    found = _DATE_IN_A_PATH.search(target.partition("?")[0])
    if found is None:
        return None
    return PathDate(tuple(filter(None, found.groups())), origin + target[: found.start()], target[found.end() :])


def stands_for_a_date(url: str) -> bool:
    """Whether a date is all that names the page, as in the URLs of a calendar, an archive or a timeline."""
    date = date_in_path(url)
    return (date is not None and not date.names_a_page) or _DATE_IN_A_QUERY.search(url) is not None


def is_a_date(text: str) -> bool:
    """The text is a date, perhaps with a time of day, and nothing else."""
    if not _PART_OF_A_DATE.search(text):
        return False
    return not WORD.search(_TIME.sub("", _DATE.sub("", text)))


def is_a_month(label: str) -> bool:
    """The label is a month's English name, perhaps with numbers, as in an archive's menu: "May 2024"."""
    names = [word for word in WORD.findall(label.lower()) if not word.isdecimal()]
    return len(names) == 1 and names[0] in _MONTHS


def without_dates(text: str, language: str | None) -> str:
    """Remove dates, years, the names of months and weekdays, and a day's number beside such a name."""
    names = cldr.month_and_day_names((language or "").partition("-")[0].lower())
    tokens = _DATE.sub(" ", text).split()
    is_a_name = [False, *(token.lower().strip(".,") in names for token in tokens), False]
    kept = []
    for number, token in enumerate(tokens, 1):
        is_a_day = re.fullmatch(rf"{_DAY},?", token) and (is_a_name[number - 1] or is_a_name[number + 1])
        if not (is_a_name[number] or is_a_day or is_a_year(token)):
            kept.append(token)
    return " ".join(kept)


def is_a_year(word: str) -> bool:
    return word.startswith(("19", "20")) and word.isdecimal() and len(word) == len("2026")


def beside_an_age(text: str) -> str | None:
    """If the text is an age with a label at most, that label: "Posted by Ann" of "Posted 2 days ago by Ann"."""
    if len(text) > _LONGEST_AGE or (rest := _without_the_age(text)) is None:
        return None
    label = WORD.findall(rest)
    is_a_sentence = bool(label) and ends_a_sentence(rest.rstrip())
    return None if is_a_sentence or len(label) > _MOST_WORDS_BESIDE_AN_AGE else " ".join(label)


def _without_the_age(text: str) -> str | None:
    text = " ".join(text.lower().split())
    if words.RECENTLY.search(text):
        return _TIME.sub("", words.RECENTLY.sub("", text)).replace(" at ", " ")
    if DIGITS.search(text):
        return _without_a_cldr_age(DIGITS.sub("#", text), numbers=numbers_in(text))
    return _without_a_spelled_age(text.split())


def _without_a_spelled_age(tokens: list[str]) -> str | None:
    """The number may be a word, as in "an hour ago" or "vor einer Stunde", so each word is tried in its place."""
    if len(tokens) < _FEWEST_WORDS_IN_A_SPELLED_AGE:
        return None
    for at in range(len(tokens)):
        masked = " ".join([*tokens[:at], "#", *tokens[at + 1 :]])
        if (rest := _without_a_cldr_age(masked, numbers=[""])) is not None:
            return rest
    return None


def _without_a_cldr_age(text: str, numbers: list[str]) -> str | None:
    """`text` has "#" for each of `numbers`. Those outside the age are put back."""
    age = cldr.ages().search(text)
    if age is None or text.count("#") != len(numbers):
        return None
    before, after = text[: age.start()], text[age.end() :]
    del numbers[before.count("#")]
    rest = f"{before} {after}"
    for number in numbers:
        rest = rest.replace("#", number, 1)
    return rest


def stamp_of(line: str) -> str | None:
    """If a line of Markdown is a stamp, its words with the date or link masked: "Last modified <date>".

    A stamp is the theme's line that says when, or from which revision, a page was made. A line that says more is
    none: "Updated 3 May 2024: the valve can leak".
    """
    if len(line) > _LONGEST_STAMP:
        return None
    if _PART_OF_A_DATE.search(line) and _DATE.search(line):
        return _dated_stamp(line)
    return _permalink_stamp(line) if "](" in line or "://" in line else None


def _dated_stamp(line: str) -> str | None:
    if not words.CHANGED.search(line):
        return None
    text = _as_text(line, _label_of).replace("*", "")
    date = _DATE.search(text)
    if date is None:
        return None
    before, after = text[: date.start()], text[date.end() :]
    for detail in (_DATE, _TIME, _COMMIT, _EDITOR):
        after = detail.sub(_MASK, after)
    if WORD.search(after.partition(":")[2]):
        return None
    words_before, words_after = WORD.findall(before), WORD.findall(after)
    if len(words_after) > _MOST_WORDS_AFTER_THE_DATE or len(words_before + words_after) > _MOST_WORDS_IN_A_STAMP:
        return None
    return " ".join([*words_before, "<date>", *words_after])


def _label_of(label: str, target: str, _is_an_image: bool) -> str:
    """A permalink's label is masked, unless it is the stamp's date."""
    return _MASK if _is_a_permalink(label, target) and not _DATE.search(label) else label


def _label_and_target_of(label: str, target: str, _is_an_image: bool) -> str:
    return _MASK if _is_a_permalink(label, target) else f"{label} {target}"


def _as_text(line: str, rewrite: Rewrite) -> str:
    """The line with its links rewritten, and its bare URLs masked."""
    return _BARE_URL.sub(_MASK, rewrite_links(line, rewrite))


def _is_a_permalink(label: str, target: str) -> bool:
    return _REVISION.search(target) is not None or has_web_scheme(label)


def _permalink_stamp(line: str) -> str | None:
    label, *rest = _as_text(line, _label_and_target_of).split(_MASK)
    label_words = WORD.findall(label)
    if not rest or any(map(WORD.search, rest)) or len(label_words) > _MOST_WORDS_BEFORE_A_PERMALINK:
        return None
    # Both must hold: the author may write "Source:" before an ordinary link, or "Fixed in commit" before a revision.
    names_a_revision = words.ORIGIN.fullmatch(" ".join(label_words)) and _REVISION.search(line)
    if names_a_revision or words.CHANGED.search(label):
        return " ".join([*label_words, "<link>"])
    return None
