"""Readers' comments below an article, and the form for writing one. With no article, they are the content."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Cut, drop
from sitecrawl.extract.dom import (
    ancestors,
    classes_of,
    closest,
    link_share,
    names_of,
    outermost,
    select,
    select_first,
    set_attribute,
    size_of,
    text_of,
    theme_names_of,
)
from sitecrawl.extract.facts.linked_data import ARTICLES

REPLIES = "data-replies"
"""Marks comments that are the page's content, as in a forum. They are kept even outside the main element."""

_NAMED = (
    ":is(div, section, ol, ul, aside, footer, article, li):is([id*=comment i], [class*=comment i], [id*=kommentar i],"
    "[class*=kommentar i], [itemprop=comment], [itemtype$='/Comment'])"
)
_PLURALS = {"comments", "commentlist", "kommentare", "commentaires"}
_WORDS = {"comment", "kommentar", *_PLURALS}
_THREAD_NAME = re.compile(r"comments?[-_]?(?:area|list|section|wrap|container|block|thread|template)", re.IGNORECASE)
_PARTS_OF_A_COMMENT = "time, textarea, [class*=avatar], [class*=author], [class*=reply], [class*=date]"
_FORMS = "#respond, .comment-respond, .comment-form, #commentform"
_THREADS = {"DiscussionForumPosting", "QAPage"}
_THREAD_MARKUP = "[itemtype*=DiscussionForumPosting], [itemtype*=QAPage]"
_ARTICLE_MARKUP = ".hentry, .h-entry, [itemtype$=Posting], [itemtype$=Article]"
_PARTS_OF_AN_ARTICLE = (
    "meta[property='article:published_time'], [itemprop=datePublished], [itemprop=articleBody], a[rel~=author],"
    ".entry-content, .post-content"
)
_SHORTEST_ARTICLE = 100


def take_comments(body: Node, heading: Node | None, types: set[str]) -> list[Node]:
    """Drops the comments and their form, and returns the comments. `types` are the page's schema.org types."""
    named = [node for node in select(body, _NAMED) if _is_named_a_comment(node)]
    if not named or heading is None:
        return []
    around_heading = {node.mem_id for node in ancestors(heading)}
    _drop_forms(body, around_heading)
    comments = _outermost_comments(named, around_heading)
    if comments and _follow_an_article(comments, body, heading, types):
        for node in comments:
            drop(node, Cut.COMMENTS)
        return comments
    for node in comments:
        set_attribute(node, REPLIES, "")
    return []


def _drop_forms(body: Node, around_heading: set[int]) -> None:
    for form in select(body, _FORMS):
        if form.mem_id not in around_heading and form.css_first("textarea"):
            drop(form, Cut.COMMENT_FORM)


def _follow_an_article(comments: list[Node], body: Node, heading: Node, types: set[str]) -> bool:
    return _says_it_is_an_article(heading, types) and _prose_between(body, heading, comments[0]) >= _SHORTEST_ARTICLE


def _is_named_a_comment(node: Node) -> bool:
    if node.attrs.sget("itemprop") == "comment" or node.attrs.sget("itemtype").endswith("/Comment"):
        return True
    return bool(names_of(node) & _WORDS) and not closest(node, "pre", "code", "td")


def _outermost_comments(named: list[Node], around_heading: set[int]) -> list[Node]:
    # Skip the nodes that were dropped with a comment form: they are detached from the body.
    named = [node for node in named if node.mem_id not in around_heading and closest(node, "body")]
    ids = {node.mem_id for node in named}
    return [node for node in outermost(named) if _holds_comments(node, ids)]


def _holds_comments(node: Node, named: set[int]) -> bool:
    """A name is not enough: a manual has a section on comments, and API references call their text a comment."""
    if "itemtype" in node.attrs:
        return True
    if not theme_names_of(node) & _WORDS:
        return False
    if _THREAD_NAME.search(" ".join([*classes_of(node), node.id or ""])):
        return True
    if node.css_first("h1") or not node.css_first(_PARTS_OF_A_COMMENT):
        return False
    has_named_parts = any(inner.mem_id in named for inner in node.css("div, li, article, ol, ul")[1:])
    return has_named_parts or bool(names_of(node) & _PLURALS)


def _says_it_is_an_article(heading: Node, types: set[str]) -> bool:
    """A ticket or a question also has text before its replies, but its markup does not call it an article."""
    tree = heading.parser
    if types & _THREADS or tree.css_first(_THREAD_MARKUP):
        return False
    if types.intersection(ARTICLES) or tree.css_first(_ARTICLE_MARKUP):
        return True
    # Forums use <article> and og:type too, so also require an article's parts and a heading that is no question.
    if closest(heading, "article") is None and not tree.css_first("meta[property='og:type'][content=article i]"):
        return False
    return tree.css_first(_PARTS_OF_AN_ARTICLE) is not None and not text_of(heading).endswith(("?", "？"))


def _prose_between(body: Node, heading: Node, comments: Node) -> float:
    """The length of the unlinked prose between the heading and the comments. Stops counting at _SHORTEST_ARTICLE."""
    prose, is_after_heading = 0.0, False
    for node in body.traverse():
        if node.mem_id == comments.mem_id:
            break
        if node.mem_id == heading.mem_id:
            is_after_heading = True
        elif is_after_heading and node.tag == "p":
            prose += size_of(node) * (1 - link_share(node))
        elif is_after_heading and node.tag == "div" and select_first(node, "br"):
            prose += len("".join(node.text(deep=False).split()))
        if prose >= _SHORTEST_ARTICLE:
            break
    return prose
