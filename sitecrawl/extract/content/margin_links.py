"""Previous, next, edit and feedback: links at the top or the foot of the content, on a line of their own."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Cut, is_dropped
from sitecrawl.extract.dom import (
    BLOCKS,
    CONTENT,
    HEADINGS,
    Run,
    closest,
    is_link,
    link_share,
    runs_of,
    select,
    size_of,
    text_of,
)
from sitecrawl.extract.suspects import Suspects
from sitecrawl.rules import words
from sitecrawl.text.plain import letters_of

PAGER_LINKS = "a:is([rel=prev], [rel=next], [rel=up], [accesskey=p], [accesskey=n], [accesskey=u])"

_LINKS_AT_THE_TOP = 3
_LINKS_AT_THE_FOOT = 6
_LISTS_AT_THE_FOOT = 2
_BOXES_AT_THE_FOOT = 8
_LONGEST_PAGER_TEXT = 80
_LONGEST_QUESTION = 60
_LABEL_PER_LINK = 12
_MOST_LINKS_IN_A_LINE = 3
_NEARLY_ALL_LINKS = 0.8
_LONGEST_SEPARATOR = 3


def cut_margin_links(root: Node, suspects: Suspects) -> None:
    links = select(root, "a[href]")
    top, rest = links[:_LINKS_AT_THE_TOP], links[_LINKS_AT_THE_TOP:]
    for link in [*top, *rest[-_LINKS_AT_THE_FOOT:]]:
        cut = _rule_for(link)
        if cut and (part := _part_to_cut(link, root)):
            suspects.cut(part, cut)
        elif arrows := _arrows_around(link):
            suspects.cut_among([arrows], Cut.PAGER)
    for node in select(root, "ul")[-_LISTS_AT_THE_FOOT:]:
        if _is_a_bare_pager(node):
            suspects.cut(node, Cut.PAGER)
    for node in select(root, "p, div, form")[-_BOXES_AT_THE_FOOT:]:
        if words.ASKS_FOR_FEEDBACK.match(node.text()) and size_of(node) < _LONGEST_QUESTION:
            suspects.cut(node, Cut.PROMPT)


def _is_a_bare_pager(node: Node) -> bool:
    """A list that says only "Prev" and "Next", with or without links."""
    text = text_of(node)
    return len(text) < _LONGEST_PAGER_TEXT and letters_of(text) in words.LETTERS_OF_A_BARE_PAGER


def _rule_for(link: Node) -> Cut | None:
    text = text_of(link)
    if link.attrs.sget("rel") in ("prev", "next") or _follows_a_pager_label(link):
        return Cut.PAGER
    if len(text) < _LONGEST_PAGER_TEXT and words.TURNS_THE_PAGE.fullmatch(text):
        return Cut.PAGER
    return Cut.PROMPT if words.ASKS_FOR_EDITS.fullmatch(text) else None


def _arrows_around(link: Node) -> Run:
    """The line of `link`, if it has only arrows. One alone may be a photo that leads to the next."""
    if not _is_an_arrow(link) or link.parent is None or is_dropped(link):
        return []
    line = next(run for run in runs_of(link.parent) if any(node.mem_id == link.mem_id for node in run))
    shown = [node for node in line if size_of(node) or node.tag not in ("-text", "br")]
    return line if len(shown) > 1 and all(map(_is_an_arrow, shown)) else []


def _is_an_arrow(node: Node) -> bool:
    picture = node.css_first("img") if is_link(node) else None
    return picture is not None and bool(words.ARROW.fullmatch(picture.attrs.sget("alt"))) and not size_of(node)


def _follows_a_pager_label(link: Node) -> bool:
    before = link.prev.text_content if link.prev else None
    return (before or "").strip(", \n").startswith(words.PAGER_LABELS)


def _part_to_cut(link: Node, root: Node) -> Node | None:
    """The link's whole block if that holds only links; else the link itself, if no prose stands next to it."""
    line = closest(link, *BLOCKS)
    if line is None or line.tag in (*HEADINGS, "li", "td", "dt"):
        return None
    if line.mem_id != root.mem_id and _is_only_links(line):
        return line
    is_in_a_box = link.parent is not None and link.parent.tag in (CONTENT, "body", "main", "article", "div")
    return link if is_in_a_box and not _stands_in_prose(link) else None


def _is_only_links(line: Node) -> bool:
    """A pager may also have a short label before each link: "Next: Tides, Up: Contents"."""
    links, share = len(line.css("a[href]")), link_share(line)
    if links <= _MOST_LINKS_IN_A_LINE and share > _NEARLY_ALL_LINKS:
        return True
    is_a_pager = len(line.css(PAGER_LINKS)) > 1 or text_of(line).startswith(words.PAGER_LABELS)
    if not is_a_pager or links > _LINKS_AT_THE_FOOT:
        return False
    unlinked = size_of(line) * (1 - share)
    return unlinked <= _LABEL_PER_LINK * links


def _stands_in_prose(link: Node) -> bool:
    sides = filter(None, (link.prev, link.next))
    return any(len((side.text_content or "").strip()) > _LONGEST_SEPARATOR for side in sides)
