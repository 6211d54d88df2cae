"""Each tab's panel is shown, under its label."""

from itertools import islice

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import ancestors, by_id, label, make, remove, replace, size_of, text_of

# For each kind of widget: its strip of labels, a label, and a panel.
_WIDGETS = (
    ("[role=tablist]", "[role=tab]", "[role=tabpanel]"),
    (".tabbed-labels", "label", ".tabbed-block"),
    (".vp-code-group > .tabs", "label", ".blocks > div"),
    (".nav-tabs, .nav-pills", "a, button", ".tab-pane"),
    ("div.tabs:has(> button), div.tab:has(> button)", "button", ".tabcontent, .tab-content"),
)
_ANY_WIDGET = ", ".join([*(widget[0] for widget in _WIDGETS), "[role=tabpanel]", ".tabbed-set", ".sd-tab-set"])
_POINTERS = ("aria-controls", "data-bs-target", "data-target", "href")


def label_panels(root: Node) -> None:
    if not root.css_first(_ANY_WIDGET):
        return
    nodes = by_id(root)
    for strips, tab, panel in _WIDGETS:
        # Inner widgets first, so that an outer one finds only its own panels.
        for strip in reversed(root.css(strips)):
            if pairs := _pair(strip, strip.css(tab), panel, nodes):
                for name, content in pairs:
                    _show(content, name)
                if not any(strip.mem_id == node.mem_id for _, content in pairs for node in ancestors(content)):
                    remove(strip)
    for tag in root.css(":is(.tabbed-set, .sd-tab-set) > label"):
        replace(tag, label(tag, text_of(tag)))
    for content in root.css("[role=tabpanel]"):
        _show(content, content.attrs.sget("aria-label"))


def _pair(strip: Node, tabs: list[Node], panel: str, nodes: dict[str, Node]) -> list[tuple[str, Node]]:
    pointed = [(text_of(tab), target) for tab in tabs if (target := _target_of(tab, nodes))]
    # A widget that swaps the content of one panel has only the chosen tab's in its HTML.
    if len({target.mem_id for _, target in pointed}) == len(pointed) > 0:
        return pointed
    panels = next(filter(None, (node.css(panel) for node in islice(ancestors(strip), 4))), [])
    if len(panels) == 1 < len(tabs):
        tabs = [tab for tab in tabs if tab.attrs.sget("aria-selected") == "true"]
    return list(zip(map(text_of, tabs), panels, strict=True)) if len(tabs) == len(panels) else []


def _target_of(tab: Node, nodes: dict[str, Node]) -> Node | None:
    names = (tab.attrs.sget(pointer).lstrip("#") for pointer in _POINTERS)
    return next((nodes[name] for name in names if name and name in nodes), None)


def _show(panel: Node, name: str) -> None:
    shown = make(panel, "section")
    if name and (size_of(panel) or panel.css_first("img")):
        shown.insert_child(label(panel, name), move=True)
    if panel.parent is None:
        return
    for attribute in ("hidden", "style", "role", "aria-hidden"):
        if attribute in panel.attrs:
            del panel.attrs[attribute]
    panel.attrs["class"] = "tab-panel"
    panel.insert_before(shown, move=True)
    shown.insert_child(panel, move=True)
