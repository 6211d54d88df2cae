"""Finding the main content: by the layout learnt from the site, else by a landmark, else by the classifier."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.content.comments import take_comments
from sitecrawl.extract.content.landmarks import gather, generator_landmark, plain_landmark
from sitecrawl.extract.content.region import content_around, content_by_rule
from sitecrawl.extract.content.selection import keep_likely_content
from sitecrawl.extract.content.theme_parts import cut_theme_parts, drop_page_footers
from sitecrawl.extract.cuts import Cut, drop_all
from sitecrawl.extract.facts.byline import read_byline
from sitecrawl.extract.facts.linked_data import LinkedData
from sitecrawl.extract.layout.paths import find_heading, layout_of, path_to
from sitecrawl.extract.narrowing import for_lexbor
from sitecrawl.extract.standardize import standardize
from sitecrawl.extract.suspects import Suspects
from sitecrawl.models import Extraction, Layouts, Page


def main_content(
    body: Node, page: Page, how: Extraction, layouts: Layouts, data: LinkedData, suspects: Suspects
) -> Node:
    """The main content, standardized. All the rest of `body` is dropped."""
    for selector in how.remove_selector:
        drop_all(body, selector, Cut.REMOVE_SELECTOR)
    heading = find_heading(body, page.title)
    if chosen := _chosen_by_the_user(body, page, how):
        read_byline(body, heading, page, data)
        root = gather(body, chosen, Cut.CONTENT_SELECTOR)
        standardize(root)
        return root
    comments = take_comments(body, heading, data.types)
    read_byline(body, heading, page, data)
    root = _found_content(body, heading, page, layouts, suspects)
    if how.comments:
        _append(root, comments)
    return root


def candidate(body: Node, page: Page, suspects: Suspects) -> tuple[Node, bool]:
    """For a page with no layout rule: the element that may hold the content, and whether all of it is content."""
    landmarks = generator_landmark(body, page.title)
    if not landmarks:
        drop_page_footers(body)
    root = content_around(body, landmarks or [body], suspects)
    standardize(root)
    cut_theme_parts(root, page.url, suspects)
    if landmarks:
        return root, True
    if plain := plain_landmark(root):
        return content_around(root, [plain], suspects), True
    return root, False


def _chosen_by_the_user(body: Node, page: Page, how: Extraction) -> list[Node]:
    if not how.content_selector:
        return []
    chosen = body.css(for_lexbor(how.content_selector))
    if not chosen:
        message = "--content-selector matches nothing, so the content was found without it; check the selector"
        page.warnings.append((message, ""))
    return chosen


def _found_content(body: Node, heading: Node | None, page: Page, layouts: Layouts, suspects: Suspects) -> Node:
    path = path_to(heading) if heading else []
    page.layout = layout_of(path) if path else ""
    rule = layouts.rule_for(page.layout)
    page.layout_rule = str(rule or "")
    if heading and rule:
        root = content_by_rule(path, heading, rule, page.title, suspects)
        standardize(root)
        cut_theme_parts(root, page.url, suspects)
        return root
    root, is_settled = candidate(body, page, suspects)
    if not is_settled:
        keep_likely_content(root, page.title, suspects)
    return root


def _append(root: Node, comments: list[Node]) -> None:
    for part in comments:
        holder = gather(part.parent or part, [part], None)
        root.insert_child(holder, move=True)
        standardize(holder)
