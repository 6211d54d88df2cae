"""Lines by which a theme says when or from what a page was made: "Last modified …", "Retrieved from …"."""

import re

_LONGEST = 400
_MOST_WORDS = 12
_MOST_WORDS_AFTER_THE_DATE = 4
_MOST_WORDS_BEFORE_A_PERMALINK = 3

_CHANGED = re.compile(
    r"(?<![a-z])(?:updated?|modified|lastmod|edited|generated|built|revised|revision|retrieved|changed|rendered"
    r"|aktualisiert|geändert|bearbeitet|abgerufen|mise? à jour|modifi(?:é|cation)|modificad[oa]|actualiza|atualiza"
    r"|aggiorna|bijgewerkt)|обнов|измен|更新|修改|수정",
    re.IGNORECASE,
)
_ORIGIN = re.compile(r"\W*(?:source|defined in|permalink|commit|quelle)\W*", re.IGNORECASE)

_DAY = r"\d\d?(?:\.|st|nd|rd|th|er)?"
_MONTH = r"[^\W\d_]{3,12}\.?"
_YEAR = r"(?:19|20)\d\d"
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?-i:[A-Z]{3,4}\b|Z\b))?(?: ?[+-]\d\d:?\d\d)?"
_DATE = re.compile(
    rf"""(?:\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?[ ])?
    (?: \b{_DAY}[ ](?:de[ ]|of[ ])?{_MONTH},?[ ](?:de[ ])?{_YEAR}
      | \b{_MONTH}[ ]{_DAY},?[ ](?:[\d:]{{5,8}}[ ])?{_YEAR}
      | (?<!\d){_YEAR}[ ]?[./年년-][ ]?\d\d?[ ]?[./月월-][ ]?\d\d?[ ]?[日일T]?
      | (?<!\d)\d\d?[./-]\d\d?[./-]\d{{2,4}}
      | \b\d+[ ]\w+[ ]ago\b )""",
    re.IGNORECASE | re.VERBOSE,
)
_TIME_OF_DAY = re.compile(_TIME, re.IGNORECASE)
# Much quicker to find than a date, and most lines have none.
_PART_OF_A_DATE = re.compile(r"\d(?:\d\d\d|[./-]\d\d?[./-]\d| \w+ [aA][gG][oO])")
_REVISION = re.compile(r"/(?:commits?|blob|tree|edit|revisions?)/|oldid=|[?&]rev=")
_PERMALINK = re.compile(
    rf"\[(?:[^\[\]]|\[[^\[\]]*\])*\]\([^\s)]*(?:{_REVISION.pattern})[^\s)]*\)"
    r"|\[https?://[^\]]*\]\([^\s)]*\)|<?https?://[^\s>]*>?"
)
_LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\([^\s)]*\)")
_COMMIT = re.compile(r"(?:: .*\()?\b(?=[a-f]*\d)[0-9a-f]{7,40}\b\)?")
_EDITOR = re.compile(r"\b(?:by|von|par|por) \S+(?: \S+){0,2}$")
_WORD = re.compile(r"[^\W_]+")
_MASK = "\0"


def stamp_of(line: str) -> str | None:
    """The line's words without its date, commit or link, so that it is the same on each page. It may be Markdown.

    None for any other line, and for one that says more: "Updated 3 May 2024: the valve can leak".
    """
    if len(line) > _LONGEST:
        return None
    if _PART_OF_A_DATE.search(line) and _DATE.search(line):
        return _dated_stamp(line)
    return _permalink_stamp(line) if "](" in line or "://" in line else None


def names_a_change(words: str) -> bool:
    return _CHANGED.search(words) is not None


def is_a_date(text: str) -> bool:
    """The text is a date or an age, perhaps with a time of day, and nothing else."""
    if not _PART_OF_A_DATE.search(text):
        return False
    rest = _TIME_OF_DAY.sub("", _DATE.sub("", text))
    return not _WORD.search(rest)


def _dated_stamp(line: str) -> str | None:
    if not _CHANGED.search(line):
        return None
    text = _without_links(line).replace("*", "")
    date = _DATE.search(text)
    if date is None:
        return None
    before, after = text[: date.start()], text[date.end() :]
    for detail in (_DATE, _TIME_OF_DAY, _COMMIT, _EDITOR):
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
    words = _WORD.findall(label)
    if not rest or any(map(_WORD.search, rest)) or len(words) > _MOST_WORDS_BEFORE_A_PERMALINK:
        return None
    # "Source:" before any other address is the author's credit, and "Fixed in commit" the author's fact.
    leads_to_a_revision = _REVISION.search(line) is not None
    if _CHANGED.search(label) or (_ORIGIN.fullmatch(label) and leads_to_a_revision):
        return " ".join([*words, "<link>"])
    return None
