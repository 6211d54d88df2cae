"""The pages in neither llms file: forms, and views of what other pages hold.

A page's name never leaves it out. It only says which rule should look at the page's text.
"""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import groupby, islice, pairwise
from typing import NamedTuple
from urllib.parse import unquote

from sitecrawl.models import PageKind
from sitecrawl.publish.outline.own_text import MUCH_IN_LINKS, WORDS_ON_A_BLANK, OwnText, may_be_a_view
from sitecrawl.rules.novelty import Novelty
from sitecrawl.rules.same_page import loose_key
from sitecrawl.rules.shapes import turns_a_page
from sitecrawl.scope import is_within
from sitecrawl.snapshot.run import Run, StoredPage
from sitecrawl.switches import is_on
from sitecrawl.text.markdown import split_blocks, without_markup
from sitecrawl.text.plain import letters_of
from sitecrawl.web.urls import folder_of, segments_of, split_origin

WITHOUT_CONTENT = (PageKind.LISTING, PageKind.GENERATED, PageKind.UTILITY)

_GENERATORS_PATH = re.compile(
    r"/(?:_modules|src-html|xref(?:-test)?|class-use|index-files|_print)/|_source\.html|/src/.*\.\w+\.html"
    r"|/(?:package-(?:use|tree)|overview-tree|all(?:classes|packages)[\w-]*|index-all|help-doc|deprecated-list"
    r"|constant-values|serialized-form|genindex[\w-]*|(?:py-)?modindex|bookindex|404)(?:\.html|/?$)"
    r"|[?&]attachment_id=|[/=](?:special|talk|user|\w+_talk):"
)
_INDEXES = re.compile(
    r"/(?:all|Index|classes|hierarchy|files|namespaces?members\w*|(?:functions|globals)(?:_\w+)?|[^/]*-members"
    r"|dir_[\da-f]{32})\.html$"
)
_FORMS = re.compile(
    r"search|log[-_]?(?:in|out)|sign[-_]?(?:in|up|out)|register|cart|basket|checkout|accounts?|wishlist"
    r"|(?:password|lost|forgot|reset)[-_]\w+"
)
_ARCHIVE = re.compile(r"[/?&]paged?[/=-]?\d+(?:/|\.html|/index\.html)?$|/\d{1,3}/$|/(?:tags?|authors?)/[^/?]")
TEASERS_IN_A_LIST = 3
_LETTERS_IN_A_TEASER = 300
_WORDS_ON_A_FORM = 80
_LETTERS_IN_A_NOTE = 60
_LETTERS_IN_A_LABEL = 30
_LETTERS_IN_AN_EMPTY_RESULT = 120
_LETTERS_IN_A_LEAD_IN = 120
_MOSTLY_LINKS = 0.5
_MOSTLY_IN_ORDER = 0.8
_NEARLY_ALL = 0.9
_NEXT_TO_NONE = 0.1
_ENTRIES_CHECKED = 8
_LINES_IN_AN_INDEX = 200
_VISITS_TO_A_PAGE_IN_AN_INDEX = 2


class Candidate:
    """A page, with the evidence about it. Each piece is worked out when a rule asks for it."""

    def __init__(self, page: StoredPage, run: Run, own_text: OwnText) -> None:
        self.page, self.facts, self.run, self.own_text = page, page.facts, run, own_text
        self.name = "".join(segments_of(page.url)[-1:]).lower()

    @cached_property
    def novelty(self) -> Novelty:
        return self.own_text.novelty_of(self.page)

    @property
    def is_blank(self) -> bool:
        return self.facts.words < WORDS_ON_A_BLANK


def has_a_generators_path(url: str) -> bool:
    return _GENERATORS_PATH.search(unquote(split_origin(url)[1]).lower()) is not None


def source_listing(it: Candidate) -> bool:
    """It has a generator's path, and is nothing but code."""
    if not has_a_generators_path(it.page.url):
        return False
    blocks = split_blocks(it.run.markdown(it.page.document))[1:]
    code = sum(len(block) for block in blocks if block.startswith("```"))
    return code > _NEARLY_ALL * sum(map(len, blocks))


def generated_index(it: Candidate) -> bool:
    """It has a generator's path and no prose of its own, or is named like an index and has no text of its own."""
    if has_a_generators_path(it.page.url):
        return not it.novelty.has_new_prose or it.novelty.new < _NEXT_TO_NONE * it.novelty.total
    if not _INDEXES.search(it.page.url):
        return False
    if it.facts.openings:
        return _only_introduces_places(it)
    return it.facts.link_share >= MUCH_IN_LINKS or not it.novelty.is_new


def _only_introduces_places(it: Candidate) -> bool:
    """It links to places in other pages, and adds no more than a line such as "Here is a list of all members:"."""
    places = len(it.own_text.entered_by(it.page))
    if not places or places < len(list(it.own_text.listed_by(it.page))) or it.own_text.introduction_of(it.page):
        return False
    return it.novelty.new < _LETTERS_IN_A_LEAD_IN


def bare_form(it: Candidate) -> bool:
    """It is a form with next to no words besides, or with only those of the page that it is a part of."""
    if not it.facts.has_form or it.facts.teasers or it.facts.link_share >= _MOSTLY_LINKS:
        return False
    if it.facts.words < _WORDS_ON_A_FORM and not it.facts.openings:
        return it.facts.words - it.facts.form_words < WORDS_ON_A_BLANK
    return it.own_text.is_a_part_of_another(it.page) and not _has_text_of_its_own(it)


def named_form(it: Candidate) -> bool:
    """It is named like a search, a login or a cart, and says next to nothing."""
    if not _FORMS.fullmatch(it.name):
        return False
    if it.is_blank or it.facts.has_password_field:
        return True
    return (it.facts.has_form and it.facts.words < _WORDS_ON_A_FORM) or not it.novelty.is_new


def empty_result(it: Candidate) -> bool:
    """It filters a list, and finds nothing."""
    plain = it.own_text.plain_page_of(it.page) if "?" in it.page.url else None
    if plain is None:
        return False
    if it.is_blank and plain.facts.teasers >= TEASERS_IN_A_LIST:
        return it.novelty.new < _LETTERS_IN_A_NOTE
    # With the list's own controls still around it, it is not blank.
    is_the_same_list = it.facts.has_form and it.facts.title == plain.facts.title and it.facts.words < plain.facts.words
    return is_the_same_list and not turns_a_page(it.page.url) and it.novelty.new < _LETTERS_IN_AN_EMPTY_RESULT


def view_of_other_pages(it: Candidate) -> bool:
    """It lists, filters or repeats other pages, and has no text of its own."""
    if not may_be_a_view(it.page) or _has_text_of_its_own(it) or _has_an_introduction(it):
        return False
    return not _is_a_table_of_contents(it, {it.page.url})


def archive_of_teasers(it: Candidate) -> bool:
    """It is named like a later page or a tag's, and has only headlines of published pages, with short summaries."""
    if it.facts.teasers < TEASERS_IN_A_LIST or not _ARCHIVE.search(it.page.url) or _has_an_introduction(it):
        return False
    headlines = len(it.own_text.headlines_of(it.page))
    return headlines >= it.facts.teasers and it.novelty.total <= headlines * _LETTERS_IN_A_TEASER


def _has_text_of_its_own(it: Candidate) -> bool:
    """A label such as "12 results" does not count, though beside a few short teasers it is a large share."""
    if _continues_a_text(it):
        return True
    is_only_a_label = it.facts.teasers >= TEASERS_IN_A_LIST and it.novelty.new < _LETTERS_IN_A_LABEL
    return it.novelty.is_new and not is_only_a_label


def _continues_a_text(it: Candidate) -> bool:
    """Page 2 of a topic may have a single new reply."""
    is_a_list = it.facts.teasers > 0 or it.facts.link_share >= MUCH_IN_LINKS
    return turns_a_page(it.page.url) and not is_a_list and it.novelty.new_sentences > 0


def _has_an_introduction(it: Candidate) -> bool:
    """A sentence of its own comes before its entries."""
    return "?" not in it.page.url and len(it.own_text.introduction_of(it.page)) >= _LETTERS_IN_A_NOTE


def _is_a_table_of_contents(it: Candidate, seen: set[str]) -> bool:
    """It is the parent of pages with content, and so a part of the site's structure. A feed of posts is not."""
    is_the_whole_sites_index = it.name in ("contents", "toc") and len(it.facts.contents) > _LINES_IN_AN_INDEX
    if "?" in it.page.url or is_the_whole_sites_index or (_jumps_between_pages(it) and _is_alphabetical(it)):
        return False
    for entry in islice(it.own_text.listed_by(it.page), _ENTRIES_CHECKED):
        if entry.url in seen or entry.facts.kind == PageKind.ARTICLE or not _is_the_parent(it.page, entry):
            continue
        seen.add(entry.url)
        child = Candidate(entry, it.run, it.own_text)
        if _is_content(child) or _is_a_table_of_contents(child, seen):
            return True
    return False


def _jumps_between_pages(it: Candidate) -> bool:
    """An alphabetical index keeps coming back to the same pages. A table of contents goes through each once."""
    entered = it.own_text.entered_by(it.page)
    visits = sum(1 for _ in groupby(entered))
    return visits > _VISITS_TO_A_PAGE_IN_AN_INDEX * len(set(entered))


def _is_alphabetical(it: Candidate) -> bool:
    """A changelog or a list of questions may jump between pages too, but in an order of its author's."""
    lines = it.run.markdown(it.page.document).splitlines()
    entries = [letters_of(without_markup(line)) for line in lines if "](" in line and not line.startswith(" ")]
    in_order = sum(first <= second for first, second in pairwise(entries))
    return in_order >= _MOSTLY_IN_ORDER * (len(entries) - 1)


def _is_content(it: Candidate) -> bool:
    return it.novelty.is_new and it.facts.teasers < TEASERS_IN_A_LIST


def _is_the_parent(page: StoredPage, entry: StoredPage) -> bool:
    above = filter(None, [entry.facts.up, *(url for _, url in entry.facts.trail)])
    if loose_key(page.url) in map(loose_key, above):
        return True
    return is_within(entry.url, folder_of(page.url))


class KindRule(NamedTuple):
    """A test, and the kind of the pages that meet it."""

    test: Callable[[Candidate], bool]
    kind: PageKind

    @property
    def name(self) -> str:
        return self.test.__name__.replace("_", "-")


RULES = (
    KindRule(source_listing, PageKind.GENERATED),
    KindRule(generated_index, PageKind.GENERATED),
    KindRule(named_form, PageKind.UTILITY),
    KindRule(empty_result, PageKind.LISTING),
    KindRule(view_of_other_pages, PageKind.LISTING),
    KindRule(archive_of_teasers, PageKind.LISTING),
    KindRule(bare_form, PageKind.UTILITY),
)


def rule_against(page: StoredPage, run: Run, own_text: OwnText) -> KindRule | None:
    candidate = Candidate(page, run, own_text)
    return next((rule for rule in RULES if is_on(rule.name) and rule.test(candidate)), None)
