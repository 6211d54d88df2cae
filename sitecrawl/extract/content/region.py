"""Builds the content from its known element (the region), plus any of the page's own text before and after it."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.content.landmarks import gather, notes_and_replies
from sitecrawl.extract.content.repeated_bars import cut_repeated_bars
from sitecrawl.extract.content.theme_parts import is_the_authors_footer
from sitecrawl.extract.cuts import Cut, drop
from sitecrawl.extract.dom import (
    HEADINGS,
    Run,
    ancestors,
    classes_of,
    has_a_block_child,
    is_main,
    link_share,
    make,
    remove,
    retag,
    runs_of,
    select,
    siblings_after,
    size_of,
    text_of,
)
from sitecrawl.extract.layout.paths import find_path
from sitecrawl.extract.suspects import Suspects
from sitecrawl.models import LayoutRule
from sitecrawl.text.sentences import ends_a_sentence

_TEXT_TAGS = ("p", "pre", "dl", "ul", "ol", *HEADINGS)
_SHORTEST_SPILL = 300
_FEWEST_BLOCKS_IN_A_SPILL = 3
_MOST_LINKED_IN_PROSE = 0.5
_CALLOUTS = "[role=alert], [role=note], .admonition, .callout, .alert, .warning"


def content_by_rule(path: list[Node], heading: Node, rule: LayoutRule, title: str, suspects: Suspects) -> Node:
    """`path` leads from `body` to the heading's parent. All the rest of `body` is dropped."""
    body, region = path[0], path[rule.depth]
    around_heading = {node.mem_id for node in (*path, heading)}
    for part in [find_path(region, each) for each in rule.theme_parts]:
        if part is not None and part.mem_id not in around_heading:
            if part.tag == "td":
                suspects.doubt_pictures(part)
            suspects.cut(part, Cut.THEME_PART)
    if heading.tag not in (*HEADINGS, "p", "td") and text_of(heading) in title and not region.css_first("h1"):
        retag(heading, "h1")
    root = content_around(body, [region], suspects)
    cut_repeated_bars(root, suspects)
    return root


def content_around(top: Node, regions: list[Node], suspects: Suspects) -> Node:
    """A root with `regions` and the page's own text around the last of them. All the rest of `top` is dropped."""
    *others, region = regions
    notes = notes_and_replies(top, regions)
    path = [region]
    while path[0].mem_id != top.mem_id and path[0].parent is not None:
        path.insert(0, path[0].parent)
    # Detach these, so that they are not cut with the region's surroundings. `gather` puts them back.
    for node in (*others, *notes):
        if not _is_inside(node, region) and not _is_inside(region, node):
            remove(node)
    return gather(top, [*others, *_with_its_surroundings(path, suspects), *notes], Cut.BESIDE_REGION)


def _is_inside(node: Node, box: Node) -> bool:
    return any(each.mem_id == box.mem_id for each in (node, *ancestors(node)))


def _with_its_surroundings(path: list[Node], suspects: Suspects) -> list[Node]:
    """The region, which is the last of `path`, and the page's own text before and after it at each level."""
    main = next((depth for depth, node in enumerate(path) if is_main(node)), len(path))
    # The deepest level at which any text stands beside the region. Below it are only wrappers.
    nearest = max((depth for depth, node in enumerate(path) if depth and _has_neighbours(node)), default=0)
    _drop_the_last_footer(path)
    content = [path[-1]]
    for depth in reversed(range(1, len(path))):
        spilled = _spilled_after(path[depth])
        before, after = _runs_around(path[depth - 1], path[depth], spilled)
        if depth > main:
            cut, notices = Cut.REST_OF_MAIN, before
        elif depth == nearest:
            cut, notices = Cut.BESIDE_REGION, _notices_among(before)
        else:
            cut, notices = Cut.BESIDE_REGION, []
        before = suspects.cut_among(before, cut, notices=notices)
        after = suspects.cut_among(after, cut, is_a_margin=depth <= main)
        content = [*map(_as_a_node, before), *content, *spilled, *map(_as_a_node, after)]
    return content


def _notices_among(before: list[Run]) -> list[Run]:
    """The callouts and statements above the content. They may be warnings, so they stay even if all pages have them."""
    callouts = [run for run in before if run[0].is_element_node and run[0].css_matches(_CALLOUTS)]
    return callouts + list(filter(_is_a_statement, before))


def _is_a_statement(run: Run) -> bool:
    """A paragraph of prose, or a line that ends like a sentence, which a site's motto seldom does."""
    node = run[0]
    if node.tag == "p":
        return link_share(node) < _MOST_LINKED_IN_PROSE
    if node.is_element_node and has_a_block_child(node):
        return False
    return ends_a_sentence("".join(each.text() for each in run).strip())


def _drop_the_last_footer(path: list[Node]) -> None:
    """Drops the site's footer without comparing pages: its timers and counters would make it look unique."""
    on_the_path = {node.mem_id for node in path}
    for footer in reversed(select(path[0], "footer, #footer, .footer")):
        above = list(ancestors(footer))
        is_in_the_content = any(is_main(node) or node.mem_id == path[-1].mem_id for node in above)
        if footer.mem_id in on_the_path or is_in_the_content:
            return
        if not is_the_authors_footer(footer) and not any(map(_is_a_footer, above)):
            drop(footer, Cut.PAGE_FOOTER)
            return


def _is_a_footer(node: Node) -> bool:
    return "footer" in (node.tag, node.id, *classes_of(node))


def _runs_around(parent: Node, node: Node, spilled: list[Node]) -> tuple[list[Run], list[Run]]:
    taken = {each.mem_id for each in spilled}
    runs = [run for run in runs_of(parent, apart=node) if run[0].mem_id not in taken]
    at = next(number for number, run in enumerate(runs) if run[0].mem_id == node.mem_id)
    return runs[:at], runs[at + 1 :]


def _has_neighbours(node: Node) -> bool:
    if node.parent is None:
        return False
    others = (each for each in node.parent.iter(include_text=True) if each.mem_id != node.mem_id)
    return any(each.tag not in ("script", "style") and size_of(each) for each in others)


def _as_a_node(run: Run) -> Node:
    if len(run) == 1 and run[0].is_element_node:
        return run[0]
    line = make(run[0], "div")
    run[0].insert_before(line, move=True)
    for node in run:
        line.insert_child(node, move=True)
    return line


def _spilled_after(node: Node) -> list[Node]:
    """The content that a stray end tag has pushed out of `node`: bare paragraphs and code that follow it."""
    following = list(siblings_after(node))
    bare = [number for number, each in enumerate(following) if _is_bare_text(each)]
    if len(bare) < _FEWEST_BLOCKS_IN_A_SPILL:
        return []
    size = sum(size_of(following[number]) for number in bare)
    return following[: bare[-1] + 1] if size > _SHORTEST_SPILL else []


def _is_bare_text(node: Node) -> bool:
    return node.tag in _TEXT_TAGS and link_share(node) < _MOST_LINKED_IN_PROSE
