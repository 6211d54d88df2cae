"""Runs the CSS cascade, and stores each element's looks (hidden, bold...) in an attribute for later steps."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from selectolax.lexbor import LexborNode as Node
from selectolax.lexbor import SelectolaxError

from sitecrawl.extract.css import media
from sitecrawl.extract.css.looks import LOOKS, TAGS, Look, word_for
from sitecrawl.extract.css.sheets import Sheet, StyleRule, compiled, said_by_attribute
from sitecrawl.extract.dom import classes_of, closest, set_attribute
from sitecrawl.extract.links import Base
from sitecrawl.extract.tree import Tree
from sitecrawl.models import Page, StyleSheets

COMPUTED = "data-sitecrawl-style"
"""The attribute in which the browser leaves an element's computed style. On a rendered page `html` always has it."""

_SOURCES = "link[rel~=stylesheet i][href]:not([rel~=alternate i], [disabled]), style"
_MOST_INLINE_CSS = 2**20

_Rank = tuple[bool, int, int, int, int]
"""Whether a rule is `!important`, its layer, its specificity, its sheet's position, and its position in that sheet."""
_BUILDERS = -1
"""The layer and position of builders.css, which any rule of the site's own overrides."""
_ABOVE_ALL_LAYERS = 2**30
_OF_AN_ATTRIBUTE: _Rank = (False, _ABOVE_ALL_LAYERS, 0, 0, 0)


def mark_looks(tree: Tree, page: Page, base: Base, site_sheets: StyleSheets) -> None:
    """Call this before any element is moved, or selectors stop matching. Also fills in `page.style_sheets`."""
    root = tree.root
    if root is None:
        return
    looks = _Looks(tree)
    if COMPUTED in root.attrs:
        looks.add_attributes(COMPUTED)
    else:
        # A visitor's browser runs the script that takes this class away.
        if "no-js" in classes_of(root):
            set_attribute(root, "class", " ".join(name for name in classes_of(root) if name != "no-js"))
        sheets = dict(enumerate(_sheets_of(tree, page, base, site_sheets)))
        page.styled_by = site_sheets.digest_of(page.style_sheets)
        if not site_sheets.has_all(page.style_sheets):
            sheets[_BUILDERS] = _builders_sheet()
        looks.add_sheets(sheets)
        looks.add_attributes("style")
    looks.write()


def _sheets_of(tree: Tree, page: Page, base: Base, site_sheets: StyleSheets) -> Iterator[Sheet]:
    room = _MOST_INLINE_CSS
    for node in tree.css(_SOURCES):
        if not _applies(node):
            continue
        if node.tag == "style":
            text = node.text()
            room -= len(text)
            if room >= 0:
                yield compiled(text)
        elif url := base.page(node.attrs.sget("href")):
            page.style_sheets.append(url)
            yield from (compiled(sheet.packed) for sheet in site_sheets.in_order([url]) if sheet)


def _applies(source: Node) -> bool:
    """`media="print" onload="this.media='all'"` is a way to load a sheet late, so such a sheet applies."""
    if closest(source, "noscript", "template", "svg"):
        return False
    queries = source.attrs.sget("media")
    return not queries or "media" in source.attrs.sget("onload") or media.holds(queries)


@cache
def _builders_sheet() -> Sheet:
    return Sheet(files(__package__).joinpath("builders.css").read_text(encoding="utf-8"))


class _Looks:
    """For each look, the value that wins on each element."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._nodes: dict[int, Node] = {}
        self._matched: dict[str, list[Node]] = {}
        self._winners = defaultdict[Look, dict[int, tuple[_Rank, int]]](dict)

    def add_sheets(self, sheets: dict[int, Sheet]) -> None:
        names = self._tree.names()
        by_look = defaultdict[Look, list[tuple[_Rank, StyleRule]]](list)
        for number, sheet in sheets.items():
            for rule in sheet.rules_for(names):
                rank = (False, _BUILDERS, 0) if number == _BUILDERS else rule.rank
                by_look[rule.look].append(((*rank, number, rule.order), rule))
        for look, rules in by_look.items():
            self._cascade(look, rules)

    def add_attributes(self, name: str) -> None:
        turns_a_look_on = any(any(said_by_attribute(style).values()) for style in self._tree.values_of(name))
        if not turns_a_look_on and not self._nodes:
            return
        for node in self._tree.css(f"[{name}]:not(pre *)"):
            for look, value in said_by_attribute(node.attrs.sget(name)).items():
                if look not in TAGS or node.tag in TAGS[look]:
                    self._offer(look, node, _OF_AN_ATTRIBUTE, value)

    def write(self) -> None:
        words = defaultdict[int, list[str]](list)
        for look, winners in sorted(self._winners.items()):
            for key, (_, value) in winners.items():
                if value:
                    words[key].append(word_for(look, value))
        for key, own in words.items():
            set_attribute(self._nodes[key], LOOKS, " ".join(own))

    def _cascade(self, look: Look, rules: list[tuple[_Rank, StyleRule]]) -> None:
        for rank, rule in rules:
            if rule.value:
                self._apply(rank, rule)
        if self._winners[look]:
            self._turn_off(look, rules)

    def _turn_off(self, look: Look, rules: list[tuple[_Rank, StyleRule]]) -> None:
        """Applies the rules that turn `look` off. Matching is slow, so only those that could beat a match are tried."""
        winners = self._winners[look]
        lowest = min(rank for rank, _ in winners.values())
        higher = [(rank, rule) for rank, rule in rules if not rule.value and rank > lowest]
        if not higher:
            return
        names = _names_of([self._nodes[key] for key in winners])
        for rank, rule in higher:
            if rule.selector.subject <= names:
                self._apply(rank, rule)

    def _apply(self, rank: _Rank, rule: StyleRule) -> None:
        for node in self._matches(rule):
            self._offer(rule.look, node, rank, rule.value)

    def _offer(self, look: Look, node: Node, rank: _Rank, value: int) -> None:
        winners, key = self._winners[look], node.mem_id
        if key not in winners or winners[key][0] < rank:
            winners[key], self._nodes[key] = (rank, value), node

    def _matches(self, rule: StyleRule) -> list[Node]:
        text = rule.selector.text
        if text not in self._matched:
            try:
                self._matched[text] = self._tree.css_as_written(f"{text}:not(pre *)")
            except SelectolaxError:
                self._matched[text] = []
        tags = TAGS.get(rule.look)
        return [node for node in self._matched[text] if tags is None or node.tag in tags]


def _names_of(nodes: list[Node]) -> set[str]:
    """The nodes' tags, ids, attributes and classes, spelled as in `Selector.needs`."""
    names = {node.tag or "" for node in nodes}
    for name, value in {pair for node in nodes for pair in node.attributes.items()}:
        names.add(f"[{name}")
        words = (value or "").lower()
        if name == "id":
            names.add(f"#{words}")
        elif name == "class":
            names.update(f".{word}" for word in words.split())
    return names
