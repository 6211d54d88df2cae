"""Text that is left out of a page is moved aside with the reason, so that every cut can be shown and measured."""

import zlib
from collections.abc import Iterator
from enum import StrEnum

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import BLOCKS, closest, make, remove_all

_BIN = "_dropped"
_NO_TEXT = "script, style, template, noscript, svg, select, textarea"
_SHORTEST_PHRASE = 40
_MAX_PHRASES = 60


class Reason(StrEnum):
    """Why a part of a page is not in its Markdown."""

    OUTSIDE_LAYOUT = "outside the element that holds the content on pages of this layout"
    OUTSIDE_LANDMARK = "outside the page's main element"
    OUTSIDE_SELECTOR = "outside --content-selector"
    UNLIKELY = "the classifier takes it for the theme's"
    THEME = "it stands in this place on nearly every page of this layout"
    NAVIGATION = "a menu, a pager or a notice"
    OWN_CONTENTS = "a list of the page's own headings"
    REMOVE_SELECTOR = "it matches --remove-selector"
    COMMENTS = "readers' comments, which --comments keeps"
    TEASERS = "teasers for other pages"
    PROMPT = "a prompt to share, subscribe or comment"
    HIDDEN = "hidden from readers"
    CONTROL = "a button or other control"
    COPY = "a second copy for another size of screen"
    BOILERPLATE = "nearly every page of this layout has it"


# The other reasons rest on the element's own markup, or on the user's word.
_GUESSES = (Reason.OUTSIDE_LAYOUT, Reason.OUTSIDE_LANDMARK, Reason.UNLIKELY, Reason.THEME, Reason.NAVIGATION)


def drop(node: Node, reason: Reason) -> None:
    if (head := node.parser.head) is not None and closest(node, _BIN) is None:
        holder = make(node, _BIN, reason=reason.name)
        holder.insert_child(node, move=True)
        head.insert_child(holder, move=True)


def drop_all(root: Node, selector: str, reason: Reason) -> None:
    for node in root.css(selector):
        drop(node, reason)


def dropped_parts(head: Node) -> Iterator[tuple[Reason, list[str]]]:
    """Each part that has text, as lines."""
    for reason, holder in _holders(head):
        remove_all(holder, _NO_TEXT)
        for block in holder.css(", ".join([*sorted(BLOCKS), "br"])):
            block.insert_before("\0")
            block.insert_after("\0")
        lines = [" ".join(line.split()) for line in holder.text().split("\0")]
        if lines := list(filter(None, lines)):
            yield reason, lines


def parts_dropped_as(head: Node, reason: Reason) -> Iterator[Node]:
    return (part for why, holder in _holders(head) if why is reason for part in holder.iter() if part.is_element_node)


def doubtful_phrases(head: Node) -> list[tuple[int, int]]:
    """(digest, length) of the longest runs of unlinked text that were dropped on a guess. It spoils those parts."""
    phrases: list[str] = []
    for reason, holder in _holders(head):
        if reason in _GUESSES:
            remove_all(holder, f"a[href], nav, [hidden], [role=dialog], {_NO_TEXT}")
            # Cells and items are short one by one, so each table or list counts as one run.
            for whole in holder.css(":is(table, dl, ul, ol):not(:has(table, dl, ul, ol, p))"):
                whole.replace_with(whole.text(separator=" "))
            runs = holder.text(separator="\0", strip=True, skip_empty=True).split("\0")
            phrases += [phrase for run in runs if len(phrase := " ".join(run.split())) >= _SHORTEST_PHRASE]
    longest = sorted(dict.fromkeys(phrases), key=len, reverse=True)
    sizes = [*map(len, longest[: _MAX_PHRASES - 1]), sum(map(len, longest[_MAX_PHRASES - 1 :]))]
    return [(zlib.crc32(text.encode(errors="replace")), size) for text, size in zip(longest, sizes, strict=False)]


def _holders(head: Node) -> Iterator[tuple[Reason, Node]]:
    return ((Reason[holder.attrs.sget("reason")], holder) for holder in list(head.iter()) if holder.tag == _BIN)
