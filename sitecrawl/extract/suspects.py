"""Cutting on suspicion. A guess may cut a part of a page, but the part's text is noted so that the site can check it.

A page is first read with every guess trusted. If `proof.py` cannot prove all of the noted text to be the theme's, the
page is read again, and then a guess cuts only what was proven.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Cut, drop, is_dropped
from sitecrawl.extract.dom import (
    BLOCKS,
    CODE,
    HEADINGS,
    Run,
    has_a_block_child,
    is_link,
    link_share,
    runs_of,
    select,
    select_first,
    size_of,
    text_of,
)
from sitecrawl.extract.layout.paths import is_a_tagline
from sitecrawl.extract.links import Base
from sitecrawl.extract.teasers import teaser_link
from sitecrawl.models import Page, Suspect
from sitecrawl.rules import words
from sitecrawl.rules.dates import is_a_date, stamp_of
from sitecrawl.rules.files import is_a_download
from sitecrawl.rules.titles import parts_of
from sitecrawl.switches import is_on
from sitecrawl.text.plain import letters_of
from sitecrawl.text.sentences import is_more_than_a_label
from sitecrawl.web.urls import site_of

NOTES = "[role=doc-endnotes], [role=doc-footnote]"

# The share of a layout's pages that must have a text to prove it the theme's, by where the text stands.
# In the content it is high, since a notice that half of the pages have is still the author's.
_IN_THE_CONTENT = 0.8
_A_PASSAGE_IN_A_MARGIN = 0.2
_IN_A_MENU = 0.0
_NEVER_PROVEN = 2.0

_MOSTLY_LINKS = 0.6
_LONGEST_LABEL = 60
_SHORTEST_PASSAGE = 100
_LONGEST_BOX_OF_FACTS = 150
_MOST_LINKED_IN_A_BOX_OF_FACTS = 0.5
_HEADINGS_TAKEN_FOR_TITLES = 3

# This markup itself proves that the text in it is not content.
_PROVEN_TAGS = {"script", "style", "template", "noscript", "svg", "select", "textarea", "nav", "dialog", "search"}
_PROVEN_ROLES = {"navigation", "banner", "contentinfo", "search", "dialog", "alertdialog", "menu", "menubar", "toolbar"}
_CONTAINERS = {"div", "section", "aside", "header", "footer", "article", "main", "form", "center"}
_NOT_IN_A_LINE = {*BLOCKS, *_PROVEN_TAGS, "a", "br", "button", "img", "pre"}
_SEPARATORS = " ,;:|·•«»‹›"


class Suspects:
    """The cuts that guesses make in one reading of a page. `proven` is None in the first reading."""

    def __init__(self, body: Node, page: Page, base: Base, proven: frozenset[str] | None) -> None:
        self._page, self._base, self._proven = page, base, proven
        self._site = site_of(page.url)
        headings = select(body, "h1")[:_HEADINGS_TAKEN_FOR_TITLES]
        self._headings = {letters_of(node.text()) for node in headings if not is_a_tagline(node)}
        self._pictures: set[int] = set()
        self._body_text = body.text()
        self._found: dict[str, Suspect] = {}

    @property
    def found(self) -> list[Suspect]:
        return list(self._found.values())

    def doubt_pictures(self, box: Node) -> None:
        """A picture in `box` may be the page's own whatever its `alt` says, so its address needs proof too."""
        self._pictures.update(picture.mem_id for picture in select(box, "img"))

    def cut(self, node: Node, cut: Cut) -> None:
        if not is_dropped(node):
            self.cut_among([[node]], cut)

    def cut_among(
        self, runs: list[Run], cut: Cut, *, notices: Sequence[Run] = (), is_a_margin: bool = False
    ) -> list[Run]:
        """Cuts what has no text of the page's own, and returns the rest. `runs` are siblings, in order.

        A sentence in one of `notices` stays, however many pages have it.
        `is_a_margin` says that the runs come after the page's main element.
        """
        if not is_on(cut.rule):
            return runs
        may_be_notices = {run[0].mem_id for run in notices}
        for run in runs:
            self._note(run, run[0].mem_id in may_be_notices, is_a_margin)
        return self._cut_all_but_own_text(runs, cut)

    def _note(self, run: Run, may_be_a_notice: bool, is_a_margin: bool) -> None:
        phrases = list(self._phrases(run, "", _share_needed(run)))
        is_among_links = sum(bool(phrase.target) for phrase in phrases) > 1
        for text, target, share, _ in phrases:
            if share == _IN_THE_CONTENT and may_be_a_notice and is_more_than_a_label(text):
                share = _NEVER_PROVEN
            elif share == _IN_THE_CONTENT and is_a_margin and len(text) >= _SHORTEST_PASSAGE:
                share = _A_PASSAGE_IN_A_MARGIN
            self._add(Suspect(text, target, share, is_among_links))

    def _add(self, phrase: Suspect) -> None:
        known = self._found.get(phrase.text)
        if (known is None or phrase.share > known.share) and not self._repeats_the_page(phrase):
            self._found[phrase.text] = phrase

    def _cut_all_but_own_text(self, runs: list[Run], cut: Cut) -> list[Run]:
        is_own = [*map(self._has_own_text, runs), False]
        kept = []
        for number, run in enumerate(runs):
            if is_own[number]:
                kept.append(run)
                if _is_divisible(run):
                    self._cut_all_but_own_text(runs_of(run[0]), cut)
            elif is_own[number + 1] and _is_a_label(run):
                kept.append(run)
            else:
                for node in run:
                    drop(node, cut)
        return kept

    def _has_own_text(self, run: Run) -> bool:
        if any(node.is_element_node and select_first(node, NOTES) for node in run):
            return True
        if self._proven is None:
            return False
        phrases = self._phrases(run, "", _IN_THE_CONTENT)
        return any(phrase.text not in self._proven and not self._repeats_the_page(phrase) for phrase in phrases)

    def _phrases(self, nodes: Iterable[Node], target: str, share: float) -> Iterator[Suspect]:
        """Splits text into the phrases that are proven one by one. `target` is the page that they link to, if any.

        A line without links is one phrase, and so is a stamp, a row of data or a block of code.
        """
        for node in filter(_needs_proof, nodes):
            if node.is_text_node:
                yield from _phrase(node.text(), target, share)
            elif node.tag == "img":
                yield from _phrase(node.attrs.sget("alt"), target, share)
                if node.mem_id in self._pictures:
                    yield from _phrase(self._base.page(node.attrs.sget("src")) or "", "", _IN_A_MENU)
            elif is_link(node):
                yield from self._phrases_of_a_link(node, share)
            elif node.tag in ("button", "summary"):
                yield from _phrase(node.text(), target, _IN_A_MENU)
            elif stamp := _stamp_in(node):
                yield Suspect(stamp, "", _IN_A_MENU)
            elif not target and _is_one_phrase(node):
                yield from _phrase(node.text(separator=" "), target, share)
            else:
                yield from self._phrases(node.iter(include_text=True), target or self._teased_by(node), share)

    def _phrases_of_a_link(self, link: Node, share: float) -> Iterator[Suspect]:
        target = self._base.page(link.attrs.sget("href")) or ""
        if target and is_a_download(target):
            # Many pages may say "Download", each for a file of its own. The address tells them apart.
            yield from _phrase(f"{link.text()} {target}", "", share)
        elif target and site_of(target) == self._site:
            yield from self._phrases(link.iter(include_text=True), target, share)
        else:
            yield from self._phrases(link.iter(include_text=True), "", _IN_A_MENU)

    def _teased_by(self, node: Node) -> str:
        """The other page of this site that `node` is a teaser of. Empty if there is none."""
        link = teaser_link(node) if node.tag in (*_CONTAINERS, "li") else None
        if link is None:
            return ""
        target = self._base.page(link.attrs.sget("href"))
        if not target or target == self._page.url:
            return ""
        return target if site_of(target) == self._site else ""

    def _repeats_the_page(self, phrase: Suspect) -> bool:
        """A breadcrumb repeats the page's title, and a link to one of its sections that section's heading."""
        letters = letters_of(phrase.text)
        if letters in self._headings or letters in self._titles:
            return True
        return phrase.target == self._page.url and self._page_letters.count(letters) > 1

    @cached_property
    def _titles(self) -> set[str]:
        title = self._page.title
        return {letters_of(title), *map(letters_of, parts_of(title))}

    @cached_property
    def _page_letters(self) -> str:
        return letters_of(self._body_text)


def _needs_proof(node: Node) -> bool:
    if not node.is_element_node:
        return node.is_text_node
    return node.tag not in _PROVEN_TAGS and node.attrs.sget("role") not in _PROVEN_ROLES


def _phrase(text: str, target: str, share: float) -> Iterator[Suspect]:
    text = " ".join(text.split()).strip(_SEPARATORS)
    if not any(map(str.isalnum, text)):
        return
    if not target:
        yield Suspect(text, "", share)
    elif not is_a_date(text):  # A teaser's date is that of the page that it leads to.
        yield Suspect(text, target, _IN_A_MENU)


def _share_needed(run: Run) -> float:
    is_a_menu = len(run) == 1 and run[0].is_element_node and link_share(run[0]) >= _MOSTLY_LINKS
    return _IN_A_MENU if is_a_menu else _IN_THE_CONTENT


def _is_one_phrase(node: Node) -> bool:
    if node.tag in ("pre", CODE):
        return True
    if node.tag == "tr":
        return node.css_first("a[href], table") is None
    return not any(each.tag in _NOT_IN_A_LINE for each in islice(node.traverse(), 1, None))


def _stamp_in(node: Node) -> str | None:
    if node.tag not in BLOCKS and node.tag not in ("span", "small"):
        return None
    if has_a_block_child(node):
        return None
    text = text_of(node)
    # An icon's title or a class may stand for the words "Last updated". A bare date may be that of an event.
    if is_a_date(text) and words.CHANGED.search(node.html or ""):
        return "<date>"
    return stamp_of(text)


def _is_divisible(run: Run) -> bool:
    """A list, a table, a quotation, a teaser, a line of text and a small box of facts stay whole or go whole."""
    node = run[0]
    if len(run) > 1 or node.tag not in _CONTAINERS or select_first(node, NOTES) == node:
        return False
    if size_of(node) <= _LONGEST_BOX_OF_FACTS and link_share(node) < _MOST_LINKED_IN_A_BOX_OF_FACTS:
        return False
    return has_a_block_child(node) and teaser_link(node) is None


def _is_a_label(run: Run) -> bool:
    """A heading or a few words, which belong to what follows them."""
    if run[0].tag in HEADINGS:
        return True
    elements = [node for node in run if node.is_element_node]
    if any(node.css_first("a[href], button, form") for node in elements):
        return False
    return 0 < sum(map(size_of, run)) <= _LONGEST_LABEL
