"""A teaser: a small box whose heading names another page and links to it. Its text is taken from that page."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import closest, names_of, select, select_first, size_of, text_of
from sitecrawl.rules.dates import is_a_date

_HEADINGS = "h1, h2, h3, h4, h5"
_LONGEST_TEASER = 600
_MOST_OF_A_HEADING = 0.6
_PERSON_NAMES = {"author", "user", "username", "avatar"}
_PROFILE = re.compile(r"/(?:u|users?|members?|profiles?|authors?)/[^/]+/?$|/[@~][^/]+/?$")


def teaser_link(box: Node) -> Node | None:
    """The link to the page that `box` is a teaser of. None if it is no teaser."""
    headings = select(box, _HEADINGS)
    if len(headings) != 1 or size_of(box) > _LONGEST_TEASER or select_first(box, "pre"):
        return None
    return title_link(headings[0])


def teaser_links(root: Node) -> list[Node]:
    """The link of each teaser in `root`."""
    return list(filter(None, map(title_link, select(root, _HEADINGS))))


def title_link(heading: Node) -> Node | None:
    """The link by which a heading names another page. None if it links a date or an author, as in a forum reply."""
    link = _link_of(heading)
    if link is None or "#" in link.attrs.sget("href").replace("#/", ""):
        return None
    if _names_a_person(link) or _names_a_time(link, heading):
        return None
    return link


def _link_of(heading: Node) -> Node | None:
    if link := heading.css_first("a[href]"):
        return link if size_of(link) >= _MOST_OF_A_HEADING * size_of(heading) else None
    if link := closest(heading, "a"):
        return link if "href" in link.attrs else None
    # Some themes lay an empty link over the whole card.
    card = closest(heading, "article")
    return select_first(card, "article > a[href]:empty") if card else None


def _names_a_person(link: Node) -> bool:
    if "author" in link.attrs.sget("rel") or names_of(link) & _PERSON_NAMES:
        return True
    return _PROFILE.search(link.attrs.sget("href")) is not None


def _names_a_time(link: Node, heading: Node) -> bool:
    time = heading.css_first("time")
    if time is not None and size_of(time) >= _MOST_OF_A_HEADING * size_of(heading):
        return True
    return is_a_date(text_of(link))
