"""Paths of elements that are the same from page to page: to the page's heading, and to the theme's parts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import HEADINGS, ancestors, closest, is_main, names_of, select, words_in
from sitecrawl.text.plain import letters_of

_MAX_CANDIDATES = 25
_SHORTEST_PARAGRAPH = 80
_LEAST_SCORE = 0.1
_ROOT = re.compile(r"(?:(?:https?:)?//[^/]+/?|/)(?:index\.html)?")
_VARYING = re.compile(r"\d+")
_NOT_IN_A_STEP = re.compile(r"[^\w:#.-]+")
_SEPARATOR = re.compile(r" [-|–—·•»(]+ ?|: ")
_LAYOUT_WORDS = {"main", "content", "contents", "page", "body", "container", "wrap", "wrapper", "header", "top"}
_MARGINS = ("nav", "aside", "footer", "dialog", "noscript")


def find_heading(body: Node, title: str) -> Node | None:
    """The element that most likely holds the page's own title. With none, its first real paragraph."""
    headings = [node for node in select(body, "h1, h2, h3, h4")[:_MAX_CANDIDATES] if not is_a_tagline(node)]
    if (best := _best_heading(headings, title)) and best.tag == "h1":
        return best
    named = select(body, "h1, h2, h3, h4, :is(div, p, span, td):is([class*=title i], [id*=title i])")[:_MAX_CANDIDATES]
    if best := _best_heading(named, title) or best:
        return best
    outside_margins = (node for node in [*headings, *select(body, "p")] if not closest(node, *_MARGINS))
    return next((node for node in outside_margins if node.tag != "p" or len(node.text()) > _SHORTEST_PARAGRAPH), None)


def is_a_tagline(heading: Node) -> bool:
    """A theme may put the site's motto in an h1 on every page."""
    names = names_of(heading)
    return "site" in names and not names.isdisjoint(("subtitle", "description", "tagline", "slogan"))


def is_a_link_home(heading: Node) -> bool:
    """All its text is a link to the root of a site, as the name in a banner is."""
    link = heading.css_first("a[href]") or closest(heading, "a")
    return bool(
        link and _ROOT.fullmatch(link.attrs.sget("href")) and letters_of(link.text()) == letters_of(heading.text())
    )


def _best_heading(candidates: list[Node], title: str) -> Node | None:
    parts = [letters for part in _SEPARATOR.split(title) if len(letters := letters_of(part)) > 3]
    scored, letters = [], letters_of(title)
    for number, node in enumerate(candidates):
        if (score := _score(node, letters, parts)) > 0:
            # Of the first two the later wins, since a banner comes first. A late one is a section.
            scored.append((score - 0.1 * max(number - 1, 0), number))
    return candidates[max(scored)[1]] if scored else None


def _score(node: Node, title: str, parts: list[str]) -> float:
    text = letters_of(node.text())
    if button := node.css_first("button"):
        text = text.removesuffix(letters_of(button.text())) or text
    if not text or closest(node, *_MARGINS) or is_a_tagline(node):
        return 0
    # A heading may add a word to the title, as in "Class Tide".
    shared = (
        text
        if text in title
        else max((p for p in parts if p in text and len(text) < 2 * len(p) + 10), key=len, default="")
    )
    if not shared and node.tag != "h1":
        return 0
    link = node.css_first("a[href]") or closest(node, "a")
    is_a_logo = link is not None and link.attrs.sget("href")[:1] not in ("#", "") and letters_of(link.text()) == text
    if is_a_logo and node.tag not in HEADINGS:
        return 0
    if is_a_logo and is_a_link_home(node):
        return _LEAST_SCORE
    is_in_main = any(map(is_main, ancestors(node)))
    rank = {"h1": 2, "h2": 0.5, "h3": 0.3, "h4": 0.2}.get(node.tag or "", 0)
    # A site's name is more often at the end of a title than at its start.
    fit = 2 + title.startswith(shared) + len(shared) / len(title) if shared else 0
    return max(rank + fit + 2 * is_in_main - 3 * is_a_logo, _LEAST_SCORE)


def path_to(heading: Node) -> list[Node]:
    """From `body` down to the heading's parent."""
    return [node for node in ancestors(heading) if node.tag != "html"][::-1]


def layout_of(path: list[Node]) -> str:
    return " ".join(["body", *map(_short_name, path[1:])])


def steps_to(children: Iterable[Node]) -> Iterator[tuple[Node, tuple[str, ...]]]:
    """Each element, with the steps that name it among its siblings: counted from the first, and from the last."""
    alike: dict[str, list[Node]] = defaultdict(list)
    for child in children:
        if child.is_element_node:
            alike[_short_name(child)].append(child)
    for name, nodes in alike.items():
        for number, node in enumerate(nodes):
            yield node, (f"{name}[{number}]", f"{name}[{number - len(nodes)}]")


def full_name(node: Node) -> str:
    """All its classes, or else its id. The last step of a path to the theme must match this too."""
    attributes = node.attrs
    names = ".".join(attributes.sget("class").split()) or f"#{attributes.sget('id')}".rstrip("#")
    return _NOT_IN_A_STEP.sub("", _VARYING.sub("", names))


def find_path(root: Node, path: str) -> Node | None:
    """`path` is like `div.body[0]/div.pager[-1]=pager.clearfix`."""
    steps, _, name = path.partition("=")
    node = root
    for step in steps.split("/"):
        short_name, _, number = step[:-1].rpartition("[")
        tag = short_name.partition(".")[0]
        alike = [child for child in node.iter() if child.tag == tag and _short_name(child) == short_name]
        if not -len(alike) <= int(number) < len(alike):
            return None
        node = alike[int(number)]
    return node if full_name(node) == name else None


def _short_name(node: Node) -> str:
    """The tag and the first class. Further classes, and most ids, may name the page itself."""
    first = node.attrs.sget("class").split()[:1]
    if not first and node.tag == "div" and (words := words_in(name := node.id or "")) and words <= _LAYOUT_WORDS:
        return _NOT_IN_A_STEP.sub("", f"div.{_VARYING.sub('', name)}")
    return _NOT_IN_A_STEP.sub("", ".".join([node.tag or "", *(_VARYING.sub("", name) for name in first)]))
