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
_TOPICS = 8
_NOT_WHOLE = (
    f"An API description has over {MAX_FILES:,} files or {MAX_FILE_BYTES >> 20} MB, so parts are missing; "
    "start from a copy that is bundled into one file, or split it into several APIs"
)


def read_bundle(body: bytes, url: str, how: Extraction) -> Page:
    """Raises UnreadableError."""
    bundle = Bundle.unpacked(body)
    own = _around_the_viewer(bundle.viewer, url, how)
    has_own_text = not own.needs_script and bool(own.openings or "```" in own.markdown)
    is_alone = len(bundle.descriptions) == 1 and not has_own_text
    # It gives the same text as the default converter, and a large API has megabytes of it.
    how = how if how.has_own_converter else replace(how, converter="native")
    page = read_whole(_html(bundle, level=1 if is_alone else 2), url, how)
    page.title = page.heading or own.title
    page.topics = [found[1] for found in islice(_OPERATION.finditer(page.markdown), _TOPICS)]
    if has_own_text:
        page.markdown, page.fingerprint = f"{own.markdown}\n\n{page.markdown}", own.fingerprint + page.fingerprint
        page.heading, page.openings, page.description = own.heading, own.openings, own.description
        page.anchors = own.anchors + page.anchors
    for name in ("language", "robots_tags", "nofollow_links", "actions", "menus", "trail", "site_name", "listings"):
        setattr(page, name, getattr(own, name))
    page.links, page.contents = list(dict.fromkeys([*own.links, *page.links])), []
    # Of a viewer and the description that it shows, which merge, readers are sent to the viewer.
    page.canonical = own.canonical or (url if bundle.viewer else None)
    page.kind, page.warnings = PageKind.REFERENCE.value, page.warnings + _warnings(bundle)
    page.api_descriptions = bundle.descriptions
    page.has_other_files = any(each.partition("#")[0] != url for each in (*bundle.files, *bundle.failures))
    return page


def _around_the_viewer(html: str, url: str, how: Extraction) -> Page:
    tree = Tree(html)
    assert tree.body
    remove_all(tree.body, VIEWERS)
    return extract_page(tree.html or "", url, how)


def _html(bundle: Bundle, level: int) -> str:
    files, parts, size = Files(bundle.files, bundle.redirects), ["<body>"], 0
    for url in bundle.descriptions:
        for part in reference_html(url, files, level):
            parts.append(part)
            if (size := size + len(part)) > MAX_FILE_BYTES:
                raise UnreadableError(Outcome.TOO_LARGE, "its reference is over the size limit")
    return "".join(parts)


def _warnings(bundle: Bundle) -> list[tuple[str, str]]:
    return [
        (_NOT_WHOLE, url) if why == PAST_THE_LIMIT else (UNREADABLE, f"{url}: {why}")
        for url, why in bundle.failures.items()
    ]
