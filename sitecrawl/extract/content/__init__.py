"""Finding the main content: by a landmark where one can be trusted, else by scoring each block."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.content.landmarks import gather, generator_landmark, plain_landmark
from sitecrawl.extract.content.page_chrome import remove_chrome
from sitecrawl.extract.content.selection import keep_likely_content
from sitecrawl.extract.dom import remove_all
from sitecrawl.extract.standardize import standardize
from sitecrawl.models import Extraction, Page


def main_content(body: Node, page: Page, how: Extraction) -> Node:
    """The main content, standardized. The rest of the tree cannot be used afterwards."""
    for selector in how.remove_selector:
        remove_all(body, selector)
    if how.content_selector:
        if chosen := body.css(how.content_selector):
            root = gather(body, chosen)
            standardize(root)
            return root
        page.warnings.append(("--content-selector matches nothing, so the content was found without it", ""))
    root, is_settled = candidate(body, page)
    if not is_settled:
        keep_likely_content(root, page.title)
    return root


def candidate(body: Node, page: Page) -> tuple[Node, bool]:
    """What may be content, and whether all of it is."""
    landmark = generator_landmark(body, page.title)
    root = gather(body, landmark or [body])
    standardize(root)
    remove_chrome(root, page.url)
    if landmark:
        return root, True
    plain = plain_landmark(root)
    return (gather(root, [plain]), True) if plain else (root, False)
