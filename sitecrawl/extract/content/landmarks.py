"""Elements that hold the main content and nothing else."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.content.comments import REPLIES
from sitecrawl.extract.cuts import Cut, drop
from sitecrawl.extract.dom import (
    BLOCKS,
    CODE,
    CONTENT,
    link_share,
    make,
    move_children,
    outermost,
    select,
    select_first,
    size_of,
    text_of,
)
from sitecrawl.extract.suspects import NOTES

# Where documentation generators put what the author wrote.
_GENERATORS = (
    "[itemprop=articleBody]:is(.rst-content *)",  # Sphinx and MkDocs, Read the Docs themes
    "div.body[role=main], .documentwrapper div.body, article.bd-article, #furo-main-content",  # Sphinx
    ".md-content__inner",  # Material for MkDocs
    ".theme-doc-markdown",  # Docusaurus
    "main:has(.sl-markdown-content)",  # Starlight
    "main .vp-doc, .theme-default-content",  # VitePress, VuePress
    "article.markdown-section",  # docsify
    "#content.content > main, #mdbook-content > main",  # mdBook
    "article.doc",  # Antora
    ".td-content",  # Docsy
    ".rustdoc #main-content",
    "#mw-content-text",  # MediaWiki
)
_ANY_GENERATOR = ", ".join(_GENERATORS)
_WHOLE_PAGE_GENERATORS = "meta[name=generator i]:is([content^=DocBook], [content^=makeinfo], [content^=pandoc])"
_NAMED_FOOTNOTES = ":is(div, section, aside, ol):is([class*=footnotes], [id=footnotes])"
_FEW_BOXES = 4
_A_SCREENFUL = 1200
_MOST_BOXES_MEASURED = 100
# A `main` is misplaced if the text around it is longer than a footer, and also this many times its own length.
_MOST_TIMES_AROUND_MAIN = 3
_LONGEST_FOOTER = 500


def generator_landmark(body: Node, title: str) -> list[Node]:
    """The elements in which a known generator puts the content, and the page's h1 if that stands outside them."""
    if (head := body.parser.head) and head.css_first(_WHOLE_PAGE_GENERATORS):
        return [body]
    found = outermost(select(body, _ANY_GENERATOR))
    if not found or found[0].css_first("h1"):
        return found
    titles = [heading for heading in select(body, "h1") if text_of(heading) in title]
    return [*titles[-1:], *found]


def plain_landmark(root: Node) -> Node | None:
    """A `main`, a lone `article` or the whole page, if it is too plain to hold sidebars or widgets."""
    landmarks = select(root, "main, [role=main]") or select(root, "article")
    if not landmarks:
        return root if _boxes_in(root) <= 1 else None
    if len(landmarks) > 1:
        return None
    [landmark] = landmarks
    outside = _unlinked(root) - _unlinked(landmark)
    size = size_of(landmark)
    allowed_outside = size if landmark.tag == "article" else max(_MOST_TIMES_AROUND_MAIN * size, _LONGEST_FOOTER)
    # A short landmark is kept whole: losing a block of it is worse than keeping one of noise.
    is_plain = size < _A_SCREENFUL or _boxes_in(landmark) <= _FEW_BOXES
    return landmark if outside < allowed_outside and is_plain else None


def _unlinked(node: Node) -> float:
    return size_of(node) * (1 - link_share(node))


def _boxes_in(node: Node) -> int:
    """How many divs, asides, forms and headerless tables in `node` hold any text that is not code."""
    boxes = node.css("div, aside, form, table:not(:has(th))")
    if len(boxes) > _MOST_BOXES_MEASURED:
        return len(boxes)
    return sum(size_of(box) > sum(map(size_of, box.css(CODE))) for box in boxes)


def notes_and_replies(body: Node, content: list[Node]) -> list[Node]:
    """A theme may put an article's footnotes, or a question's replies, outside the element that holds `content`."""
    selector = f"{NOTES}, [{REPLIES}]"
    if any(select_first(node, "sup, [role=doc-noteref], a[href^='#fn']") for node in content):
        selector += f", {_NAMED_FOOTNOTES}"
    return select(body, selector)


def gather(parent: Node, nodes: list[Node], cut: Cut | None) -> Node:
    """Moves `nodes` into a new root, so that later steps can replace any of them.

    If `cut` is given, the rest of `parent` is dropped for that reason.
    """
    root = make(parent, CONTENT)
    distinct = {node.mem_id: node for node in nodes}
    parts = outermost(list(distinct.values()))
    for node in parts:
        if node.mem_id == parent.mem_id:
            move_children(node, root)
        elif len(parts) > 1 and node.tag in BLOCKS:
            wrapper = make(parent, "div")
            wrapper.insert_child(node, move=True)
            root.insert_child(wrapper, move=True)
        else:
            root.insert_child(node, move=True)
    if cut and parent.first_child is not None:
        rest = move_children(parent, make(parent, "div"))
        parent.insert_child(rest, move=True)
        drop(rest, cut)
    parent.insert_child(root, move=True)
    return root
