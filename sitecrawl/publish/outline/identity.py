"""What a site is called, and the sentence that says what it is."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitecrawl.models import Page
from sitecrawl.publish.outline.notes import Words, after_heading, defines, descriptions_of, to_the_point
from sitecrawl.rules.titles import parts_of
from sitecrawl.text.markdown import split_blocks, without_markup
from sitecrawl.text.plain import letters_of, one_line, sentences_of, shorten, words_of

LONGEST_SUMMARY = 300

_NO_NAME = re.compile(
    r"home(?: ?page)?|top|index|overview|welcome|main page|start(?:seite)?|introduction|about|contents|blog|"
    r"doc(?:s|umentation)|table of contents|",
    re.IGNORECASE,
)
_GREETING = re.compile(r"^\W*(?i:welcome to (?:the )?)(.+?)(?:[’']s documentation)?[!.]?$")
_NO_SUMMARY = re.compile(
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
_TOP_BLOCKS = 25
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
"""The rules that find a summary."""


def site_name(home: Page, site_parts: Counter[str], titles: list[str]) -> Words:
    """`site_parts` are those that most titles have. `titles` are those of some pages. Empty if it has no name."""
    for rule, names in _names(home, site_parts, titles):
        parts = (part for name in names for part in parts_of(_GREETING.sub(r"\1", name)))
        if name := next((part for part in parts if not _NO_NAME.fullmatch(part)), ""):
            return Words(name, rule)
    return Words("", "")


def _names(home: Page, site_parts: Counter[str], titles: list[str]) -> Iterator[tuple[str, list[str]]]:
    """The name of each rule, with the names that it finds. What the start page says of itself comes first."""
    shared = [part for part, _ in site_parts.most_common()]
    own = [part for part in parts_of(home.title) if not _NO_NAME.fullmatch(part)]
    echoed = [part for part in own if part in shared or sum(part in parts_of(title) for title in titles) > 2]
    yield "declared-name", [home.site_name]
    if shared and _is_the_slug_of(shared[0], home.heading):
        yield "start-pages-heading", [home.heading]
    if home.logo and home.logo in home.heading:
        yield "logo", [home.logo]
    # A crawl of one part of a larger site is named for that part, which most of its titles mention too.
    narrower = [part for part in own[:1] if part not in shared and 2 * sum(part in t for t in titles) > len(titles) > 4]
    if narrower and not any(name in narrower[0] or narrower[0] in name for name in shared):
        yield "part-of-a-larger-site", narrower
    yield "start-pages-title", sorted(echoed, key=lambda part: -site_parts[part])
    if own and not echoed and not any(part in home.title for part in shared):
        yield "start-pages-heading", [part for part in own if part == home.heading]
    yield "logo", [home.logo] if home.logo and home.logo in home.title else []
    yield "shared-by-titles", shared
    yield "start-pages-title", [*(part for part in own if part == home.heading), *own]
    yield "start-pages-heading", [home.heading]


def _is_the_slug_of(name: str, heading: str) -> bool:
    """A manual's titles may end in its package's name, where its first page has the real one."""
    slug = name.partition(" ")[0]
    return (
        "-" in slug
        and slug.islower()
        and slug not in heading
        and slug.replace("-", "") in re.sub(r"\W", "", heading.lower())
    )


def is_only_home(title: str, name: str) -> bool:
    """Whether the start page's title says no more than the site's name and summary do."""
    return bool(_NO_NAME.fullmatch(title)) or name in parts_of(title)


class Summary(NamedTuple):
    """A summary of the site, the name of the rule that found it, and the URL of the page that it is from."""

    text: str
    rule: str
    source: str


def site_summary(name: str, home: Page, markdown: str, others: Iterable[Page]) -> Summary:
    """`markdown` is the start page's own text. `others` are the first few pages; one may introduce the site."""
    best, best_score = Summary(f"The pages of {name}.", "none-found", home.url), 0.0
    for candidate in _candidates(name, home, markdown, others):
        text = " ".join(_until_fine_print(to_the_point(candidate.text)))
        score = _WEIGHTS[candidate.rule] * _how_much_it_says(text, name)
        if score > best_score:
            best, best_score = candidate._replace(text=re.sub(r":$", ".", text)), score
    text = re.sub(r"^(?:an?|the) ", lambda article: article[0].capitalize(), best.text)
    return best._replace(text=shorten(text, LONGEST_SUMMARY))


def _how_much_it_says(text: str, name: str) -> float:
    """From 0 to 1, by its words besides the site's name."""
    own_words = sum(word not in letters_of(name) or len(word) < 4 for word in words_of(text) - words_of(name) - _FILLER)
    is_unspaced = not text.isascii() and " " not in text
    if own_words > 2 or is_unspaced or (own_words == 2 and _TAGLINE.match(text)):
        return 1
    if own_words == 2 or (own_words and text.endswith(".")):
        return 0.6
    return 0.05 if own_words else 0


def _candidates(name: str, home: Page, markdown: str, others: Iterable[Page]) -> Iterator[Summary]:
    yield from (Summary(text, rule, home.url) for rule, text in _in_the_metadata(name, home))
    yield from (Summary(text, rule, home.url) for rule, text in _on_the_start_page(name, markdown))
    for page in others:
        yield from (Summary(text, rule, page.url) for rule, text in _on_another_page(name, home, page))
    if markdown:
        yield from (Summary(text, "first-sentences", home.url) for text in home.openings)


def _in_the_metadata(name: str, home: Page) -> Iterator[tuple[str, str]]:
    for whole in descriptions_of(home):
        text = after_heading(whole, home) or whole
        # A theme's default description begins with the theme's name, and a list of keywords is no sentence.
        is_of_another = ": " in text[:20] and not words_of(text.partition(": ")[0]) & words_of(name)
        is_keywords = text.count(", ") > 1 and 2 * text.count(", ") >= text.count(" ")
        if is_of_another or is_keywords:
            yield "doubtful-description", text
        else:
            yield "defining-description" if _says_what_it_is(text, name) else "description", text
    yield "tagline", home.tagline
    for part in (part for whole in (home.site_name, home.title) for each in parts_of(whole) for part in parts_of(each)):
        is_a_title = _OF_A_MANUAL.search(part) or (part == home.heading and not _TAGLINE.match(part))
        if len(part.split()) > 2 and not is_a_title:
            yield "tagline-in-the-title", part


def _on_the_start_page(name: str, markdown: str) -> Iterator[tuple[str, str]]:
    blocks = [block for block in split_blocks(markdown)[:_TOP_BLOCKS] if not block.startswith(("```", "|", "- ", "!"))]
    for number, block in enumerate(blocks):
        text = one_line(without_markup(block)).strip("*_> ")
        if definition := _definition_in(text, name):
            yield "definition", definition
        elif number < 4 and "](" not in block and 2 < len(text.split()) < 25 and not text.endswith(":"):
            yield "tagline-in-the-text" if _TAGLINE.match(text) else "first-line", text


def _on_another_page(name: str, home: Page, page: Page) -> Iterator[tuple[str, str]]:
    for text in (*page.openings, page.description):
        yield "definition-on-another-page", _definition_in(text, name)
    for text in page.openings[:1]:
        if _OF_THE_WHOLE_BOOK.match(text) and page.url == home.next:
            yield "first-chapter", text
        if page.title.lower().startswith("about"):
            yield "about-page", text


def _definition_in(text: str, name: str) -> str:
    sentences = sentences_of(text)
    start = next((n for n, sentence in enumerate(sentences[:3]) if _says_what_it_is(sentence, name)), None)
    return "" if start is None else " ".join(sentences[start:])


def _says_what_it_is(sentence: str, name: str) -> bool:
    subject, verb, rest = re.sub(r" \(.*?\)", "", sentence).partition(" is ")
    names = words_of(name) - _FILLER
    words = words_of(subject) - _FILLER
    # "BorgBackup" is "Borg" too.
    own = {word for word in words if word.startswith(tuple(names))}
    return bool(verb and own) and words - own <= _KINDS_OF_THING and defines(f"{subject}{verb}{rest}", subject)


def _until_fine_print(text: str) -> Iterator[str]:
    for sentence in sentences_of(text):
        if _NO_SUMMARY.search(sentence) and not re.search(r" is an? (?!.*trademark)", sentence[:60]):
            return
        yield sentence
