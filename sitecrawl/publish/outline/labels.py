"""Which of a site's words may name a section."""

import re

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
_MONTH = re.compile(
    r"(?:\d+ )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?[\d ,.]*",
    re.IGNORECASE,
)
_NUMBERING = re.compile(
    r"^(?:(?:(?:Part|Chapter|Book|Appendix) )?(?:[IVX]+|[A-Z]|\d+)\.(?:\d+\.?)*"
    r"|(?:Part|Chapter) \w+:|\d\d?(?= [A-Z]))\s+"
)
_YEAR_OR_VERSION = re.compile(r"(?:19|20)\d\d|\d+(?:\.\d+)+")
_DECORATION = re.compile(r"^[^\w(\"'“.@]+|[^\w)\"'”?+#™®.]+$")
_ACRONYMS = {"api", "apis", "cli", "faq", "sdk", "sql", "ui", "http", "css", "html", "js", "ai"}


def as_name(label: str, *, is_among_names: bool = False) -> str:
    """Empty for a control, a menu's own caption, a month or a number. "Views" is a name beside "Models"."""
    name = _DECORATION.sub("", unnumbered(_DECORATION.sub("", label)))
    if name.lower() in _MAY_BE_A_CAPTION:
        return name if is_among_names else ""
    has_words = len(name) > 1 and any(map(str.isalpha, name))
    is_a_name = (has_words or _YEAR_OR_VERSION.fullmatch(name)) and not _CAPTION.fullmatch(name)
    return name if is_a_name and not _MONTH.fullmatch(name) else ""


def is_a_widget(caption: str) -> bool:
    """What stands under such a caption is a choice of pages, and says nothing of their place."""
    return bool(_WIDGET.fullmatch(caption.rstrip(":")))


def unnumbered(title: str) -> str:
    return _NUMBERING.sub("", title)


def readable(segment: str) -> str:
    """A folder's name as a heading."""
    words = [word.upper() if word in _ACRONYMS else word for word in re.sub(r"[-_\s]+", " ", segment).split()]
    name = " ".join(words[1:] if len(words) > 1 and re.fullmatch(r"\d\d?", words[0]) else words)
    return name[:1].upper() + name[1:] or segment


def resemble(one: str, other: str) -> bool:
    """Whether a word of one begins like a word of the other, as with "docs" and "Documentation"."""
    starts = [{word[:3] for word in re.findall(r"[^\W_]+", text.lower().replace(".", ""))} for text in (one, other)]
    return bool(starts[0] & starts[1] - {"the", "and"})
