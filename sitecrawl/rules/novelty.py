"""How much of a page is new: the share of its blocks that no other page has, ignoring the date or number in its URL.

Empty days of a calendar, timelines, filtered lists and tag pages have next to none, in any language.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple
from urllib.parse import unquote_plus

from sitecrawl.rules.dates import without_dates
from sitecrawl.text.markdown import Link, links_in, split_at_links, without_images
from sitecrawl.text.plain import WORD, has_letters_or_digits, letters_of
from sitecrawl.text.sentences import ends_a_sentence, sentence_ends, split_at
from sitecrawl.web.urls import origin_of, split_origin

_MIN_NEW_SHARE = 0.25
_MIN_NEW_PROSE_LETTERS = 200
_LETTERS_FOR_AN_IMAGE = 40
_EXCERPT_START_LETTERS = 60

_LETTERS = re.compile(r"[^\W\d_]+")
# Letters before a number make it a name, like X200. That is the URL's own only if the URL has all of it.
_WHOLE_NUMBER = re.compile(r"(?<![A-Za-z\d.:])[A-Za-z]*\d+(?![\d:]|\.\d)")
_DAYS_OF_A_MONTH = range(1, 32)
_MAX_DIGITS_OF_A_DAY = 2


class Block(NamedTuple):
    """A sentence, a heading, a row, an image, or the label of a link."""

    text: str
    target: str = ""
    """For a link to the same site, where it leads."""
    is_a_heading: bool = False
    is_an_image: bool = False

    @property
    def is_a_sentence(self) -> bool:
        return ends_a_sentence(self.text)


class _Counted(NamedTuple):
    """A block that is the first with its letters."""

    number: int
    size: int
    is_a_sentence: bool


class Novelty:
    """How much of a page's text is new, how much of that is in sentences, and how much it has. All count letters.

    `is_elsewhere` may have to read another page, so it is asked only about the blocks that an answer depends on.
    Counting stops where there is enough new prose.
    """

    def __init__(self, blocks: list[_Counted], is_elsewhere: Callable[[int], bool]) -> None:
        self._blocks, self._is_elsewhere = blocks, cache(is_elsewhere)
        self.total = sum(block.size for block in blocks)

    @cached_property
    def new(self) -> int:
        return sum(self._new_sizes(self._blocks))

    @cached_property
    def new_sentences(self) -> int:
        return sum(self._new_sizes([block for block in self._blocks if block.is_a_sentence]))

    @property
    def is_new(self) -> bool:
        """Whether the page has text of its own."""
        if self.has_new_prose:
            return True
        return any(new > _MIN_NEW_SHARE * self.total for new in accumulate(self._new_sizes(self._blocks)))

    @property
    def has_new_prose(self) -> bool:
        return self.new_sentences >= _MIN_NEW_PROSE_LETTERS

    def _new_sizes(self, blocks: list[_Counted]) -> Iterator[int]:
        prose = 0
        for block in blocks:
            if self._is_elsewhere(block.number):
                continue
            yield block.size
            prose += block.size if block.is_a_sentence else 0
            if prose >= _MIN_NEW_PROSE_LETTERS:
                return


def blocks_of(markdown: str, url: str) -> list[Block]:
    site = f"{origin_of(url)}/"
    lines = filter(WORD.search, markdown.split("\n"))
    return [block for line in lines for block in _blocks_in(line, site) if WORD.search(block.text)]


def novelty(blocks: list[Block], is_elsewhere: Callable[[int], bool]) -> Novelty:
    """`is_elsewhere` says whether another page has the block with that number. A block counts once."""
    counted: dict[str, _Counted] = {}
    for number, block in enumerate(blocks):
        letters = letters_of(block.text)
        if letters not in counted:
            size = _LETTERS_FOR_AN_IMAGE if block.is_an_image else len(letters)
            counted[letters] = _Counted(number, size, block.is_a_sentence)
    return Novelty(list(counted.values()), is_elsewhere)


def start_of(block: Block) -> str:
    """The block's first letters. Excerpts are compared by these, since one may be cut short or run on."""
    return letters_of(block.text)[:_EXCERPT_START_LETTERS]


def without_url_words(blocks: list[Block], url: str, language: str | None) -> list[Block]:
    """Remove the words and numbers of the page's own URL. If the URL has a number, remove dates and calendars too."""
    address = unquote_plus(split_origin(url)[1])
    own = {_plain(word) for word in (*re.findall(r"\d+|[^\W\d_]+", address), *_WHOLE_NUMBER.findall(address))}
    has_a_number = any(map(str.isdigit, own))

    def unless_own(word: re.Match[str]) -> str:
        return "" if _plain(word[0]) in own else word[0]

    kept = []
    for block in blocks:
        text = block.text
        if not block.is_an_image:
            if has_a_number:
                text = "" if _is_a_week_of_a_month(text) else without_dates(text, language)
            text = _WHOLE_NUMBER.sub(unless_own, text)
            if not own.isdisjoint(_LETTERS.findall(text.lower())):  # Few blocks have any, and replacing is slow.
                text = _LETTERS.sub(unless_own, text)
        if has_letters_or_digits(text):
            kept.append(block if text == block.text else block._replace(text=text))
    return kept


def _plain(word: str) -> str:
    return word.lower().lstrip("0")


def _is_a_week_of_a_month(text: str) -> bool:
    """Whether it is a row of a calendar's grid, like `| 29 | 30 | 1 | 2 |`."""
    cells = text.replace("|", " ").split()
    if not all(map(_is_a_day_number, cells)):
        return False
    return all(day in (before + 1, 1) for before, day in pairwise(map(int, cells)))


def _is_a_day_number(text: str) -> bool:
    return text.isdecimal() and len(text) <= _MAX_DIGITS_OF_A_DAY and int(text) in _DAYS_OF_A_MONTH


def _blocks_in(line: str, site: str) -> Iterator[Block]:
    is_a_heading = line.startswith("#")
    line = _without_list_number(line)
    if "](" not in line:
        yield from (Block(sentence, is_a_heading=is_a_heading) for sentence in _sentences(line))
        return
    for part in split_at_links(line):
        if isinstance(part, Link):
            yield from _blocks_of_a_link(part, site, is_a_heading)
        else:
            yield from _blocks_between_links(part)


def _blocks_of_a_link(link: Link, site: str, is_a_heading: bool) -> Iterator[Block]:
    if link.is_an_image:
        yield Block(link.target, is_an_image=True)
        return
    label = link.text
    if "![" in label:
        yield from (Block(image.target, is_an_image=True) for image in links_in(label))
        label = without_images(label)
    if link.target.startswith(site):
        yield Block(label, link.target.partition("#")[0], is_a_heading)
    else:
        yield Block(label)


def _blocks_between_links(text: str) -> list[Block]:
    if not WORD.search(text):
        return []
    return [Block(sentence) for cell in text.split("|") for sentence in _sentences(cell)]


def _without_list_number(line: str) -> str:
    number, dot, rest = line.lstrip(" \t>").partition(". ")
    return rest if dot and number.isdecimal() else line


def _sentences(text: str) -> list[str]:
    """A full stop after a digit is passed over, to keep a date like "3. Mai 2024" in one block."""
    text = text.strip(" #>-*")
    return split_at(text, [end for end in sentence_ends(text) if not text[end - 2].isdigit()])
