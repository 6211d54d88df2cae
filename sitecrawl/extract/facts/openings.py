"""What a page's first lines and headings say that it is about."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sitecrawl.extract.markdown.blocks import Block, CodeBlock, Heading, Paragraph
from sitecrawl.extract.markdown.inline import has_link
from sitecrawl.rules.dates import stamp_of
from sitecrawl.rules.titles import parts_of
from sitecrawl.text.plain import CJK_LETTERS, CJK_SIGNS, SOUTHEAST_ASIAN_LETTERS, words_of
from sitecrawl.text.sentences import sentence_ends, sentences_of, shorten

_IN_AN_INTRODUCTIONS_HEADING = (
    *("intro", "overview", "background", "motivation", "purpose", "outline", "synopsis", "description", "summary"),
    *("abstract", "about", "what is", "highlights"),
)
_HEADINGS_OF_AN_INTRODUCTION = ("name", "release notes")
_NAME_AND_PURPOSE = re.compile(r"(?P<name>[\w.:+-]+(?:,? [\w.:+-]+){0,5}) [-–—]+ (?P<purpose>\w.{5,200})")
_NAME_SECTION = re.compile(r"^NAME\n(?P<text>(?: +\S.*\n)+)", re.MULTILINE)
_FOOTNOTE_OR_READ_MORE = re.compile(
    r" ?\[\^\d+\](?: (?=\W))?| (?:More|Read more|Continue reading)(?: ?\.\.\.|…| ?[→»])$"
)
_UNFINISHED = re.compile(r"\b(?:with|like|includes?|follow\w+|using|that|type|e\. ?g\.?|example):$")
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED = re.compile(f"[{SOUTHEAST_ASIAN_LETTERS}{CJK_LETTERS}{CJK_SIGNS}]")
_LETTERS_OF_A_PARTICLE = 3
_WORDS_UNDER_A_HEADING = 6
_MANY_PARTS = 5
_PARTS_READ = 10
_FIRST_PARTS = 2
_TOPICS = 8
_OPENINGS = 4
_LONGEST_OPENING = 300
_LONGEST_TOPIC = 80
_FEWEST_TOPICS_UNDER_A_TITLE = 2
_MOSTLY_LINKS = 0.7
_FEWEST_FIELDS_IN_A_BYLINE = 3
_LONGEST_FIELD_OF_A_BYLINE = 60
_FEWEST_WORDS_IN_A_SENTENCE = 3
_FEWEST_WORDS_IN_A_LEAD_IN = 8
_MOST_WORDS_IN_A_LABEL = 12
_MOST_WORDS_IN_A_LABEL_AT_THE_TOP = 8
_START_OF_A_DEFINITION = 100
_START_OF_A_MANUAL_PAGE = 500


class _Placed(NamedTuple):
    """A paragraph, with the number and the heading of its part. Part 0 is before the first subheading."""

    block: Paragraph
    part: int
    above: str


def openings(blocks: list[Block], heading: str, title: str) -> list[str]:
    """The first paragraphs that are sentences about the page: not a byline, a label, or about one part.

    With none of those, it is the sentence that opens one of its first parts.
    """
    if purpose := _preformatted_purpose(blocks):
        return [purpose]
    has_many_parts = sum(map(_is_a_subheading, blocks)) >= _MANY_PARTS
    subject = heading or parts_of(title)[0]
    found: list[str] = []
    of_parts: list[str] = []
    for paragraph in _paragraphs(blocks, has_an_h1=bool(heading)):
        if not found and (purpose := _purpose(paragraph.block.text, heading, paragraph.above)):
            return [purpose]
        text = shorten(_as_opening(paragraph.block, is_at_the_top=not paragraph.part), _LONGEST_OPENING)
        if text and _is_about_the_whole(paragraph, subject, has_many_parts=has_many_parts):
            found.append(text)
        elif _may_stand_for_the_page(paragraph, text):
            of_parts.append(text)
        if len(found) == _OPENINGS:
            break
    return found or of_parts[:1]


def _is_a_subheading(block: Block) -> bool:
    return isinstance(block, Heading) and block.level > 1


def _paragraphs(blocks: list[Block], *, has_an_h1: bool) -> Iterator[_Placed]:
    part, above = 0, ""
    for number, block in enumerate(blocks):
        if isinstance(block, Heading) and block.level > 1:
            is_the_title = number == 0 and not has_an_h1
            if not is_the_title:
                part += 1
            above = block.content.text
        elif isinstance(block, Paragraph):
            yield _Placed(block, part, above)
            if part > _PARTS_READ:
                return


def _is_about_the_whole(paragraph: _Placed, subject: str, *, has_many_parts: bool) -> bool:
    if not has_many_parts or not paragraph.part:
        return True
    if _says_what_is(subject, paragraph.block.text):
        return True
    return paragraph.part <= _FIRST_PARTS and _introduces(paragraph.above, subject)


def _may_stand_for_the_page(paragraph: _Placed, text: str) -> bool:
    """A sentence of one of the first parts may, unless it answers the question in that part's heading."""
    if paragraph.part > _FIRST_PARTS or paragraph.above.endswith("?"):
        return False
    return _length_in_words(text) >= _WORDS_UNDER_A_HEADING


def topics(blocks: list[Block]) -> list[str]:
    """The headings of the page's main parts. One heading over all the others is a second title, and no part."""
    headings = [block for block in blocks if isinstance(block, Heading) and block.level > 1]
    while len(headings) > _FEWEST_TOPICS_UNDER_A_TITLE and all(
        heading.level > headings[0].level for heading in headings[1:]
    ):
        del headings[0]
    top = min((heading.level for heading in headings), default=0)
    return [shorten(heading.content.text, _LONGEST_TOPIC) for heading in headings if heading.level == top][:_TOPICS]


def _purpose(text: str, heading: str, above: str) -> str | None:
    """A manual page opens with its name and its purpose."""
    line = _NAME_AND_PURPOSE.fullmatch(text)
    if line and (above.lower() == "name" or heading.startswith(line["name"].partition(",")[0])):
        return line["purpose"][0].upper() + line["purpose"][1:]
    return None


def _preformatted_purpose(blocks: list[Block]) -> str | None:
    """A manual page may be one block of text, as a terminal shows it."""
    if not blocks or not isinstance(blocks[0], CodeBlock):
        return None
    section = _NAME_SECTION.search(blocks[0].code[:_START_OF_A_MANUAL_PAGE])
    return _purpose(" ".join(section["text"].split()), "", "name") if section else None


def _as_opening(paragraph: Paragraph, is_at_the_top: bool) -> str:
    """Its text, trimmed so that it reads alone. Empty if it is not a sentence."""
    text = paragraph.text
    linked = sum(len(span.text) for span in paragraph.spans if has_link(span.marks))
    if linked >= _MOSTLY_LINKS * len(text):
        return ""
    is_a_footnote = text.startswith("[^")
    if is_a_footnote or stamp_of(text) or _is_a_byline(text):
        return ""
    text = _FOOTNOTE_OR_READ_MORE.sub("", text)
    if text.endswith(":"):
        text = _without_its_lead_in(text)
    return text if _reads_as_a_sentence(text, is_at_the_top) else ""


def _is_a_byline(text: str) -> bool:
    """As "Ann Reed | 3 May | 4 min read" is."""
    fields = text.replace("·", "|").replace("•", "|").split("|")
    if len(fields) < _FEWEST_FIELDS_IN_A_BYLINE:
        return False
    return all(0 < len(field) <= _LONGEST_FIELD_OF_A_BYLINE for field in fields)


def _without_its_lead_in(text: str) -> str:
    """The last sentence ends in a colon. It stays, with a full stop, only if it is all there is and reads alone."""
    *whole, lead_in = sentences_of(text)
    if whole:
        return " ".join(whole)
    return f"{lead_in[:-1].rstrip()}." if _reads_alone(lead_in) else ""


def _reads_as_a_sentence(text: str, is_at_the_top: bool) -> bool:
    """It is too long for a label, or a sentence ends in it after its first third."""
    words = _length_in_words(text)
    if words > _MOST_WORDS_IN_A_LABEL:
        return True
    is_mostly_lower_case = sum(map(str.islower, text.split())) > words / 2
    if is_at_the_top and is_mostly_lower_case and words > _MOST_WORDS_IN_A_LABEL_AT_THE_TOP:
        return True
    # A full stop in the first third more likely follows a number or an abbreviation.
    has_a_late_full_stop = any(end > len(text) // 3 for end in sentence_ends(text))
    return words >= _FEWEST_WORDS_IN_A_SENTENCE and has_a_late_full_stop


def _length_in_words(text: str) -> int:
    return len(text.split()) + len(_UNSPACED.findall(text)) // 2


def _reads_alone(lead_in: str) -> bool:
    """Whether a sentence that leads to a list or to code says something without it."""
    words = lead_in[:-1].split()
    if len(words) < _FEWEST_WORDS_IN_A_LEAD_IN:
        return False
    # In any language, a very short last word is most likely one like "to" or "de".
    return len(words[-1]) > _LETTERS_OF_A_PARTICLE and not _UNFINISHED.search(lead_in)


def _introduces(subheading: str, subject: str) -> bool:
    """It is a heading such as "Overview", or has all the words of the page's subject."""
    lower = subheading.lower()
    if lower in _HEADINGS_OF_AN_INTRODUCTION or any(word in lower for word in _IN_AN_INTRODUCTIONS_HEADING):
        return True
    subject_words = words_of(subject)
    return bool(subject_words) and subject_words <= words_of(subheading)


def _says_what_is(subject: str, text: str) -> bool:
    """As "A tide is ..." and "Tides are ..." do for the subject "Tides"."""
    start, verb, _ = text[:_START_OF_A_DEFINITION].lower().replace(" are ", " is ").partition(" is ")
    if not verb or not subject:
        return False
    noun = start.removeprefix("the ").removeprefix("an ").removeprefix("a ")
    plural = subject.lower()
    return noun in (plural, plural[:-1])
