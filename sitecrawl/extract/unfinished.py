"""Signs that a page has some text, and that its scripts will add to it."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Cut, parts_dropped_as
from sitecrawl.extract.dom import (
    HEADINGS,
    beside,
    by_id,
    closest,
    elements_in,
    link_share,
    names_of,
    select,
    select_first,
    set_attribute,
    size_of,
    tree_of,
)
from sitecrawl.extract.markdown.blocks import Block, Heading, Paragraph, Table
from sitecrawl.extract.narrowing import TAG
from sitecrawl.extract.standardize.tabs import missing_tabs
from sitecrawl.models import Page

_PLACEHOLDER = re.compile(
    r"(?:loading|fetching|please wait|one moment|laden|wird geladen|chargement|cargando|carregando|caricamento"
    r"|загрузка|加载中|正在加载|読み込み中)[^.\n…]{0,40}(?:\.\.\.|…)"
    r"|(?-i:Loading)|(?:(?:loading|fetching)[^.\n]{0,40}[,.] )?please wait[.!]?",
    re.IGNORECASE,
)
_BUSY = (
    "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=skeleton i], [class*=spinner i],"
    ".animate-pulse, .loading, .loader"
)
# Vue and Angular take these attributes away once they have filled in the template.
_CLOAKED = "[v-cloak], [ng-cloak]"
_GAP = "data-sitecrawl-gap"
_HOLD_ICONS = (*HEADINGS, "a", "button", "summary", "label", "pre", "svg", "math")
_LONGEST_LABEL = 40
_SPANS_IN_A_PLACEHOLDER = 8
_SHORTEST_HIDDEN_TEXT = 200
_MOST_LINKED_IN_AN_ARTICLE = 0.3
_WITH_NO_OTHER_JOB = ":not(form :not([type=button]), nav *, pre *, [aria-haspopup], [aria-pressed], [role])"
_OVERLAYS = {"modal", "dialog", "popup", "overlay", "cookie", "cookies", "consent", "menu", "nav", "search", "tooltip"}


def mark_gaps(body: Node) -> None:
    """Marks the places that a script must fill. Call this before controls and hidden elements are removed."""
    tags = (tag.strip("<>") for tag in tree_of(body).values_of(TAG))
    custom_tags = sorted(filter(_is_a_custom_tag, tags))
    _mark_empty_panels(body)
    _mark_lists_with_a_button(body, custom_tags)
    _mark_empty_custom_elements(body, custom_tags)


def _is_a_custom_tag(tag: str) -> bool:
    """True for a name like `price-table`. A tag with other punctuation would not be safe in a selector."""
    prefix, _, rest = tag.partition("-")
    return tag.isascii() and prefix.isalnum() and rest.replace("-", "").isalnum()


def _mark_empty_panels(body: Node) -> None:
    controls = select(body, "[aria-expanded=false]:not([aria-haspopup], [role=combobox], [role=tab], a[href])")
    if not controls:
        return
    nodes = by_id(body)
    for control in controls:
        if control.parent is not None and size_of(control) and _lacks_its_panel(control, nodes):
            holder = closest(control, *HEADINGS) or control.parent
            set_attribute(holder, _GAP, "a folded panel is empty")


def _mark_lists_with_a_button(body: Node, custom_tags: list[str]) -> None:
    """The button may be "Load more", in any language."""
    buttons = select(body, f"button{_WITH_NO_OTHER_JOB}")
    if tags := [tag for tag in custom_tags if tag.endswith("button")]:
        buttons += body.css(f":is({', '.join(tags)}){_WITH_NO_OTHER_JOB}")
    for button in buttons:
        if size_of(button) and (rows := _list_before(button)):
            set_attribute(rows, _GAP, "a button follows a list, and may extend it")


def _mark_empty_custom_elements(body: Node, custom_tags: list[str]) -> None:
    tags = [tag for tag in custom_tags if "icon" not in tag]
    if not tags:
        return
    for node in body.css(", ".join(tags)):
        is_empty = not size_of(node) and not elements_in(node)
        if is_empty and not closest(node, *_HOLD_ICONS):
            set_attribute(node, _GAP, f"<{node.tag}> is empty")


def _lacks_its_panel(control: Node, nodes: dict[str, Node]) -> bool:
    """The panel is the element in `aria-controls`, or else the one after the control or after its heading."""
    heading, name = closest(control, *HEADINGS), control.attrs.sget("aria-controls")
    panel = nodes.get(name) if name else beside(heading or control, "next")
    if panel is None:
        return heading is not None
    return panel.tag in ("div", "section") and not size_of(panel) and not panel.css_first("img")


def _list_before(button: Node) -> Node | None:
    """The list of links or of articles that ends right before the button, or before the button's wrapper."""
    holder = button
    while holder.parent is not None and size_of(holder.parent) == size_of(button):
        holder = holder.parent
    before = beside(holder, "prev")
    if before is None or not before.is_element_node:
        return None
    earlier = beside(before, "prev")
    stands_among_rows = earlier is not None and earlier.is_element_node and _are_rows([earlier, before])
    return before if stands_among_rows or _are_rows(elements_in(before)) else None


def _are_rows(nodes: list[Node]) -> bool:
    are_alike = len(nodes) > 1 and len({(node.tag, node.attrs.sget("class")) for node in nodes}) == 1
    if not are_alike or nodes[0].tag in ("p", "section"):
        return False
    return all(node.css_first("a[href], article") for node in nodes)


def reason_to_expect_more(root: Node, every_block: list[Block], page: Page, *, is_rendered: bool) -> str:
    """Why scripts may add to `root`, the main content. Empty if there is no sign that they will."""
    if page.shows_an_api:
        return "it is a viewer of an API description"
    if _holds_a_placeholder(root, every_block):
        return "its content holds a placeholder"
    if gap := select_first(root, f"[{_GAP}]"):
        return gap.attrs.sget(_GAP)
    if _hides_an_article(root, page):
        return "most of its text is hidden"
    if not is_rendered and (tabs := missing_tabs(root)):
        return f"the panels of its tabs are not in the HTML: {tabs}"
    return ""


def _holds_a_placeholder(root: Node, every_block: list[Block]) -> bool:
    """A line such as "Loading…", a template that is not filled in, or a spinner."""
    if any(map(_is_a_placeholder, _lines(every_block))):
        return True
    if any("{{" in node.text() for node in select(root, _CLOAKED)):
        return True
    return any(size_of(node) < _LONGEST_LABEL for node in select(root, _BUSY) if node.tag not in ("img", "a"))


def _lines(every_block: list[Block]) -> Iterator[Paragraph]:
    """The lines that may be placeholders. A heading or a cell needs an ellipsis, since "Loading" may be its topic."""
    for block in every_block:
        if isinstance(block, Paragraph):
            yield block
        elif isinstance(block, Heading) and block.content.text.endswith(("...", "…")):
            yield block.content
        elif isinstance(block, Table):
            yield from (cell for cell in block.rows[-1] if cell.text.endswith(("...", "…")))


def _is_a_placeholder(line: Paragraph) -> bool:
    is_short = len(line.spans) <= _SPANS_IN_A_PLACEHOLDER
    return is_short and all(span.kind != "code" for span in line.spans) and bool(_PLACEHOLDER.fullmatch(line.text))


def _hides_an_article(root: Node, page: Page) -> bool:
    head = root.parser.head
    if head is None:
        return False
    least = max(_SHORTEST_HIDDEN_TEXT, page.size)
    return any(_is_an_article(part, least) for part in parts_dropped_as(head, Cut.HIDDEN))


def _is_an_article(part: Node, least: int) -> bool:
    is_an_overlay = part.attrs.sget("role") not in ("", "main", "article") or not _OVERLAYS.isdisjoint(names_of(part))
    if is_an_overlay or not part.css_first("p"):
        return False
    return size_of(part) > least and link_share(part) < _MOST_LINKED_IN_AN_ARTICLE
