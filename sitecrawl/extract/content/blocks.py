"""A page as the blocks of text that are kept or dropped whole, and the boxes that hold them."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import BLOCKS, CALLOUT, CODE, LISTS, words_in
from sitecrawl.extract.markdown.tables import is_layout

# Chinese and Japanese write no spaces, so each two characters count as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{1,2}|\w+")
_ANY_BLOCK = ", ".join(sorted(BLOCKS))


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


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def split_blocks(root: Node) -> tuple[Box, list[TextBlock]]:
    blocks: list[TextBlock] = []
    return _split(root, None, blocks, in_link=False), blocks


def _split(node: Node, parent: Box | None, blocks: list[TextBlock], in_link: bool) -> Box:
    attributes, tag = node.attrs, node.tag or ""
    names = words_in(" ".join([attributes.sget(name) for name in ("class", "id", "role", "itemprop")])) | {f"<{tag}"}
    box = Box(node, parent, tag, names, parent.depth + 1 if parent else 0, len(blocks))
    run: list[Node] = []
    for child in [] if _is_indivisible(node) else node.iter(include_text=True):
        if child.is_element_node and (child.tag in BLOCKS or (child.first_child and child.css_first(_ANY_BLOCK))):
            _add(box, run, blocks, in_link)
            run = []
            box.children.append(_split(child, box, blocks, in_link or child.tag == "a"))
        elif not child.is_comment_node:
            run.append(child)
    _add(box, run or ([] if box.children else [node]), blocks, in_link)
    box.end = len(blocks)
    return box


def _is_indivisible(node: Node) -> bool:
    if node.tag in (*LISTS, "dl"):
        return node.css_first("div, article, h2, h3, h4") is None
    return node.tag in (CODE, CALLOUT) or (node.tag == "table" and not is_layout(node))


def _add(box: Box, nodes: list[Node], blocks: list[TextBlock], in_link: bool) -> None:
    text = " ".join(" ".join([node.text(separator=" ") for node in nodes]).split())
    if words := words_of(text):
        elements = [node for node in nodes if node.is_element_node]
        links = [link for node in elements for link in node.css("a[href]")]
        linked = len(words) if in_link else sum(len(words_of(link.text(separator=" "))) for link in links)
        items = sum(len(node.css("li, tr, dt")) for node in elements if node.tag in BLOCKS)
        blocks.append(TextBlock(box, nodes, text, words, linked, len(links), items))
