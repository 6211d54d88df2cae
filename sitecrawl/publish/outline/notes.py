"""The note beside a link: what the page is for, in its own words."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, takewhile
from typing import NamedTuple

from sitecrawl.models import Page
from sitecrawl.publish.outline.compact import repeated
from sitecrawl.publish.outline.labels import as_name, unnumbered
from sitecrawl.snapshot.run import StoredPage
from sitecrawl.switches import is_on
from sitecrawl.text.markdown import without_markup
from sitecrawl.text.plain import words_of
from sitecrawl.text.sentences import ends_a_sentence, sentences_of, shorten

LONGEST_NOTE = 180
NOTE_RULES = (
    "description",
    "first-sentences",
    "derived-description",
    "any-first-sentence",
    "headings",
)

_PREAMBLE = re.compile(
    r"""\W*(?:
        let[’']?s | let\ us | welcome | hello | hi | hey | (?:special\ |many\ )?thanks? | congratulations | ok(?:ay)?
      | glad\ you | (?:\w+\ ){0,2}link(?=\.)
      | first(?=,|\ of\ all) | finally | alternatively
      | now\ that | so\ far | before\ (?:you|we|reading) | in\ the\ (?:previous|last)
      | as\ (?:mentioned|we|you) | note\ that | please | for\ [^,.]+,\ see | see\ (?:also|the)
      | refer\ to | you\ are\ (?:viewing|reading)
      | (?:note|warning|todo|update|edit|source\ code|image\ \w+)(?=:) | updated\ (?:on|\d+) | since:?\ v?[\d.]+
      | (?:new|added|changed|deprecated|available)\ (?:in|since) | licensed | copyright
      | (?:posted|written|published|translated)\ (?:by|on|in)
      | this\ (?:\w+\ )?(?:is\ (?:under\ construction|a\ work\ in\ progress|a\ nightly) | was\ originally | assumes)
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_REFERS_BACK = re.compile(
    r"(?:They|These|It(?! is \w+ (?:that|to))|That|However|But|Also|Then|Otherwise|For example|To do (?:that|this))\b"
)
_POINTS_ELSEWHERE = (
    "See ",
    "Please see ",
    "Refer to ",
    "For more",
    "For further",
    "For details",
    "Read more",
    "Click ",
)
_LICENCE = re.compile(
    r"free software;|without any warranty|copy of the .{0,30}licen[cs]e|, released on ", re.IGNORECASE
)
_DEFINES = re.compile(
    r"(?P<subject>.{2,80}?),? (?:(?:is|are) (?:an?|the|used|how|one)|provides?|lets?|allows?|represents?|enables?"
    r"|implements?|describes?|explains?|covers?|shows?|defines?|offers?|helps?)\b"
)
_LABEL = re.compile(r"[A-Za-z]+(?: \w+)?|\w+: \w+: .*")
_THIS_PAGE = {"page", "document", "guide", "chapter", "section", "tutorial", "article", "module", "post"}
_SMALL_WORDS = {"a", "an", "the", "of", "and", "to", "in", "for", "with", "on", "s", "is", "this"}
_LINK_SHARE_OF_AN_INDEX = 0.5
_FEWEST_HEADINGS_IN_A_NOTE = 3
_PAGES_WITH_ONE_PURPOSE = 2
_PAGES_WITH_A_STOCK_HEADING = 4
_PAGES_WITH_A_TEMPLATE = 4
_PAGES_READ_FOR_HEADINGS = 2000
_MOST_WORDS_IN_A_SUBJECT = 8
_CHARACTERS_COMPARED = 30
_DESCRIBED, _OPENS_WITH_A_HEADING = hash(("page", "described")), hash(("page", "opens with a heading"))


class Words(NamedTuple):
    """A name, a title or a note, and the name of the rule that gave it."""

    text: str
    rule: str


class NoteWriter:
    """Chooses each page's note. It first counts the texts of all pages, since one that many have describes none."""

    def __init__(self, pages: Iterable[StoredPage]) -> None:
        self._times = repeated(key for number, page in enumerate(pages) for key in _keys_of(page.facts, number))
        # Some generators describe every page by its first characters: headings, code and all.
        self._describes_by_copying = self._times.get(_OPENS_WITH_A_HEADING, 0) > self._times.get(_DESCRIBED, 0) / 2

    def is_shared_title(self, title: str) -> bool:
        return hash(("title", title)) in self._times

    def is_quoted(self, text: str) -> bool:
        return hash(text) in self._times

    def note(self, facts: Page, title: str, site_words: Iterable[str] = ()) -> Words:
        """The first candidate that says more than the title and the words of the site's name do."""
        known = words_of(title).union(site_words)
        for rule, texts in self._candidates(facts, title):
            note = next((text for text in texts if words_of(text) - known), "")
            if note and is_on(rule):
                return Words(shorten(note, LONGEST_NOTE), rule)
        return Words("", "")

    def _candidates(self, facts: Page, title: str) -> Iterator[tuple[str, Iterable[str]]]:
        """The name of each rule, with its texts."""
        stated = [] if self._describes_by_copying else self._own_descriptions(facts)
        derived = [text for text in stated if _is_derived(text, facts) or self._fills_a_template(text, facts)]
        yield "description", (to_the_point(text) for text in stated if text not in derived)
        openings = self._own_openings(facts, title)
        yield "first-sentences", _most_telling_first(openings, title)
        yield "derived-description", derived
        yield "any-first-sentence", filter(to_the_point, openings) if len(facts.topics) > 1 else openings
        yield "headings", [self._list_of_headings(facts)]

    def _fills_a_template(self, description: str, facts: Page) -> bool:
        """As "Reference for Node" does, if many pages add the same words to their titles."""
        return self._times.get(_template_key(description, facts), 1) >= _PAGES_WITH_A_TEMPLATE

    def _own_openings(self, facts: Page, title: str) -> list[str]:
        """Its first paragraphs, less those that other pages have. It keeps the very first though teasers quote it."""
        own = []
        for number, text in enumerate(facts.openings):
            opens_few_pages = number == 0 and self._times.get(hash(("first", text)), 1) <= _PAGES_WITH_ONE_PURPOSE
            is_fine_print = _LICENCE.search(text) and "licen" not in title.lower()
            if (opens_few_pages or hash(text) not in self._times) and not is_fine_print:
                own.append(text)
        return own

    def _own_descriptions(self, facts: Page) -> list[str]:
        return [text for text in descriptions_of(facts) if hash(text) not in self._times]

    def _list_of_headings(self, facts: Page) -> str:
        """Less those that many pages have, like "Downloads". Empty for an index, whose pages are listed anyway."""
        if facts.link_share >= _LINK_SHARE_OF_AN_INDEX:
            return ""
        own = (each for each in facts.topics if self._times.get(hash(("topic", each)), 1) < _PAGES_WITH_A_STOCK_HEADING)
        names = dict.fromkeys(filter(None, map(_as_a_topic, own)))
        return "; ".join(names).replace("?; ", "? ") if len(names) >= _FEWEST_HEADINGS_IN_A_NOTE else ""


def _as_a_topic(heading: str) -> str:
    """A question cannot name a section, but it does say what a page is about."""
    return unnumbered(heading) if heading.endswith(("?", "…")) else as_name(heading)


def _most_telling_first(openings: list[str], title: str) -> Iterable[str]:
    """A paragraph that defines the title's subject comes first, unless the first already speaks of it."""
    pointed = (text for text in map(to_the_point, openings) if text and not _REFERS_BACK.match(text))
    first = next(pointed, None)
    if first is None:
        return []
    texts = chain([first], pointed)
    is_on_topic = _stems(sentences_of(first)[0]) & _stems(title)
    return texts if is_on_topic else sorted(texts, key=lambda text: not defines(text, title))


def descriptions_of(facts: Page) -> list[str]:
    """The page's descriptions as plain text, less any that is only its title or is source code."""
    texts = (text for text in (facts.description, facts.social_description) if text and text != facts.title)
    return [without_markup(html.unescape(text)) for text in texts if not _is_source_code(text)]


def _is_source_code(description: str) -> bool:
    """Some generators describe a page by the first line of its Markdown source."""
    return description.startswith(("![", "<", "{")) or "¶" in description or "[[" in description


def to_the_point(text: str) -> str:
    """Less the sentences at its start that say nothing of the subject, and those at its end that lead elsewhere."""
    sentences = list(dropwhile(_PREAMBLE.match, sentences_of(text)))
    return " ".join([*sentences[:1], *takewhile(_adds_to_the_point, sentences[1:])])


def _adds_to_the_point(sentence: str) -> bool:
    """A sentence with a colon and no full stop is a list that was run into the text."""
    return not sentence.startswith(_POINTS_ELSEWHERE) and (": " not in sentence or ends_a_sentence(sentence))


def defines(text: str, subject: str) -> bool:
    """Whether it opens by saying what `subject`, or this page, is or does."""
    found = _DEFINES.match(text)
    if found is None:
        return False
    words = words_of(found["subject"])
    if len(words) > _MOST_WORDS_IN_A_SUBJECT:
        return False
    is_about_this_page = "this" in words and not words.isdisjoint(_THIS_PAGE)
    return is_about_this_page or not _stems(found["subject"]).isdisjoint(_stems(subject))


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words_of(text) - _SMALL_WORDS}


def _is_derived(description: str, facts: Page) -> bool:
    """Some generators take the page's first heading, or its first words, for its description."""
    return _is_a_label(description, facts) or _is_cut_from(description, facts)


def _is_a_label(text: str, facts: Page) -> bool:
    if text in facts.topics or text.endswith(":"):
        return True
    return _LABEL.fullmatch(text) is not None


def _is_cut_from(text: str, facts: Page) -> bool:
    """Whether it is a piece of the page's text, with a heading run in or with its end broken off."""
    if not facts.openings:
        return False
    has_a_heading_run_in = text.find(facts.openings[0][:_CHARACTERS_COMPARED]) > 0
    if has_a_heading_run_in or after_heading(text, facts):
        return True
    is_broken_off = text.endswith("..") or not ends_a_sentence(text)
    return is_broken_off and any(text[:_CHARACTERS_COMPARED] in opening for opening in facts.openings)


def after_heading(text: str, facts: Page) -> str:
    """What follows the page's heading, if `text` opens with it and does not go on as a sentence about it."""
    for heading in filter(None, [facts.heading, *facts.topics[:1]]):
        rest = text[len(heading) :] if text.startswith(heading) else ""
        is_glued = heading[-1].isascii() and rest[:1].isalpha() and not rest[0].islower()
        starts_a_sentence = rest.startswith(" ") and rest[1:2].isupper()
        if is_glued or starts_a_sentence:
            return rest.lstrip()
    return ""


def _template_key(description: str, facts: Page) -> int:
    return hash(("template", frozenset(words_of(description) - words_of(facts.title))))


def _keys_of(facts: Page, number: int) -> set[int]:
    """The hashes that a page adds to the site-wide counts. `number` is its place among all pages."""
    descriptions = descriptions_of(facts)
    firsts = [] if facts.teasers else facts.openings[:1]
    keys = {hash(("title", facts.title)), *map(hash, descriptions), *map(hash, facts.openings)}
    keys.update(hash(("first", text)) for text in firsts)
    if number < _PAGES_READ_FOR_HEADINGS:
        keys.update(hash(("topic", topic)) for topic in facts.topics)
        if descriptions:
            keys.add(_DESCRIBED)
            keys.add(_template_key(descriptions[0], facts))
            if after_heading(descriptions[0], facts):
                keys.add(_OPENS_WITH_A_HEADING)
    return keys
