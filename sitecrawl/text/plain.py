"""Escaping and trimming a site's text, so that it cannot act as markup on a terminal, in XML or in Markdown."""

import math
import re
from urllib.parse import quote

BYTES_PER_TOKEN = 4
DIGITS = re.compile(r"\d+")
WORD = re.compile(r"[^\W_]+")

# Ranges for a character class, of the scripts that put no space between words.
CJK_LETTERS = "\u3040-\u30ff\u3400-\u9fff"
CJK_SIGNS = "\u3000-\u303f\uff00-\uffef"
SOUTHEAST_ASIAN_LETTERS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"

# Controls but tab and newline, zero-width space, bidi overrides and isolates, and what XML cannot hold.
# ZWJ and ZWNJ stay: Persian, Indic scripts and emoji need them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]"
)
_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())
_MAY_BE_MARKUP = re.compile(r"[\\`*_\]\[<&~]")
_INLINE_MARKUP = re.compile(
    f"(?={_MAY_BE_MARKUP.pattern})"
    r"""(?:
        \\(?=[!-/:-@\[-`{-~]|$)
      | `
      | (?<![ ])\*+ | \*+(?![ ])                           # asterisks that touch text
      | (?<!\w)(?!(?<=[ ])_+[ ])_+ | (?<=[^\W_])_++(?!\w)  # underscores at either end of a word
      | \](?=\() | \[(?=\^)                                # a link or a footnote
      | <(?=[A-Za-z/!?]|[^\s<>@]{1,64}@)                   # a tag or an autolink
      | &(?=\#?\w{1,32};)                                  # an entity
      | ~~+ )""",
    re.VERBOSE,
)
_BLOCK_MARKUP = re.compile(r"\#{1,6}(?=\s|$)|[>|]|[-+*](?=\s|$)|[-=:][-=:|\s]*$|\[(?=[^\]]*\]:|!\w+\])")
_LIST_NUMBER = re.compile(r"\d{1,9}(?=[.)](?:\s|$))")
_BRACKET = re.compile(r"([\[\]])")
_URL_MARKUP = re.compile(r"[() <>\\`|]")
_START_OF_AN_ENTITY = re.compile(r"&(?=#?\w+;)")
# Each unit, its length in seconds, and the amount at which the next unit takes over.
_DURATION_UNITS = (("s", 1, 120), ("min", 60, 120), ("hours", 3600, 48))
_SECONDS_IN_A_DAY = 24 * 3600
_WHOLE_NUMBERS_FROM = 10
_CHARS_IN_AN_OPENING = 400
_LETTERS_IN_AN_OPENING = 24


def visible(text: str) -> str:
    """Remove the characters that could hide text or drive a terminal."""
    return _INVISIBLE.sub("", text)


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isprintable() else " ".join(visible(line.replace("\N{SOFT HYPHEN}", "")).split())


def letters_of(text: str) -> str:
    """Only its letters and digits, in lower case, so that spacing and markup do not count."""
    # Deleting ASCII's signs as bytes is several times quicker than a search, which most texts then do not need.
    kept = text.lower().encode(errors="ignore").translate(None, _NOT_ALPHANUMERIC).decode()
    return kept if kept.isascii() else "".join(WORD.findall(kept))


def opening_letters(text: str) -> str:
    """Enough of its first letters to find the same place in a page's HTML and in its Markdown."""
    return letters_of(text.lstrip()[:_CHARS_IN_AN_OPENING])[:_LETTERS_IN_AN_OPENING]


def words_of(text: str) -> set[str]:
    return set(WORD.findall(text.lower()))


def numbers_in(text: str) -> list[str]:
    """Each run of digits."""
    return DIGITS.findall(text)


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def has_letters_or_digits(text: str) -> bool:
    return any(map(str.isalnum, text))


def escape_inline(text: str) -> str:
    """Escape only what CommonMark would read as markup within a line."""
    return _INLINE_MARKUP.sub(_escaped, text) if _MAY_BE_MARKUP.search(text) else text


def _escaped(markup: re.Match[str]) -> str:
    return "\\" + "\\".join(markup[0])


def escape_line_start(text: str) -> str:
    """Escape what would open a heading, list, quote, rule or table at the start of a line."""
    if number := _LIST_NUMBER.match(text):
        return f"{number[0]}\\{text[number.end() :]}"
    return f"\\{text}" if _BLOCK_MARKUP.match(text) else text


def escape_closing_hashes(text: str) -> str:
    """Escape a last word made of `#`, which a heading would drop."""
    before, space, last = text.rpartition(" ")
    return f"{before}{space}\\{last}" if set(last) == {"#"} else text


def markdown_line(text: str) -> str:
    """Any text as one line of Markdown that reads as that text and no more."""
    return escape_closing_hashes(escape_line_start(escape_inline(one_line(text))))


def markdown_url(url: str) -> str:
    if _URL_MARKUP.search(url):
        url = _URL_MARKUP.sub(lambda found: quote(found[0]), url)
    return _START_OF_AN_ENTITY.sub("&amp;", url) if "&" in url else url


def markdown_link(title: str, url: str) -> str:
    """A link that the llmstxt.org reference parser reads too: it allows no bracket in the title."""
    parts = _BRACKET.split(one_line(title))
    label = "".join({"[": "&#91;", "]": "&#93;"}.get(part) or escape_inline(part) for part in parts)
    return f"[{label}]({markdown_url(url)})"


def estimate_tokens(text: str) -> int:
    return math.ceil(len(text.encode()) / BYTES_PER_TOKEN)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def format_duration(seconds: float) -> str:
    """A length of time as a person would say it."""
    for unit, unit_seconds, most in _DURATION_UNITS:
        if seconds < unit_seconds * most:
            amount = seconds / unit_seconds
            return f"{amount:.2g} {unit}" if amount < _WHOLE_NUMBERS_FROM else f"{amount:.0f} {unit}"
    return f"{seconds / _SECONDS_IN_A_DAY:,.0f} days"
