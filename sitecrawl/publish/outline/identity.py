"""What a site is called, and the sentence that says what it is."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from sitecrawl.models import Page
from sitecrawl.publish.outline.notes import defines, descriptions_of, to_the_point
from sitecrawl.rules.titles import parts_of
from sitecrawl.web.markdown import split_blocks, without_markup
from sitecrawl.web.text import one_line, sentences_of, shorten, words_of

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
    "documentation manual reference project welcome beta latest contents index apache gnu"
)
_KINDS_OF_THING = words_of("library framework package crate module tool plugin app api js")
_TAGLINE = re.compile(r"(?:an?|the) |.* (?:for|that|to) ", re.IGNORECASE)
_OF_A_MANUAL = re.compile(r"\d\.\d|documentation|manual", re.IGNORECASE)
_OF_THE_WHOLE_BOOK = re.compile(r"(?:The (?:purpose|goal|aim) of t|T)his (?:document|manual|book|guide) ")
_TOP_BLOCKS = 25


def site_name(home: Page, site_parts: Counter[str], titles: list[str]) -> str:
    """`site_parts` are those that most titles have. `titles` are those of some pages."""
    shared = [part for part, _ in site_parts.most_common()]
    own = [part for part in parts_of(home.title) if not _NO_NAME.fullmatch(part)]
    # A crawl of one part of a larger site is named for that part, which most of its titles mention too.
    narrower = [part for part in own[:1] if part not in shared and 2 * sum(part in t for t in titles) > len(titles) > 4]
    is_within = narrower and not any(name in narrower[0] or narrower[0] in name for name in shared)
    echoed = [part for part in own if part in shared or sum(part in parts_of(title) for title in titles) > 2]
    names = [home.site_name, *narrower[: bool(is_within)], *sorted(echoed, key=lambda part: -site_parts[part]), *shared]
    names += [*(part for part in own if part == home.heading), *own, home.heading]
    if shared and _is_the_slug_of(shared[0], home.heading):
        names.insert(1, home.heading)
    parts = (part for name in names for part in parts_of(_GREETING.sub(r"\1", name)))
    return next((part for part in parts if not _NO_NAME.fullmatch(part)), "")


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


def site_summary(name: str, home: Page, markdown: str, others: Iterable[Page]) -> tuple[str, str]:
    """The summary, and the URL of the page that it is from.

    `markdown` is the start page's own text. `others` are the first few pages; one may introduce the site.
    """
    best, summary, source = 0.0, home.tagline or f"The pages of {name}.", home.url
    for weight, candidate, url in _candidates(name, home, markdown, others):
        text = " ".join(_until_fine_print(to_the_point(candidate)))
        own_words = len(words_of(text) - words_of(name) - _FILLER) + 3 * (not text.isascii() and " " not in text)
        says_something = own_words > 1 or (own_words and text.endswith("."))
        if (score := weight * (1 if own_words > 2 else 0.6 if says_something else 0)) > best:
            best, summary, source = score, re.sub(r":$", ".", text), url
    summary = re.sub(r"^(?:an?|the) ", lambda article: article[0].capitalize(), summary)
    return shorten(summary, LONGEST_SUMMARY), source


def _candidates(name: str, home: Page, markdown: str, others: Iterable[Page]) -> Iterator[tuple[float, str, str]]:
    """The weight, the text and the page's URL of each."""
    yield from ((weight, text, home.url) for weight, text in _on_the_start_page(name, home, markdown))
    for page in others:
        yield from ((weight, text, page.url) for weight, text in _on_another_page(name, home, page))
    yield from ((1.5, text, home.url) for text in home.openings if markdown)


def _on_the_start_page(name: str, home: Page, markdown: str) -> Iterator[tuple[float, str]]:
    for text in descriptions_of(home):
        # A theme's default description begins with the theme's name, and a list of keywords is no sentence.
        is_of_another = ": " in text[:20] and not words_of(text.partition(": ")[0]) & words_of(name)
        is_keywords = text.count(", ") > 1 and 2 * text.count(", ") >= text.count(" ")
        yield 0.5 if is_of_another or is_keywords else 4 + _says_what_it_is(text, name), text
    yield 3.4, home.tagline
    for part in (part for whole in (home.site_name, home.title) for each in parts_of(whole) for part in parts_of(each)):
        is_a_title = _OF_A_MANUAL.search(part) or (part == home.heading and not _TAGLINE.match(part))
        yield 3.2 if len(part.split()) > 2 and not is_a_title else 0, part
    blocks = [block for block in split_blocks(markdown)[:_TOP_BLOCKS] if not block.startswith(("```", "|", "- ", "!"))]
    for number, block in enumerate(blocks):
        text = one_line(without_markup(block)).strip("*_> ")
        if definition := _definition_in(text, name):
            yield 3.5, definition
        elif number < 4 and "](" not in block and 2 < len(text.split()) < 25 and not text.endswith(":"):
            yield 2.8 if _TAGLINE.match(text) else 1.2, text


def _on_another_page(name: str, home: Page, page: Page) -> Iterator[tuple[float, str]]:
    yield from ((3, found) for text in (*page.openings, page.description) if (found := _definition_in(text, name)))
    yield from ((2, text) for text in page.openings[:1] if _OF_THE_WHOLE_BOOK.match(text) and page.url == home.next)
    yield from ((1.3, text) for text in page.openings[:1] if page.title.lower().startswith("about"))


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
