"""Previous, next, edit and feedback: links at the top or the foot of the content, on a line of their own."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Cut
from sitecrawl.extract.dom import BLOCKS, CONTENT, HEADINGS, closest, link_share, select, size_of, text_of
from sitecrawl.extract.suspects import Suspects

PAGER_LINKS = "a:is([rel=prev], [rel=next], [rel=up], [accesskey=p], [accesskey=n], [accesskey=u])"

_PAGER_TEXT = re.compile(
    r"[«‹←].*|(?:prev|previous|next)(?: (?:page|post|article|chapter|topic))?(?: ?[:»›→].*)?|back to top|skip to .*",
    re.IGNORECASE,
)
_BARE_PAGER = re.compile(r"\W*prev(?:ious)?\W*next\W*", re.IGNORECASE)
_PAGER_LABEL = re.compile(r"(?:Next|Previous|Prev|Up):")
_EDIT_TEXT = re.compile(
    r"\W*(?:(?:edit|improve|view)(?: this)?(?: page| doc| article)?(?: source)?(?: on git\w+)?|suggest (?:an )?"
    r"(?:edit|change)s?.*|(?:report|open|file) an? (?:issue|bug|problem)|(?:give|send|leave) feedback|back to top)\W*",
    re.IGNORECASE,
)
_ASKS_FOR_FEEDBACK = re.compile(
    r"\s*(?:was|is|did)\s+this\s+(?:\w+\s+)?(?:helpful|useful|help(?:\s+you)?)\s*\?", re.IGNORECASE
)
_LINKS_AT_THE_TOP = 3
_LINKS_AT_THE_FOOT = 6
_LONGEST_PAGER_TEXT = 80
_LONGEST_QUESTION = 60
_LABEL_PER_LINK = 12


def cut_margin_links(root: Node, suspects: Suspects) -> None:
    links = select(root, "a[href]")
    top, rest = links[:_LINKS_AT_THE_TOP], links[_LINKS_AT_THE_TOP:]
    for link in [*top, *rest[-_LINKS_AT_THE_FOOT:]]:
        cut = _rule_for(link)
        if cut and (part := _part_to_cut(link, root)):
            suspects.cut(part, cut)
    for node in select(root, "ul")[-2:]:
        if _BARE_PAGER.fullmatch(node.text()):
            suspects.cut(node, Cut.PAGER)
    for node in select(root, "p, div, form")[-8:]:
        if _ASKS_FOR_FEEDBACK.match(node.text()) and size_of(node) < _LONGEST_QUESTION:
            suspects.cut(node, Cut.PROMPT)


def _rule_for(link: Node) -> Cut | None:
    text = text_of(link)
    if link.attrs.sget("rel") in ("prev", "next") or _follows_a_pager_label(link):
        return Cut.PAGER
    if len(text) < _LONGEST_PAGER_TEXT and _PAGER_TEXT.fullmatch(text):
        return Cut.PAGER
    return Cut.PROMPT if _EDIT_TEXT.fullmatch(text) else None


def _follows_a_pager_label(link: Node) -> bool:
    before = link.prev.text_content if link.prev else None
    return _PAGER_LABEL.match((before or "").strip(", \n")) is not None


def _part_to_cut(link: Node, root: Node) -> Node | None:
    """Its line, if that holds nothing else; or the link, if it stands alone in a larger box."""
    line = closest(link, *BLOCKS)
    if line is None or line.tag in (*HEADINGS, "li", "td", "dt"):
        return None
    if line.mem_id != root.mem_id and _is_only_links(line):
        return line
    is_in_a_box = link.parent is not None and link.parent.tag in (CONTENT, "body", "main", "article", "div")
    return link if is_in_a_box and not _stands_in_prose(link) else None


def _is_only_links(line: Node) -> bool:
    """Or, if they say that they are a pager's, links with a word before each."""
    links, share = len(line.css("a[href]")), link_share(line)
    if links <= 3 and share > 0.8:
        return True
    if len(line.css(PAGER_LINKS)) < 2 and not _PAGER_LABEL.match(text_of(line)):
        return False
    return links <= _LINKS_AT_THE_FOOT and size_of(line) * (1 - share) <= _LABEL_PER_LINK * links


def _stands_in_prose(link: Node) -> bool:
    sides = filter(None, (link.prev, link.next))
    return any(len((side.text_content or "").strip()) > 3 for side in sides)
