"""How much of a page is new: the share of its blocks that no other page has, less the date or number in its URL.

Empty days of a calendar, timelines, filtered lists and tag pages have next to none, in any language.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote_plus

from sitecrawl.rules.dates import without_dates
from sitecrawl.text.plain import letters_of
from sitecrawl.web.urls import origin_of, split_origin

_A_SHARE_OF_ITS_OWN = 0.25
_A_PARAGRAPH = 200
_AN_IMAGE = 40
_START_OF_AN_EXCERPT = 60

_IMAGE = re.compile(r"!\[((?:\\.|[^\\\]])*)\]\(([^\s)]*)\)")
_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\\\[\]])*)\]\(([^\s)]*)\)")
_SENTENCE_END = re.compile(r"(?<=[^\W\d][.!?]) |(?<=[。！？])")
_LIST_MARK = re.compile(r"^[\s>]*\d+\. ")
_WHOLE_NUMBER = re.compile(r"(?<![\d.:])\d+(?![\d:]|\.\d)")
_DAYS_OF_A_MONTH = range(1, 32)


class Block(NamedTuple):
    """A sentence, a heading, a row, an image, or the label of a link."""

    text: str
    target: str = ""
    """For a link to the same site, where it leads."""
    is_a_heading: bool = False
    is_an_image: bool = False

    @property
    def is_a_sentence(self) -> bool:
        return self.text.rstrip("\"')*").endswith((".", "!", "?", "。", "！", "？"))


class Novelty(NamedTuple):
    """In letters and digits."""

    new: int
    new_sentences: int
    total: int

    @property
    def is_new(self) -> bool:
        """Whether the page has text of its own."""
        return self.has_new_prose or self.new > _A_SHARE_OF_ITS_OWN * self.total

    @property
    def has_new_prose(self) -> bool:
        return self.new_sentences >= _A_PARAGRAPH


def blocks_of(markdown: str, url: str) -> list[Block]:
    site = f"{origin_of(url)}/"
    return [block for line in markdown.split("\n") for block in _blocks_in(line, site) if letters_of(block.text)]


def novelty(blocks: list[Block], is_elsewhere: Callable[[int], bool]) -> Novelty:
    """`is_elsewhere` says whether another page has the block with that number. A block counts once."""
    new = new_sentences = total = 0
    counted: set[str] = set()
    for number, block in enumerate(blocks):
        letters = letters_of(block.text)
        if letters in counted:
            continue
        counted.add(letters)
        size = _AN_IMAGE if block.is_an_image else len(letters)
        total += size
        # The rest cannot change the answer, and each may cost a look at another page.
        if new_sentences >= _A_PARAGRAPH or is_elsewhere(number):
            continue
        new += size
        new_sentences += size if block.is_a_sentence else 0
    return Novelty(new, new_sentences, total)


def start_of(block: Block) -> str:
    """Its first letters. An excerpt may be cut short, or run on into the next paragraph."""
    return letters_of(block.text)[:_START_OF_AN_EXCERPT]


def without_its_address(blocks: list[Block], url: str, language: str | None) -> list[Block]:
    """Less the words and numbers of the URL. If that has a number, then less all dates and the grid of a month."""
    own = {_plain(word) for word in re.findall(r"\d+|[^\W\d_]+", unquote_plus(split_origin(url)[1]))}
    has_a_number = any(map(str.isdigit, own))
    kept = []
    for block in blocks:
        text = block.text
        if has_a_number and not block.is_an_image:
            text = "" if _is_a_week_of_a_month(text) else without_dates(text, language)
        if not block.is_an_image:
            text = _WHOLE_NUMBER.sub(lambda number: "" if _plain(number[0]) in own else number[0], text)
            text = re.sub(r"[^\W\d_]+", lambda word: "" if _plain(word[0]) in own else word[0], text)
        if letters_of(text):
            kept.append(block._replace(text=text))
    return kept


def _plain(word: str) -> str:
    return word.lower().lstrip("0")


def _is_a_week_of_a_month(text: str) -> bool:
    cells = text.replace("|", " ").split()
    if not all(cell.isdecimal() and len(cell) <= 2 and int(cell) in _DAYS_OF_A_MONTH for cell in cells):
        return False
    days = list(map(int, cells))
    return all(day in (before + 1, 1) for before, day in pairwise(days))


def _blocks_in(line: str, site: str) -> Iterator[Block]:
    is_a_heading = line.startswith("#")
    line = _LIST_MARK.sub("", line)
    if "](" not in line:
        yield from (Block(sentence, is_a_heading=is_a_heading) for sentence in _sentences(line))
        return
    yield from (Block(image[2], is_an_image=True) for image in _IMAGE.finditer(line))
    pieces = _LINK.split(_IMAGE.sub("", line))
    for number in range(0, len(pieces), 3):
        for cell in pieces[number].split("|"):
            yield from map(Block, _sentences(cell))
        if number + 2 >= len(pieces):
            break
        label, target = pieces[number + 1 : number + 3]
        if target.startswith(site):
            yield Block(label, target.partition("#")[0], is_a_heading)
        else:
            yield Block(label)


def _sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text.strip(" #>-*"))
