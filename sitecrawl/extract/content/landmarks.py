"""Elements that hold the main content and nothing else."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.content.comments import REPLIES
from sitecrawl.extract.cuts import Cut, drop
from sitecrawl.extract.dom import (
    BLOCKS,
    CODE,
    CONTENT,
    ancestors,
    link_share,
    make,
    move_children,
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
# With much more text than this around it, a small landmark is misplaced.
_A_FOOTER = 500


def generator_landmark(body: Node, title: str) -> list[Node]:
    if (head := body.parser.head) and head.css_first(_WHOLE_PAGE_GENERATORS):
        return [body]
    found = select(body, _ANY_GENERATOR)
    # One may be inside another.
    ids = {node.mem_id for node in found}
    found = [node for node in found if not any(above.mem_id in ids for above in ancestors(node))]
    if not found or found[0].css_first("h1"):
        return found
    return [*[heading for heading in select(body, "h1") if text_of(heading) in title][-1:], *found]


def plain_landmark(root: Node) -> Node | None:
    """A `main`, a lone `article` or the whole page, if it is too plain to hold sidebars or widgets."""
    landmarks = select(root, "main, [role=main]") or select(root, "article")
    if len(landmarks) != 1:
        return root if not landmarks and _boxes_in(root) <= 1 else None
    [landmark] = landmarks
    outside = _unlinked(root) - _unlinked(landmark)
    room = size_of(landmark) if landmark.tag == "article" else max(3 * size_of(landmark), _A_FOOTER)
    # A short landmark is kept whole: losing a block of it is worse than keeping one of noise.
    is_plain = size_of(landmark) < _A_SCREENFUL or _boxes_in(landmark) <= _FEW_BOXES
    return landmark if outside < room and is_plain else None


def _unlinked(node: Node) -> float:
    return size_of(node) * (1 - link_share(node))


def _boxes_in(node: Node) -> int:
    boxes = node.css("div, aside, form, table:not(:has(th))")
    if len(boxes) > 100:
        return len(boxes)
    return sum(size_of(box) > sum(map(size_of, box.css(CODE))) for box in boxes)


def with_notes_and_replies(body: Node, content: list[Node]) -> list[Node]:
    """A theme may set an article's footnotes, or a question's replies, after the element that holds it."""
    has_references = any(select_first(node, "sup, [role=doc-noteref], a[href^='#fn']") for node in content)
    marked = f"{NOTES}, [{REPLIES}]"
    return [*content, *select(body, f"{marked}, {_NAMED_FOOTNOTES}" if has_references else marked)]


def gather(parent: Node, nodes: list[Node], cut: Cut | None) -> Node:
    """A new root that holds `nodes`, so that a step may replace any of them. The rest of `parent` goes by `cut`."""
    root, chosen = make(parent, CONTENT), {node.mem_id: node for node in nodes}
    outermost = [node for node in chosen.values() if not any(above.mem_id in chosen for above in ancestors(node))]
    for node in outermost:
        if node.mem_id == parent.mem_id:
            move_children(node, root)
        else:
            holder = make(parent, "div") if len(outermost) > 1 and node.tag in BLOCKS else root
            holder.insert_child(node, move=True)
            if holder is not root:
                root.insert_child(holder, move=True)
    if cut and parent.first_child is not None:
        parent.insert_child(rest := move_children(parent, make(parent, "div")), move=True)
        drop(rest, cut)
    parent.insert_child(root, move=True)
    return root
