"""The page for an API: the viewer's own text, if it has any, and then the reference."""

import re
from dataclasses import replace
from itertools import islice

from sitecrawl.extract.api_viewer import VIEWERS
from sitecrawl.extract.decode import MAX_FILE_BYTES
from sitecrawl.extract.dom import remove_all
from sitecrawl.extract.errors import UnreadableError
from sitecrawl.extract.formats.openapi.bundle import MAX_FILES, PAST_THE_LIMIT, UNREADABLE, Bundle
from sitecrawl.extract.formats.openapi.reference import reference_html
from sitecrawl.extract.formats.openapi.refs import Files
from sitecrawl.extract.page import extract_page, read_whole
from sitecrawl.extract.tree import Tree
from sitecrawl.models import Extraction, Outcome, Page, PageKind

_OPERATION = re.compile(r"^#+ `([A-Z]+ .+)`$", re.MULTILINE)
_MOST_TOPICS = 8
_FACTS_OF_THE_VIEWER = (
    "language",
    "robots_tags",
    "nofollow_links",
    "actions",
    "menus",
    "trail",
    "site_name",
    "listings",
)
_NOT_WHOLE = (
    f"An API description has over {MAX_FILES:,} files or {MAX_FILE_BYTES >> 20} MB, so parts are missing; "
    "start from a copy that is bundled into one file, or split it into several APIs"
)


def read_bundle(body: bytes, url: str, how: Extraction) -> Page:
    """Raises UnreadableError."""
    bundle = Bundle.unpacked(body)
    viewer = _around_the_viewer(bundle.viewer, url, how)
    has_own_text = not viewer.needs_script and bool(viewer.openings or "```" in viewer.markdown)
    is_alone = len(bundle.descriptions) == 1 and not has_own_text
    page = _reference_page(bundle, url, how, level=1 if is_alone else 2)
    _take_facts(page, viewer)
    if has_own_text:
        _put_text_first(page, viewer)
    # A viewer and its description are merged as duplicates. This makes the viewer the one that is kept.
    page.canonical = viewer.canonical or (url if bundle.viewer else None)
    return page


def _reference_page(bundle: Bundle, url: str, how: Extraction, level: int) -> Page:
    """`level` is the heading level of each description's title."""
    if not how.has_own_converter:
        # The native converter gives the same text as the default one, faster, and a large API has megabytes of it.
        how = replace(how, converter="native")
    page = read_whole(_html(bundle, level), url, how)
    page.kind = PageKind.REFERENCE.value
    page.topics = [found[1] for found in islice(_OPERATION.finditer(page.markdown), _MOST_TOPICS)]
    page.contents = []
    page.warnings = page.warnings + _warnings(bundle)
    page.api_descriptions = bundle.descriptions
    page.has_other_files = any(each.partition("#")[0] != url for each in (*bundle.files, *bundle.failures))
    return page


def _take_facts(page: Page, viewer: Page) -> None:
    page.title = page.heading or viewer.title
    page.links = list(dict.fromkeys([*viewer.links, *page.links]))
    for name in _FACTS_OF_THE_VIEWER:
        setattr(page, name, getattr(viewer, name))


def _put_text_first(page: Page, viewer: Page) -> None:
    page.markdown = f"{viewer.markdown}\n\n{page.markdown}"
    page.fingerprint = viewer.fingerprint + page.fingerprint
    page.anchors = viewer.anchors + page.anchors
    page.heading = viewer.heading
    page.openings = viewer.openings
    page.description = viewer.description


def _around_the_viewer(html: str, url: str, how: Extraction) -> Page:
    tree = Tree(html)
    assert tree.body
    remove_all(tree.body, VIEWERS)
    return extract_page(tree.html or "", url, how)


def _html(bundle: Bundle, level: int) -> str:
    files = Files(bundle.files, bundle.redirects)
    parts, size = ["<body>"], 0
    for url in bundle.descriptions:
        for part in reference_html(url, files, level):
            parts.append(part)
            size += len(part)
            if size > MAX_FILE_BYTES:
                raise UnreadableError(Outcome.TOO_LARGE, "its reference is over the size limit")
    return "".join(parts)


def _warnings(bundle: Bundle) -> list[tuple[str, str]]:
    return [
        (_NOT_WHOLE, url) if why == PAST_THE_LIMIT else (UNREADABLE, f"{url}: {why}")
        for url, why in bundle.failures.items()
    ]
