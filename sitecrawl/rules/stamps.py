"""Lines by which a theme says when or from what a page was made: "Last modified …", "Retrieved from …"."""

import re

_LONGEST = 400
_WORDS = re.compile(
    r"updat|modif|edit|generat|built|revis|retriev|chang|publish|posted|creat|render|served|aktualis|geändert|bearbeit"
    r"|abgerufen|mise? à jour|actualiz|atualiz|aggiorn|bijgewerkt|обнов|измен|更新|修改|수정",
    re.IGNORECASE,
)
_ORIGIN = re.compile(r"source|defined in|permalink|commit|quelle", re.IGNORECASE)
_DATE = re.compile(
    r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:\d\d?(?:\.|st|nd|rd|th)? (?:de )?)?"
    r"(?:[^\W\d_]{3,10}\.?,? (?:de )?(?:\d\d?(?:st|nd|rd|th)?,? )?(?:[\d:]{5,8} )?)?(?:19|20)\d\d(?!\d).*"
    r"|\b\d\d?[./-]\d\d?[./-]\d{2,4}\b.*|\b\d+ \w+ ago\b.*",
    re.IGNORECASE,
)
# Much quicker to find than a date, and most lines have none.
_PART_OF_A_DATE = re.compile(r"\d(?:\d\d\d|[./-]\d\d?[./-]\d| \w+ [aA][gG][oO])")
_PERMALINK = re.compile(
    r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]\([^\s)]*(?:/(?:commits?|blob|tree|edit|revisions?)/|oldid=|[?&]rev=)[^\s)]*\)"
    r"|\[https?://[^\]]*\]\([^\s)]*\)|<https?://[^>]*>"
)


def stamp_of(line: str) -> str | None:
    """The words that open such a line, which are the same on each page. None for any other line."""
    if len(line) > _LONGEST:
        return None
    date = _DATE.search(line) if _PART_OF_A_DATE.search(line) else None
    if date and _WORDS.search(line, 0, date.end() if date.start() < 3 else date.start() + 12):
        return " ".join(line[: date.start()].split()[:2])
    words, *rest = _PERMALINK.split(line)
    is_labelled = 0 < len(words.split()) <= 3 and rest and not any(re.search(r"\w", each) for each in rest)
    # A label such as "Homepage:" before an address is the author's text, not a stamp.
    return words if is_labelled and (_WORDS.search(words) or _ORIGIN.search(words)) else None
