"""The content of a page whose layout has a rule: the rule's region, and what the page has of its own around it."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.content.landmarks import gather, with_footnotes
from sitecrawl.extract.cuts import Cut
from sitecrawl.extract.dom import (
    HEADINGS,
    Run,
    classes_of,
    is_main,
    link_share,
    make,
    retag,
    runs_of,
    siblings_after,
    size_of,
    text_of,
)
from sitecrawl.extract.layout.paths import find_path
from sitecrawl.extract.suspects import Suspects
from sitecrawl.models import LayoutRule

_TEXT_TAGS = ("p", "pre", "dl", "ul", "ol", *HEADINGS)
_SHORTEST_SPILL = 300
_NOTICES = "[role=alert], [role=note], .admonition, .callout, .alert, .warning"


def content_by_rule(path: list[Node], heading: Node, rule: LayoutRule, title: str, suspects: Suspects) -> Node:
    """`path` leads from `body` to the heading's parent. All the rest of `body` is dropped."""
    body, region = path[0], path[rule.depth]
    around_heading = {node.mem_id for node in (*path, heading)}
    for part in [find_path(region, each) for each in rule.theme_parts]:
        if part is not None and part.mem_id not in around_heading:
            suspects.cut(part, Cut.THEME_PART)
    if heading.tag not in (*HEADINGS, "p", "td") and text_of(heading) in title and not region.css_first("h1"):
        retag(heading, "h1")
    content = _with_its_surroundings(path[: rule.depth + 1], suspects)
    return gather(body, with_footnotes(body, content), Cut.OUTSIDE_LAYOUT)


def _with_its_surroundings(path: list[Node], suspects: Suspects) -> list[Node]:
    """The last of `path`, and the page's own text beside it and in the rest of its main element."""
    main = next((depth for depth, node in enumerate(path) if is_main(node)), len(path))
    # Wrappers may lie between the region and what is beside it.
    beside = max((depth for depth, node in enumerate(path) if depth and _has_neighbours(node)), default=0)
    content = [path[-1]]
    for depth in reversed(range(1, len(path))):
        node = path[depth]
        spilled = _spilled_after(node)
        before, after = _runs_around(path[depth - 1], node, spilled)
        if depth > main:
            before = suspects.cut_among(before, Cut.REST_OF_MAIN, may_be_notices=True)
            after = suspects.cut_among(after, Cut.REST_OF_MAIN)
        elif depth == beside:
            before, after = _own_beside(before, after, suspects)
        else:
            before, after = [], []
        content = [*map(_as_a_node, before), *content, *spilled, *map(_as_a_node, after)]
    return content


def _own_beside(before: list[Run], after: list[Run], suspects: Suspects) -> tuple[list[Run], list[Run]]:
    opening = [before.pop()] if before and _is_a_notice(before[-1]) else []
    before = suspects.cut_among(_without_margins(before), Cut.BESIDE_REGION)
    before += suspects.cut_among(opening, Cut.BESIDE_REGION, may_be_notices=True)
    return before, suspects.cut_among(_without_margins(after), Cut.BESIDE_REGION)


def _is_a_notice(run: Run) -> bool:
    """A paragraph or a callout right above the content is its opening, however many pages have it."""
    node = run[0]
    if node.tag != "p" and not (node.is_element_node and node.css_matches(_NOTICES)):
        return False
    return link_share(node) < 0.5


def _without_margins(runs: list[Run]) -> list[Run]:
    """A header or footer outside the main element is that of the whole page, with its counters and timers."""
    return [run for run in runs if not _is_a_margin(run[0])]


def _is_a_margin(node: Node) -> bool:
    return node.tag in ("header", "footer") or (node.is_element_node and "footer" in (node.id, *classes_of(node)))


def _runs_around(parent: Node, node: Node, spilled: list[Node]) -> tuple[list[Run], list[Run]]:
    taken = {each.mem_id for each in spilled}
    runs = [run for run in runs_of(parent, apart=node) if run[0].mem_id not in taken]
    at = next(number for number, run in enumerate(runs) if run[0].mem_id == node.mem_id)
    return runs[:at], runs[at + 1 :]


def _has_neighbours(node: Node) -> bool:
    siblings = node.parent.iter(include_text=True) if node.parent else ()
    return any(
        each.mem_id != node.mem_id and each.tag not in ("script", "style") and size_of(each) for each in siblings
    )


def _as_a_node(run: Run) -> Node:
    if len(run) == 1 and run[0].is_element_node:
        return run[0]
    line = make(run[0], "div")
    run[0].insert_before(line, move=True)
    for node in run:
        line.insert_child(node, move=True)
    return line


def _spilled_after(node: Node) -> list[Node]:
    """What a stray end tag has put after it: paragraphs and code that no box holds."""
    following = list(siblings_after(node))
    bare = [number for number, each in enumerate(following) if each.tag in _TEXT_TAGS and link_share(each) < 0.5]
    if len(bare) > 2 and sum(size_of(following[number]) for number in bare) > _SHORTEST_SPILL:
        return following[: bare[-1] + 1]
    return []
