"""Paths of elements that are the same from page to page: to the page's heading, and to the theme's parts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import HEADINGS, ancestors, classes_of, closest, is_main, names_of, select, words_in
from sitecrawl.rules.titles import parts_of
from sitecrawl.text.plain import letters_of

_MAX_CANDIDATES = 25
_SHORTEST_PARAGRAPH = 80
_SHORTEST_PART_OF_A_TITLE = 4
_LETTERS_ADDED_TO_A_TITLE = 10

# What makes up a candidate's score as the page's heading.
_SCORE_OF_A_TAG = {"h1": 2, "h2": 0.5, "h3": 0.3, "h4": 0.2}
_SCORE_FOR_THE_TITLE = 2
_SCORE_IN_MAIN = 2
_PENALTY_FOR_A_LOGO = 3
_PENALTY_PER_PLACE = 0.1
_LEAST_SCORE = 0.1

_ROOT = re.compile(r"(?:(?:https?:)?//[^/]+/?|/)(?:index\.html)?")
_DIGITS = re.compile(r"\d+")
_NOT_IN_A_STEP = re.compile(r"[^\w:#.-]+")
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
    return next(filter(_may_open_the_content, [*headings, *select(body, "p")]), None)


def _may_open_the_content(node: Node) -> bool:
    if closest(node, *_MARGINS):
        return False
    return node.tag != "p" or len(node.text()) > _SHORTEST_PARAGRAPH


def is_a_tagline(heading: Node) -> bool:
    """A theme may put the site's motto in an h1 on every page."""
    names = names_of(heading)
    return "site" in names and not names.isdisjoint(("subtitle", "description", "tagline", "slogan"))


def is_a_link_home(heading: Node) -> bool:
    """True if the whole heading links to a site's root, as the site's name in a banner does."""
    link = heading.css_first("a[href]") or closest(heading, "a")
    if link is None or not _ROOT.fullmatch(link.attrs.sget("href")):
        return False
    return letters_of(link.text()) == letters_of(heading.text())


def _best_heading(candidates: list[Node], title: str) -> Node | None:
    letters = letters_of(title)
    parts = [part for part in map(letters_of, parts_of(title)) if len(part) >= _SHORTEST_PART_OF_A_TITLE]
    scored = []
    for number, node in enumerate(candidates):
        if (score := _score(node, letters, parts)) > 0:
            # A tie between the first two goes to the second, since a banner comes first. Later ones head sections.
            scored.append((score - _PENALTY_PER_PLACE * max(number - 1, 0), number))
    if not scored:
        return None
    _, best = max(scored)
    return candidates[best]


def _score(node: Node, title: str, parts: list[str]) -> float:
    """How likely `node` is the page's heading, or 0 if it cannot be. `title` and its `parts` are letters only."""
    text = _letters_without_a_button(node)
    shared = _shared_with_the_title(text, title, parts)
    if not shared and node.tag != "h1":
        return 0
    if not text or closest(node, *_MARGINS) or is_a_tagline(node):
        return 0
    score = _SCORE_OF_A_TAG.get(node.tag or "", 0) + _fit(shared, title)
    if any(map(is_main, ancestors(node))):
        score += _SCORE_IN_MAIN
    if _may_be_a_logo(node, text):
        return _score_of_a_logo(node, score)
    return max(score, _LEAST_SCORE)


def _letters_without_a_button(node: Node) -> str:
    """A heading may end in a button such as "Copy link"."""
    text = letters_of(node.text())
    if button := node.css_first("button"):
        return text.removesuffix(letters_of(button.text())) or text
    return text


def _shared_with_the_title(text: str, title: str, parts: list[str]) -> str:
    """`text` if the title contains it. Else the longest title part that `text` extends: "Tide" for "Class Tide"."""
    if text in title:
        return text
    extended = (part for part in parts if part in text and len(text) < 2 * len(part) + _LETTERS_ADDED_TO_A_TITLE)
    return max(extended, key=len, default="")


def _fit(shared: str, title: str) -> float:
    """The start of a title counts for more, since a site's name is more often at its end."""
    if not shared:
        return 0
    return _SCORE_FOR_THE_TITLE + title.startswith(shared) + len(shared) / len(title)


def _may_be_a_logo(node: Node, text: str) -> bool:
    """True if all the text of `node` is a link to another page."""
    link = node.css_first("a[href]") or closest(node, "a")
    if link is None or link.attrs.sget("href")[:1] in ("#", ""):
        return False
    return letters_of(link.text()) == text


def _score_of_a_logo(node: Node, score: float) -> float:
    """A linked heading is only marked down, since a post's heading may link to the post."""
    if node.tag not in HEADINGS:
        return 0
    if is_a_link_home(node):
        return _LEAST_SCORE
    return max(score - _PENALTY_FOR_A_LOGO, _LEAST_SCORE)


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
    """The element's classes, or else its id, without digits. `find_path` checks this at the end of a path."""
    attributes = node.attrs
    names = ".".join(attributes.sget("class").split()) or f"#{attributes.sget('id')}".rstrip("#")
    return _NOT_IN_A_STEP.sub("", without_digits(names))


def without_digits(text: str) -> str:
    """Numbers vary among the pages of one layout, as in `post-123` or "Page 2"."""
    return _DIGITS.sub("", text)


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
    name = node.tag or ""
    if classes := classes_of(node):
        name += f".{without_digits(classes[0])}"
    elif name == "div" and _names_a_part_of_a_layout(node.id or ""):
        name += f".{without_digits(node.id or '')}"
    return _NOT_IN_A_STEP.sub("", name)


def _names_a_part_of_a_layout(name: str) -> bool:
    words = words_in(name)
    return bool(words) and words <= _LAYOUT_WORDS
