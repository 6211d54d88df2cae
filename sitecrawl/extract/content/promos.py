"""What a theme sets around an article to lead the reader on: teasers, and prompts to share or subscribe."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Reason, drop
from sitecrawl.extract.dom import CODE, HEADINGS, beside, closest, link_share, select, size_of, text_of, theme_names_of

_TEASER_NAMES = re.compile(
    r"related[-_]?(?:post|article|stor|news|content|product|entr|item)|(?:post|article)s?[-_]+related"
    r"|yarpp|outbrain|taboola"
    r"|recirc|recommend(?:ed|ations)[-_]|(?:popular|recent|latest|similar|more|trending)[-_](?:post|article|stor|news)"
    r"|read[-_]?(?:next|also)|also[-_]?read|most[-_]?(?:read|popular|viewed)|crp_related|upsells|cross-sells"
    r"|author[-_]*(?:bio|box)|about[-_](?:the[-_])?author",
    re.IGNORECASE,
)
_TEASER_TITLE = re.compile(
    r"(?:related|similar|recommended|popular|trending|latest|recent|more|other|top) "
    r"(?:posts?|articles?|stories|news|products)"
    r"|related|most (?:read|popular|viewed)"
    r"|you (?:may|might|will) (?:also )?(?:like|enjoy|love|be interested).*"
    r"|read (?:next|also)|more (?:from|on|like this).*|recommended for you|keep reading|trending.*"
    r"|(?:das könnte|auch interessant|ähnliche|weitere (?:artikel|beiträge)|mehr zum thema"
    r"|lesen sie auch|meistgelesen).*"
    r"|(?:à lire aussi|lire aussi|sur le même sujet|articles similaires|te puede interesar|zobacz (?:też|także)).*",
    re.IGNORECASE,
)
_PROMPT_NAMES = re.compile(
    r"(?<![a-z])(?:share(?:daddy|bar|box|this|s)?|sharing|shariff|addtoany|addthis|social[-_]?(?:share|links?|icons?|buttons?)"
    r"|newsletter|subscribe|subscription|mc4wp|mc_embed|optin|sd-like)(?![a-z])",
    re.IGNORECASE,
)
_LONE_LABEL = re.compile(
    r"\W*(?:advertisement|anzeige|werbung|publicité|publicidad|share(?: this(?: \w+)?| on \w+)|teilen mit"
    r"|(?:story|article) continues.*|like this:)\W*",
    re.IGNORECASE,
)
_INVITATION = re.compile(r"(?:subscribe to|sign up (?:to|for)|join) (?:our|my) ", re.IGNORECASE)
_SHARE_TARGETS = (
    "a:is([href*='/sharer'], [href*='/intent/'], [href*='/shareArticle'], [href*='share='], [href*='/pin/create'])"
)
_LINKED_TITLE = ":is(h2, h3, h4, h5) a[href]:not([href^='#']), a[href] :is(h2, h3, h4, h5, img)"
_SHORTEST_ARTICLE = 300
_LONGEST_PROMPT = 600

# A site uses the same few names on every page.
_names_a_prompt, _names_teasers = (lru_cache(maxsize=20_000)(each.search) for each in (_PROMPT_NAMES, _TEASER_NAMES))


def drop_promos(root: Node) -> None:
    teasers: list[Node] = []
    for node in select(root, ":is(div, section, aside, ul, form):is([class], [id])"):
        names = theme_names_of(node)
        if _names_a_prompt(names) and _is_prompt(node):
            drop(node, Reason.PROMPT)
        elif _names_teasers(names) and not node.css_first(f"h1, {CODE}"):
            teasers.append(node)
    for node in select(root, "p, div:not(:has(p, div))"):
        is_a_label = len(text := node.text()) < 80 and _LONE_LABEL.fullmatch(" ".join(text.split()))
        if is_a_label and not closest(node, "li", "td", "dd"):
            drop(node, Reason.PROMPT)
    teasers += filter(None, map(_teasers_under, select(root, "h2, h3, h4, h5")))
    # On a page that has nothing else, teasers are the content.
    if teasers and _prose_in(root) - sum(map(_prose_in, teasers)) >= _SHORTEST_ARTICLE:
        for node in teasers:
            if node.css_first("a[href]"):
                drop(node, Reason.TEASERS)


def _is_prompt(node: Node) -> bool:
    size = size_of(node)
    if size > _LONGEST_PROMPT or node.css_first(f"h1, blockquote, table, {CODE}"):
        return False
    can_act = node.css_first(f"form, button, input, {_SHARE_TARGETS}") or _INVITATION.match(text_of(node))
    return bool(can_act) or link_share(node, size) > 0.5


def _teasers_under(heading: Node) -> Node | None:
    """The box that a heading like "Most popular" opens, if it holds cards and no sentence leads to them."""
    title = heading.text()
    if len(title) > 80 or not _TEASER_TITLE.fullmatch(title := text_of(heading).rstrip(":…. ")):
        return None
    following = beside(heading, "next")
    if following is not None and following.tag == "p" and size_of(following) > 40 and link_share(following) < 0.5:
        return None
    box = heading.parent
    while box is not None and box.parent is not None and size_of(box) == size_of(heading):
        box = box.parent
    if box is None or box.tag in HEADINGS or not text_of(box).startswith(title) or box.css_first(f"h1, {CODE}"):
        return None
    return box if len(box.css(_LINKED_TITLE)) > 1 else None


def _prose_in(node: Node) -> int:
    return sum(size_of(paragraph) for paragraph in node.css("p"))
