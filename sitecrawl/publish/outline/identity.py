"""What a site is called, and the sentence that says what it is."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitecrawl.models import Page
from sitecrawl.publish.outline.notes import Words, after_heading, defines, descriptions_of, to_the_point
from sitecrawl.rules.titles import parts_of
from sitecrawl.text.markdown import split_blocks, without_markup
from sitecrawl.text.plain import letters_of, one_line, words_of
from sitecrawl.text.sentences import ends_a_sentence, sentences_of, shorten

LONGEST_SUMMARY = 300

_GENERIC_TITLES = {
    "", "home", "homepage", "home page", "top", "index", "overview", "welcome", "main page", "start", "startseite",
    "introduction", "about", "contents", "table of contents", "blog", "docs", "documentation",
}  # fmt: skip
_GREETING = re.compile(r"^\W*(?i:welcome to (?:the )?)(.+?)(?:[’']s documentation)?[!.]?$")
_FINE_PRINT = re.compile(
    r"copyright|©|licen[cs]e|warranty|redistribut|you may copy|trademark|cookies|javascript (?:is|must)|lorem ipsum"
    r"|^\W*(?:release|version|v\d|\d+ results?|last (?:updated|published)|download|posted|just another|skip to)"
    r"|\b(?:released|is (?:now )?(?:out|available))\b|(?:built|generated|powered|made) (?:with|by)",
    re.IGNORECASE,
)
_FILLER = words_of(
    "a an the of for and to is this my our on in s official home page homepage site website web blog docs "
    "documentation manual reference project welcome beta latest contents index guide"
)
_KINDS_OF_THING = words_of("library framework package crate module tool plugin app api js")
_TAGLINE = re.compile(r"(?:an?|the) |.* (?:for|that|to) ", re.IGNORECASE)
_OF_A_MANUAL = re.compile(r"\d\.\d|documentation|manual", re.IGNORECASE)
_OF_THE_WHOLE_BOOK = re.compile(r"(?:The (?:purpose|goal|aim) of t|T)his (?:document|manual|book|guide) ")
_IS_A_THING = re.compile(r" is an? (?!.*trademark)")
_IN_BRACKETS = re.compile(r" \(.*?\)")

_FEWEST_TITLES_WITH_A_NAME = 3
_FEWEST_PAGES_IN_A_PART = 5
_SHORTEST_PIECE_OF_A_NAME = 4
_LONGEST_THEME_PREFIX = 20
_FEWEST_WORDS = 3
_MOST_WORDS_IN_A_FIRST_LINE = 24
_BLOCKS_READ_FOR_A_DEFINITION = 25
_BLOCKS_READ_FOR_A_FIRST_LINE = 4
_SENTENCES_READ_FOR_A_DEFINITION = 3
_CHARACTERS_READ_FOR_A_DEFINITION = 60
_SAYS_ENOUGH, _SAYS_LITTLE, _SAYS_NEXT_TO_NOTHING = 1, 0.6, 0.05
_WEIGHTS = {
    "defining-description": 5,
    "description": 4,
    "definition": 3.5,
    "tagline": 3.4,
    "tagline-in-the-title": 3.2,
    "definition-on-another-page": 3,
    "tagline-in-the-text": 2.8,
    "first-chapter": 2,
    "first-sentences": 1.5,
    "about-page": 1.3,
    "first-line": 1.2,
    "doubtful-description": 0.5,
}
"""How far each rule that finds a summary is trusted."""


def site_name(home: Page, site_parts: Counter[str], titles: list[str]) -> Words:
    """The site's name, or empty. `site_parts` are the parts that most titles share; `titles` is a sample."""
    for rule, names in _NameFinder(home, site_parts, titles).candidates():
        parts = (part for name in names for part in parts_of(_GREETING.sub(r"\1", name)))
        if name := next((part for part in parts if not _is_generic(part)), ""):
            return Words(name, rule)
    return Words("", "")


class _NameFinder:
    """Compares what the start page calls itself with the titles of the other pages."""

    def __init__(self, home: Page, site_parts: Counter[str], titles: list[str]) -> None:
        self._home, self._site_parts, self._titles = home, site_parts, titles
        self._shared = [part for part, _ in site_parts.most_common()]
        self._in_title = [part for part in parts_of(home.title) if not _is_generic(part)]
        self._in_title_and_heading = [part for part in self._in_title if part == home.heading]
        self._in_other_titles_too = [part for part in self._in_title if self._is_in_other_titles(part)]

    def candidates(self) -> Iterator[tuple[str, list[str]]]:
        """Yields (rule, the names that it finds), most trusted rule first."""
        home = self._home
        yield "declared-name", [home.site_name]
        if self._shared and _is_the_slug_of(self._shared[0], home.heading):
            yield "start-pages-heading", [home.heading]
        if home.logo in home.heading:
            yield "logo", [home.logo]
        if self._in_title and self._names_a_part_of_the_site(self._in_title[0]):
            yield "part-of-a-larger-site", self._in_title[:1]
        yield "start-pages-title", sorted(self._in_other_titles_too, key=lambda part: -self._site_parts[part])
        if self._title_is_unlike_the_others():
            yield "start-pages-heading", self._in_title_and_heading
        if home.logo in home.title:
            yield "logo", [home.logo]
        yield "shared-by-titles", self._shared
        yield "start-pages-title", [*self._in_title_and_heading, *self._in_title]
        yield "start-pages-heading", [home.heading]

    def _is_in_other_titles(self, part: str) -> bool:
        if part in self._shared:
            return True
        return sum(part in parts_of(title) for title in self._titles) >= _FEWEST_TITLES_WITH_A_NAME

    def _title_is_unlike_the_others(self) -> bool:
        return not self._in_other_titles_too and not any(part in self._home.title for part in self._shared)

    def _names_a_part_of_the_site(self, name: str) -> bool:
        """Whether `name` names the crawled part of a larger site: most titles have it, but it is not the site's."""
        if len(self._titles) < _FEWEST_PAGES_IN_A_PART:
            return False
        if any(shared in name or name in shared for shared in self._shared):
            return False
        return sum(name in title for title in self._titles) > len(self._titles) / 2


def _is_the_slug_of(name: str, heading: str) -> bool:
    """Whether `name` is the slug form of `heading`, as "tide-tables 1.0" is of "Tide Tables"."""
    slug = name.partition(" ")[0]
    is_a_slug = "-" in slug and slug.islower()
    return is_a_slug and slug not in heading and slug.replace("-", "") in letters_of(heading)


def _is_generic(title: str) -> bool:
    return title.lower() in _GENERIC_TITLES


def is_only_home(title: str, name: str) -> bool:
    """Whether the start page's title says no more than the site's name and summary do."""
    return _is_generic(title) or name in parts_of(title)


class SiteSummary(NamedTuple):
    """A summary of the site, the name of the rule that found it, and the URL of the page that it is from."""

    text: str
    rule: str
    source: str


def site_summary(name: str, home: Page, markdown: str, others: Iterable[Page]) -> SiteSummary:
    """`markdown` is the start page's own text. `others` are the first few pages; one may introduce the site."""
    best, best_score = SiteSummary(f"The pages of {name}.", "none-found", home.url), 0.0
    for candidate in _candidates(name, home, markdown, others):
        text = " ".join(_until_fine_print(to_the_point(candidate.text)))
        score = _WEIGHTS[candidate.rule] * _how_much_it_says(text, name)
        if score > best_score:
            best, best_score = candidate._replace(text=text), score
    return best._replace(text=shorten(_as_a_sentence(best.text), LONGEST_SUMMARY))


def _as_a_sentence(text: str) -> str:
    """Capitalizes only "a", "an" and "the", since any other first word may be a name such as "npm"."""
    if text.startswith(("a ", "an ", "the ")):
        text = text[0].upper() + text[1:]
    return f"{text[:-1]}." if text.endswith(":") else text


def _how_much_it_says(text: str, name: str) -> float:
    """A score from 0 to 1, by how many words the text has besides filler and the site's name."""
    words = _count_telling_words(text, name)
    is_written_without_spaces = not text.isascii() and " " not in text
    if words >= _FEWEST_WORDS or is_written_without_spaces:
        return _SAYS_ENOUGH
    if words > 1:
        return _SAYS_ENOUGH if _TAGLINE.match(text) else _SAYS_LITTLE
    if words == 1:
        return _SAYS_LITTLE if text.endswith(".") else _SAYS_NEXT_TO_NOTHING
    return 0


def _count_telling_words(text: str, name: str) -> int:
    """Counts the words that are not filler, the site's name or a piece of it ("Borg" of "BorgBackup")."""
    words, letters = words_of(text) - words_of(name) - _FILLER, letters_of(name)
    return sum(word not in letters or len(word) < _SHORTEST_PIECE_OF_A_NAME for word in words)


def _candidates(name: str, home: Page, markdown: str, others: Iterable[Page]) -> Iterator[SiteSummary]:
    yield from (SiteSummary(text, rule, home.url) for rule, text in _in_the_metadata(name, home))
    yield from (SiteSummary(text, rule, home.url) for rule, text in _summaries_in_start_page(name, markdown))
    for page in others:
        yield from (SiteSummary(text, rule, page.url) for rule, text in _summaries_in_other_page(name, home, page))
    if markdown:
        yield from (SiteSummary(text, "first-sentences", home.url) for text in home.openings)


def _in_the_metadata(name: str, home: Page) -> Iterator[tuple[str, str]]:
    for description in descriptions_of(home):
        text = after_heading(description, home) or description
        if _describes_the_theme(text, name) or _is_a_list_of_keywords(text):
            yield "doubtful-description", text
        elif _says_what_it_is(text, name):
            yield "defining-description", text
        else:
            yield "description", text
    yield "tagline", home.tagline
    for part in [*parts_of(home.site_name), *parts_of(home.title)]:
        # A part in brackets may have parts of its own.
        for text in parts_of(part):
            if _may_be_a_tagline(text, home):
                yield "tagline-in-the-title", text


def _describes_the_theme(description: str, name: str) -> bool:
    """A theme's default description begins with the theme's name and a colon."""
    prefix, colon, _ = description[:_LONGEST_THEME_PREFIX].partition(": ")
    return bool(colon) and words_of(prefix).isdisjoint(words_of(name))


def _is_a_list_of_keywords(text: str) -> bool:
    commas = text.count(", ")
    return commas > 1 and commas >= text.count(" ") / 2


def _may_be_a_tagline(part_of_title: str, home: Page) -> bool:
    if len(part_of_title.split()) < _FEWEST_WORDS or _OF_A_MANUAL.search(part_of_title):
        return False
    return part_of_title != home.heading or _TAGLINE.match(part_of_title) is not None


def _summaries_in_start_page(name: str, markdown: str) -> Iterator[tuple[str, str]]:
    """Yields each rule's name and text."""
    blocks = split_blocks(markdown)[:_BLOCKS_READ_FOR_A_DEFINITION]
    prose = [block for block in blocks if not block.startswith(("```", "|", "- ", "!"))]
    for number, block in enumerate(prose):
        text = one_line(without_markup(block)).strip("*_> ")
        has_a_link = "](" in block
        if definition := _definition_in(text, name):
            yield "definition", definition
        elif number < _BLOCKS_READ_FOR_A_FIRST_LINE and not has_a_link and _is_a_short_statement(text):
            yield "tagline-in-the-text" if _TAGLINE.match(text) else "first-line", text


def _is_a_short_statement(text: str) -> bool:
    return _FEWEST_WORDS <= len(text.split()) <= _MOST_WORDS_IN_A_FIRST_LINE and not text.endswith(":")


def _summaries_in_other_page(name: str, home: Page, page: Page) -> Iterator[tuple[str, str]]:
    for text in (*page.openings, page.description):
        yield "definition-on-another-page", _definition_in(text, name)
    if page.url == home.next:
        yield from (("first-chapter", text) for text in page.openings if _OF_THE_WHOLE_BOOK.match(text))
    if page.title.lower().startswith("about"):
        yield from (("about-page", text) for text in page.openings[:1] if ends_a_sentence(text))


def _definition_in(text: str, name: str) -> str:
    """The text starting at the sentence that defines the site. Empty if none of the first few sentences does."""
    sentences = sentences_of(text)
    for number, sentence in enumerate(sentences[:_SENTENCES_READ_FOR_A_DEFINITION]):
        if _says_what_it_is(sentence, name):
            return " ".join(sentences[number:])
    return ""


def _says_what_it_is(sentence: str, name: str) -> bool:
    """Whether the sentence defines the site. For Pilot, "The Pilot library is a..." does; "A Pilot chart is" not."""
    sentence = _IN_BRACKETS.sub("", sentence)
    subject, verb, _ = sentence.partition(" is ")
    if not verb:
        return False
    words = words_of(subject) - _FILLER
    # A site called "Borg" may call itself "BorgBackup".
    names = tuple(words_of(name) - _FILLER)
    naming = {word for word in words if word.startswith(names)}
    return bool(naming) and words - naming <= _KINDS_OF_THING and defines(sentence, subject)


def _until_fine_print(text: str) -> Iterator[str]:
    """The sentences before the first about a licence, release or the like. An "X is a..." sentence is exempt."""
    for sentence in sentences_of(text):
        is_a_definition = _IS_A_THING.search(sentence[:_CHARACTERS_READ_FOR_A_DEFINITION])
        if _FINE_PRINT.search(sentence) and not is_a_definition:
            return
        yield sentence
