"""The rules that leave text out of a page. Cut text is moved aside under its rule's name, so that it can be shown."""

import zlib
from collections.abc import Iterator
from enum import Enum
from functools import cached_property

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import BLOCKS, closest, first_text, make, remove_all
from sitecrawl.extract.narrowing import for_lexbor
from sitecrawl.switches import is_on

NO_TEXT = "script, style, template, noscript, svg, select, textarea"

# Each dropped node is moved into an element with this tag, in the page's head.
_BIN = "_dropped"
_SHORTEST_PHRASE = 40
_MAX_PHRASES = 60


class Cut(Enum):
    """A rule that leaves text out, and what it takes that text for."""

    # The user's selectors.
    CONTENT_SELECTOR = "outside --content-selector"
    REMOVE_SELECTOR = "it matches --remove-selector"

    # The page's own markup.
    NAVIGATION = "marked as navigation, a search or a banner"
    DIALOG = "marked as a dialog"
    PAGE_FOOTER = "marked as the footer of the whole page"
    HIDDEN = "hidden, and nothing on the page unfolds it"
    HIDDEN_DIALOG = "a dialog that a style sheet hides"
    HIDDEN_STATE = "a short state, such as a badge or a form's message, that a style sheet hides"
    BUTTON = "a button"
    SCRIPTED_CONTROL = "a link or box that acts as a button"
    PERMALINK = "a heading's link to itself, or to its source"
    SOURCE_LINK = "a link to the source code of a definition"
    ICON = "the name of an icon"
    SECOND_COPY = "a hidden copy of what the page shows, or a carousel's clone"
    OWN_CONTENTS = "a list of the page's own headings"
    COMMENTS = "readers' comments below an article, which --comments keeps"
    COMMENT_FORM = "the form for writing a comment"
    BREADCRUMB_TRAIL = "a trail of breadcrumbs"

    # Guesses. On a site, they cut only text that its other pages prove to be the theme's.
    BESIDE_REGION = "outside the element that holds the content"
    REST_OF_MAIN = "in the page's main element, but outside the content"
    THEME_PART = "the theme has a part in this place on nearly every page of this layout"
    REPEATED_BAR = "a row of links that the theme also has above or below the content"
    UNLIKELY = "the classifier takes it for the theme's"
    FOOTER = "a footer"
    MENU = "a menu"
    PAGER = "links to the next and previous pages"
    PROMPT = "a prompt to edit, share or rate the page"
    COOKIE_NOTICE = "a notice about cookies"
    SITE_NAME = "the site's name or motto in a heading"

    # Counted over the site's Markdown when the files are written.
    REPEATED_ENDING = "nearly every page of this layout ends with this box"
    STAMP = "it only says when or from what the page was made, as many pages do"

    @cached_property
    def rule(self) -> str:
        """The name that `explain` prints."""
        return self.name.lower().replace("_", "-")


# What these take is checked for text that no other page has, so that a warning can name the page.
_DOUBTFUL = (Cut.BESIDE_REGION, Cut.UNLIKELY, Cut.FOOTER, Cut.PAGE_FOOTER, Cut.MENU)


def drop(node: Node, cut: Cut) -> None:
    head = node.parser.head
    if head is None or not is_on(cut.rule) or is_dropped(node):
        return
    holder = make(node, _BIN, cut=cut.name)
    holder.insert_child(node, move=True)
    head.insert_child(holder, move=True)


def drop_all(root: Node, selector: str, cut: Cut) -> None:
    for node in root.css(for_lexbor(selector)):
        drop(node, cut)


def is_dropped(node: Node) -> bool:
    return closest(node, _BIN) is not None


def rules_that_cut(head: Node) -> list[str]:
    """The names of the rules that cut any text."""
    fired: set[Cut] = set()
    for cut, holder in _holders(head):
        if cut not in fired and first_text(holder) is not None:
            fired.add(cut)
    return sorted(cut.rule for cut in fired)


def dropped_parts(head: Node) -> Iterator[tuple[Cut, list[str]]]:
    """Each dropped part that has text: its rule and its lines."""
    for cut, holder in _holders(head):
        remove_all(holder, NO_TEXT)
        for block in holder.css(", ".join([*sorted(BLOCKS), "br"])):
            block.insert_before("\0")
            block.insert_after("\0")
        lines = [" ".join(line.split()) for line in holder.text().split("\0")]
        if lines := list(filter(None, lines)):
            yield cut, lines


def parts_dropped_as(head: Node, wanted: Cut) -> Iterator[Node]:
    for cut, holder in _holders(head):
        if cut is wanted:
            yield from (part for part in holder.iter() if part.is_element_node)


def doubtful_phrases(head: Node) -> list[tuple[int, int]]:
    """(digest, length) of the longest runs of unlinked text that were dropped without proof.

    Modifies the dropped nodes, so call it last.
    """
    phrases: list[str] = []
    for cut, holder in _holders(head):
        if cut in _DOUBTFUL:
            phrases += _long_runs(holder)
    longest = sorted(dict.fromkeys(phrases), key=len, reverse=True)
    # The last phrase that is kept also counts the length of all those after it.
    sizes = [len(text) for text in longest[: _MAX_PHRASES - 1]]
    sizes.append(sum(map(len, longest[_MAX_PHRASES - 1 :])))
    return [(zlib.crc32(text.encode(errors="replace")), size) for text, size in zip(longest, sizes, strict=False)]


def _long_runs(holder: Node) -> list[str]:
    remove_all(holder, f"a[href], nav, [hidden], [role=dialog], {NO_TEXT}")
    # Cells and items are short one by one, so each table or list counts as one run.
    for whole in holder.css(":is(table, dl, ul, ol):not(:has(table, dl, ul, ol, p))"):
        whole.replace_with(whole.text(separator=" "))
    runs = (" ".join(run.split()) for run in holder.text(separator="\0", strip=True, skip_empty=True).split("\0"))
    return [run for run in runs if len(run) >= _SHORTEST_PHRASE]


def _holders(head: Node) -> Iterator[tuple[Cut, Node]]:
    return ((Cut[holder.attrs.sget("cut")], holder) for holder in list(head.iter()) if holder.tag == _BIN)
