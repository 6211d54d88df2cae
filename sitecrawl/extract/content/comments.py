"""Readers' comments under an article, and the form for writing one. A forum's replies are not comments."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Reason, drop
from sitecrawl.extract.dom import (
    ancestors,
    closest,
    link_share,
    names_of,
    select,
    select_first,
    size_of,
    theme_names_of,
)

_NAMED = (
    ":is(div, section, ol, ul, aside, footer, article, li):is([id*=comment i], [class*=comment i], [id*=kommentar i],"
    "[class*=kommentar i], #disqus_thread, #isso-thread, [itemprop=comment], [itemtype$='/Comment'])"
)
_WORDS = {"comment", "comments", "commentlist", "kommentar", "kommentare", "disqus", "isso", "commentaires"}
_SURE = re.compile(
    r"comments?[-_]?(?:area|list|section|wrap|container|block|thread|template)|(?:disqus|isso)[-_]thread", re.IGNORECASE
)
_FORMS = "#respond, .comment-respond, .comment-form, #commentform, .wp-block-post-comments-form"
_FORUM_PATH = re.compile(
    r"[/.](?:forums?)[/.]|/(?:t|r|threads?|topics?|questions?|discussions?|issues?|pull|conversations?)/|viewtopic|showthread|item\?id"
    r"|//(?:community|discuss\w*)\.",
    re.IGNORECASE,
)
_BLOG_MARKS = ".wp-block-comments, .commentlist, .comment-list, #disqus_thread, #isso-thread"
_FORUM_MARKS = (
    "[itemtype*=DiscussionForumPosting], [itemtype*=QAPage], meta[name=generator][content^=Discourse],"
    "meta[name=generator][content^=vBulletin], #phpbb, #XF, .bbp-replies"
)


def take_comments(body: Node, heading: Node | None, url: str, types: set[str]) -> list[Node]:
    """Drops the comments and their form, and returns the comments. `types` are the page's schema.org types."""
    named = [node for node in select(body, _NAMED) if _is_named_so(node)]
    if not named:
        return []
    around = {node.mem_id for node in ancestors(heading)} if heading else set()
    is_forum = _is_a_forum(body, url, types)
    for form in [node for node in select(body, _FORMS) if node.mem_id not in around]:
        drop(form, Reason.PROMPT)
    if is_forum:
        return []
    named = [node for node in named if node.mem_id not in around and closest(node, "body")]
    ids = {node.mem_id for node in named}
    outermost = [node for node in named if not any(above.mem_id in ids for above in ancestors(node))]
    found = [node for node in outermost if _holds_comments(node, ids)]
    # With no text of its own before them, the page is a thread.
    if _unlinked_prose(body) - sum(map(_unlinked_prose, found)) < 100:
        return []
    for node in found:
        drop(node, Reason.COMMENTS)
    return found


def _is_a_forum(body: Node, url: str, types: set[str]) -> bool:
    if types & {"DiscussionForumPosting", "QAPage"} or body.parser.css_first(_FORUM_MARKS):
        return True
    return bool(_FORUM_PATH.search(url)) and "BlogPosting" not in types and not select_first(body, _BLOG_MARKS)


def _is_named_so(node: Node) -> bool:
    is_marked = node.attrs.sget("itemprop") == "comment" or node.attrs.sget("itemtype").endswith("/Comment")
    return is_marked or (not _WORDS.isdisjoint(names_of(node)) and not closest(node, "pre", "code", "td"))


def _holds_comments(node: Node, named: set[int]) -> bool:
    """A name is not enough: a manual has a section on comments, and API references call their text a comment."""
    if _SURE.search(theme_names_of(node)) or "itemtype" in node.attrs:
        return True
    has_parts = any(inner.mem_id in named for inner in node.css("div, li, article, ol, ul")[1:])
    has_signs = node.css_first("time, textarea, [class*=avatar], [class*=author], [class*=reply], [class*=date]")
    is_plural = "comments" in names_of(node) or "kommentare" in names_of(node)
    return bool(has_signs and (has_parts or is_plural)) and not node.css_first("h1")


def _unlinked_prose(node: Node) -> float:
    loose = sum(len("".join(box.text(deep=False).split())) for box in node.css("div:has(> br)"))
    return loose + sum(size_of(paragraph) * (1 - link_share(paragraph)) for paragraph in node.css("p"))
