"""Which of a site's words may name a section."""

import re

from sitecrawl.rules.dates import is_a_month
from sitecrawl.text.plain import words_of

_CAPTION = re.compile(
    r"(?:\w+ )?(?:navigation|menu|nav|sidebar|links)(?: \w+)?|(?:table of |page |site )?contents|on this page|toc|index"
    r"|(?:show|hide|open|close|toggle|expand|collapse|skip to|back to|go to|jump to)\b.*|more|home|top|main"
    r"|(?:personal|page|wiki) tools|(?:your |shopping )?(?:cart|basket)|uncategori[sz]ed"
    r"|(?:copyright|©|welcome)\b.*|all \w+|.*\?",
    re.IGNORECASE,
)
_MAY_BE_A_CAPTION = ("views", "search", "namespaces", "browse", "pages")
_WIDGET = re.compile(
    r"(?:recent|latest|popular|related|top|featured|older|newer) \w+(?: posts)?|archives?|tags|tag cloud|meta|blogroll"
    r"|(?:other )?(?:versions?|languages?)|(?:previous|next)(?: topic)?|this page",
    re.IGNORECASE,
)
_NUMBERING = re.compile(
    r"^(?:(?:(?:Part|Chapter|Book|Appendix) )?(?:[IVX]+|[A-Z]|\d+)\.(?:\d+\.?)*"
    r"|(?:Part|Chapter) \w+:|\d\d?(?= [A-Z]))\s+"
)
_YEAR_OR_VERSION = re.compile(r"(?:19|20)\d\d|\d+(?:\.\d+)+")
_DECORATION = re.compile(r"^[^\w(\"'“.@]+|[^\w)\"'”?+#™®.]+$")
_ACRONYMS = {"api", "apis", "cli", "faq", "sdk", "sql", "ui", "http", "css", "html", "js", "ai"}
_MOST_DIGITS_IN_A_SORT_PREFIX = 2
_LETTERS_COMPARED = 3


def as_name(label: str, *, is_among_names: bool = False) -> str:
    """The label as a section's name. Empty for a control, a menu's own caption, a month or a number.

    "Views" is a wiki's caption, but a name beside "Models". `is_among_names` says that it stands beside such names.
    """
    name = _DECORATION.sub("", unnumbered(_DECORATION.sub("", label)))
    if name.lower() in _MAY_BE_A_CAPTION:
        return name if is_among_names else ""
    if _CAPTION.fullmatch(name) or is_a_month(name):
        return ""
    has_words = len(name) > 1 and any(map(str.isalpha, name))
    return name if has_words or _YEAR_OR_VERSION.fullmatch(name) else ""


def is_a_widget(caption: str) -> bool:
    """As "Recent posts" is. The links under such a caption say nothing of where their pages belong."""
    return bool(_WIDGET.fullmatch(caption.rstrip(":")))


def unnumbered(title: str) -> str:
    return _NUMBERING.sub("", title)


def readable(segment: str) -> str:
    """A folder's name as a heading: "02-api_keys" gives "API keys"."""
    words = segment.replace("-", " ").replace("_", " ").split()
    if len(words) > 1 and words[0].isdecimal() and len(words[0]) <= _MOST_DIGITS_IN_A_SORT_PREFIX:
        del words[0]
    name = " ".join(word.upper() if word in _ACRONYMS else word for word in words)
    return name[:1].upper() + name[1:] or segment


def resemble(one: str, other: str) -> bool:
    """Whether a word of one begins like a word of the other, as with "docs" and "Documentation"."""
    return not _word_starts(one).isdisjoint(_word_starts(other))


def _word_starts(text: str) -> set[str]:
    return {word[:_LETTERS_COMPARED] for word in words_of(text.replace(".", ""))} - {"the", "and"}
