"""What a page's first lines and headings say that it is about."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sitecrawl.extract.markdown.blocks import Block, Heading, Paragraph
from sitecrawl.extract.markdown.inline import has_link
from sitecrawl.rules.dates import stamp_of
from sitecrawl.rules.titles import parts_of
from sitecrawl.text.plain import sentences_of, shorten, words_of

_SENTENCE_END = re.compile(r"(?!(?<=\b[A-Z])\. )[.!?][\"'”’)]?(?: |$)|[。！？]")
_INTRODUCTION = re.compile(
    r"intro|overview|background|motivation|purpose|outline|synopsis|description|summary|abstract|about|what is|^name$"
    r"|^release notes$|highlights",
    re.IGNORECASE,
)
_NAME_AND_PURPOSE = re.compile(r"(?P<name>[\w.:+-]+(?:,? [\w.:+-]+){0,5}) [-–—]+ (?P<purpose>\w.{5,200})")
_FURNITURE = re.compile(r" ?\[\^\d+\](?: (?=\W))?| (?:More|Read more|Continue reading)(?: ?\.\.\.|…| ?[→»])$")
_UNFINISHED = re.compile(r"\b(?:with|like|includes?|follow\w+|using|that|type|e\. ?g\.?|example):$")
_BYLINE = re.compile(r"[^|·•]{1,60}(?:[|·•][^|·•]{1,60}){2,}")
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_LETTERS_OF_A_PARTICLE = 3
_WORDS_UNDER_A_HEADING = 6
_MANY_PARTS = 5
_PARTS_READ = 10
_FIRST_PARTS = 2
_TOPICS = 8
_OPENINGS = 4
_LONGEST_OPENING = 300


class _Placed(NamedTuple):
    """A paragraph, with the number and the heading of its part. Part 0 is before the first subheading."""

    block: Paragraph
    part: int
    above: str


def openings(blocks: list[Block], heading: str, title: str) -> list[str]:
    """The first paragraphs that are sentences about the page: not a byline, a label, or about one part.

    With none of those, it is the sentence that opens one of its first parts.
    """
    has_many_parts = sum(map(_is_a_subheading, blocks)) >= _MANY_PARTS
    subject = heading or parts_of(title)[0]
    found: list[str] = []
    of_parts: list[str] = []
    for paragraph in _paragraphs(blocks, has_an_h1=bool(heading)):
        if not found and (purpose := _purpose(paragraph.block.text, heading, paragraph.above)):
            return [purpose]
        text = shorten(_as_opening(paragraph.block, is_at_the_top=not paragraph.part) or "", _LONGEST_OPENING)
        if text and (not has_many_parts or _is_about_the_whole(paragraph, subject)):
            found.append(text)
        elif _may_stand_for_the_page(paragraph) and _length_in_words(text) >= _WORDS_UNDER_A_HEADING:
            of_parts.append(text)
        if len(found) == _OPENINGS or paragraph.part > _PARTS_READ:
            break
    return found or of_parts[:1]


def _is_a_subheading(block: Block) -> bool:
    return isinstance(block, Heading) and block.level > 1


def _paragraphs(blocks: list[Block], *, has_an_h1: bool) -> Iterator[_Placed]:
    part, above = 0, ""
    for number, block in enumerate(blocks):
        if isinstance(block, Heading) and block.level > 1:
            is_the_title = number == 0 and not has_an_h1
            part, above = part + (not is_the_title), block.content.text
        elif isinstance(block, Paragraph):
            yield _Placed(block, part, above)


def _is_about_the_whole(paragraph: _Placed, subject: str) -> bool:
    if not paragraph.part or _says_what_is(subject, paragraph.block.text):
        return True
    return paragraph.part <= _FIRST_PARTS and _introduces(paragraph.above, subject)


def _may_stand_for_the_page(paragraph: _Placed) -> bool:
    """The answer to a question does not."""
    return paragraph.part <= _FIRST_PARTS and not paragraph.above.endswith("?")


def topics(blocks: list[Block]) -> list[str]:
    """The headings of the page's main parts. One heading over all the others is a second title, and no part."""
    headings = [block for block in blocks if isinstance(block, Heading) and block.level > 1]
    while len(headings) > 2 and all(heading.level > headings[0].level for heading in headings[1:]):
        del headings[0]
    top = min((heading.level for heading in headings), default=0)
    return [shorten(heading.content.text, 80) for heading in headings if heading.level == top][:_TOPICS]


def _purpose(text: str, heading: str, above: str) -> str | None:
    """A manual page opens with its name and its purpose."""
    line = _NAME_AND_PURPOSE.fullmatch(text)
    if line and (above.lower() == "name" or heading.startswith(line["name"].partition(",")[0])):
        return line["purpose"][0].upper() + line["purpose"][1:]
    return None


def _as_opening(paragraph: Paragraph, is_at_the_top: bool) -> str | None:
    text = paragraph.text
    linked = sum(len(span.text) for span in paragraph.spans if has_link(span.marks))
    if text.startswith("[^") or linked >= 0.7 * len(text) or stamp_of(text) or _BYLINE.fullmatch(text):
        return None
    text = _FURNITURE.sub("", text)
    if text.endswith(":"):
        *whole, lead_in = sentences_of(text)
        text = " ".join(whole) or (f"{lead_in[:-1].rstrip()}." if _reads_alone(lead_in) else "")
    words = _length_in_words(text)
    is_long = words > (8 if is_at_the_top and sum(map(str.islower, text.split())) > words / 2 else 12)
    return text if is_long or (words > 2 and _SENTENCE_END.search(text, len(text) // 3)) else None


def _length_in_words(text: str) -> int:
    return len(text.split()) + len(_UNSPACED.findall(text)) // 2


def _reads_alone(lead_in: str) -> bool:
    """Whether a sentence that leads to a list or to code says something without it."""
    words = lead_in[:-1].split()
    # In any language, a very short last word is most likely one like "to" or "de".
    return len(words) > 7 and len(words[-1]) > _LETTERS_OF_A_PARTICLE and not _UNFINISHED.search(lead_in)


def _introduces(subheading: str, subject: str) -> bool:
    return bool(_INTRODUCTION.search(subheading)) or 0 < len(words_of(subject)) <= len(
        words_of(subheading) & words_of(subject)
    )


def _says_what_is(subject: str, text: str) -> bool:
    start, verb, _ = text[:100].lower().replace(" are ", " is ").partition(" is ")
    return bool(verb and subject) and start.removeprefix("the ").removeprefix("an ").removeprefix("a ") in (
        subject.lower(),
        subject.lower()[:-1],
    )
