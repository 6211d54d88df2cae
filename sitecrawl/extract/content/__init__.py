"""Finding the main content: by the layout learnt from the site, else by a landmark, else by the classifier."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.content.comments import take_comments
from sitecrawl.extract.content.landmarks import gather, generator_landmark, plain_landmark, with_footnotes
from sitecrawl.extract.content.page_chrome import remove_chrome
from sitecrawl.extract.content.promos import drop_promos
from sitecrawl.extract.content.selection import keep_likely_content
from sitecrawl.extract.cuts import Reason, drop, drop_all
from sitecrawl.extract.dom import HEADINGS, link_share, retag, siblings_after, size_of, text_of
from sitecrawl.extract.facts.byline import read_byline
from sitecrawl.extract.facts.linked_data import LinkedData
from sitecrawl.extract.layout.paths import find_heading, find_path, layout_of, path_to
from sitecrawl.extract.layout.theme import MAX_UNLINKED_CHARS
from sitecrawl.extract.standardize import standardize
from sitecrawl.models import Extraction, LayoutRule, Layouts, Page

_TEXT_TAGS = ("p", "pre", "dl", "ul", "ol", *HEADINGS)


def main_content(body: Node, page: Page, how: Extraction, layouts: Layouts, data: LinkedData) -> Node:
    """The main content, standardized. All the rest of `body` is dropped."""
    for selector in how.remove_selector:
        drop_all(body, selector, Reason.REMOVE_SELECTOR)
    heading = find_heading(body, page.title)
    if how.content_selector:
        if chosen := body.css(how.content_selector):
            read_byline(body, heading, page, data)
            root = gather(body, chosen, Reason.OUTSIDE_SELECTOR)
            standardize(root)
            return root
        message = "--content-selector matches nothing, so the content was found without it; check the selector"
        page.warnings.append((message, ""))
    comments = take_comments(body, heading, page.url, data.types)
    read_byline(body, heading, page, data)
    path = path_to(heading) if heading else []
    page.layout = layout_of(path) if path else ""
    if heading and (rule := layouts.rule_for(page.layout)):
        page.layout_rule = str(rule)
        root = _by_rule(path, heading, rule, page)
    else:
        root, is_settled = candidate(body, page)
        if not is_settled:
            keep_likely_content(root, page.title)
    for part in comments if how.comments else ():
        root.insert_child(holder := gather(part.parent or part, [part], None), move=True)
        standardize(holder)
    return root


def candidate(body: Node, page: Page) -> tuple[Node, bool]:
    """With no rule for the layout: what may be content, and whether all of it is."""
    landmark = generator_landmark(body, page.title)
    root = _cleaned(gather(body, with_footnotes(body, landmark or [body]), Reason.OUTSIDE_LANDMARK), page)
    if landmark:
        return root, True
    plain = plain_landmark(root)
    return (gather(root, with_footnotes(root, [plain]), Reason.OUTSIDE_LANDMARK), True) if plain else (root, False)


def _by_rule(path: list[Node], heading: Node, rule: LayoutRule, page: Page) -> Node:
    content = path[rule.depth]
    links = [node for each in rule.theme_links if (node := find_path(content, each)) and _is_mostly_links(node)]
    around_heading = {node.mem_id for node in (*path, heading)}
    for node in [*links, *filter(None, (find_path(content, each) for each in rule.theme_text))]:
        if node.mem_id not in around_heading:
            drop(node, Reason.THEME)
    if heading.tag not in (*HEADINGS, "p", "td") and text_of(heading) in page.title and not content.css_first("h1"):
        retag(heading, "h1")
    return _cleaned(
        gather(path[0], with_footnotes(path[0], _with_spilled_text(path[: rule.depth + 1])), Reason.OUTSIDE_LAYOUT),
        page,
    )


def _with_spilled_text(path: list[Node]) -> list[Node]:
    """The last of `path`, and what a stray end tag has put after it: paragraphs and code that no box holds."""
    found = [path[-1]]
    for node in reversed(path[1:]):
        following = list(siblings_after(node))
        bare = [each for each in following if each.tag in _TEXT_TAGS and link_share(each) < 0.5]
        if len(bare) > 2 and sum(map(size_of, bare)) > MAX_UNLINKED_CHARS:
            last = next(n for n, each in enumerate(following) if each.mem_id == bare[-1].mem_id)
            found += following[: last + 1]
    return found


def _is_mostly_links(node: Node) -> bool:
    """On this one page, the author may have put something else in that place."""
    for code in node.css("script, style"):
        code.inner_html = ""
    size = size_of(node)
    return size * (1 - link_share(node, size)) <= MAX_UNLINKED_CHARS


def _cleaned(root: Node, page: Page) -> Node:
    standardize(root)
    remove_chrome(root, page.url)
    drop_promos(root)
    return root
