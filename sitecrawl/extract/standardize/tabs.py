"""Flattens tab widgets: every panel is shown, under its tab's label."""

from itertools import islice, takewhile

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import (
    ancestors,
    by_id,
    elements_in,
    label,
    make,
    names_of,
    remove,
    replace,
    select,
    select_first,
    set_attribute,
    siblings_after,
    size_of,
    text_of,
)

# For each kind of widget: its strip of labels, a label, and a panel.
_WIDGETS = (
    ("[role=tablist]", "[role=tab]", "[role=tabpanel]"),
    (".tabbed-labels", "label", ".tabbed-block"),
    (".vp-code-group > .tabs", "label", ".blocks > div"),
    (".nav-tabs, .nav-pills", "a, button", ".tab-pane"),
)
_NAMED = "[class*=tab i]:not(table, [class*=table i])"
_ANY_WIDGET = ", ".join([*(widget[0] for widget in _WIDGETS), "[role=tabpanel]", "div[id*=tabs]", _NAMED])
_TAB_WORDS = {"tab", "tabs", "tabbed", "tablist", "tabset", "tabpanel", "tabpane", "tabcontent", "tablinks"}
_PANEL_TITLES = ("aria-label", "data-title", "data-label", "data-tab-title", "data-tab-name", "data-name", "title")
_LONGEST_LABEL = 60
_SHOWN = "tab-panel"
_MISSING = "data-missing-tabs"
_POINTERS = ("aria-controls", "data-bs-target", "data-target", "href")
_PANEL_WORDS = {"panel", "pane", "content", "tabpanel", "tabcontent"}
_LINKS_AWAY = "a[href]:not([href^='#'], [href^=javascript])"
_MOST_WRAPPERS_OF_A_STRIP = 2
_ANCESTORS_SEARCHED_FOR_PANELS = 4

Pairs = list[tuple[str, Node]]
"""Each tab's label, with its panel."""


def label_panels(root: Node) -> None:
    if not select_first(root, _ANY_WIDGET):
        return
    nodes = by_id(root)
    for strips, tab, panel in _WIDGETS:
        _label_widgets(root, strips, tab, panel, nodes)
    for tag in select(root, ":is(.tabbed-set, .sd-tab-set) > label"):
        replace(tag, label(tag, text_of(tag)))
    for strip in reversed(select(root, "div > ul:first-child")):
        if _is_named(strip.parent):
            _show_all(strip, _pair_by_anchors(strip, nodes))
    for strip in reversed(select(root, f":is(ul, div, nav):is({_NAMED}), {_NAMED} > ul")):
        _show_all(strip, _pair_by_shape(strip))
    _show_remaining_panels(root)


def _label_widgets(root: Node, strips: str, tab: str, panel: str, nodes: dict[str, Node]) -> None:
    """`strips`, `tab` and `panel` are the selectors of one kind of widget."""
    # Inner widgets first, so that an outer one finds only its own panels.
    for strip in reversed(select(root, strips)):
        tabs = strip.css(tab)
        pairs = _pair_by_pointers(tabs, nodes) or _pair_by_order(strip, tabs, panel)
        _note_missing(tabs, pairs)
        _show_all(strip, pairs)


def _show_remaining_panels(root: Node) -> None:
    """A panel that no tab was found for may have its label in an attribute."""
    for content in select(root, f"[role=tabpanel], :is(div, section):is({_NAMED})"):
        title = next(filter(None, map(content.attrs.sget, _PANEL_TITLES)), "")
        if content.attrs.sget("role") == "tabpanel" or (title and _is_a_panel(content)):
            _show(content, title)


def missing_tabs(root: Node) -> str:
    """The labels of the tabs whose panels a script would have to draw."""
    return ", ".join(dict.fromkeys(panel.attrs.sget(_MISSING) for panel in select(root, f"[{_MISSING}]")))


def _note_missing(tabs: list[Node], pairs: Pairs) -> None:
    """Records the tabs that have no content. The record is on a panel, so it goes if the widget is cut as theme."""
    filled = {name: panel for name, panel in pairs if _has_content(panel)}
    if not filled:
        return
    names = (text_of(tab) for tab in tabs if _opens_a_panel(tab))
    if missing := [name for name in names if name and name not in filled]:
        set_attribute(next(iter(filled.values())), _MISSING, ", ".join(missing))


def _opens_a_panel(tab: Node) -> bool:
    """False for a tab that is disabled, or that links to a page or an app's route of its own."""
    target = tab.attrs.sget("href")
    if "disabled" in tab.attrs or target.startswith(("#/", "#!/")):
        return False
    return not target or target.startswith(("#", "javascript:"))


def _has_content(panel: Node) -> bool:
    return size_of(panel) > 0 or panel.css_first("img") is not None


def _pair_by_anchors(strip: Node, nodes: dict[str, Node]) -> Pairs:
    """Pairs for a list whose links each point to a later sibling div. Empty if any link does not."""
    tabs, boxes = strip.css("a"), {node.mem_id for node in siblings_after(strip) if node.tag == "div"}
    pairs = [(text_of(tab), box) for tab in tabs if (box := _target_of(tab, nodes)) and box.mem_id in boxes]
    return pairs if len(pairs) == len(tabs) else []


def _pair_by_shape(strip: Node) -> Pairs:
    """For a widget of no known kind: a row of short labels, followed by as many panels."""
    tabs = [tab for tab in elements_in(strip) if tab.tag != "input"]
    names = list(map(text_of, tabs))
    if len(tabs) <= 1 or not all(0 < len(name) <= _LONGEST_LABEL for name in names):
        return []
    if any(map(_is_a_panel, tabs)) or not _may_be_a_strip(strip):
        return []
    return list(zip(names, _panels_after(strip, len(tabs)), strict=False))


def _may_be_a_strip(node: Node) -> bool:
    return (_is_named(node) or _is_named(node.parent)) and node.css_first(_LINKS_AWAY) is None


def _panels_after(strip: Node, count: int) -> list[Node]:
    """Exactly `count` panels, or none. The strip may be in a wrapper, and so may the panels."""
    for holder in (strip, *islice(ancestors(strip), _MOST_WRAPPERS_OF_A_STRIP)):
        following = list(islice((node for node in siblings_after(holder) if node.is_element_node), count + 1))
        inner = elements_in(following[0]) if following else []
        for group in (following, inner):
            panels = list(takewhile(_is_named_and_not_shown, group))
            if len(panels) == count:
                return panels
    return []


def _is_named_and_not_shown(node: Node) -> bool:
    return _is_named(node) and node.attrs.sget("class") != _SHOWN


def _is_named(node: Node | None) -> bool:
    return node is not None and not _TAB_WORDS.isdisjoint(names_of(node))


def _is_a_panel(node: Node) -> bool:
    """True if `node` is named like a tab's panel, and is not the wrapper of a whole widget."""
    if not _is_named_and_not_shown(node) or _PANEL_WORDS.isdisjoint(names_of(node)):
        return False
    return node.css_first(f"[class={_SHOWN}], [role=tab]") is None


def _show_all(strip: Node, pairs: Pairs) -> None:
    for name, content in pairs:
        _show(content, name)
    holds_a_panel = any(strip.mem_id == node.mem_id for _, content in pairs for node in ancestors(content))
    if pairs and not holds_a_panel:
        remove(strip)


def _pair_by_pointers(tabs: list[Node], nodes: dict[str, Node]) -> Pairs:
    """Each tab with the element whose id it names. Empty if two tabs name the same one."""
    pairs = [(text_of(tab), target) for tab in tabs if (target := _target_of(tab, nodes))]
    return pairs if len({target.mem_id for _, target in pairs}) == len(pairs) else []


def _pair_by_order(strip: Node, tabs: list[Node], panel: str) -> Pairs:
    near = islice(ancestors(strip), _ANCESTORS_SEARCHED_FOR_PANELS)
    panels = next(filter(None, (node.css(panel) for node in near)), [])
    if len(panels) != len(tabs):
        # A widget that swaps the content of one panel has only the selected tab's content in its HTML.
        tabs = [tab for tab in tabs if tab.attrs.sget("aria-selected") == "true"]
        panels = [node for node in panels if size_of(node) and "hidden" not in node.attrs][:1]
    return list(zip(map(text_of, tabs), panels, strict=True)) if len(tabs) == len(panels) else []


def _target_of(tab: Node, nodes: dict[str, Node]) -> Node | None:
    names = (tab.attrs.sget(pointer).lstrip("#") for pointer in _POINTERS)
    return next((nodes[name] for name in names if name and name in nodes), None)


def _show(panel: Node, name: str) -> None:
    shown = make(panel, "section")
    if name and _has_content(panel):
        shown.insert_child(label(panel, name), move=True)
    if panel.parent is None:
        return
    for attribute in ("hidden", "style", "role", "aria-hidden"):
        if attribute in panel.attrs:
            del panel.attrs[attribute]
    set_attribute(panel, "class", _SHOWN)
    panel.insert_before(shown, move=True)
    shown.insert_child(panel, move=True)
