"""Small tools for rewriting a parsed page."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, cast

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.narrowing import TAG
from sitecrawl.extract.tree import Tree

# Our own tags, which mark what a step has recognized. A tag in HTML cannot start with `_`, so no page can forge one.
CONTENT, CODE, MATH, LITERAL, CALLOUT, SIGNATURE = "_content", "_code", "_math", "_literal", "_callout", "_signature"

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
LISTS = ("ul", "ol", "menu", "dir")
BLOCKS = frozenset(
    (
        *(CONTENT, CODE, CALLOUT, *HEADINGS, *LISTS, "address", "article", "aside", "blockquote", "caption", "center"),
        *("dd", "details", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup"),
        *("hr", "legend", "li", "main", "nav", "p", "section", "summary", "table", "tbody", "td", "tfoot", "th"),
        *("thead", "tr"),
    )
)

Run = list[Node]
"""A block, or the inline nodes between two blocks."""

_ANY_BLOCK = ", ".join(sorted(BLOCKS))
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# A utility class, as in Tailwind: `h-[var(--navbar)]`, `md:menu`, `bg-sidebar`.
_UTILITY = re.compile(
    r".*[\[(:/]|-?(?:bg|text|border|ring|fill|shadow|z|w|h|min-[wh]|max-[wh]|[mp][trblxy]|gap|inset|scroll|has|with|no)-"
)


@lru_cache(maxsize=20_000)
def words_in(names: str) -> frozenset[str]:
    """`docSidebar_x nav-item` gives doc, sidebar, x, nav and item."""
    return frozenset(word.lower() for word in _WORD.findall(names))


def tree_of(node: Node) -> Tree:
    return cast("Tree", node.parser)


def select(root: Node, selector: str) -> list[Node]:
    """Like `root.css`, but skips the alternatives that cannot match on this page.

    Only for our own selectors, with nothing from a page in them: the process remembers what each needs.
    """
    return root.css(selector) if (selector := tree_of(root).narrow(selector)) else []


def select_first(root: Node, selector: str) -> Node | None:
    return root.css_first(selector) if (selector := tree_of(root).narrow(selector)) else None


def set_attribute(node: Node, name: str, value: str) -> None:
    node.attrs[name] = value
    tree_of(node).note(name, value)


def classes_of(node: Node) -> list[str]:
    return node.attrs.sget("class").split()


@lru_cache(maxsize=20_000)
def _naming_words(classes: str) -> frozenset[str]:
    """The words in `classes`, without utility classes: those say how an element looks, not what it is."""
    return words_in(" ".join(name for name in classes.split() if not _UTILITY.match(name)))


def names_of(node: Node) -> frozenset[str]:
    """The words of an element's classes and id."""
    attributes = node.attributes
    return _naming_words(attributes.get("class") or "") | words_in(attributes.get("id") or "")


def theme_names_of(node: Node) -> frozenset[str]:
    """As `names_of`, but without an id that was made from a heading: the author chose those words, not the theme."""
    attributes = node.attributes
    classes, name = attributes.get("class") or "", attributes.get("id") or ""
    if not name:
        return _naming_words(classes)
    if heading := node.css_first("h1, h2, h3, h4, h5, h6"):
        is_section = node.tag == "section" or "section" in classes.split()
        if is_section or words_in(name) == words_in(heading.text()):
            return _naming_words(classes)
    return _naming_words(classes) | words_in(name)


def is_main(node: Node) -> bool:
    return node.tag in ("main", "article") or node.attrs.sget("role") == "main"


def heading_level(node: Node) -> int | None:
    """2 for an h2. None if it is no heading."""
    return HEADINGS.index(node.tag) + 1 if node.tag in HEADINGS else None


def is_link(node: Node) -> bool:
    return node.tag == "a" and "href" in node.attrs


def is_or_holds_a_block(node: Node) -> bool:
    if node.tag in BLOCKS:
        return True
    return node.is_element_node and node.first_child is not None and select_first(node, _ANY_BLOCK) is not None


def has_a_block_child(node: Node) -> bool:
    return any(child.tag in BLOCKS for child in node.iter())


def text_of(node: Node) -> str:
    return " ".join(node.text().split())


def size_of(node: Node) -> int:
    """The length of an element's text, white space aside."""
    return len("".join(node.text().split()))


def link_share(node: Node, size: int | None = None) -> float:
    """How much of an element's text is in links or buttons. 1 if it has no text."""
    size = size_of(node) if size is None else size
    linked = "".join([link.text() for link in node.css("a[href], button")])
    return len("".join(linked.split())) / size if size else 1


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent is not None and parent.is_element_node:
        yield parent
        parent = parent.parent


def outermost(nodes: list[Node]) -> list[Node]:
    """The nodes that are not inside another of `nodes`."""
    ids = {node.mem_id for node in nodes}
    return [node for node in nodes if not any(above.mem_id in ids for above in ancestors(node))]


def beside(node: Node, side: Literal["prev", "next"]) -> Node | None:
    """The nearest sibling on that side that is an element or has text."""
    sibling: Node | None = getattr(node, side)
    while sibling is not None and not sibling.is_element_node and not (sibling.text_content or "").strip():
        sibling = getattr(sibling, side)
    return sibling


def elements_in(parent: Node) -> list[Node]:
    """The child elements, without text nodes and comments."""
    return [child for child in parent.iter() if child.is_element_node]


def siblings_after(node: Node) -> Iterator[Node]:
    sibling = node.next
    while sibling is not None:
        yield sibling
        sibling = sibling.next


def runs_of(parent: Node, *, apart: Node | None = None) -> list[Run]:
    """The children of `parent` grouped into runs, without comments and blank runs. `apart` gets a run of its own."""
    runs: list[Run] = [[]]
    for child in parent.iter(include_text=True):
        if _stands_alone(child) or (apart is not None and child.mem_id == apart.mem_id):
            runs += [[child], []]
        elif not child.is_comment_node:
            runs[-1].append(child)
    return [run for run in runs if any(node.is_element_node or node.text().strip() for node in run)]


def _stands_alone(node: Node) -> bool:
    return node.tag in ("script", "style") or is_or_holds_a_block(node)


def links_in(run: Run) -> list[Node]:
    return [link for node in run if node.is_element_node for link in node.css("a[href]")]


def first_text(node: Node) -> Node | None:
    for each in node.traverse(include_text=True):
        if (text := each.text_content) and not text.isspace():
            return each
    return None


def closest(node: Node, *tags: str) -> Node | None:
    parent = node.parent
    while parent is not None and parent.tag not in tags:
        parent = parent.parent
    return parent


def remove(node: Node) -> None:
    node.decompose(recursive=False)


def remove_all(root: Node, selector: str) -> None:
    for node in select(root, selector):
        remove(node)


def make(near: Node, tag: str, text: str = "", **attributes: str) -> Node:
    """A new element in the document of `near`."""
    node = near.parser.create_node(tag)
    tree_of(near).note(TAG, f"<{tag}>")
    for name, value in attributes.items():
        set_attribute(node, name, value)
    if text:
        node.insert_child(text)
    return node


def replace(old: Node, new: Node) -> None:
    if old.parent is not None:
        old.insert_before(new, move=True)
        remove(old)


def move_children(source: Node, target: Node) -> Node:
    for child in list(source.iter(include_text=True)):
        target.insert_child(child, move=True)
    return target


def retag(node: Node, tag: str, **attributes: str) -> Node:
    new = move_children(node, make(node, tag, **attributes))
    replace(node, new)
    return new


def prepend(parent: Node, node: Node) -> None:
    if (first := parent.first_child) is None:
        parent.insert_child(node, move=True)
    else:
        first.insert_before(node, move=True)


def label(near: Node, text: str) -> Node:
    """A paragraph in bold."""
    paragraph = make(near, "p")
    paragraph.insert_child(make(near, "strong", text), move=True)
    return paragraph


def by_id(root: Node) -> dict[str, Node]:
    return {node.id or "": node for node in reversed(root.css("[id]"))}
