"""A page as the blocks of text that are kept or dropped whole, and the boxes that hold them."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import BLOCKS, CALLOUT, CODE, LISTS, is_or_holds_a_block, links_in, words_in
from sitecrawl.extract.markdown.tables import is_layout
from sitecrawl.text.plain import CJK_LETTERS

# Chinese and Japanese write no spaces, so each two characters count as a word.
_WORD = re.compile(rf"[{CJK_LETTERS}]{{1,2}}|\w+")


@dataclass(eq=False, slots=True)
class Box:
    """An element, and the range of blocks in it."""

    node: Node
    parent: "Box | None"
    tag: str
    names: frozenset[str]
    depth: int
    start: int
    end: int = 0
    children: list["Box"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class TextBlock:
    """A paragraph, heading, list or table, with the counts that the classifier uses."""

    box: Box
    nodes: list[Node]
    text: str
    words: list[str]
    linked_words: int
    links: int
    items: int


def tokens_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def text_blocks_in(root: Node) -> tuple[Box, list[TextBlock]]:
    blocks: list[TextBlock] = []
    return _split(root, None, blocks, in_link=False), blocks


def _split(node: Node, parent: Box | None, blocks: list[TextBlock], in_link: bool) -> Box:
    """Returns the box of `node`, and appends the blocks in it to `blocks`."""
    depth = parent.depth + 1 if parent else 0
    box = Box(node, parent, node.tag or "", _names_of_a_box(node), depth, start=len(blocks))
    run: list[Node] = []
    if not _is_indivisible(node):
        for child in node.iter(include_text=True):
            if is_or_holds_a_block(child):
                _add(box, run, blocks, in_link)
                run = []
                box.children.append(_split(child, box, blocks, in_link or child.tag == "a"))
            elif not child.is_comment_node:
                run.append(child)
    is_one_block = not (run or box.children)
    _add(box, [node] if is_one_block else run, blocks, in_link)
    box.end = len(blocks)
    return box


def _names_of_a_box(node: Node) -> frozenset[str]:
    """The words in the class, id, role and itemprop, plus the tag, written as `<div`."""
    attributes = node.attrs
    names = " ".join([attributes.sget(name) for name in ("class", "id", "role", "itemprop")])
    return words_in(names) | {f"<{node.tag}"}


def _is_indivisible(node: Node) -> bool:
    if node.tag in (*LISTS, "dl"):
        return node.css_first("div, article, h2, h3, h4") is None
    return node.tag in (CODE, CALLOUT) or (node.tag == "table" and not is_layout(node))


def _add(box: Box, nodes: list[Node], blocks: list[TextBlock], in_link: bool) -> None:
    """Appends `nodes` to `blocks` as one block, if they have any words."""
    text = " ".join(" ".join([node.text(separator=" ") for node in nodes]).split())
    words = tokens_of(text)
    if not words:
        return
    links = links_in(nodes)
    linked = len(words) if in_link else sum(len(tokens_of(link.text(separator=" "))) for link in links)
    items = sum(len(node.css("li, tr, dt")) for node in nodes if node.tag in BLOCKS)
    blocks.append(TextBlock(box, nodes, text, words, linked, len(links), items))
